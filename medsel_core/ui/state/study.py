"""Everything that belongs to one table, so that a new file can never show an old result."""

import secrets
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from medsel_core.ui.server.jobs import Jobs

if TYPE_CHECKING:
    from medsel_core.data.cohort.building import Cohort
    from medsel_core.data.cohort.roles import Roles
    from medsel_core.data.table import Table
    from medsel_core.scoring.frozen import FrozenModel
    from medsel_core.storage.pins import Pin
    from medsel_core.ui.state.new_patients import NewPatients
    from medsel_core.views.blocks import Document
    from medsel_core.views.manuscript.pinning import Shown
    from medsel_core.workflows.history import Trial
    from medsel_core.workflows.result import Result

_MOST_TRIALS, _MOST_DOWNLOADS = 20_000, 240
_BYTES_FOR_A_CELL = 40  # the table, the cohort, its encoding and the folds' copies
_BYTES_FOR_A_ROW = 80  # in each result that is kept
_RESULTS_IN_USE = 16
_APART_FROM_TABLE = ("recordings.", "one patient.", "predict.", "model")  # how these choices' names begin


def _remembered(table: Table | None) -> int:
    return 24 if table is None or len(table.frame) <= 20_000 else 2


def table_bytes(table: Table | None) -> int:
    """An estimate of the memory that a table and its results can take."""
    if table is None:
        return 0
    results = len(table.frame) * _BYTES_FOR_A_ROW * (_remembered(table) + _RESULTS_IN_USE)
    return len(table.source or b"") + table.frame.size * _BYTES_FOR_A_CELL + results


@dataclass(frozen=True)
class Download:
    file_name: str
    make: Callable[[], bytes]


@dataclass(frozen=True)
class InView:
    """The result that a browser's tab shows: what a Pin button takes."""

    report: Callable[[], Document]
    shown: Shown


@dataclass(eq=False)
class Study:
    table: Table | None = None
    suggested_roles: Roles | None = None
    drafted_roles: Roles | None = None  # as far as the form has been filled in
    cohort: Cohort | None = None
    choices: dict[str, Any] = field(default_factory=dict)  # widgets' values
    replaced: dict[str, list[dict[str, Any]]] = field(default_factory=dict)  # by method: choices that gave way
    results: dict[str, Result] = field(default_factory=dict)  # the latest of each method
    history: dict[Any, Trial] = field(default_factory=dict)  # each distinct trial, in the order of first trying
    pins: list[Pin] = field(default_factory=list)  # in the order of the manuscript
    in_view: dict[str, InView] = field(default_factory=dict)  # by tab
    recordings: dict[str, dict[str, bytes]] = field(default_factory=dict)  # uploaded files, by kind and name
    model_file: tuple[str, FrozenModel] | None = None
    recalibrated: tuple[str, FrozenModel] | None = None
    new_patients: NewPatients | None = None
    bases: dict[str, tuple[Hashable, bool]] = field(default_factory=dict)  # see `reset_on_change`
    refusals: dict[str, tuple[str, Any]] = field(default_factory=dict)  # why typed text was refused; the value kept
    downloads: dict[str, Download] = field(default_factory=dict)  # by the key in the address
    suggested_model: str | None = None
    idle: dict[str, str] = field(default_factory=dict)  # why a setting does nothing for the result in view
    other_files: dict[str, Table] = field(default_factory=dict)  # opened to be stacked or joined
    is_example: bool = False
    identity: str = field(default_factory=lambda: secrets.token_hex(4))

    def __post_init__(self) -> None:
        self.jobs = Jobs(_remembered(self.table))

    @property
    def roles(self) -> Roles | None:
        """What has been said about the columns, finished or not."""
        return self.cohort.roles if self.cohort else self.drafted_roles or self.suggested_roles

    def hold(self, key: str, download: Download) -> None:
        """Those drawn longest ago give way."""
        self.downloads.pop(key, None)
        self.downloads[key] = download
        for old in list(self.downloads)[:-_MOST_DOWNLOADS]:
            self.downloads.pop(old, None)

    def forget(self, prefix: str) -> None:
        self.choices = {name: value for name, value in self.choices.items() if not name.startswith(prefix)}

    def suggest_model(self, name: str) -> None:
        """Predict opens with the model last seen, until the user picks another there, or opens new patients for it."""
        if self.new_patients and self.choices.get("model") in self.results:
            return
        if self.choices.get("model") in (None, self.suggested_model):
            self.choices["model"] = self.suggested_model = name

    def hand_over(self, successor: Study) -> None:
        """Recordings, a model file and new patients do not depend on the table, so they stay when it changes."""
        successor.recordings, self.recordings = self.recordings, {}
        successor.model_file, self.model_file = self.model_file, None
        successor.recalibrated, self.recalibrated = self.recalibrated, None
        successor.new_patients, self.new_patients = self.new_patients, None
        successor.suggested_model = self.suggested_model
        for name in [name for name in self.choices if name.startswith(_APART_FROM_TABLE)]:
            successor.choices[name] = self.choices.pop(name)

    def close(self) -> None:
        """End its work and its downloads."""
        self.jobs.clear()
        self.downloads.clear()
        self.in_view.clear()

    def use(self, cohort: Cohort | None) -> None:
        if (cohort and cohort.key) != (self.cohort and self.cohort.key):
            self.jobs.clear()
            self.results.clear()
            self.in_view.clear()
            self.cohort = cohort
        if cohort:
            self.table = cohort.table  # its steps may have learnt which columns are outcomes

    def record(self, trial: Trial) -> None:
        """A trial that is known gives way only to its own full validation."""
        is_new = trial.key not in self.history and len(self.history) < _MOST_TRIALS
        if is_new or (trial.key in self.history and trial.validated_auc is not None and not trial.from_sweep):
            self.history[trial.key] = trial

    def record_all(self, trials: Iterable[Trial]) -> None:
        for trial in trials:
            self.record(trial)

    @property
    def footprint(self) -> int:
        files = [content for pool in self.recordings.values() for content in pool.values()]
        if self.new_patients:
            files.append(self.new_patients.upload[1])
        return sum(map(table_bytes, (self.table, *self.other_files.values()))) + sum(map(len, files))
