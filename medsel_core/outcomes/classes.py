"""One of three or more classes, which may be grades in an order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from medsel_core.arrays import Bools, Floats, Ints
from medsel_core.outcomes.outcome import Form, Outcome
from medsel_core.outcomes.patients import Patients
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.wording import listing, plural

MOST_CLASSES = 10
_FEW = 10  # patients in a class; fewer bring a caution


@dataclass(frozen=True, eq=False)
class Classes(Outcome):
    """A risk has the classes on its last axis but one, and the rows on its last."""

    codes: Ints  # each row's place in `names`
    names: tuple[str, ...]
    ordered: bool = False  # from the mildest grade to the worst

    @property
    def form(self) -> Form:
        return "grades" if self.ordered else "classes"

    @property
    def classes(self) -> int:
        return len(self.names)

    @property
    def truth(self) -> Ints:
        return self.codes

    def reassigned(self, rows: Ints | Bools, who: Patients) -> Self:
        return replace(self, who=who, codes=self.codes[rows])

    def questions(self, risk: Floats) -> Sequence[tuple[Floats, YesNo]]:
        return [(risk[..., k, :], question) for k, question in enumerate(self.against_the_rest)]

    @cached_property
    def members(self) -> Bools:
        """Classes by rows."""
        return self.codes == np.arange(self.classes)[:, None]

    @cached_property
    def shares(self) -> Floats:
        return self.members @ self.weights / self.patients

    @property
    def commonest(self) -> str:
        return self.names[int(np.argmax(self.counts))]

    def starting_with(self, name: str) -> Self:
        """The same unordered classes, with this one moved to the front."""
        names = tuple(dict.fromkeys([name, *self.names]))
        return replace(self, names=names, codes=np.array([names.index(each) for each in self.names])[self.codes])

    @cached_property
    def against_the_rest(self) -> list[YesNo]:
        return [self._asked(rows) for rows in self.members]

    @cached_property
    def contrasts(self) -> list[YesNo]:
        """For grades, each but the first "or more"."""
        if not self.ordered:
            return self.against_the_rest
        return [self._asked(self.codes >= grade) for grade in range(1, self.classes)]

    @cached_property
    def strata(self) -> Floats:
        """The rarest class that a patient has, so that it reaches every fold."""
        commonness = np.argsort(np.argsort(self.counts, kind="stable"))
        rarest = np.full(self.patients, self.classes)
        np.minimum.at(rarest, self.patient, commonness[self.codes])
        return rarest.astype(float)

    @property
    def changing(self) -> int:
        return int(np.count_nonzero(self.who.means(abs(self.codes - self.who.means(self.codes)[self.patient]))))

    @property
    def cautions(self) -> list[str]:
        sizes, notes = dict(zip(self.names, self.counts, strict=True)), []
        few = [f"“{name}” ({plural(size, 'patient')})" for name, size in sizes.items() if 0 < size < _FEW]
        if few:
            notes.append(f"What is said of a small class is uncertain: {listing(few)}.")
        absent = [f"“{name}”" for name, size in sizes.items() if not size]
        if absent:
            notes.append(f"Nobody here has {listing(absent, last='or')}, so the mean AUC is that of the other classes.")
        return notes

    @property
    def can_be_judged(self) -> bool:
        """A hospital may see nobody with a rare diagnosis."""
        return int(np.count_nonzero(self.counts)) > 1

    def _asked(self, rows: Bools) -> YesNo:
        return YesNo(self.who, rows, np.ones(len(rows)))


def as_classes(outcomes: Outcome) -> Classes:
    """For code that is reached only with several classes."""
    assert isinstance(outcomes, Classes)
    return outcomes
