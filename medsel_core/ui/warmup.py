"""Import and compile behind the first page, so that no click waits for either."""

import subprocess
import sys
import threading
from functools import partial
from importlib import import_module
from pathlib import Path

from medsel_core.analysis.catalogue import METHODS

_imported = threading.Event()
_started = threading.Lock()


def compile_ahead() -> None:
    """A second process fills numba's cache for the later methods, so that a first start compiles on two cores."""
    command = [sys.executable, "-m", "medsel_core.analysis.exercise", "rules", "genetic", "neurofuzzy"]
    run = partial(subprocess.run, command, cwd=Path(__file__).parents[2], capture_output=True)
    threading.Thread(target=run, name="medsel-compile", daemon=True).start()


def start() -> None:
    if _started.acquire(blocking=False):
        threading.Thread(target=_warm_up, name="medsel-warm-up", daemon=True).start()


def wait_for_imports() -> None:
    """Two threads importing scikit-learn at once can each see it half made."""
    if _started.locked():
        _imported.wait()


def _warm_up() -> None:
    try:
        import_module("medsel_core.ui.results")
        exercise = import_module("medsel_core.analysis.exercise")
        for method in METHODS.values():
            _ = method.estimator
    finally:
        _imported.set()
    exercise.run_every_kernel()
