"""The options that prepare a table, which every command with a file takes."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from medsel_core.errors import InputError

if TYPE_CHECKING:
    from medsel_core.data.dictionary.entries import Dictionary
    from medsel_core.data.overrides import ReadOptions
    from medsel_core.data.prepare.steps import Step
    from medsel_core.data.table import Table

Many = list[str] | None


def _many(metavar: str, about: str) -> Any:
    return Option(metavar=metavar, help=f"{about}; repeatable.")


@dataclass(kw_only=True)
class StepOptions:
    """Done in the order of the fields, whatever the order in which they are typed."""

    step: Annotated[Many, _many("JSON", "A step as a report spells it, done before all others")] = None
    stack: Annotated[Many, _many("FILE", "Add this file's rows; FILE#SHEET names a sheet")] = None
    join: Annotated[Many, _many("FILE", "Add this file's columns")] = None
    on: Annotated[Many, _many("COL[=COL]", "The key of a join, here and there")] = None
    repeats: Annotated[str, Option(metavar="RULE", help="Of a joined key's rows: first, last or all.")] = "refuse"
    matched_only: Annotated[bool, Option("--matched-only", help="Drop the rows that a join does not match.")] = False
    carry: Annotated[bool, Option("--carry", help="Copy baseline fields to a patient's other rows.")] = False
    one_row: Annotated[
        str | None, Option(metavar="RULE", help="One row per patient: first, last, worst, mean or visit.")
    ] = None
    per: Annotated[str | None, Option(metavar="COL", help="The patient column for --one-row and --carry.")] = None
    ordered_by: Annotated[str | None, Option(metavar="COL", help="Their visit or date column.")] = None
    decision_visit: Annotated[
        str | None, Option(metavar="VISIT", help="--one-row takes predictors from no later row.")
    ] = None
    take: Annotated[Many, _many("COL=RULE", "One column's own rule; also highest or lowest")] = None
    later: Annotated[Many, _many("COL", "An outcome that --one-row takes from all visits")] = None
    derive: Annotated[Many, _many("'NAME = FORMULA'", "Add a column")] = None
    where: Annotated[Many, _many("FORMULA", "Keep the rows that meet this")] = None
    exclude: Annotated[Many, _many("FORMULA", "Remove the rows that meet this")] = None

    def other_paths(self) -> list[Path]:
        """The files that are read beside the main one, which nothing may overwrite."""
        return [Path(_without_sheet(typed)[0]) for typed in (*(self.stack or ()), *(self.join or ()))]

    def other_tables(self, file: Path, said: ReadOptions) -> dict[str, Table]:
        """By the name that was typed."""
        from medsel_core.data.prepare.steps import files_of

        spelt_out = {name: str(file.parent / name) for name in files_of(map(_spelt_out, self.step or ()))}
        typed = {name: name for name in (*(self.stack or ()), *(self.join or ()))}
        return {name: _open(path, file, said) for name, path in (spelt_out | typed).items()}

    def prepared(self, table: Table, opened: Mapping[str, Table], bridged: Mapping[str, str]) -> Table:
        """A study's own steps come first, and a column that is derived anew takes the place of the study's."""
        from medsel_core.data.prepare.prepared import prepare, steps_of
        from medsel_core.data.prepare.steps import Derived

        others = {other.name: other for other in opened.values()}
        added = [*self._combining(table, opened), *self._per_patient(table), *self._by_formula(bridged)]
        if not added:
            return table
        steps = list(steps_of(table))
        places = {step.name: place for place, step in enumerate(steps) if isinstance(step, Derived)}
        for step in added:
            if isinstance(step, Derived) and step.name in places:
                steps[places.pop(step.name)] = step
            else:
                steps.append(step)
        return prepare(table, steps, others, list(bridged.values()))

    def bridged(self, like: Dictionary) -> dict[str, str]:
        """The columns of a model that `--derive` makes: the name as typed -> the model's."""
        from medsel_core.data.prepare.formulas.syntax import column_named
        from medsel_core.data.prepare.steps import Derived

        typed = (Derived.typed(definition).name for definition in self.derive or ())
        found = {name: column_named(name, like.by_name()) for name in typed}
        return {name: known for name, known in found.items() if known}

    def _by_formula(self, bridged: Mapping[str, str]) -> list[Step]:
        from medsel_core.data.prepare.steps import Criterion, Derived

        return [
            *(Derived(bridged.get(d.name, d.name), d.formula) for d in map(Derived.typed, self.derive or ())),
            *map(Criterion, self.where or ()),
            *(Criterion(formula, excludes=True) for formula in self.exclude or ()),
        ]

    def _combining(self, table: Table, opened: Mapping[str, Table]) -> list[Step]:
        from medsel_core.data.prepare.other_files import proposed_keys
        from medsel_core.data.prepare.steps import Join, Stack

        steps = list(map(_spelt_out, self.step or ()))
        if self.stack:
            steps.append(Stack(tuple(opened[name].name for name in self.stack)))
        for other in (opened[name] for name in self.join or ()):
            keys = tuple(_key(typed, table) for typed in self.on or ()) or proposed_keys(table, other)
            steps.append(Join(other.name, keys, self.repeats, self.matched_only))  # type: ignore[arg-type]
        if not self.join and (self.on or self.matched_only or self.repeats != "refuse"):
            raise InputError("--on, --repeats and --matched-only belong to a join; name its file with --join.")
        return steps

    def _per_patient(self, table: Table) -> list[Step]:
        from medsel_core.data.prepare.other_files import patient_columns, proposed_visit
        from medsel_core.data.prepare.steps import Carry, OneRow

        if not self.one_row and (self.decision_visit or self.take or self.later):
            raise InputError("--decision-visit, --take and --later need --one-row; add it, as in --one-row last.")
        if not (self.one_row or self.carry):
            if self.per or self.ordered_by:
                raise InputError("--per and --ordered-by need --one-row or --carry; add one of them.")
            return []
        patient = self.per or next(iter(patient_columns(table)), None)
        if patient is None:
            raise InputError("No column is named like a patient's number; say which it is with --per.")
        visit = proposed_visit(table) if self.ordered_by is None else self.ordered_by or None
        steps: list[Step] = [Carry(patient, visit)] if self.carry else []
        if self.one_row:
            rules: Any = tuple(typed.rpartition("=")[::2] for typed in self.take or ())
            steps.append(OneRow(patient, self.one_row, visit, self.decision_visit, rules, tuple(self.later or ())))  # type: ignore[arg-type]
        return steps


def _spelt_out(text: str) -> Step:
    from pydantic import TypeAdapter, ValidationError

    from medsel_core.data.prepare.steps import Step

    try:
        return TypeAdapter(Step).validate_json(text)
    except ValidationError:
        raise InputError("--step is not a step as medsel spells it; copy it whole from the report.") from None


def _key(typed: str, table: Table) -> tuple[str, str]:
    here, _, there = (typed, "", "") if typed in table.kinds else typed.partition("=")
    return here, there or here


def _without_sheet(typed: str) -> tuple[str, str | None]:
    from medsel_core.data.prepare.other_files import SHEET_MARK

    if SHEET_MARK not in typed or Path(typed).is_file():
        return typed, None
    path, _, sheet = typed.rpartition(SHEET_MARK)
    return path, sheet


def _open(typed: str, beside: Path, said: ReadOptions) -> Table:
    """Named by its path from the main file, from whose folder a report's command is run."""
    from medsel_core.data.prepare.other_files import as_other
    from medsel_core.data.reading import ReadOptions, open_file

    name, sheet = _without_sheet(typed)
    path = Path(name) if name else beside
    table = open_file(path, ReadOptions(sheet=sheet))
    return as_other(Path(os.path.relpath(path, beside.parent)).as_posix(), table, said)
