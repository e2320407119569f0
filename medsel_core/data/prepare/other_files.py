"""Open the files that are stacked or joined, and propose the columns that steps go by."""

from collections.abc import Iterable
from dataclasses import replace

from medsel_core.data.dictionary.kinds import PATIENT_NAME, naming
from medsel_core.data.findings import Answer
from medsel_core.data.overrides import EVERY_COLUMN, ReadOptions
from medsel_core.data.prepare.formulas.syntax import column_named
from medsel_core.data.reading import reread
from medsel_core.data.table import Table

SHEET_MARK = "#"  # as in labs.xlsx#March
_VISIT = naming("visit|redcap_event_name|timepoint|wave|besuch|visite|візит|визит")


def as_other(name: str, table: Table, said: ReadOptions) -> Table:
    """A file or sheet under the name that steps know it by. `said` is what the user said of the study's own file."""
    sheet = table.options.sheet
    return following(replace(table, name=f"{name}{SHEET_MARK}{sheet}" if sheet else name), ReadOptions(), said)


def following(other: Table, before: ReadOptions, after: ReadOptions) -> Table:
    """What the user says of the study's file holds for the columns that another file shares with it."""
    options = other.options
    for answer in said_of(other, before):
        options = options.without(answer)
    for answer in said_of(other, after):
        options = answer.given(options)
    return other if options == other.options else reread_other(other, options)


def reread_other(other: Table, options: ReadOptions) -> Table:
    file_name = other.name.removesuffix(f"{SHEET_MARK}{other.options.sheet}")
    return replace(reread(replace(other, name=file_name), options), name=other.name)


def said_of(table: Table, options: ReadOptions) -> list[Answer]:
    """The answers that bear on this table's values, as against those on a file's layout or a model's columns."""
    names = {EVERY_COLUMN, *(name for entry in table.dictionary.entries for name in (entry.source, entry.plain_name))}
    for_the_whole = ["decimal", "dates"]
    if options.dictionary and names & options.dictionary.columns.keys():
        for_the_whole.append("dictionary")
    return [
        answer
        for answer in options.answers()
        if answer.option in for_the_whole or (answer.column in names and answer.option != "sources")
    ]


def for_all_files(options: ReadOptions, others: Iterable[Table]) -> ReadOptions:
    """With what was said of the other files too, as one command takes it."""
    for other in others:
        for answer in said_of(other, other.options):
            options = answer.given(options)
    return options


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
