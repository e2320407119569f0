"""The patients of a programme: their arms, and each measure at each visit."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from medsel_core.arrays import Bools, Floats, Ints, check_squarable

_KEYS_AT_ONCE = 1000  # lexsort takes kilobytes for each


@dataclass(frozen=True, eq=False)
class Course:
    """One measure at the first visit and those that follow."""

    name: str
    levels: tuple[str, ...]  # of an answer, scored 0, 1, 2...; none for a number
    labels: tuple[str, ...]  # of its visits, as the table names them: levels, or columns
    visits: tuple[int, ...]  # their places among the programme's visits
    values: Floats  # patients by its visits; logarithms, if `is_log`
    is_log: bool = False

    def __post_init__(self) -> None:
        check_squarable(self.name, self.values)

    @property
    def is_yes_no(self) -> bool:
        return len(self.levels) == 2


@dataclass(frozen=True, eq=False)
class Pair:
    """A measure's first visit with one of its later ones."""

    name: str
    course: Course
    step: int  # the later visit's place in the course
    is_judged: bool  # the others are only described
    aliases: frozenset[str]  # all that the user may call it

    @property
    def span(self) -> tuple[str, str]:
        return self.course.labels[0], self.course.labels[self.step]

    @property
    def visit(self) -> int:
        return self.course.visits[self.step]

    @property
    def values(self) -> tuple[Floats, Floats]:
        return self.course.values[:, 0], self.course.values[:, self.step]

    @property
    def known(self) -> Bools:
        return ~np.isnan(np.add(*self.values))


@dataclass(frozen=True)
class Attendance:
    """The patients of one arm, by the visits at which something was measured."""

    arm: str
    analysed: int  # have the first visit and every visit that is judged
    dropped_out: int  # have the first visit, and lack one that is judged
    other: int  # with no first visit, or no measure taken at both
    seen: tuple[int, ...]  # at each visit

    @property
    def enrolled(self) -> int:
        return self.analysed + self.dropped_out + self.other

    def lacking(self, visit: int) -> int:
        return self.enrolled - self.seen[visit]


@dataclass(frozen=True, eq=False)
class TwoArms:
    """One arm and the control, as E needs them: patients by measures, NaN at both visits unless measured at both."""

    names: tuple[str, ...]
    before: Floats
    after: Floats
    treated: Bools


@dataclass(frozen=True, eq=False)
class Programme:
    arms: tuple[str, ...]  # the control is the last, if there are several
    arm: Ints  # of each patient
    visits: tuple[str, ...]  # earliest first
    pairs: tuple[Pair, ...]
    covariates: Floats  # patients by terms
    notes: tuple[str, ...]
    cautions: tuple[str, ...]
    cluster_column: str | None = None  # if whole clinics or classes joined an arm
    cluster: Ints | None = None  # of each patient

    @property
    def has_control(self) -> bool:
        return len(self.arms) > 1

    @property
    def treated_arms(self) -> tuple[str, ...]:
        return self.arms[:-1] or self.arms

    @cached_property
    def judged(self) -> tuple[Pair, ...]:
        return tuple(pair for pair in self.pairs if pair.is_judged)

    @cached_property
    def judged_visits(self) -> list[int]:
        return sorted({pair.visit for pair in self.judged})

    @cached_property
    def patients(self) -> int:
        """Who have some judged measure at both its visits."""
        return int(np.any([pair.known for pair in self.judged], axis=0).sum())

    @cached_property
    def attendance(self) -> tuple[Attendance, ...]:
        seen = np.zeros((len(self.visits), len(self.arm)), bool)
        paired = np.zeros_like(seen)
        for pair in self.pairs:
            seen[[0, pair.visit]] |= ~np.isnan(pair.values)
            paired[pair.visit] |= pair.known
        analysed = paired[self.judged_visits].all(axis=0)
        dropped_out = seen[0] & ~seen[self.judged_visits].all(axis=0)
        other = ~analysed & ~dropped_out

        def of(place: int) -> Attendance:
            members = self.arm == place
            counts = np.vstack([analysed, dropped_out, other, seen])[:, members].sum(axis=1).tolist()
            return Attendance(self.arms[place], counts[0], counts[1], counts[2], tuple(counts[3:]))

        return tuple(map(of, range(len(self.arms))))

    def against_control(self, place: int, pairs: Sequence[Pair]) -> TwoArms:
        before, after = (np.column_stack(values) for values in zip(*(pair.values for pair in pairs), strict=True))
        gaps, treated = np.isnan(before + after), self.arm == place
        before[gaps] = after[gaps] = np.nan
        order = by_values(after, before, treated[:, None])
        is_kept = (treated | (self.arm == len(self.arms) - 1)) & ~gaps.all(axis=1)
        order = order[is_kept[order]]
        return TwoArms(tuple(pair.name for pair in pairs), before[order], after[order], treated[order])


def by_values(*blocks: Floats | Bools) -> Ints:
    """Patients sorted by their values, so that a seed draws the same resamples however the file is laid out."""
    order = np.arange(len(blocks[0]))
    for values in blocks:
        for start in range(0, values.shape[1], _KEYS_AT_ONCE):
            order = order[np.lexsort(values[order, start : start + _KEYS_AT_ONCE].T)]
    return order
