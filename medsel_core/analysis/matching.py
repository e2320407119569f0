"""Another clinic's file names columns and levels in its own way. The user says which are the model's."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from medsel_core.analysis.frozen import FrozenModel
from medsel_core.data.cleaning import Cleaning, ColumnCleaning
from medsel_core.data.roles import levels_of, matching_level
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.wording import listing, plural

AS_MISSING = ""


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
        return Cleaning(tuple(map(self._matched, model.cleaning.columns)))

    def _matched(self, how: ColumnCleaning) -> ColumnCleaning:
        if how.name in self.columns:
            how = replace(how, source=self.columns[how.name], part="")
        for (name, found), level in self.levels.items():
            if name == how.name and level == AS_MISSING:
                how = replace(how, missing=(*how.missing, found))
            elif name == how.name:
                how = replace(how, labels=(*how.labels, (found, matching_level(level, how.levels, name))))
        return how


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
    counted = listing((f"“{level}” ({plural(rows, 'row')})" for level, rows in levels.items()), most=5)
    return f"The model does not know {counted} in {name}; match each to one of its levels, or declare it missing."
