"""Whole commands on a simulated table of 300 × 12, less the time of a Python that only imports pandas, numba and
scikit-learn's linear models. The bare `sklearn` package, which loads no estimator, is given too.
Medians of three rounds, in each of which all take their turn."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.harness import Row, command, duration, seconds
from benchmarks.interfaces import ROLES, write_table


def measure() -> Iterator[Row]:
    from medsel_core.workflows.catalogue import METHODS

    lines = ["import pandas, numba, sklearn", "import pandas, numba, sklearn.linear_model"]
    imports = [partial(subprocess.run, [sys.executable, "-c", line], check=True) for line in lines]
    with tempfile.TemporaryDirectory() as folder:
        table = write_table(Path(folder, "small.csv"), 300, 12)
        command("compare", table, *ROLES)  # compiles the kernels
        names = ["markers", *(f"run {name}" for name in METHODS)]
        works = [*imports, *(partial(command, *name.split(), table, *ROLES) for name in names)]
        rounds = [[seconds(work, 1, False) for work in works] for _ in range(3)]
    least, bare, *jobs = map(median, zip(*rounds, strict=True))
    yield Row("The imports alone", f"{duration(bare)}; with bare `sklearn` {duration(least)}")
    for name, taken in zip(names, jobs, strict=True):
        yield Row(f"`medsel {name}`", f"{taken - bare:+.2f} s", "≤ +0.3 s", taken - bare <= 0.3)
