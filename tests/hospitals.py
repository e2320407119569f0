"""Simulated patients of several hospitals."""

import numpy as np
import pandas as pd
from scipy.special import expit

ROLES = ["--outcome", "ill", "--positive", "yes"]


def hospital(seed, n=400, intercept=0.0, slope=1.0):
    """The log odds of being ill are `intercept + slope * ` those of the usual hospital. IDs start at 1 in each."""
    rng = np.random.default_rng(seed)
    size, crp = rng.normal(30, 12, n).clip(2).round(), rng.lognormal(2, 0.6, n).round(2)
    log_odds = 1.6 * (size > 30) + 2 * (np.log(crp) - 2) - 0.8
    return pd.DataFrame(
        {
            "patient_id": np.arange(n) + 1,
            "size": size,
            "crp": crp,
            "weight": rng.normal(75, 12, n).round(1),
            "sodium": rng.normal(140, 4, n).round(1),
            "sex": rng.choice(["female", "male"], n),
            "ill": np.where(rng.random(n) < expit(intercept + slope * log_odds), "yes", "no"),
        }
    )
