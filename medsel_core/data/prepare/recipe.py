"""The steps that a model carries: the formulas of its columns, and whom it was made for. It holds no patient's row."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from medsel_core.data.prepare.lineage import Sources, ancestors
from medsel_core.data.prepare.prepared import PreparedTable, sources_of
from medsel_core.data.prepare.steps import Criterion, Derived, OneRow, Step
from medsel_core.data.table import Table

_LOG = re.compile(r"\blog\s*\(", re.I)
_OF_ONE_VISIT = ("first", "last", "visit")


@dataclass(frozen=True)
class Recipe:
    """Each step comes with the columns that its formula names."""

    derived: tuple[tuple[Derived, tuple[str, ...]], ...] = ()
    criteria: tuple[tuple[Criterion, tuple[str, ...]], ...] = ()
    remarks: tuple[str, ...] = ()  # steps that a new patient's values must follow, and that are not replayed

    @classmethod
    def of(cls, table: Table, names: Iterable[str]) -> Recipe:
        """For a model of these columns. A criterion on an identifier or free text may name patients, and stays out."""
        if not isinstance(table, PreparedTable):
            return cls()
        steps = [stage.step for stage in table.stages]
        # The mean or worst of a ratio is not the ratio of means or worsts, so a new patient gives it directly.
        mixed = max((place for place, step in enumerate(steps) if _mixes_visits(step)), default=0)
        sources = {step.name: table.sources[step.name] for step in steps[mixed:] if isinstance(step, Derived)}
        criteria = tuple(
            (stage.step, stage.uses)
            for stage in table.stages
            if isinstance(stage.step, Criterion) and not personal(table, stage.uses)
        )
        wanted = [*names, *(name for _, uses in criteria for name in uses)]
        replayed, named = ancestors(wanted, sources), ancestors(wanted, table.sources)
        derived = [step for step in steps if isinstance(step, Derived) and step.name in named]
        given = [step for step in derived if step.name not in sources]
        return cls(
            tuple((step, sources[step.name]) for step in derived if step.name in sources and step.name in replayed),
            criteria,
            tuple(step.sentence for step in steps if isinstance(step, OneRow) or step in given),
        )

    @property
    def sources(self) -> Sources:
        return {step.name: uses for step, uses in self.derived}

    @property
    def judged(self) -> list[str]:
        """The columns that the criteria rest on."""
        return ancestors((name for _, uses in self.criteria for name in uses), self.sources)

    def inputs(self, names: Iterable[str]) -> list[str]:
        """What a new patient gives for these columns."""
        return self.lacking(names, ())

    def lacking(self, names: Iterable[str], present: Collection[str]) -> list[str]:
        """What a file with the columns `present` must add to give these."""
        sources = self.sources
        found = dict.fromkeys(name for name in names if name not in present)
        for name in reversed(list(sources)):
            if name in found:
                found |= dict.fromkeys(source for source in sources[name] if source not in present)
        return [name for name in found if name not in sources]

    def formulas(self, names: Iterable[str]) -> list[str]:
        """Those of these columns, and of the criteria."""
        needed = {*ancestors(names, self.sources), *self.judged}
        return [step.sentence for step, _ in self.derived if step.name in needed]

    def lines(self, names: Iterable[str]) -> list[str]:
        """As they are printed above a model."""
        lines = [*self.remarks, *self.formulas(names), *(step.sentence for step, _ in self.criteria)]
        # On a calculator, log is to base 10.
        return [f"{line}  [log is ln, the natural logarithm]" if _LOG.search(line) else line for line in lines]


def personal(table: Table, names: Iterable[str]) -> list[str]:
    """The identifiers and free texts among these columns and their sources."""
    return [name for name in ancestors(names, sources_of(table)) if table.kinds[name] in ("identifier", "text")]


def _mixes_visits(step: Step) -> bool:
    if not isinstance(step, OneRow):
        return False
    rules = [step.take, *(rule for name, rule in step.rules if name not in step.outcomes)]
    return any(rule not in _OF_ONE_VISIT for rule in rules)
