"""What the user says about the columns, and the outcome that follows from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from medsel_core.data.dictionary.kinds import PATIENT_NAME
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.outcomes.yes_no import Labels
from medsel_core.settings import typed
from medsel_core.wording import as_text, exact, listing, plural

EVERY_OTHER = "*"
COLUMN_ROLES = ("outcome", "patient", "time", "start", "centre", "split_by")  # those that name one column
YES_NO = {("yes", "no"), ("y", "n"), ("true", "false"), ("1", "0")}


@dataclass(frozen=True)
class Roles:
    """With a `threshold`, `positive` is "above" or "below"; a value on the threshold is positive.

    With a `time`, the outcome is the event `positive` by the `horizon`, and levels that do not compete are censored.
    With no `positive`, every level is a class of its own.
    """

    outcome: str
    positive: str = ""
    negative: str | None = None
    threshold: float | None = None
    patient: str | None = None
    ignore: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    centre: str | None = None
    split_by: str | None = None  # a date or a year: earlier patients train, and later ones test
    split_at: str | None = None  # where the later ones begin
    time: str | None = None  # the column of follow-up times or, with `start`, of the dates on which follow-up ended
    start: str | None = None
    time_unit: str | None = None
    horizon: float | None = None
    competing: tuple[str, ...] = ()
    order: tuple[str, ...] = ()  # makes the classes grades, from the mildest
    merge: tuple[str, ...] = ()  # levels that make one class, each pair as LEVEL=LEVEL
    omit: tuple[str, ...] = ()  # levels whose rows are not analysed

    @property
    def has_classes(self) -> bool:
        return not (self.positive or self.negative or self.is_timed) and self.threshold is None

    @property
    def is_timed(self) -> bool:
        return bool(self.time or self.start or self.time_unit or self.competing) or self.horizon is not None

    @property
    def outcome_columns(self) -> tuple[str, ...]:
        """All that make up the outcome. Nothing that they come from, or that comes from them, may predict."""
        return (self.outcome, *filter(None, [self.time, self.start]))

    @property
    def dividers(self) -> tuple[str, ...]:
        """The columns that divide the patients for validation. They never predict."""
        return tuple(filter(None, (self.centre, self.split_by)))

    def leaving_out(self, *names: str) -> Roles:
        kept = tuple(name for name in self.keep if name not in names)
        return replace(self, ignore=tuple(dict.fromkeys([*self.ignore, *names])), keep=kept)

    def putting_back(self, *names: str) -> Roles:
        ignored = tuple(name for name in self.ignore if name not in names)
        return replace(self, ignore=ignored, keep=tuple(dict.fromkeys([*self.keep, *names])))

    def renamed(self, names: Mapping[str, str]) -> Roles:
        """With each column under its new name."""
        ignore, keep = (tuple(names.get(name, name) for name in each) for each in (self.ignore, self.keep))
        single: dict[str, Any] = {role: names.get(getattr(self, role), getattr(self, role)) for role in COLUMN_ROLES}
        return replace(self, **single, ignore=ignore, keep=keep)

    def arguments(self) -> list[str]:
        """As the command line takes them."""
        values = {name: value if isinstance(value, tuple) else (value,) for name, value in vars(self).items()}
        values["positive"] = (self.positive or None,)
        values["order"] = (f"{self.outcome}={typed(self.order)}",) if self.order else ()
        flags = {name.replace("_", "-"): given for name, given in values.items()}
        return [f"--{flag}={as_text(each)}" for flag, given in flags.items() for each in given if each is not None]


def new_names(old: Table, new: Table) -> dict[str, str]:
    """What each column is called once its file is read again. A change of unit renames it."""
    now_named = {how.plain_name: how.name for how in new.dictionary.entries}
    return {how.name: now_named[how.plain_name] for how in old.dictionary.entries if how.plain_name in now_named}


def levels_of(column: pd.Series) -> dict[str, int]:
    """Rows at each level, by the level's text."""
    return {as_text(level): int(n) for level, n in column.value_counts().sort_index().items() if n}


def proposed_patient(table: Table) -> str | None:
    """A column named like a patient's number or name, in which some value repeats; of several, the coarsest."""
    named = (name for name, kind in table.kinds.items() if kind == "identifier" and PATIENT_NAME.fullmatch(name))
    repeating = [name for name in named if table.frame[name].dropna().duplicated().any()]
    return min(repeating, key=lambda name: table.frame[name].nunique(), default=None)


def split_outcome(table: Table, roles: Roles) -> tuple[pd.Series, pd.Series, Labels]:
    """Which rows are ill and which are well. A row may be neither."""
    column = table.column(roles.outcome)
    if roles.threshold is not None:
        return _split_at_threshold(column, roles.outcome, roles.threshold, roles.positive)

    levels = list(levels_of(column))
    if len(levels) < 2:
        raise InputError(
            f"The outcome {roles.outcome} has only one class; choose a column that holds both ill and well."
        )
    positive = matching_level(roles.positive, levels, roles.outcome)
    others = [level for level in levels if level != positive]
    if roles.negative is None and len(others) > 1:
        raise InputError(
            f"The outcome {roles.outcome} has {len(levels)} levels; name the negative level too "
            f"({EVERY_OTHER} pools all the others), or make the outcome from a threshold."
        )
    if roles.negative not in (None, EVERY_OTHER):
        others = [matching_level(str(roles.negative), levels, roles.outcome)]
        if others == [positive]:
            raise InputError(f"{positive} cannot be both the positive and the negative level; choose another for one.")
    text = column.map(as_text, na_action="ignore")
    return text.isin([positive]), text.isin(others), _labels(roles.outcome, positive, others)


def _split_at_threshold(column: pd.Series, name: str, at: float, side: str) -> tuple[pd.Series, pd.Series, Labels]:
    if not pd.api.types.is_float_dtype(column) or side not in ("above", "below"):
        raise InputError("An outcome made from a threshold needs a number column, and above or below as positive.")
    is_above = side == "above"
    ill, well = (f"{name} {sign} {exact(at)}" for sign in ("≥<" if is_above else "≤>"))
    rows = (column >= at, column < at) if is_above else (column <= at, column > at)
    return *rows, Labels(ill, well, (well, ill))


def matching_level(wanted: str, levels: Sequence[str], column: str) -> str:
    """The level that the user means, whatever its case."""
    spellings = {level.casefold(): level for level in levels} | {level: level for level in levels}
    found = spellings.get(wanted, spellings.get(wanted.strip().casefold()))
    if found:
        return found
    # A long list may be of patients' own values.
    offered = listing(levels, last="or") if 0 < len(levels) <= 12 else f"from its {plural(len(levels), 'level')}"
    raise InputError(f"{column} has no level {wanted}; choose {offered}.")


def _labels(outcome: str, positive: str, others: list[str]) -> Labels:
    if len(others) > 1:
        return Labels(f"{outcome} = {positive}", f"{outcome} ≠ {positive}", (f"not {positive}", positive))
    if (positive.casefold(), others[0].casefold()) in YES_NO:
        return Labels(outcome, f"no {outcome}", (others[0], positive))
    return Labels(f"{outcome} = {positive}", f"{outcome} = {others[0]}", (others[0], positive))
