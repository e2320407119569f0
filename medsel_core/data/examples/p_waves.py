"""A simulated Holter study with the group sizes of the neuro-fuzzy paper: an averaged P wave for each minute.

Patients differ from one another as much as their minutes do, so the rows of one patient are far from independent.
"""

import numpy as np
import pandas as pd

# name: typical value when well, spread on the log scale, shift with cardiomyopathy in SDs between patients, places
_MEASURES = {
    "P duration (ms)": (108, 0.07, 1.5, 0),
    "P inflection (% of duration)": (47, 0.08, 0.4, 1),
    "P energy ratio": (1.0, 0.16, 1.0, 2),
    "P amplitude (µV)": (125, 0.16, -1.2, 0),
}
_PERSISTENCE = 0.8  # how much of one minute's drift is left in the next


def frame(minutes: int = 60) -> pd.DataFrame:
    """The paper had a whole day, 1,440 minutes, of each patient."""
    rng = np.random.default_rng(2010)
    ill = rng.permutation(np.repeat([True, False], [37, 18]))
    typical, spread, shift, places = zip(*_MEASURES.values(), strict=True)
    own_level = np.outer(ill, shift) + rng.normal(size=(len(ill), len(_MEASURES)))
    patients = pd.DataFrame(
        {
            "patient": [f"P{number + 1:02}" for number in range(len(ill))],
            "age (years)": rng.normal(56 + 4 * ill, 10).round(),
            "sex": np.where(rng.random(len(ill)) < 0.5 + 0.15 * ill, "male", "female"),
        }
    )
    drift = rng.normal(size=(minutes, *own_level.shape))
    for minute in range(1, minutes):
        drift[minute] = _PERSISTENCE * drift[minute - 1] + np.sqrt(1 - _PERSISTENCE**2) * drift[minute]
    values = (typical * np.exp(spread * (own_level + drift))).transpose(2, 1, 0)
    columns = {name: each.ravel().round(n) for name, each, n in zip(_MEASURES, values, places, strict=True)}
    rows = patients.loc[patients.index.repeat(minutes)].reset_index(drop=True)
    return rows.assign(**columns, cardiomyopathy=np.where(ill.repeat(minutes), "yes", "no"))
