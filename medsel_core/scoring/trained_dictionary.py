"""The part of a table's dictionary that a model file carries."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from medsel_core.data.cohort.building import Cohort
from medsel_core.data.cohort.roles import levels_of
from medsel_core.data.dictionary.entries import Dictionary, Entry
from medsel_core.data.dictionary.kinds import MOST_LEVELS
from medsel_core.data.prepare.lineage import ancestors
from medsel_core.data.prepare.prepared import PreparedTable, others_of, unprepared
from medsel_core.data.prepare.recipe import Recipe
from medsel_core.data.table import Table
from medsel_core.scoring.training_overlap import doubted_values
from medsel_core.wording import significant


def trained_dictionary(cohort: Cohort, names: Sequence[str], recipe: Recipe) -> Dictionary:
    """Of the model's columns, its outcome and its criteria, with all that they are derived from."""
    table, outcome = cohort.table, cohort.roles.outcome
    own = table.dictionary.by_name()
    of_outcome = ancestors(cohort.roles.outcome_columns, recipe.sources)
    entries = {name: _as_in_the_file(table, own[name]) for name in of_outcome}
    entries |= {name: own[name] for name in cohort.roles.outcome_columns[1:]}
    for name in ancestors(cohort.roles.outcome_columns[1:], recipe.sources):
        entries[name] = replace(entries[name], seen=None)
    time = cohort.roles.time
    if time and own[time].kind == "number":
        entries[time] = replace(entries[time], median_follow_up=significant(table.frame[time].median(), 2))
    entries[outcome] = _of_the_outcome(cohort, own[outcome])
    for name in ancestors(names, recipe.sources):
        entry = own[name] if name in names else _as_in_the_file(table, own[name])
        entries[name] = _as_analysed(cohort, entry) if entry.kind == "number" else entry
    # So that a patient whom a criterion would have removed is told so, and not taken for a slip.
    entries |= {name: _as_in_the_file(table, own[name]) for name in recipe.judged if name != outcome}
    return Dictionary(tuple(entries[name] for name in own if name in entries))


def _as_analysed(cohort: Cohort, entry: Entry) -> Entry:
    """A suspect value that was left in the training table does not vouch for the same in a new patient."""
    frame = cohort.table.frame
    is_trusted = pd.Series(frame.index.isin(cohort.X.index))
    for name, value in doubted_values(cohort.table, [entry.name]):
        is_trusted &= frame[name] != value
    trusted = frame.loc[is_trusted, entry.name].dropna()
    return replace(entry, seen=(float(trusted.min()), float(trusted.max())) if len(trusted) else None)


def _of_the_outcome(cohort: Cohort, entry: Entry) -> Entry:
    """Codes such as 0 and 1 are kept as levels, so that a new file's other codes are noticed."""
    levels = tuple(levels_of(cohort.table.frame[entry.name]))
    has_codes = cohort.roles.threshold is None and entry.kind == "number" and len(levels) <= MOST_LEVELS
    return entry.with_levels(levels) if has_codes else replace(_as_in_the_file(cohort.table, entry), seen=None)


def _as_in_the_file(table: Table, entry: Entry) -> Entry:
    """Before any criterion. A column of 0 and 1 has them as levels, so that yes and no are understood."""
    if entry.kind == "number":
        files = (table, unprepared(table), *others_of(table).values())
        values = pd.concat(file.frame[entry.name] for file in files if entry.name in file.kinds)
        return entry.with_levels(("0", "1")) if set(values.dropna().unique()) == {0, 1} else entry
    if isinstance(table, PreparedTable) and entry.name in table.levels:
        return replace(entry, levels=table.levels[entry.name])
    return entry
