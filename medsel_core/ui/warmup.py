"""Import and compile behind the first page, so that no click waits for either."""

import threading
from importlib import import_module

from medsel_core.analysis.catalogue import METHODS

_imported = threading.Event()
_started = threading.Lock()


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
