"""Each browser's study, held in server memory only."""

import gc
import secrets
import threading
import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import streamlit as st

from medsel_core.errors import InputError
from medsel_core.ui.server.guard import visitor_of
from medsel_core.ui.server.token import access_token
from medsel_core.ui.state.study import Study, table_bytes

if TYPE_CHECKING:
    from medsel_core.data.cohort.roles import Roles
    from medsel_core.data.table import Table

IDLE_SECONDS = 2 * 60 * 60
VISITOR_MB, SERVER_MB = 250, 4000  # on a shared server
_MOST_EARLIER = 3


@dataclass(eq=False)
class Workspace:
    study: Study = field(default_factory=Study)
    earlier: list[Study] = field(default_factory=list)  # what "Go back" offers, the latest first
    last_seen: float = field(default_factory=time.monotonic)

    def open(self, table: Table, roles: Roles | None = None, keep_current: bool = True) -> Study:
        """Start a study of this table. Unless told otherwise, the current one is kept to go back to."""
        earlier = [self.study, *self.earlier] if keep_current and self.study.table else list(self.earlier)
        if len(earlier) > _MOST_EARLIER:  # the oldest gives way, but an example before a table of the user's own
            earlier.remove(max(reversed(earlier[1:]), key=lambda each: each.is_example))
        freed = sum(table_bytes(each.table) for each in (self.study, *self.earlier) if each not in earlier)
        self.check_room(table_bytes(table) - freed)
        self._switch_to(Study(table, roles), earlier)
        return self.study

    def go_back(self, identity: str) -> None:
        """The study that is left takes the place of the earlier one, so going back loses nothing either."""
        wanted = next((each for each in self.earlier if each.identity == identity), None)
        if wanted:
            self._switch_to(wanted, [self.study, *(each for each in self.earlier if each is not wanted)])

    def clear(self) -> None:
        self.study.close()
        self.study, self.earlier = Study(), []

    def _switch_to(self, study: Study, earlier: list[Study]) -> None:
        self.study.close()
        self.study.hand_over(study)
        self.study, self.earlier = study, earlier

    @property
    def footprint(self) -> int:
        return sum(each.footprint for each in (self.study, *self.earlier))

    def check_room(self, more: int) -> None:
        """On a shared server, no visitor may take the others' memory."""
        if not access_token():
            return
        if self.footprint + more > VISITOR_MB * 2**20:
            raise InputError(
                f"This would take more than the {VISITOR_MB} MB that a visitor has on a shared server; "
                "clear your data, use a smaller file, or run medsel on your own computer."
            )
        with _lock:
            if sum(each.footprint for each in _workspaces.values()) + more > SERVER_MB * 2**20:
                raise InputError("This server is full; try again when other visitors have cleared their data.")


_workspaces: dict[str, Workspace] = {}
_lock = threading.Lock()


def this_tab() -> str:
    return st.session_state.setdefault("tab", secrets.token_urlsafe(16))


def workspace_of(visitor: str | None) -> Workspace | None:
    return _workspaces.get(visitor or "")


def workspace() -> Workspace:
    """This browser's. Where cookies are blocked, it lasts until the tab is refreshed."""
    visitor = visitor_of(st.context.cookies) or this_tab()
    with _lock:
        found = _workspaces.setdefault(visitor, Workspace())
        found.last_seen = time.monotonic()
    return found


def study() -> Study:
    return workspace().study


def forget_idle(now: float) -> None:
    with _lock:
        for visitor in [key for key, each in _workspaces.items() if now - each.last_seen > IDLE_SECONDS]:
            _workspaces.pop(visitor).clear()
        for each in _workspaces.values():
            each.study.jobs.drop_unwatched(now)


def _keep_forgetting() -> None:
    while True:
        time.sleep(60)
        forget_idle(time.monotonic())
        gc.collect()  # a cleared study is full of cycles


threading.Thread(target=_keep_forgetting, name="medsel-idle", daemon=True).start()
