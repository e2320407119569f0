"""Models fitted to Cleveland. Scoring gives decision, risk and note for a table of its patients drawn again, with
numbers jittered and 2% of cells emptied. Reports and scoring are timed once. The command also starts Python, reads the
CSV and writes the result."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.harness import Row, command, peak_memory, seconds, within

ROWS = 1_000_000


def measure() -> Iterator[Row]:
    from medsel_core.data.reading import from_frame
    from medsel_core.render.documents import document_bytes
    from medsel_core.scoring.answers import score_rows
    from medsel_core.scoring.frozen import freeze
    from medsel_core.storage.model_file import model_bytes
    from medsel_core.views.model.view import model_report
    from medsel_core.workflows.catalogue import METHODS
    from medsel_core.workflows.result import run
    from tests.cohorts import example_cohort

    cohort, rng = example_cohort(), np.random.default_rng(0)
    many = cohort.X.iloc[rng.integers(0, len(cohort.X), ROWS)].reset_index(drop=True)
    for name in many:
        if many[name].dtype == float:
            many[name] = (many[name] * rng.normal(1, 0.03, ROWS)).round(1)
        many[name] = many[name].mask(rng.random(ROWS) < 0.02)
    results = [run(method, cohort) for method in METHODS.values()]
    for result in results:
        yield within(
            f"Report: {result.method.name}",
            seconds(lambda r=result: document_bytes(model_report(r)), runs=1, warm=False),
            2,
        )
    for model in map(freeze, results):
        yield within(
            f"Score {ROWS:,} rows: {model.method.name}",
            seconds(lambda m=model: score_rows(m, from_frame("new", many, like=m.dictionary)), runs=1, warm=False),
            5,
        )
    yield peak_memory("Peak memory", 1000)

    with tempfile.TemporaryDirectory() as folder:
        model = freeze(results[1])
        saved, new, output = (Path(folder, name) for name in ("model.json", "new.csv", "out.csv"))
        saved.write_bytes(model_bytes(model))
        many[[feature.name for feature in model.predictor.features]].to_csv(new, index=False)
        taken = seconds(lambda: command("predict", saved, new, "--output", output))
        yield within(f"`medsel predict`, {ROWS:,} rows, panel", taken, 5)
