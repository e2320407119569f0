"""Import and compile behind the first page, so that no click waits for either."""

import os
import subprocess
import sys
import threading
from importlib import import_module
from pathlib import Path

from medsel_core.workflows.catalogue import EVERY_METHOD

_imported = threading.Event()
_compiled = threading.Event()
_started = threading.Lock()


def start() -> None:
    if _started.acquire(blocking=False):
        threading.Thread(target=_warm_up, name="medsel-warm-up", daemon=True).start()
        threading.Thread(target=_compile_ahead, name="medsel-compile", daemon=True).start()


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
        exercise.run_every_kernel()
    finally:
        _compiled.set()


def _compile_ahead() -> None:
    """On a first start, a second process takes the two networks and Cox, and leaves them in numba's cache."""
    package = Path(__file__).parents[2]
    if not any(Path(os.environ.get("NUMBA_CACHE_DIR", package)).rglob("training.*.nbi")):
        command = [sys.executable, "-m", "medsel_core.workflows.kernels", "genetic", "neurofuzzy", "cox"]
        subprocess.run(command, cwd=package.parent, capture_output=True)
