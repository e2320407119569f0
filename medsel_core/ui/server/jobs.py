"""Work that runs behind the page, each job in a thread of its own. A worker never calls Streamlit."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from functools import partial
from threading import Event, Lock, RLock, Thread
from typing import Any

from medsel_core.progress import Monitor, raise_if_stopped, watched_by
from medsel_core.ui.server.turns import Owner, Ticket, turns

UNWATCHED_SECONDS = 5 * 60


class Job:
    def __init__(self, key: Hashable, work: Callable[[], Any], owner: Owner) -> None:
        self.key, self._work = key, work
        self.ticket = Ticket(owner, Event())
        self.monitor = Monitor(self.ticket.stop, wait_for_turn=partial(turns.wait, self.ticket))
        self.future: Future[Any] = Future()
        self._started = Lock()

    def start(self, urgent: bool) -> Future[Any]:
        """It runs only while a tab watches its ticket."""
        if self._started.acquire(blocking=False):
            self.ticket.is_urgent = urgent
            turns.enter(self.ticket)
            Thread(target=self._run, name="medsel-job", daemon=True).start()
        return self.future

    def _run(self) -> None:
        try:
            with watched_by(self.monitor):
                raise_if_stopped()
                self.future.set_result(self._work())
        except BaseException as error:  # a native library's panic is no Exception
            self.future.set_exception(error)
        finally:
            turns.leave(self.ticket)

    @property
    def is_done(self) -> bool:
        return self.future.done()

    @property
    def was_stopped(self) -> bool:
        return self.monitor.stop.is_set()

    def stop(self) -> None:
        if not self.is_done:
            self.monitor.stop.set()
            turns.deal()


class Jobs:
    """One job to a slot: a new key replaces and stops the old job. Finished jobs are remembered by key."""

    def __init__(self, remembered: int = 24) -> None:
        self._remembered = remembered
        self._slots: dict[str, Job] = {}
        self._finished: OrderedDict[tuple[str, Hashable], Job] = OrderedDict()
        self._owner = Owner()
        self._lock = RLock()

    def request(self, slot: str, key: Hashable, work: Callable[[], Any]) -> Job:
        with self._lock:
            if slot not in self._slots or self._slots[slot].key != key:
                self.vacate(slot)
                self._slots[slot] = self._finished.pop((slot, key), Job(key, work, self._owner))
            return self._slots[slot]

    def current(self, slot: str) -> Job | None:
        return self._slots.get(slot)

    def vacate(self, slot: str) -> None:
        with self._lock:
            job = self._slots.pop(slot, None)
            if job:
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

    def drop_unwatched(self, now: float) -> None:
        """Free the memory of work that has been held for long, with nobody waiting for it."""
        with self._lock:
            for slot, job in list(self._slots.items()):
                if not (job.is_done or job.ticket.tabs) and now - job.ticket.last_watched > UNWATCHED_SECONDS:
                    self.vacate(slot)

    def clear(self) -> None:
        with self._lock:
            for job in self._slots.values():
                job.stop()
            self._slots.clear()
            self._finished.clear()
