"""A decision table: its blocks, beta-approximations and regions, for any number of classes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import lcm

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from medsel_core.arrays import Bools, Ints, for_kernel
from medsel_core.errors import InputError
from medsel_core.outcomes.outcome import Outcome

BOUNDARY = -1
# Their product fits in 64 bits, so every comparison with beta is made in integers.
_FINEST_BETA, _HEAVIEST_TABLE = 10**6, 2**42
_STEPS_OF_EMPHASIS = 1000  # so that rounding keeps unequal weights apart


def as_ratio(beta: float) -> tuple[int, int]:
    """Beta as the fraction that was meant: in floats, 1 - 7/10 <= 0.3 is false."""
    if not 0 <= beta < 0.5:
        raise InputError("The setting beta must be a number from 0 to below 0.5.")
    return Fraction(min(float(beta), 0.5 - 1 / _FINEST_BETA)).limit_denominator(_FINEST_BETA).as_integer_ratio()


def whole_weights(outcomes: Outcome, balanced: bool) -> Ints:
    """Integers by which each patient weighs the same and, if `balanced`, each class totals the same."""
    rows = outcomes.who.rows
    weights = min(lcm(*np.unique(rows).tolist()), _HEAVIEST_TABLE) / rows[outcomes.patient]
    if np.ptp(outcomes.emphasis):
        weights = weights * outcomes.emphasis * _STEPS_OF_EMPHASIS
    if balanced:
        totals = np.array([weights[outcomes.truth == k].sum() or 1.0 for k in range(outcomes.classes)])
        weights = weights * np.array([np.delete(totals, k).prod() for k in range(len(totals))])[outcomes.truth]
    return np.rint(weights * min(1, _HEAVIEST_TABLE / weights.sum())).clip(1).astype(np.int64)


@dataclass(frozen=True, eq=False)
class Blocks:
    """The sets of rows that are equal on some attributes, in order of their first row."""

    of_row: Ints
    weights: Ints  # blocks by classes

    @cached_property
    def first_rows(self) -> Ints:
        return np.unique(self.of_row, return_index=True)[1]

    def within(self, beta: float) -> Bools:
        """Blocks by classes: whether the block's error for the class is at most beta."""
        allowed, out_of = as_ratio(beta)
        sizes = self.weights.sum(axis=1, keepdims=True)
        return (sizes - self.weights) * out_of <= sizes * allowed

    def labels(self, beta: float) -> Ints:
        """Each block's class, or BOUNDARY."""
        within = self.within(beta)
        return np.where(within.any(axis=1), within.argmax(axis=1), BOUNDARY)

    def relabelled(self, beta: float) -> Ints:
        """Each row's label: the class of its block, or BOUNDARY."""
        return self.labels(beta)[self.of_row]

    def lower(self, of_class: int, beta: float) -> Bools:
        """The rows of the beta-lower approximation: their block's error for the class is at most beta."""
        return self.within(beta)[self.of_row, of_class]

    def upper(self, of_class: int, beta: float) -> Bools:
        """The rows of the beta-upper approximation: their block's error for the class is below 1 - beta."""
        allowed, out_of = as_ratio(beta)
        return (self.weights[:, of_class] * out_of > self.weights.sum(axis=1) * allowed)[self.of_row]

    def boundary_weight(self, beta: float) -> int:
        return int(self.weights[self.labels(beta) == BOUNDARY].sum())

    def gamma(self, beta: float) -> Fraction:
        """The share of the table that lies in the positive region."""
        return 1 - Fraction(self.boundary_weight(beta), int(self.weights.sum()))


@dataclass(frozen=True, eq=False)
class DecisionTable:
    codes: Ints  # attributes by rows, each counted from 0
    classes: Ints  # counted from 0
    weights: Ints

    @classmethod
    def of(cls, rows: ArrayLike, classes: ArrayLike, weights: ArrayLike | None = None) -> DecisionTable:
        """From rows by attributes, with codes below 256."""
        classes = for_kernel(classes, np.int64)
        weights = np.ones_like(classes) if weights is None else weights
        return cls(for_kernel(np.transpose(rows), np.uint8), classes, for_kernel(weights, np.int64))

    @cached_property
    def levels(self) -> Ints:
        return self.codes.max(axis=1).astype(np.int64) + 1

    @cached_property
    def class_count(self) -> int:
        return int(self.classes.max()) + 1

    @cached_property
    def finest(self) -> Blocks:
        """The blocks of all the attributes, C."""
        return self.blocks(range(len(self.codes)))

    def blocks(self, attributes: Iterable[int]) -> Blocks:
        keys, span = np.zeros(len(self.classes), np.int64), 1
        for a in attributes:
            if span >= 2**54:
                keys, span = pd.factorize(keys)[0], len(keys)
            keys, span = keys * self.levels[a] + self.codes[a], span * int(self.levels[a])
        of_row = pd.factorize(keys)[0]
        cells = np.bincount(
            of_row * self.class_count + self.classes, self.weights, (of_row.max() + 1) * self.class_count
        )
        return Blocks(of_row, cells.astype(np.int64).reshape(-1, self.class_count))

    def relabelled(self, beta: float) -> DecisionTable:
        """Each row takes the label of its C-block, and the boundary becomes a class of its own."""
        return replace(self, classes=self.finest.relabelled(beta) - BOUNDARY)
