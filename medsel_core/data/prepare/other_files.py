"""Open the files that are stacked or joined, and propose the columns that steps go by."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from medsel_core.data.dictionary.kinds import PATIENT_NAME, naming
from medsel_core.data.overrides import EVERY_COLUMN, ReadOptions
from medsel_core.data.prepare.formulas.syntax import column_named
from medsel_core.data.table import Table

SHEET_MARK = "#"  # as in labs.xlsx#March
_VISIT = naming("visit|redcap_event_name|timepoint|wave|besuch|visite|візит|визит")


def open_other(name: str, read: Callable[[ReadOptions], Table], sheet: str | None, base: Table) -> Table:
    """What the user said of the study's file holds for the columns that this one shares with it."""
    said = base.options
    plain = ReadOptions(sheet=sheet, decimal=said.decimal, dates=said.dates)
    table = read(plain)
    shared = {EVERY_COLUMN, *(how.plain_name for how in table.dictionary.entries)}
    by_column = {field: entries for field, entries in vars(said).items() if isinstance(entries, dict)}
    del by_column["sources"]  # only a model's own file has those
    kept: dict[str, Any] = {
        field: {column: value for column, value in entries.items() if column in shared}
        for field, entries in by_column.items()
    }
    if any(kept.values()):
        table = read(replace(plain, **kept))
    return replace(table, name=name + (f"{SHEET_MARK}{sheet}" if sheet else ""))


def patient_columns(table: Table) -> list[str]:
    """Those that could say whose a row is, the likeliest first."""
    names = [name for name, kind in table.kinds.items() if kind == "identifier" or PATIENT_NAME.fullmatch(name)]
    return sorted(names, key=lambda name: not PATIENT_NAME.fullmatch(name))


def proposed_visit(table: Table) -> str | None:
    """The column that is named for visits; of several, the one with fewest gaps."""
    named = [name for name in table.kinds if _VISIT.search(name)]
    return max(named, key=lambda name: table.frame[name].count(), default=None)


def proposed_keys(table: Table, other: Table) -> tuple[tuple[str, str], ...]:
    """A patient column that both have, and with it the visit column if both have that too."""

    def shared(names: Iterable[str | None]) -> list[tuple[str, str]]:
        pairs = ((name, column_named(name, other.kinds)) for name in names if name)
        return [(here, there) for here, there in pairs if there]

    patient = shared(patient_columns(table))[:1]
    return tuple(dict.fromkeys([*patient, *shared([proposed_visit(table)])])) if patient else ()
