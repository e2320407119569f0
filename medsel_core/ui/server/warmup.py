"""Import and compile behind the first page, so that no click waits for either."""

import os
import subprocess
import sys
import threading
from functools import cache
from importlib import import_module
from pathlib import Path

from medsel_core.workflows.catalogue import EVERY_METHOD

_HALVES = (("cutoff", "panel", "points", "rules"), ("genetic", "neurofuzzy", "cox"))  # that take about as long
_imported = threading.Event()
_compiled = threading.Event()
_started = threading.Lock()


@cache
def compile_ahead() -> list[subprocess.Popen[bytes]]:
    """On a first start, other processes fill numba's cache: in this one, compiling would hold up every page."""
    package = Path(__file__).parents[2]
    if any(Path(os.environ.get("NUMBA_CACHE_DIR", package)).rglob("training.*.nbi")):
        return []
    command, quiet = [sys.executable, "-m", "medsel_core.workflows.kernels"], subprocess.DEVNULL
    return [subprocess.Popen([*command, *half], cwd=package.parent, stdout=quiet, stderr=quiet) for half in _HALVES]


def start() -> None:
    if _started.acquire(blocking=False):
        threading.Thread(target=_warm_up, name="medsel-warm-up", daemon=True).start()


def wait_for_imports() -> None:
    """Two threads importing scikit-learn at once can each see it half made."""
    if _started.locked():
        _imported.wait()


def is_compiling() -> bool:
    return _started.locked() and not _compiled.is_set()


def _warm_up() -> None:
    try:
        import_module("medsel_core.ui.widgets.results")
        exercise = import_module("medsel_core.workflows.kernels")
        for method in EVERY_METHOD.values():
            _ = method.estimator
    finally:
        _imported.set()
    try:
        for process in compile_ahead():
            process.wait()
        exercise.run_every_kernel()
    finally:
        _compiled.set()
