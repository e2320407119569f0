"""Steps on a simulated table of 25,000 patients with four visits each, replayed from the table as it was read."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.harness import Row, seconds, within

ROWS, VISITS = 100_000, 4
MEASURES = {"age": 60, "weight": 75, "height": 170, "neutrophils": 6, "lymphocytes": 2, "creatinine": 1.1}
DEFINITIONS = (
    "bmi = weight / (height / 100) ** 2",
    "nlr = neutrophils / lymphocytes",
    'egfr = ckd_epi(creatinine, age, sex == "female")',
    "event = death or readmission",
    "build = bands(bmi, 18.5, 25, 30)",
    'waited = days("2020-01-01", seen)',
)


def simulated() -> pd.DataFrame:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"patient_id": np.arange(ROWS) // VISITS, "visit": np.arange(ROWS) % VISITS})
    for name, mean in MEASURES.items():
        frame[name] = pd.Series(rng.normal(mean, mean / 6, ROWS).round(2)).mask(rng.random(ROWS) < 0.03)
    frame["sex"] = rng.choice(["female", "male"], ROWS)
    frame["death"], frame["readmission"] = rng.choice(["yes", "no"], (2, ROWS), p=[0.1, 0.9])
    frame["seen"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, ROWS), "D")
    return frame


def measure() -> Iterator[Row]:
    from medsel_core.data.prepare.prepared import prepare
    from medsel_core.data.prepare.steps import Criterion, Derived, Join, OneRow
    from medsel_core.data.reading import from_frame

    frame = simulated()
    table = from_frame("visits", frame)
    others = {"labs": from_frame("labs", frame.loc[::VISITS, ["patient_id", "creatinine"]])}
    derived = list(map(Derived.typed, DEFINITIONS))
    criteria = [Criterion("age >= 40"), Criterion("egfr < 30", excludes=True)]
    more = [Criterion("not missing(nlr)"), Criterion('sex in ["female", "male"]')]
    reshaping = [Join("labs", (("patient_id", "patient_id"),)), OneRow("patient_id", "worst", "visit", "2")]
    for what, last in (("formulas", more), ("steps, with a join and one row per patient", reshaping)):
        steps = [*derived, *criteria, *last]
        yield within(f"Ten {what}, {ROWS:,} rows", seconds(lambda s=steps: prepare(table, s, others)), 1)
