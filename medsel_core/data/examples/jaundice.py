"""Four causes of jaundice, told apart by liver tests."""

import numpy as np
import pandas as pd

CAUSES = {"viral hepatitis": 110, "bile duct obstruction": 100, "alcoholic hepatitis": 80, "haemolysis": 50}
# The median for each cause, and the spread of the logarithm.
_TESTS = {
    "age (years)": ((38, 64, 51, 44), 0.25),
    "bilirubin (µmol/L)": ((110, 150, 140, 60), 0.5),
    "ALT (U/L)": ((620, 150, 75, 30), 0.65),
    "AST (U/L)": ((430, 120, 170, 45), 0.6),
    "ALP (U/L)": ((170, 390, 180, 85), 0.45),
    "GGT (U/L)": ((140, 380, 360, 35), 0.7),
    "haemoglobin (g/L)": ((140, 131, 118, 98), 0.13),
    "MCV (fL)": ((89, 89, 100, 96), 0.06),
    "creatinine (µmol/L)": ((80, 80, 80, 80), 0.25),
    "sodium (mmol/L)": ((139, 139, 139, 139), 0.02),
}
_PAIN = (0.3, 0.65, 0.4, 0.15)


def frame() -> pd.DataFrame:
    rng = np.random.default_rng(24)
    cause = rng.permutation(np.repeat(np.arange(len(CAUSES)), list(CAUSES.values())))
    tests = {name: rng.lognormal(np.log(medians)[cause], spread).round() for name, (medians, spread) in _TESTS.items()}
    tests["age (years)"] = tests["age (years)"].clip(18, 92)
    pain = np.where(rng.random(len(cause)) < np.take(_PAIN, cause), "yes", "no")
    return pd.DataFrame({**tests, "abdominal pain": pain, "cause": np.take(list(CAUSES), cause)})
