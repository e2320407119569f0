"""Replay a model's recipe on new patients."""

import warnings
from collections.abc import Collection, Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
import pandas as pd

from medsel_core.arrays import Bools, Floats
from medsel_core.data.cells.words import folded, tidy
from medsel_core.data.dictionary.entries import Dictionary
from medsel_core.data.findings import Finding, worst_first
from medsel_core.data.overrides import ReadOptions
from medsel_core.data.prepare.by_formula import IMPOSSIBLE, passes
from medsel_core.data.prepare.formulas.evaluation import compute, holds
from medsel_core.data.prepare.lineage import Sources, ancestors
from medsel_core.data.prepare.prepared import others_of, sources_of, steps_of, unprepared
from medsel_core.data.prepare.recipe import Recipe
from medsel_core.data.prepare.steps import Criterion, moves_rows
from medsel_core.data.reading import from_frame
from medsel_core.data.table import Table
from medsel_core.wording import listing, plural


@dataclass(frozen=True, eq=False, kw_only=True)
class Completed(Table):
    """New patients, with the model's derived columns, and judged by its criteria."""

    worked_out: Sources
    met: tuple[tuple[Criterion, Floats], ...]  # as `holds` gives it
    unchecked: tuple[str, ...]  # a sentence for each criterion whose columns are absent

    @cached_property
    def waiting(self) -> dict[str, list[Finding]]:
        """A question about a column holds back all that is derived from it."""
        own = super().waiting
        inherited = {
            name: [question for source in ancestors([name], self.worked_out) for question in own.get(source, ())]
            for name in self.worked_out
        }
        return own | {name: questions for name, questions in inherited.items() if questions}

    def held_back(self, names: Iterable[str], accepted: Collection[str] = ()) -> Bools:
        """The rows with an open question about these columns, other than those whose code is `accepted`."""
        questions = (each for name in names for each in self.waiting.get(name, ()) if each.code not in accepted)
        return np.isin(self.row_numbers, [row for question in questions for row in question.rows])

    @property
    def would_be_included(self) -> Bools:
        return np.all([np.ones(len(self.frame), bool), *(passes(step, met) for step, met in self.met)], axis=0)

    @property
    def is_outside(self) -> Bools:
        """Known to be, where `would_be_included` also counts the gaps."""
        return np.any([np.zeros(len(self.frame), bool), *(met == step.excludes for step, met in self.met)], axis=0)

    def breaches(self) -> dict[str, Bools]:
        """What is said of a patient who is outside a criterion, or may be; with the rows that it is said of."""
        found = {}
        for step, met in self.met:
            made = f"{'without' if step.excludes else 'for'} patients with {step.formula}"
            found[f"outside the criteria, as the model was made {made}"] = met == step.excludes
            found[f"a criterion cannot be checked, as a gap leaves it open whether {step.formula}"] = np.isnan(met)
        return {text: rows for text, rows in found.items() if rows.any()}

    @property
    def criteria_cautions(self) -> list[str]:
        counted = (f"In {plural(int(rows.sum()), 'row')}: {text}." for text, rows in self.breaches().items())
        return [*counted, *self.unchecked]


def from_python(frame: pd.DataFrame, recipe: Recipe, dictionary: Dictionary) -> Completed:
    """New patients in a frame, of which only the columns that the model knows are read."""
    wanted = {folded(tidy(name)) for entry in dictionary.entries for name in (entry.name, entry.source)}
    known = frame.loc[:, [folded(tidy(str(name))) in wanted for name in frame]]
    table = completed(from_frame("", known, like=dictionary), recipe, dictionary)
    for caution in table.criteria_cautions:
        warnings.warn(caution, stacklevel=4)
    return table


def completed(table: Table, recipe: Recipe, dictionary: Dictionary) -> Completed:
    """`table` was read by `dictionary`. A column is worked out wherever its sources are there, unless the user has."""
    if isinstance(table, Completed):
        return table
    worked_out, bridged = {}, sources_of(table)
    table = _checked_after_steps(table, dictionary)
    for step, uses in recipe.derived:
        if step.name not in bridged and set(uses) <= table.kinds.keys():
            computed = compute(step.formula, _as_trained(table, uses, dictionary), checks_levels=False)
            table = _held_to(table, computed.column.to_frame(step.name), dictionary)
            rows = table.row_numbers[computed.impossible]
            if len(rows):
                table = replace(table, findings=(*table.findings, IMPOSSIBLE(step.name, rows, n=len(rows))))
            worked_out[step.name] = uses
    met, unchecked = [], []
    for criterion, uses in recipe.criteria:
        absent = recipe.lacking(uses, table.kinds)
        if absent:
            unchecked.append(f"Not checked, for want of {listing(absent)}: {criterion.sentence}.")
        else:
            met.append((criterion, holds(criterion.formula, _as_trained(table, uses, dictionary), False)))
    own = {each.name: getattr(table, each.name) for each in fields(Table)}
    return Completed(**own, worked_out=worked_out, met=tuple(met), unchecked=tuple(unchecked))


def _checked_after_steps(table: Table, dictionary: Dictionary) -> Table:
    """What the user's own steps made, or brought from other files, has not met the dictionary yet."""
    wanted, others = dictionary.by_name(), others_of(table).values()
    if moves_rows(steps_of(table)):  # a question can then no longer hold back its own rows alone
        for file in (unprepared(table), *others):
            file.check_settled(wanted)
    new = {*sources_of(table), *(name for other in others for name in other.kinds)}
    names = [name for name in table.kinds if name in new and name in wanted]
    return _held_to(table, table.frame[names], dictionary) if names else table


def _as_trained(table: Table, names: Iterable[str], dictionary: Dictionary) -> pd.DataFrame:
    """With every level that training had, in its order; and codes as the numbers that they were."""
    frame = table.frame[list(names)]
    for entry in dictionary.only(frame).entries:
        if entry.has_codes and not entry.ordered:
            frame[entry.name] = frame[entry.name].astype(float)
        elif entry.levels:
            frame[entry.name] = frame[entry.name].astype("category").cat.set_categories(entry.levels, entry.ordered)
    return frame


def _held_to(table: Table, columns: pd.DataFrame, dictionary: Dictionary) -> Table:
    """The table with these computed columns, checked against a model's dictionary as if its file had held them."""
    # A sum's own result is no code for missing, and keeps the model's name for it.
    entries = [replace(entry, source=entry.name, part="", missing=()) for entry in dictionary.only(columns).entries]
    names = [entry.name for entry in entries]
    vouched = ReadOptions(real={name: values for name, values in table.options.real.items() if name in names})
    checked = from_frame("", columns[names], options=vouched, like=Dictionary(tuple(entries)))
    stale = [finding for name, finding in table.findings_about(names) if name in names]
    findings = [finding for finding in table.findings if finding not in stale]
    for _, finding in checked.findings_about(names):
        if finding.weight != "note":
            findings.append(replace(finding, rows=tuple(table.row_numbers[checked.rows_in(finding)].tolist())))
    described = table.dictionary.by_name() | checked.dictionary.only(names).by_name()
    return replace(
        table,
        frame=table.frame.assign(**{name: checked.frame[name] for name in names}),
        kinds=table.kinds | {name: checked.kinds[name] for name in names},
        findings=worst_first(findings),
        dictionary=Dictionary(tuple(described.values())),
    )
