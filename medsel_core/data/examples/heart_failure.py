"""A simulated register of heart failure. Patients enter over six years, so their follow-up differs."""

import numpy as np
import pandas as pd

PATIENTS = 500


def patients() -> tuple[pd.DataFrame, np.ndarray]:
    """The measurements, of which four matter, and the month in which each patient would die if followed for ever."""
    rng = np.random.default_rng(1972)
    age, pump, peptide, kidney, sodium, pulse = rng.normal(size=(6, PATIENTS))
    peptide = 0.8 * peptide - 0.6 * pump
    measured = {
        "age (years)": (68 + 9 * age).round(),
        "sex": rng.choice(["female", "male"], PATIENTS),
        "ejection fraction (%)": (35 + 7 * pump).round(),
        "NT-proBNP (ng/L)": (1400 * np.exp(0.9 * peptide)).round(-1),
        "creatinine (µmol/L)": (105 * np.exp(0.25 * kidney)).round(),
        "sodium (mmol/L)": (138 + 3 * sodium).round(),
        "heart rate (bpm)": (76 + 11 * pulse).round(),
    }
    log_hazard = 0.5 * age - 0.3 * pump + 0.7 * peptide + 0.4 * kidney
    return pd.DataFrame(measured), rng.exponential(70 * np.exp(-log_hazard))


def frame() -> pd.DataFrame:
    measured, death = patients()
    last_contact = np.random.default_rng(1958).uniform(3, 72, PATIENTS)
    follow_up = {"follow-up (months)": np.minimum(death, last_contact).round(1)}
    return measured.assign(**follow_up, death=np.where(death <= last_contact, "yes", "no"))
