"""What every type of outcome tells the folds, the shuffles, the methods and the figures."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from medsel_core.arrays import Bools, Floats, Ints
from medsel_core.outcomes.patients import Patients

Form = Literal["yes_no", "classes", "grades"]  # of the answer that a model gives
UNKNOWN = -1  # the class of a row whose answer was never seen


@dataclass(frozen=True)
class Labels:
    """How sentences name the two outcome groups, and what a column of decisions holds for each.

    With several classes, `ill` is the outcome's name and `levels` holds the classes.
    """

    ill: str = "disease"
    well: str = "no disease"
    levels: tuple[str, ...] = ("no disease", "disease")  # well, ill

    def of_class(self, k: int) -> str:
        """A word speaks for itself; a code needs the outcome's name."""
        level = self.levels[k]
        return level if sum(map(str.isalpha, level)) > 3 else f"{self.ill} {level}"

    def or_worse(self, k: int) -> str:
        return self.of_class(k) if k == len(self.levels) - 1 else f"{self.of_class(k)} or above"

    def or_milder(self, k: int) -> str:
        return f"{self.of_class(k)} or below" if k else self.of_class(k)


@dataclass(frozen=True, eq=False)
class Outcome(ABC):
    """What became of each row. A type supplies the abstract parts, and overrides a default that does not suit it."""

    who: Patients

    @property
    @abstractmethod
    def classes(self) -> int:
        """How many answers there are."""

    @property
    @abstractmethod
    def truth(self) -> Ints:
        """Each row's class, from 0, or UNKNOWN."""

    @abstractmethod
    def reassigned(self, rows: Ints | Bools, who: Patients) -> Self:
        """What became of these rows, as the outcome of `who`. Whatever the type estimates, it estimates afresh."""

    @abstractmethod
    def questions(self, risk: Floats) -> Sequence[tuple[Floats, Any]]:
        """The figures of merit: each `YesNo` question that a model is judged by, with its part of `risk`."""

    @property
    def form(self) -> Form:
        return "yes_no"

    @property
    def contrasts(self) -> Sequence[Any]:
        """The `YesNo` questions that a measurement is useful for answering."""
        return [self]

    @property
    def emphasis(self) -> Floats:
        """How many like it each row speaks for."""
        return np.ones(len(self.patient))

    @property
    def weights(self) -> Floats:
        """Of the rows. They add up to the number of patients, however many rows each has."""
        return self.who.shares

    @cached_property
    def strata(self) -> Floats:
        """For each patient, a number of which every fold gets a like mix."""
        return self.who.means(self.truth)

    @property
    def cautions(self) -> list[str]:
        return []

    def worded(self, labels: Labels) -> Labels:
        """How sentences name the answers, given the names of the outcome's levels."""
        return labels

    def take(self, rows: Ints | Bools) -> Self:
        """These rows as a study of their own, which knows nothing of the others."""
        return self.reassigned(rows, self.who.take(rows))

    def weighed(self, rows: Ints | Bools) -> Any:
        """These rows, whose weights keep the proportions that they have here."""
        return self.take(rows)

    def regrouped(self, groups: ArrayLike) -> Self:
        """The same rows, with other patients."""
        rows = len(self.patient)
        return self.reassigned(np.arange(rows), Patients.of(rows, groups))

    @property
    def patient(self) -> Ints:
        return self.who.of_row

    @property
    def patients(self) -> int:
        return len(self.who)

    @property
    def is_repeated(self) -> bool:
        return self.patients < len(self.patient)

    @cached_property
    def counts(self) -> list[int]:
        """The real patients, not their weights, who have a row in each class."""
        return [int(np.count_nonzero(self.who.means(self.truth == each))) for each in range(self.classes)]

    @property
    def changing(self) -> int:
        """The patients whose rows are not all of one class."""
        differs = self.truth != self.strata[self.patient]
        return int(np.count_nonzero(self.who.means(differs)))

    @property
    def can_be_judged(self) -> bool:
        """Whether a finished model can be given figures here."""
        return self.has_every_class()

    def has_every_class(self, rows: Ints | slice = slice(None)) -> bool:
        truth = self.truth[rows]
        return all((truth == each).any() for each in range(self.classes))
