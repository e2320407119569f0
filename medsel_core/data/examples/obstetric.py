"""A simulated maternity register: 40 recorded factors, of which the six in `TRUE_FACTORS` set the blood loss.

The loss itself is known only after delivery, so the table holds only whether it passed 0.5% of body weight.
"""

import numpy as np
import pandas as pd

TRUE_FACTORS = (
    "body weight (kg)",
    "haemoglobin (g/L)",
    "estimated fetal weight (g)",
    "length of labour (h)",
    "placenta",
    "previous haemorrhage",
)
_WOMEN = 800
# name: mean, SD, decimals
_MEASURED = {
    "age (years)": (29, 4.5, 0),
    "height (cm)": (165, 6, 0),
    "body weight (kg)": (76, 10, 0),
    "gestation (weeks)": (39, 1.1, 0),
    "estimated fetal weight (g)": (3450, 430, -1),
    "length of labour (h)": (10, 2.8, 1),
    "haemoglobin (g/L)": (116, 11, 0),
    "platelets (10⁹/L)": (235, 48, 0),
    "white cells (10⁹/L)": (10.5, 2.1, 1),
    "fibrinogen (g/L)": (4.6, 0.7, 1),
    "fasting glucose (mmol/L)": (4.6, 0.45, 1),
    "creatinine (µmol/L)": (58, 9, 0),
    "total protein (g/L)": (66, 4.5, 0),
    "systolic pressure (mmHg)": (118, 11, 0),
    "pulse (bpm)": (84, 9, 0),
    "temperature (°C)": (36.8, 0.3, 1),
    "amniotic fluid index (cm)": (13, 3, 1),
    "age at menarche (years)": (13, 1.2, 0),
    "weight gain (kg)": (12.5, 3.4, 1),
}
_COUNTED = {"previous births": 0.9, "previous miscarriages": 0.3, "antenatal visits": 9}  # name: mean
_FINDINGS = {  # name: share of women
    "previous haemorrhage": 0.12,
    "previous caesarean": 0.13,
    "induced labour": 0.25,
    "epidural": 0.35,
    "episiotomy": 0.18,
    "early rupture of membranes": 0.15,
    "gestational diabetes": 0.08,
    "thyroid disease": 0.07,
    "urinary infection": 0.12,
    "varicose veins": 0.14,
    "smoker": 0.12,
    "assisted conception": 0.05,
    "rhesus negative": 0.15,
    "lives in a town": 0.65,
}
_CATEGORIES = {
    "placenta": {"anterior": 0.42, "posterior": 0.32, "fundal": 0.14, "low-lying": 0.12},
    "blood group": {"O": 0.36, "A": 0.38, "B": 0.18, "AB": 0.08},
    "presentation": {"head": 0.95, "breech": 0.05},
    "sex of the baby": {"girl": 0.49, "boy": 0.51},
}


def frame() -> pd.DataFrame:
    rng = np.random.default_rng(2011)
    z = {name: rng.normal(size=_WOMEN).clip(-3, 3) for name in _MEASURED}
    # Two bystanders: each goes with a true factor, and adds nothing once that is known.
    z["height (cm)"] = 0.5 * z["body weight (kg)"] + 0.87 * z["height (cm)"]
    z["gestation (weeks)"] = 0.5 * z["estimated fetal weight (g)"] + 0.87 * z["gestation (weeks)"]
    table = pd.DataFrame(
        {name: (mean + sd * z[name]).round(places) for name, (mean, sd, places) in _MEASURED.items()}
        | {name: rng.poisson(mean, _WOMEN) for name, mean in _COUNTED.items()}
        | {name: np.where(rng.random(_WOMEN) < share, "yes", "no") for name, share in _FINDINGS.items()}
        | {name: rng.choice(list(levels), _WOMEN, p=list(levels.values())) for name, levels in _CATEGORIES.items()}
    )
    log_excess = (
        0.17 * z["estimated fetal weight (g)"]
        - 0.14 * z["haemoglobin (g/L)"]
        + 0.12 * z["length of labour (h)"] ** 2  # both a very quick and a very long labour
        + 0.5 * (table["placenta"] == "low-lying")
        + 0.45 * (table["previous haemorrhage"] == "yes")
        + rng.normal(0, 0.25, _WOMEN)
    )
    loss_ml = 240 * np.exp(log_excess)
    heavy = loss_ml > 0.005 * 1000 * table["body weight (kg)"]  # a millilitre weighs about a gram
    return table.assign(**{"heavy blood loss": np.where(heavy, "yes", "no")})
