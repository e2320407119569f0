"""Simulated before-and-after studies."""

import numpy as np
import pandas as pd

from medsel_core import effectiveness

QUICK = {"resamples": 100, "permutations": 100}
LONG = {"group": "arm", "treated": "school", "patient": "id", "visit": "visit", "before": "pre", "after": "post"}
TRIAL = {
    "group": "arm",
    "treated": "treated",
    "patient": "patient_id",
    "visit": "visit",
    "before": "baseline",
    "after": "visit5",
}


def programme(seed, measures=12, effect=0.0, gap=0.0, lasting=1.0, arms=(36, 33)):
    """A row per patient. The treated start `gap` SD higher, and keep the share `lasting` of that without any effect.

    Visits correlate 0.6. At `lasting` 1 only the difference in differences is unbiased, and at 0.6 only ANCOVA.
    """
    rng = np.random.default_rng(seed)
    treated = np.repeat([1, 0], arms)[:, None]
    first, fresh = rng.normal(size=(2, sum(arms), measures))
    values = {"pre": first + gap * treated, "post": 0.6 * first + 0.8 * fresh + (gap * lasting + effect) * treated}
    columns = {f"m{j}_{visit}": values[visit][:, j] for j in range(measures) for visit in values}
    return pd.DataFrame({"arm": np.where(treated[:, 0], "school", "usual"), **columns})


def pairs_of(wide):
    return [(name, name.replace("_pre", "_post")) for name in wide if name.endswith("_pre")]


def analysed(wide, **settings):
    return effectiveness(wide, group="arm", treated="school", pairs=pairs_of(wide), **(QUICK | settings))


def long_form(wide):
    stubs = [first.removesuffix("_pre") for first, _ in pairs_of(wide)]
    numbered = wide.assign(id=[f"P{row}" for row in range(len(wide))])
    return pd.wide_to_long(numbered, stubs, "id", "visit", "_", r"\w+").copy().reset_index()


def as_answers(wide, above):
    """Yes/no answers, as 1 and 0."""
    return wide.assign(**{name: (wide[name] > above).astype(float) for pair in pairs_of(wide) for name in pair})
