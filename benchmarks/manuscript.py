"""The first ten different figures of models fitted to Cleveland, timed once, with the loading of matplotlib and
python-docx. The commands also start Python, and fit and validate the panel."""

import tempfile
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from benchmarks.harness import Row, command, seconds, timed, within


def measure() -> Iterator[Row]:
    from medsel_core.render.documents import document_bytes
    from medsel_core.render.figures import figures_zip
    from medsel_core.views.blocks import Document, Figure, unfolded
    from medsel_core.views.model.view import model_report, model_view
    from medsel_core.workflows.catalogue import METHODS
    from medsel_core.workflows.result import run
    from tests.cohorts import example_cohort

    cohort = example_cohort()
    results = [run(METHODS[name], cohort) for name in ("panel", "rules")]
    figures = [each for result in results for each in unfolded(model_view(result)) if isinstance(each, Figure)]
    ten = Document("Ten figures", list({each.title: each for each in figures}.values())[:10])
    assert len(ten.blocks) == 10
    yield within("Word, ten figures", seconds(lambda: document_bytes(ten, "r.docx"), 1, False), 5)
    yield within("Ten figures as SVG, PDF, PNG and CSV", seconds(lambda: figures_zip(ten), 1, False), 5)
    yield within("A panel's Word report", seconds(lambda: document_bytes(model_report(results[0]), "r.docx"), 1), 5)

    table = files("medsel_core.data.examples") / "cleveland.csv"
    panel = "run", "panel", table, "--outcome=heart disease", "--positive=yes"
    with tempfile.TemporaryDirectory() as folder:
        ways = {
            "alone": lambda: command(*panel),
            "with Word": lambda: command(*panel, "--report", Path(folder, "r.docx")),
        }
        yield timed("`medsel run panel`", **ways)
