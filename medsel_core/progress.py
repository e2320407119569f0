"""Progress and Stop for long work, without a parameter on every function between the page and the loop."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from threading import Event
from typing import Any


class Stopped(Exception):
    """The user stopped work that has no partial result."""


@dataclass
class Monitor:
    stop: Event = field(default_factory=Event)
    fraction: float = 0.0
    snapshot: Any = None  # what a live chart draws while the work runs
    is_inner: bool = False
    span: tuple[float, float] = (0.0, 1.0)  # the stretch of the bar that the current step fills
    wait_for_turn: Callable[[], None] = lambda: None  # a shared server holds the work here while others have theirs

    def __reduce__(self) -> tuple[Any, ...]:
        # An Event cannot travel to another process; there, Stop acts between tasks.
        return _inner_monitor, ()


def _inner_monitor(outer: Monitor | None = None) -> Monitor:
    outer = outer or Monitor()
    return Monitor(outer.stop, is_inner=True, wait_for_turn=outer.wait_for_turn)


_current: ContextVar[Monitor | None] = ContextVar("monitor", default=None)


@contextmanager
def watched_by(monitor: Monitor) -> Iterator[Monitor]:
    token = _current.set(monitor)
    try:
        yield monitor
    finally:
        _current.reset(token)


def report(fraction: float, snapshot: Any = None) -> None:
    monitor = _current.get()
    if monitor:
        start, end = monitor.span
        monitor.fraction, monitor.snapshot = start + fraction * (end - start), snapshot
        monitor.wait_for_turn()


@contextmanager
def step(start: float, end: float) -> Iterator[None]:
    """Let the work inside fill only this stretch of the bar."""
    monitor = _current.get() or Monitor()
    low, high = whole = monitor.span
    monitor.span = low + start * (high - low), low + end * (high - low)
    try:
        yield
    finally:
        monitor.span = whole


def stop_requested() -> bool:
    """Work may be held here, as in `report`, so call neither under a lock."""
    monitor = _current.get()
    if monitor is None:
        return False
    monitor.wait_for_turn()
    return monitor.stop.is_set()


def raise_if_stopped() -> None:
    if stop_requested():
        raise Stopped


def keep_blas_serial() -> None:
    """Folds already fill the cores, and BLAS or OpenMP threads on top only slow them. Call before NumPy is imported."""
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")


def serial_blas() -> Any:
    """The same within a `with` block, for a program of the user's that has imported NumPy already."""
    return _thread_pools().limit(limits=1, user_api="blas")


@cache
def _thread_pools() -> Any:
    import scipy.linalg  # noqa: F401  SciPy has a BLAS of its own, which is found only once it is loaded
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _finish[Item, Value](work: Callable[[Item], Value], item: Item, monitor: Monitor) -> list[Value]:
    """The value, or nothing if Stop cut the work short."""
    with watched_by(monitor):
        try:
            raise_if_stopped()
            value = work(item)
            raise_if_stopped()
        except Stopped:
            return []
    return [value]


def each_finished[Item, Value](work: Callable[[Item], Value], items: Sequence[Item]) -> list[Value]:
    """Do `work` on every item through joblib, in order. After Stop, return those before the first unfinished."""
    from joblib import Parallel, delayed

    outer = _current.get() or Monitor()
    inner = _inner_monitor(outer)
    pool = Parallel(n_jobs=1 if outer.is_inner else -1, prefer="threads", return_as="generator")
    values: list[Value] = []
    is_whole = True
    tasks = (delayed(_finish)(work, item, inner) for item in items if not outer.stop.is_set())
    with serial_blas():
        for done, finished in enumerate(pool(tasks), 1):
            is_whole = is_whole and bool(finished)
            values += finished if is_whole else []
            report(done / len(items))
    return values


def each[Item, Value](work: Callable[[Item], Value], items: Sequence[Item]) -> list[Value]:
    """Like `each_finished`, for results that mean nothing unless they are complete."""
    values = each_finished(work, items)
    if len(values) < len(items):
        raise Stopped
    return values


def side_by_side[Value, Other](first: Callable[[], Value], second: Callable[[], Other]) -> tuple[Value, Other]:
    """So that no core waits for `first`. The bar follows `second`, and if both fail, the error is `first`'s."""
    monitor = _inner_monitor(_current.get())

    def watched() -> Value:
        with watched_by(monitor):
            return first()

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(watched)
        try:
            other = second()
        finally:
            value = running.result()
    return value, other
