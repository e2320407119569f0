"""Another clinic's file names columns and levels in its own way. The user says which are the model's."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from medsel_core.data.cells.words import folded
from medsel_core.data.cohort.roles import levels_of, matching_level
from medsel_core.data.conform.levels import spellings
from medsel_core.data.dictionary.cleaning import Cleaning
from medsel_core.data.findings import REMARK, WARNING
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.scoring.frozen import FrozenModel
from medsel_core.scoring.new_codes import AS_MISSING, IN_DOUBT, is_code, presumed_levels
from medsel_core.scoring.new_suspects import with_further_suspects
from medsel_core.wording import as_text, listing, plural


@dataclass(frozen=True)
class Matching:
    """Both go by the model's name for a column."""

    columns: Mapping[str, str] = field(default_factory=dict)  # -> the file's column
    levels: Mapping[tuple[str, str], str] = field(default_factory=dict)  # with the file's level -> the model's

    def cleaning(self, model: FrozenModel) -> Cleaning:
        """How to read the file for this model."""
        known = [how.name for how in model.cleaning.columns]
        if unknown := {*self.columns, *(name for name, _ in self.levels)} - set(known):
            raise InputError(f"The model has no column {min(unknown)}; it has {listing(known)}.")
        columns = model.cleaning.by_name()
        for name, source in self.columns.items():
            columns[name] = replace(columns[name], source=source, part="")
        # Among levels, the training file's code for missing may be an answer here; `meanings` decides.
        return Cleaning(tuple(replace(how, missing=()) if how.levels else how for how in columns.values()))

    def applied(self, model: FrozenModel, table: Table) -> Table:
        """The table that `cleaning` gave, with the model's levels in place of the file's, and the model's doubts."""
        sources = {how.name: how.plain_name for how in table.cleaning.columns}
        for name, source in self.columns.items():
            if folded(sources.get(name, "")) != folded(source):
                raise InputError(f"There is no spare column {source}; the columns are {listing(sources.values())}.")
        frame, notes, cautions = table.frame.copy(deep=False), [], []
        for name, meanings in self.meanings(model, table).items():
            if changed := {old: new for old, new in meanings.items() if old != new}:
                frame[name] = _recoded(frame[name], meanings)
            said = set(map(folded, self._chosen(name)))
            if settled := {old: new for old, new in changed.items() if not new.endswith(IN_DOUBT)}:
                read = listing(f"“{old}” as {new or 'missing'}" for old, new in settled.items())
                if any(new and is_code(old) and old not in said for old, new in settled.items()):
                    cautions.append(f"{name}: read {read}, as in the training file; match them if they differ here.")
                else:
                    notes.append(f"{name}: read {read}.")
            if idle := said - set(map(folded, meanings)):
                notes.append(f"{name}: the file has no level {listing(sorted(idle), last='or')} to match.")
        told = replace(
            table, findings=(*table.findings, *(WARNING(text=c) for c in cautions), *(REMARK(text=n) for n in notes))
        )
        return with_further_suspects(model.predictor, replace(told, frame=frame))

    def meanings(self, model: FrozenModel, table: Table) -> dict[str, dict[str, str]]:
        """Column -> each level that the file has -> what it is taken for."""
        known, meanings = known_levels(model), {}
        if numbers := {name for name, _ in self.levels} - set(known):
            raise InputError(f"The model takes {min(numbers)} as a number, so it has no levels to match.")
        earlier, now = model.cleaning.by_name(), table.cleaning.by_name()
        for name in filter(now.__contains__, known):
            found, said = levels_of(table.frame[name]), self._chosen(name)
            chosen = {
                old: said[spelt] and matching_level(said[spelt], known[name], name)
                for old, spelt in spellings(found, said).items()
                if spelt in said
            }
            kept = {old for old in found if chosen.get(old) != AS_MISSING}
            new = presumed_levels(earlier[name], now[name], kept) | chosen
            meanings[name] = {old: new.get(old, old) for old in found}
        return meanings

    def _chosen(self, name: str) -> dict[str, str]:
        return {old: level for (column, old), level in self.levels.items() if column == name}


def _recoded(values: pd.Series, meanings: Mapping[str, str]) -> pd.Categorical:
    column = pd.Categorical(values)
    levels = pd.Categorical([meanings.get(as_text(old)) or None for old in column.categories])
    return levels.take(column.codes, allow_fill=True)


def spare_columns(model: FrozenModel, table: Table) -> list[str]:
    """Those of the file that could be matched to one of the model's."""
    wanted = model.cleaning.by_name()
    return [how.plain_name for how in table.cleaning.columns if how.name not in wanted]


def known_levels(model: FrozenModel) -> dict[str, tuple[str, ...]]:
    """Of each category that the model uses, and of its outcome."""
    of_the_table = {how.name: how.levels for how in model.cleaning.columns if how.levels}
    return of_the_table | {each.name: each.levels for each in model.predictor.features if each.levels}


def unknown_levels(model: FrozenModel, table: Table) -> dict[str, dict[str, int]]:
    """Column -> level -> rows."""
    found = {
        name: {level: rows for level, rows in levels_of(table.frame[name]).items() if level not in known}
        for name, known in known_levels(model).items()
        if name in table.kinds
    }
    return {name: levels for name, levels in found.items() if levels}


def unknown_sentence(name: str, levels: Mapping[str, int]) -> str:
    doubted = [f"“{level.removesuffix(IN_DOUBT)}”" for level in levels if level.endswith(IN_DOUBT)]
    foreign = [f"“{level}” ({plural(rows, 'row')})" for level, rows in levels.items() if not level.endswith(IN_DOUBT)]
    advice = "match each to one of its levels, or declare it missing."
    if not foreign:
        return f"The model cannot tell what is meant by {listing(doubted, most=5)} in {name}; {advice}"
    shifted = f", so {listing(doubted, most=5)} may mean something else too" if doubted else ""
    return f"The model does not know {listing(foreign, most=5)} in {name}{shifted}; {advice}"
