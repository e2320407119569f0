"""Visitors take turns at the processor. A job waits for its turn wherever it reports progress or looks for Stop."""

import os
from dataclasses import dataclass, field
from itertools import count
from threading import Condition, Event
from time import monotonic

_TURN_SECONDS = 0.1
_HEAD_START = 0.6  # seconds in a seat; most fits end within it
_MOST_ENDING = 2  # a visitor's stopped jobs that have yet to notice, before their next job must wait


@dataclass(eq=False)
class Owner:
    last_turn: int = 0


@dataclass(eq=False)
class Ticket:
    """A job's place in the round."""

    owner: Owner
    stop: Event
    is_urgent: bool = False  # a page cannot be drawn without it
    tabs: set[str] = field(default_factory=set)  # those whose page waits for it
    last_watched: float = field(default_factory=monotonic)
    made: float = field(default_factory=monotonic)
    seated_for: float = 0.0
    last_turn: int = 0

    @property
    def rank(self) -> tuple[float, ...]:
        if self.is_urgent and self.seated_for < _HEAD_START:
            return 0, self.made  # short jobs end sooner one after another than side by side
        return 1, self.owner.last_turn, self.last_turn


class Turns:
    """A job that overruns its turn delays nobody: the next one starts beside it."""

    def __init__(self, seats: int) -> None:
        self._seats = seats
        self._tickets: set[Ticket] = set()
        self._seated: set[Ticket] = set()
        self._watched: dict[str, set[Ticket]] = {}  # by tab
        self._dealt = self._until = 0.0
        self._clock = count(1)
        self._changed = Condition()

    def enter(self, ticket: Ticket) -> None:
        with self._changed:
            self._tickets.add(ticket)
            self.deal()

    def leave(self, ticket: Ticket) -> None:
        with self._changed:
            self._tickets.discard(ticket)
            self.deal()

    def watch(self, ticket: Ticket, tab: str) -> None:
        with self._changed:
            if tab not in ticket.tabs:
                ticket.tabs.add(tab)
                self._watched.setdefault(tab, set()).add(ticket)
                self.deal()

    def look_away(self, tab: str) -> None:
        """A job that no tab waits for gets no turn, and goes on from where it was if one comes back."""
        with self._changed:
            for ticket in self._watched.pop(tab, ()):
                ticket.tabs.discard(tab)
                ticket.last_watched = monotonic()
                self._seated.discard(ticket)
                self._until = 0.0

    def wait(self, ticket: Ticket) -> None:
        """Returns in the ticket's turn, or on Stop."""
        if ticket in self._seated and monotonic() < self._until:
            return
        with self._changed:
            while ticket in self._tickets and not ticket.stop.is_set():
                if monotonic() >= self._until:
                    self.deal()
                if ticket in self._seated:
                    return
                self._changed.wait(_TURN_SECONDS if ticket.tabs else None)

    def deal(self) -> None:
        """Each seat goes to the visitor who has waited longest, and to the job of theirs that has."""
        with self._changed:
            now, ready = monotonic(), self._ready()
            for ticket in self._seated:  # in seconds, since a busy server deals many times within a turn
                ticket.seated_for += min(now - self._dealt, _TURN_SECONDS)
            seated: set[Ticket] = set()
            while ready and len(seated) < self._seats:
                ticket = min(ready, key=lambda each: each.rank)
                ticket.last_turn = ticket.owner.last_turn = next(self._clock)
                ready.remove(ticket)
                seated.add(ticket)
            self._seated, self._dealt, self._until = seated, now, now + _TURN_SECONDS
            self._changed.notify_all()

    def other_visitors(self, ticket: Ticket) -> int:
        """How many it takes turns with; none while there are seats for all."""
        with self._changed:
            ready = self._ready()
        return len({each.owner for each in ready} - {ticket.owner}) if len(ready) > self._seats else 0

    def is_behind_own(self, ticket: Ticket) -> bool:
        """Stopped work runs on to its next look for Stop, so without this limit a dragged slider could pile it up."""
        with self._changed:
            ending = [each for each in self._tickets if each.owner is ticket.owner and each.stop.is_set()]
        return ticket.last_turn == 0 and len(ending) >= _MOST_ENDING

    def _ready(self) -> list[Ticket]:
        return [each for each in self._tickets if each.tabs and not each.stop.is_set() and not self.is_behind_own(each)]


# A job's folds already spread over the cores, and the pages need some too.
turns = Turns(seats=max(1, (os.cpu_count() or 1) // 2))
