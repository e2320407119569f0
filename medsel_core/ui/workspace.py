"""Each browser's study, held in server memory only."""

import secrets
import threading
import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import streamlit as st

from medsel_core.ui.guard import visitor_of
from medsel_core.ui.jobs import Jobs

if TYPE_CHECKING:
    from medsel_core.analysis.result import Result
    from medsel_core.data.cohort import Cohort
    from medsel_core.data.roles import Roles
    from medsel_core.data.table import Table

IDLE_SECONDS = 2 * 60 * 60


@dataclass(eq=False)
class Study:
    """Everything that belongs to one table, so that a new file can never show an old result."""

    table: "Table | None" = None
    suggested_roles: "Roles | None" = None
    cohort: "Cohort | None" = None
    choices: dict[str, Any] = field(default_factory=dict)  # widgets' values
    results: "dict[str, Result]" = field(default_factory=dict)  # the latest of each method
    jobs: Jobs = field(default_factory=Jobs)
    identity: str = field(default_factory=lambda: secrets.token_hex(4))

    def use(self, cohort: "Cohort | None") -> None:
        if (cohort and cohort.key) != (self.cohort and self.cohort.key):
            self.jobs.clear()
            self.results.clear()
            self.cohort = cohort


@dataclass(eq=False)
class Workspace:
    study: Study = field(default_factory=Study)
    previous: Study | None = None  # kept until the new table has an outcome, in case it proves unusable
    last_seen: float = field(default_factory=time.monotonic)

    def open(self, table: "Table", roles: "Roles | None" = None) -> Study:
        self.study.jobs.clear()
        self.previous = self.study if self.study.cohort else self.previous
        self.study = Study(table, roles)
        return self.study

    def go_back(self) -> None:
        self.study.jobs.clear()
        self.study, self.previous = self.previous or Study(), None

    def clear(self) -> None:
        self.previous = None
        self.go_back()


_workspaces: dict[str, Workspace] = {}
_lock = threading.Lock()


def workspace() -> Workspace:
    """This browser's. Where cookies are blocked, it lasts until the tab is refreshed."""
    visitor = visitor_of(st.context.cookies) or st.session_state.setdefault("visitor", secrets.token_urlsafe(32))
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


def _keep_forgetting() -> None:
    while True:
        time.sleep(60)
        forget_idle(time.monotonic())


threading.Thread(target=_keep_forgetting, name="medsel-idle", daemon=True).start()
