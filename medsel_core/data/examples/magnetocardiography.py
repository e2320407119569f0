"""A simulated study with the group sizes of the integral-PDF paper. Five indices carry signal and three do not."""

import numpy as np
import pandas as pd

# name: typical value when well, spread on the log scale, shift with ischaemia in SDs
_INDICES = {
    "field variability (%)": (14, 0.35, 0.9),
    "current vector angle (degrees)": (48, 0.30, 1.1),
    "map homogeneity (%)": (62, 0.12, -0.8),
    "ST to R field ratio": (0.18, 0.40, 0.6),
    "T-wave peak field (pT)": (9, 0.35, -0.5),
    "R-wave peak field (pT)": (28, 0.30, 0.0),
    "QRS duration (ms)": (92, 0.10, 0.0),
    "heart rate (bpm)": (70, 0.14, 0.0),
}


def frame() -> pd.DataFrame:
    rng = np.random.default_rng(2006)
    ill = rng.permutation(np.repeat([True, False], [81, 70]))
    shared = rng.normal(size=len(ill))
    columns = {}
    for name, (typical, spread, shift) in _INDICES.items():
        z = shift * ill + 0.4 * np.sign(shift) * shared + 0.9 * rng.normal(size=len(ill))
        columns[name] = (typical * np.exp(spread * z)).round(3 if typical < 1 else 1)
    return pd.DataFrame(columns).assign(ischaemia=np.where(ill, "yes", "no"))
