"""A simulated patient school with the group sizes of the effectiveness paper. It moves five of the twelve measures."""

import numpy as np
import pandas as pd

# name: mean at the first visit, SD, decimals, shift from the school in SDs
_MEASURES = {
    "stroke knowledge (score)": (11, 3, 0, 1.5),
    "treatment adherence (score)": (24, 5, 0, 0.9),
    "quality of life (score)": (58, 12, 0, 0.0),
    "anxiety (score)": (9, 2.8, 0, -0.4),
    "depression (score)": (8, 2.5, 0, 0.0),
    "systolic pressure (mmHg)": (152, 14, 0, -0.9),
    "diastolic pressure (mmHg)": (92, 8, 0, -0.6),
    "prothrombin index (%)": (94, 9, 0, 0.0),
    "fibrinogen (g/L)": (3.7, 0.7, 1, 0.0),
    "APTT (s)": (31, 3.5, 1, 0.0),
    "thrombin time (s)": (17, 1.6, 1, 0.0),
    "platelet aggregation (%)": (62, 11, 0, 0.0),
}


def frame(strength: float = 1.0) -> pd.DataFrame:
    """`strength` scales every effect: 0 is a useless school, and below 0 a harmful one."""
    rng = np.random.default_rng(2016)
    trained = rng.permutation(np.repeat([True, False], [36, 33]))
    patient, is_after = np.repeat(np.arange(len(trained)), 2), np.tile([False, True], len(trained))
    columns = {
        "patient": np.char.mod("P%02d", patient + 1),
        "group": np.where(trained[patient], "school", "usual care"),
        "visit": np.where(is_after, "after", "before"),
    }
    pressure = rng.normal(size=len(trained))
    for name, (mean, spread, decimals, shift) in _MEASURES.items():
        own = rng.normal(size=len(trained))
        usual = 0.8 * pressure + 0.6 * own if "pressure" in name else own
        z = 0.85 * usual[patient] + 0.5 * rng.normal(size=len(patient))
        z += strength * shift * (trained[patient] & is_after)
        columns[name] = (mean + spread * z).clip(0).round(decimals)
    return pd.DataFrame(columns)
