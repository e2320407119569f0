"""Replay steps on the table as it was read."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace

import pandas as pd

from medsel_core.data.dictionary.entries import Dictionary, Entry
from medsel_core.data.findings import WARNING, Finding, OpenQuestion, worst_first
from medsel_core.data.prepare import by_formula, combining, per_patient
from medsel_core.data.prepare.draft import Draft
from medsel_core.data.prepare.formulas.evaluation import columns_used
from medsel_core.data.prepare.formulas.syntax import column_named
from medsel_core.data.prepare.lineage import Sources, ancestors
from medsel_core.data.prepare.steps import MOST_STEPS, Carry, Criterion, Derived, Join, OneRow, Stack, Step, files_of
from medsel_core.data.table import Table
from medsel_core.errors import InputError


class StepError(InputError):
    """The step at `place`, counted from 0, cannot be done."""

    def __init__(self, place: int, step: Step, problem: InputError) -> None:
        sentence = step.sentence if len(step.sentence) <= 80 else f"{step.sentence[:79]}…"
        super().__init__(f"Step {place + 1} ({sentence}) cannot be done. {problem}")
        self.place, self.problem = place, problem
        self.answers = problem.answers if isinstance(problem, OpenQuestion) else ()


@dataclass(frozen=True, eq=False)
class Stage:
    """What one step left."""

    step: Step
    keys: pd.DataFrame  # the columns that could say whose each row is
    findings: tuple[Finding, ...]
    uses: tuple[str, ...]  # the columns that a criterion names


@dataclass(frozen=True, eq=False, kw_only=True)
class PreparedTable(Table):
    """A table like any other, that also knows how it came about."""

    base: Table
    others: Mapping[str, Table]  # the files that its steps name
    stages: tuple[Stage, ...]
    sources: dict[str, tuple[str, ...]] = field(default_factory=dict)  # derived column -> those its formula names
    barred: dict[str, str] = field(default_factory=dict)  # column -> why it must not predict
    levels: dict[str, tuple[str, ...]] = field(default_factory=dict)  # with those that no row is left in
    patient: str | None = None  # where a step names the column

    def findings_about(self, names: Iterable[str]) -> list[tuple[str, Finding]]:
        """A doubt about a column is a doubt about all that is derived from it."""
        return super().findings_about(ancestors(names, self.sources))

    def doubts(self, names: Iterable[str]) -> list[str]:
        """A step's own caution bears on every result. Those of another file's ledger do not."""
        found = (finding for stage in self.stages for finding in stage.findings)
        own = [each.sentence for each in found if each.weight == "caution" and each.code != WARNING.code]
        return [*super().doubts(names), *own]


def steps_of(table: Table) -> tuple[Step, ...]:
    return tuple(stage.step for stage in table.stages) if isinstance(table, PreparedTable) else ()


def others_of(table: Table) -> Mapping[str, Table]:
    return table.others if isinstance(table, PreparedTable) else {}


def sources_of(table: Table) -> Sources:
    return table.sources if isinstance(table, PreparedTable) else {}


def barred_in(table: Table) -> Mapping[str, str]:
    return table.barred if isinstance(table, PreparedTable) else {}


def unprepared(table: Table) -> Table:
    return table.base if isinstance(table, PreparedTable) else table


def prepare(
    table: Table, steps: Sequence[Step], others: Mapping[str, Table] | None = None, replaceable: Collection[str] = ()
) -> Table:
    """Work through steps, from the table as it was read, which is never changed.

    Parameters
    ----------
    table : Table
        If it is already prepared, `steps` take the place of its own.
    steps : sequence of Criterion, Derived, OneRow, Carry, Stack or Join
        In the order in which they are done.
    others : mapping of str to Table, optional
        The files that `Stack` and `Join` name.
    replaceable : collection of str, optional
        Columns that a `Derived` of the same name may replace, as when a file is bridged to a model.

    Examples
    --------
    >>> table = from_frame("ward", pd.DataFrame({"age": [9, 40], "kg": [30, 81], "m": [1.3, 1.8]}))
    >>> prepare(table, [Criterion("age >= 18"), Derived("bmi", "kg / m ** 2")]).frame["bmi"].tolist()
    [25.0]
    """
    base, files = unprepared(table), {**others_of(table), **(others or {})}
    if not steps:
        return base
    if len(steps) > MOST_STEPS:
        raise InputError(f"A table may be prepared in {MOST_STEPS} steps; join some of them.")
    draft = Draft(base.frame.copy(deep=False), dict(base.kinds), base.row_numbers, base.check_settled, replaceable)
    stages = []
    for place, step in enumerate(steps):
        told = len(draft.findings)
        try:
            _do(step, draft, base, files)
        except InputError as error:
            raise StepError(place, step, error) from None
        keys = [name for name, kind in draft.kinds.items() if kind == "identifier" or name == draft.patient]
        uses = columns_used(step.formula, draft.kinds) if isinstance(step, Criterion) else ()
        stages.append(Stage(step, draft.frame[keys], tuple(draft.findings[told:]), uses))

    frame, levels = draft.frame, {}
    for name, column in frame.select_dtypes("category").items():
        levels[name] = tuple(column.cat.categories)
        if not column.value_counts(sort=False).all():
            frame[name] = column.cat.remove_unused_categories()
    own = {each.name: getattr(base, each.name) for each in fields(Table)}
    own |= {"frame": frame, "kinds": draft.kinds, "file_rows": draft.rows}
    own |= {"findings": worst_first([*base.findings, *draft.findings])}
    used = {name: files[name] for name in files_of(steps)}
    own |= {"dictionary": _described(draft, [*used.values(), base])}
    return PreparedTable(
        **own,
        base=base,
        others=used,
        stages=tuple(stages),
        sources=draft.sources,
        barred=draft.barred,
        levels=levels,
        patient=draft.patient,
    )


def with_outcomes(table: Table, outcomes: Iterable[str]) -> Table:
    """The table, with these columns and their sources taken from after a decision visit too, and never averaged."""
    steps, wanted = list(steps_of(table)), list(outcomes)
    for place, step in reversed(list(enumerate(steps))):
        if isinstance(step, Derived) and step.name in wanted:
            wanted = [*(name for name in wanted if name != step.name), *sources_of(table)[step.name]]
        elif isinstance(step, OneRow) and (step.decision is not None or step.take == "mean"):
            settled = {column_named(name, table.kinds) for name in (*step.outcomes, *dict(step.rules))}
            added = [name for name in dict.fromkeys(wanted) if name in table.kinds and name not in settled]
            steps[place] = replace(step, outcomes=(*step.outcomes, *added))
            break
    return table if tuple(steps) == steps_of(table) else prepare(table, steps)


def _do(step: Step, draft: Draft, base: Table, others: Mapping[str, Table]) -> None:
    for file in files_of([step]):
        if file not in others:
            raise InputError(f"The file {file} is not at hand; add it.")
    match step:
        case Criterion():
            by_formula.select(draft, step)
        case Derived():
            by_formula.derive(draft, step)
        case OneRow():
            per_patient.one_row(draft, step)
        case Carry():
            per_patient.carry(draft, step)
        case Stack():
            combining.stack(draft, step, others, base.name)
        case Join():
            combining.join(draft, step, others[step.file])


def _described(draft: Draft, tables: Sequence[Table]) -> Dictionary:
    """Each column as its own file describes it; of files that share a column, the last."""
    known = {how.name: how for table in tables for how in table.dictionary.entries}
    columns = []
    for name, kind in draft.kinds.items():
        how, dtype = known.get(name) or Entry(name, name, kind), draft.frame[name].dtype
        if isinstance(dtype, pd.CategoricalDtype):
            how = replace(how, levels=tuple(dtype.categories), ordered=bool(dtype.ordered))
        columns.append(replace(how, kind=kind))
    return Dictionary(tuple(columns))
