"""Every feature through Python, the command and the page, on simulated tables: four number columns carry signal, one in
ten is a category and 3% of cells are empty. Effectiveness has a simulated study with as many rows and measures, in
long form. A method is fitted and validated. The sweep has three values of beta and three seeds. Scoring and the report
use the panel, and scoring validates it on a second file of the same size. Each figure is one run, with kernels loaded.
The command also starts Python and reads the CSV. The page is timed in Chromium, from the click until nothing is running
or drawing, which takes up to 0.4 s to confirm. A rerun is from a click on a view, seen before, until it is drawn; the
slowest of all the page's views is given. `MEDSEL_SHAPES="150x12 10000x30"` chooses the tables."""

import os
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import Row, command, timed, visitor, within

_SHAPES = "150x12 1500x120 10000x30 100x2000"
ROLES = ("--outcome", "ill", "--positive", "yes")
_TIME_A_CLICK = """async button => {
    const one = css => document.querySelector(css), read = () => one('[data-testid=stMain]').textContent;
    const before = read(), start = performance.now();
    button.click();
    while (read() === before || one('[data-testid=stApp]').dataset.testScriptState !== 'notRunning') {
        if (performance.now() - start > 30000) throw 'nothing was redrawn';
        await new Promise(requestAnimationFrame);
    }
    await new Promise(requestAnimationFrame);
    return performance.now() - start;
}"""


def write_table(path: Path, rows: int, columns: int, seed: int = 0) -> Path:
    import pandas as pd

    rng = np.random.default_rng(rows + seed)
    ill = rng.random(rows) < 0.35
    values = rng.normal(size=(rows, columns)) + np.outer(ill, np.arange(columns) < 4) * 0.7
    frame = pd.DataFrame(np.exp(values / 3).round(3)).add_prefix("m")
    for name in frame.columns[9::10]:
        frame[name] = rng.choice(["red", "green", "blue"], rows)
    frame.mask(rng.random(frame.shape) < 0.03).join(pd.Series(np.where(ill, "yes", "no"), name="ill")).to_csv(
        path, index=False
    )
    return path


def _name_outcome(user: Any) -> None:
    user.choose("Outcome", "ill").page.get_by_text("yes (").click()
    user.settle()


def _slowest_rerun(user: Any) -> tuple[float, str]:
    views = user.page.get_by_role("radiogroup", name="View").get_by_role("radio").all()
    for view in views:
        view.click()
        user.settle()
    return max((user.settle() and view.evaluate(_TIME_A_CLICK) / 1000, view.inner_text()) for view in views)


def _diagnosis(user: Any, folder: Path, rows: int, columns: int, reruns: dict) -> Iterator[Row]:
    from medsel_core.data.cohort.building import build_cohort
    from medsel_core.data.cohort.roles import Roles
    from medsel_core.data.reading import open_file
    from medsel_core.render.documents import document_bytes
    from medsel_core.scoring.answers import score_table
    from medsel_core.scoring.frozen import freeze
    from medsel_core.views.model.view import model_report
    from medsel_core.workflows.catalogue import METHODS
    from medsel_core.workflows.compare import compare
    from medsel_core.workflows.frontier.steps import frontier
    from medsel_core.workflows.markers import rank_markers
    from medsel_core.workflows.regress.analysis import regress
    from medsel_core.workflows.regress.plan import Plan
    from medsel_core.workflows.result import run
    from medsel_core.workflows.sweep import sweep

    path, new = (write_table(folder / f"{seed}.csv", rows, columns, seed) for seed in (0, 1))
    cohort, table = build_cohort(open_file(path), Roles("ill", "yes")), (path, *ROLES)
    user.go()
    yield timed(
        "open",
        Python=partial(open_file, path),
        command=partial(command, "inspect", path),
        page=lambda: user.upload(path).sees("Open Effectiveness"),
    )
    _name_outcome(user)
    reruns["data"] = _slowest_rerun(user)
    yield timed("rank markers", Python=partial(rank_markers, cohort), command=partial(command, "markers", *table))
    for name, method in METHODS.items():
        yield timed(
            name,
            Python=partial(run, method, cohort),
            command=partial(command, "run", name, *table),
            page=method.page and partial(user.go, method.page),
        )
        if method.page:
            reruns[method.page] = _slowest_rerun(user)

    terms = ("m0", "m1", "m9")
    user.go("regression").choose("Terms", terms[0]).choose("Terms", terms[1])
    yield timed(
        "regression",
        Python=partial(regress, cohort, Plan(terms)),
        command=partial(command, "regress", *table, *(f"--term={term}" for term in terms)),
        page=partial(user.choose, "Terms", terms[2]),
    )
    yield timed(
        "frontier",
        Python=partial(frontier, cohort),
        command=partial(command, "frontier", *table),
        page=partial(user.go, "frontier"),
    )

    panel, saved = run(METHODS["panel"], cohort), folder / "model.json"
    user.go("panels")
    yield timed(
        "report",
        Python=lambda: document_bytes(model_report(panel)),
        command=partial(command, "run", "panel", *table, "--report", folder / "report.html", "--save", saved),
        page=partial(user.download, "Report"),
    )
    user.go("predict").click("A file of patients")
    yield timed(
        "read and score",
        Python=lambda: score_table(freeze(panel), open_file(new)),
        command=partial(command, "predict", saved, new, "--output", folder / "scored.csv"),
        page=lambda: user.upload(new, nth=1).sees("rows scored"),
    )
    user.go("explore").type("Beta values", "0, 0.1, 0.2")
    yield timed(
        "sweep",
        Python=partial(sweep, METHODS["rules"], cohort, {"beta": [0, 0.1, 0.2]}, None, 3, 0, with_shuffled=True),
        command=partial(command, "sweep", "rules", *table, "--vary", "beta=0,0.1,0.2"),
        page=partial(user.click, "Run the sweep"),
    )
    yield timed(
        "compare",
        Python=partial(compare, cohort),
        command=partial(command, "compare", *table),
        page=partial(user.go, "compare"),
    )
    reruns["compare"] = _slowest_rerun(user)


def _effectiveness(user: Any, folder: Path, rows: int, columns: int, reruns: dict) -> Iterator[Row]:
    from medsel_core import effectiveness, read_table
    from tests.programmes import LONG, long_form, programme

    path = folder / "visits.csv"
    long_form(programme(0, columns, effect=0.3, arms=(rows // 4, rows // 4))).round(3).to_csv(path, index=False)
    user.go().click("Clear data").upload(path)
    user.go("effectiveness")
    yield timed(
        "effectiveness",
        Python=partial(effectiveness, read_table(path), **LONG),
        command=partial(command, "effect", path, *(f"--{name}={value}" for name, value in LONG.items())),
        page=partial(user.click, "school"),
    )
    reruns["effectiveness"] = _slowest_rerun(user)
    user.go().click("Clear data")


def _every_feature(user: Any, rows: int, columns: int) -> Iterator[Row]:
    shape, reruns = f"{rows:,} × {columns:,}", {}
    with tempfile.TemporaryDirectory() as folder:
        for features in (_diagnosis, _effectiveness):
            for row in features(user, Path(folder), rows, columns, reruns):
                yield Row(f"{shape}: {row.what}", row.measured)
    page = max(reruns, key=reruns.get)
    yield within(f"{shape}: slowest rerun ({page}, {reruns[page][1]})", reruns[page][0], 0.5)


def _largest_chart(user: Any) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        user.upload(write_table(Path(folder, "huge.csv"), 100_000, 8))
    _name_outcome(user)
    sizes = []
    for page, own_view in {"markers": "Distributions", "panels": "Distributions", "rules": "Regions"}.items():
        for view in ("ROC", own_view):
            charts = user.go(page).click(view).page.locator(".js-plotly-plot")
            sizes += charts.evaluate_all("all => all.map(chart => JSON.stringify(chart.data).length)")
    return Row("Largest chart at 100,000 rows", f"{max(sizes) / 1000:,.0f} kB", "≤ 500 kB", max(sizes) <= 500_000)


def measure() -> Iterator[Row]:
    with visitor() as user:
        list(_every_feature(user, 120, 10))  # loads the kernels, here and in the server
        for shape in os.environ.get("MEDSEL_SHAPES", _SHAPES).split():
            yield from _every_feature(user, *map(int, shape.split("x")))
        yield _largest_chart(user)
