"""Every method through Python, the command and the page, on simulated tables: four number columns carry signal, one in
ten is a category and 3% of cells are empty. Python is one `fit`, then `fit` with validation; the command also starts
Python and reads the CSV. A page rerun is from a click on a view until it is drawn, in Chromium, once results are there.
A first start has no compiled code in its cache; each method is the first click of a start of its own."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.harness import Row, duration, seconds, visitor, within

SHAPES = {"small": (150, 12), "ten times": (1500, 120), "long": (10_000, 30), "wide": (100, 2000)}
PAGES = {
    "markers": ("Accuracy", "Distributions", "All markers"),
    "panels": ("Accuracy", "ROC", "Distributions"),
    "rules": ("Accuracy", "Regions", "Stability"),
    "risk_factors": ("Effects", "Search", "Accuracy"),
    "neurofuzzy": ("Training", "Surface", "Accuracy"),
}
MEDSEL = [sys.executable, "-m", "medsel_core"]
_TIME_A_CLICK = """button => new Promise(resolve => {
    const app = document.querySelector('[data-testid=stApp]'), start = performance.now();
    new MutationObserver(() => {
        const isDone = app.dataset.testScriptState === 'notRunning';
        if (isDone) requestAnimationFrame(() => resolve(performance.now() - start));
    }).observe(app, {attributeFilter: ['data-test-script-state']});
    button.click();
})"""


def write_table(path: Path, rows: int, columns: int) -> Path:
    import pandas as pd

    rng = np.random.default_rng(rows)
    ill = rng.random(rows) < 0.35
    values = rng.normal(size=(rows, columns)) + np.outer(ill, np.arange(columns) < 4) * 0.7
    frame = pd.DataFrame(np.exp(values / 3).round(3)).add_prefix("m")
    for name in frame.columns[9::10]:
        frame[name] = rng.choice(["red", "green", "blue"], rows)
    frame.mask(rng.random(frame.shape) < 0.03).join(pd.Series(np.where(ill, "yes", "no"), name="ill")).to_csv(
        path, index=False
    )
    return path


def _launch(folder: Path, env: dict[str, str], button: str) -> tuple[float, float]:
    """Seconds to the first page, and from the click on a method's button to its result."""
    from tests.browsing import Visitor, chromium, serving

    with chromium() as browser:
        start = time.perf_counter()
        with serving(folder / "log", env=env) as address:
            user = Visitor(browser, address)
            user.page.goto(address)
            user.sees("Or open an example")
            first_page = time.perf_counter() - start
            user.page.wait_for_timeout(5000)
            user.click("Cleveland heart disease").click("Choose a method")
            start = time.perf_counter()
            user.page.get_by_text(button).click()
            user.page.get_by_test_id("stMetric").first.wait_for()
            return first_page, time.perf_counter() - start


def _starts(folder: Path) -> Iterator[Row]:
    from medsel_core.analysis.catalogue import METHODS

    def empty_cache() -> dict[str, str]:
        return {"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=folder)}

    buttons = [method.title for method in METHODS.values() if method.page]
    for kind, env in (("First start", empty_cache), ("Later start", dict)):
        pages, results = zip(*(_launch(folder, env(), button) for button in buttons), strict=True)
        yield within(f"{kind}: launch to first page", float(np.median(pages)), 3)
        yield within(f"{kind}: first result of the slowest method, after 5 s of reading", max(results), 1)
    command = [sys.executable, "-m", "medsel_core.analysis.exercise", *METHODS]
    yield Row(
        "Compiling everything on one core", duration(seconds(lambda: _quietly(command, **empty_cache()), 1, False))
    )


def _quietly(command: list, **env: object) -> None:
    subprocess.run(command, check=True, capture_output=True, env=os.environ | {k: str(v) for k, v in env.items()})


def _methods(path: Path, shape: str) -> Iterator[Row]:
    from medsel_core.analysis.catalogue import METHODS
    from medsel_core.analysis.result import fit, run
    from medsel_core.data.cohort import build_cohort
    from medsel_core.data.reading import open_file
    from medsel_core.data.roles import Roles

    cohort = build_cohort(open_file(path), Roles("ill", "yes"))
    for name, method in METHODS.items():
        command = [*MEDSEL, "run", name, path, "--outcome", "ill", "--positive", "yes"]
        works = (lambda m=method: fit(m, cohort), lambda m=method: run(m, cohort), lambda c=command: _quietly(c))
        once, validated, whole = (duration(seconds(work, 1, False)) for work in works)
        yield Row(f"{name}, {shape}", f"fit {once}; validated {validated}; command {whole}")


def _opened(user: object, path: Path) -> object:
    user.go().upload(path).choose("Outcome", "ill").page.get_by_text("yes (").click()
    return user.settle()


def measure() -> Iterator[Row]:
    from medsel_core.analysis.exercise import run_every_kernel

    run_every_kernel()
    yield within("`medsel --help`", seconds(lambda: _quietly([*MEDSEL, "--help"]), 5), 0.3)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from _starts(folder)
        for shape, (rows, columns) in SHAPES.items():
            yield from _methods(write_table(folder / f"{shape}.csv", rows, columns), f"{rows:,} × {columns:,}")
        with visitor() as user:
            _opened(user, folder / "long.csv")
            for page, views in PAGES.items():
                user.go(page)
                for view in views:
                    user.click(view)
                clicks = [
                    user.settle().page.get_by_text(view, exact=True).first.evaluate(_TIME_A_CLICK) for view in views
                ]
                yield within(f"Slowest rerun at 10,000 rows: {page}", max(clicks) / 1000, 0.5)
        with visitor() as user:
            _opened(user, write_table(folder / "huge.csv", 100_000, 8))
            sizes = []
            for page in ("markers", "panels", "rules"):
                for view in ("ROC", PAGES[page][1]):
                    charts = user.go(page).click(view).page.locator(".js-plotly-plot")
                    sizes += charts.evaluate_all("all => all.map(chart => JSON.stringify(chart.data).length)")
            yield Row(
                "Largest chart at 100,000 rows", f"{max(sizes) / 1000:,.0f} kB", "≤ 500 kB", max(sizes) <= 500_000
            )
