"""A first start has no compiled code in its cache; each method is the first click of a start of its own."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.harness import Row, command, duration, seconds, within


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


def measure() -> Iterator[Row]:
    from medsel_core.workflows.catalogue import METHODS
    from medsel_core.workflows.kernels import run_every_kernel

    run_every_kernel()
    yield within("`medsel --help`", seconds(partial(command, "--help"), 5), 0.3)
    with tempfile.TemporaryDirectory() as folder:

        def empty_cache() -> dict[str, str]:
            return {"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=folder)}

        buttons = [method.title for method in METHODS.values() if method.page]
        for kind, env in (("First start", empty_cache), ("Later start", dict)):
            pages, results = zip(*(_launch(Path(folder), env(), button) for button in buttons), strict=True)
            yield within(f"{kind}: launch to first page", median(pages), 3)
            yield within(f"{kind}: first result of the slowest method, after 5 s of reading", max(results), 1)
        exercise = [sys.executable, "-m", "medsel_core.workflows.kernels", *METHODS]
        compiling = partial(subprocess.run, exercise, check=True, env=os.environ | empty_cache())
        yield Row("Compiling everything on one core", duration(seconds(compiling, 1, False)))
