"""Work that runs behind the page. A worker never calls Streamlit."""

import os
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from threading import RLock
from typing import Any

from medsel_core.progress import Monitor, raise_if_stopped, watched_by

# All visitors share these. What a page is waiting to draw never queues behind validation.
_URGENT = ThreadPoolExecutor(max(os.cpu_count() or 1, 4), "medsel-urgent")
_PATIENT = ThreadPoolExecutor(3, "medsel-patient")


class Job:
    def __init__(self, key: Hashable, work: Callable[[], Any]) -> None:
        self.key, self._work = key, work
        self.monitor = Monitor()
        self.future: Future[Any] | None = None

    def start(self, urgent: bool) -> Future[Any]:
        self.future = self.future or (_URGENT if urgent else _PATIENT).submit(self._run)
        return self.future

    def _run(self) -> Any:
        with watched_by(self.monitor):
            raise_if_stopped()
            return self._work()

    @property
    def is_done(self) -> bool:
        return self.future is not None and self.future.done()

    @property
    def was_stopped(self) -> bool:
        return self.monitor.stop.is_set()

    def stop(self) -> None:
        if not self.is_done:
            self.monitor.stop.set()


class Jobs:
    """One job to a slot: a new key replaces and stops the old job. Finished jobs are remembered by key."""

    def __init__(self, remembered: int = 24) -> None:
        self._remembered = remembered
        self._slots: dict[str, Job] = {}
        self._finished: OrderedDict[tuple[str, Hashable], Job] = OrderedDict()
        self._lock = RLock()

    def request(self, slot: str, key: Hashable, work: Callable[[], Any]) -> Job:
        with self._lock:
            if slot not in self._slots or self._slots[slot].key != key:
                self.vacate(slot)
                self._slots[slot] = self._finished.pop((slot, key), Job(key, work))
            return self._slots[slot]

    def current(self, slot: str) -> Job | None:
        return self._slots.get(slot)

    def vacate(self, slot: str) -> None:
        with self._lock:
            if job := self._slots.pop(slot, None):
                job.stop()
                if not job.was_stopped:
                    self._finished[slot, job.key] = job
                while len(self._finished) > self._remembered:
                    self._finished.popitem(last=False)

    def start_waiting(self) -> None:
        """Called once the page is drawn, so that validation does not compete with drawing."""
        with self._lock:
            for job in self._slots.values():
                job.start(urgent=False)

    def clear(self) -> None:
        with self._lock:
            for job in self._slots.values():
                job.stop()
            self._slots.clear()
            self._finished.clear()
