"""A simulated EEG study: 120 patients with 8 epochs each, and a tenth of the labels wrong.

Five measurements follow the depth of anaesthesia and two do not. Each patient has their own offset in every one.
"""

import numpy as np
import pandas as pd

_PATIENTS, _EPOCHS, _WRONG_LABELS = 120, 8, 0.1
# name: typical value when anaesthetised, spread on the log scale, shift when awake in SDs
_MEASUREMENTS = {
    "spectral edge (Hz)": (14, 0.2, 1.9),
    "beta power (%)": (9, 0.4, 1.5),
    "delta power (%)": (48, 0.17, -1.3),
    "approximate entropy": (0.7, 0.18, 1.0),
    "muscle activity (dB)": (30, 0.12, 0.7),
    "theta power (%)": (14, 0.22, 0.0),
    "heart rate (bpm)": (68, 0.14, 0.0),
}


def frame() -> pd.DataFrame:
    rng = np.random.default_rng(2009)
    patient = np.repeat(np.arange(_PATIENTS), _EPOCHS)
    awake = rng.random(len(patient)) < 0.4
    depth = rng.normal(size=len(patient))
    columns = {"patient": [f"P{number + 1:03}" for number in patient]}
    for name, (typical, spread, shift) in _MEASUREMENTS.items():
        own = rng.normal(size=_PATIENTS)[patient]
        z = shift * awake + 0.3 * np.sign(shift) * depth + 0.5 * own + 0.8 * rng.normal(size=len(patient))
        columns[name] = (typical * np.exp(spread * z)).round(2 if typical < 1 else 1)
    labelled_awake = awake ^ (rng.random(len(patient)) < _WRONG_LABELS)
    return pd.DataFrame(columns).assign(state=np.where(labelled_awake, "awake", "anaesthetised"))
