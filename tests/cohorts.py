"""Small cohorts for tests."""

import numpy as np
import pandas as pd

from medsel_core.data.cohort.building import build_cohort
from medsel_core.data.cohort.roles import Roles
from medsel_core.data.examples import EXAMPLES
from medsel_core.data.reading import from_frame


def cohort_of(X, y, patient=None):
    frame = pd.DataFrame(X).rename(columns=str).assign(ill=np.asarray(y, dtype=int))
    if patient is not None:
        frame["patient_id"] = patient
    return build_cohort(from_frame("test", frame), Roles("ill", "1", patient=None if patient is None else "patient_id"))


def two_groups(cases, controls):
    """X with the one column x, and y."""
    return pd.DataFrame({"x": [*cases, *controls]}, dtype=float), np.repeat([1, 0], [len(cases), len(controls)])


def planted(seed, patients=200, noise=10, shifts=(1.0, 1.0)):
    """X with columns signal0... and noise0..., and y."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(patients) % 2)
    signal = {f"signal{i}": rng.normal(shift * y) for i, shift in enumerate(shifts)}
    return pd.DataFrame(signal | {f"noise{i}": rng.normal(size=patients) for i in range(noise)}), y


def example_cohort(name="cleveland"):
    return EXAMPLES[name].cohort()
