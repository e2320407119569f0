"""Multinomial and proportional-odds models with weights and a ridge, which statsmodels' lack.

They run at every step of a search, so each also gives the score test of columns that it does not hold yet.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import expit, logit

from medsel_core.arrays import Floats
from medsel_core.outcomes.classes import Classes

_TINY = 1e-12
_FOR_AN_ABSENT_CLASS = 0.1  # of a patient, spread over the rows: it keeps the intercepts finite


def grade_risks(log_odds: Floats) -> Floats:
    """From the log odds of each grade but the first "or more" to each grade's risk."""
    return -np.diff(expit(log_odds), axis=0, prepend=1, append=0)


@dataclass(frozen=True, eq=False)
class ClassModel(ABC):
    """Log odds are `intercepts + loadings @ slopes @ design`."""

    targets: Floats  # classes by rows, weighted
    ridge: float
    design: Floats  # columns by rows
    intercepts: Floats
    slopes: Floats  # scores by columns

    @staticmethod
    def empty(outcomes: Classes, ridge: float) -> ClassModel:
        """The kind that suits the outcome, with no column yet."""
        targets = outcomes.members * outcomes.weights
        rows = targets.shape[1]
        targets[outcomes.shares == 0] = _FOR_AN_ABSENT_CLASS / rows
        shares, design = targets.sum(axis=1) / targets.sum(), np.empty((0, rows))
        if outcomes.ordered:
            return ProportionalOdds(targets, ridge, design, logit(1 - shares.cumsum()[:-1]), np.empty((1, 0)))
        return Multinomial(targets, ridge, design, np.log(shares), np.empty((len(shares), 0)))

    @property
    @abstractmethod
    def loadings(self) -> Floats:
        """Intercepts by scores."""

    @property
    @abstractmethod
    def risk(self) -> Floats:
        """Classes by rows."""

    @abstractmethod
    def _derivatives(self) -> tuple[Floats, Floats]:
        """Of each row's log likelihood by its log odds: the gradient, and the expected information."""

    def adding(self, columns: Floats) -> Self:
        slopes = np.hstack([self.slopes, np.zeros((len(self.slopes), len(columns)))])
        return replace(self, design=np.vstack([self.design, columns]), slopes=slopes).fitted()

    def fitted(self, tolerance: float = 1.0) -> Self:
        """By Fisher scoring, ending with a step that gains less than `tolerance` in chi-squared.

        Such a step is within a standard error, and leaves next to nothing for another.
        """
        model = self
        for _ in range(100):
            residuals = model._parts[0]
            pull = model.loadings.T @ residuals @ model.design.T - model.ridge * model.slopes
            gradient = np.append(residuals.sum(axis=1), pull)
            step = np.linalg.solve(model._information, gradient)
            halved = (model._stepped(step / 2**times) for times in range(30))
            better = next((each for each in halved if each.merit > model.merit), None)
            if better is None or gradient @ step < tolerance:
                return better or model
            model = better
        return model

    def log_odds(self, design: Floats) -> Floats:
        return self.intercepts[:, None] + self.loadings @ self.slopes @ design

    @cached_property
    def merit(self) -> float:
        """The log likelihood, less the penalty."""
        if self.risk.min() < -_TINY:  # thresholds out of order
            return -np.inf
        return float((self.targets * np.log(self.risk.clip(_TINY))).sum() - self.ridge * (self.slopes**2).sum() / 2)

    @property
    def evidence(self) -> float:
        """Laplace's approximation of the log marginal likelihood, by which ridges can be compared."""
        return self.merit + (self.slopes.size * np.log(self.ridge) - np.linalg.slogdet(self._information)[1]) / 2

    def score_tests(self, columns: Floats) -> Floats:
        """The chi-squared that each column would add."""
        residuals, _, _, of_scores = self._parts
        pulls, shared = columns @ residuals.T @ self.loadings, self._shared(columns).transpose(1, 0, 2)
        own = (of_scores @ (columns**2).T).transpose(2, 0, 1) + self.ridge * np.eye(len(self.slopes))
        variances = own - shared @ np.linalg.inv(self._information) @ shared.mT
        return (pulls * np.linalg.solve(variances, pulls[..., None])[..., 0]).sum(axis=1)

    def _stepped(self, step: Floats) -> Self:
        first, rest = step[: len(self.intercepts)], step[len(self.intercepts) :]
        return replace(self, intercepts=self.intercepts + first, slopes=self.slopes + rest.reshape(self.slopes.shape))

    @cached_property
    def _parts(self) -> tuple[Floats, Floats, Floats, Floats]:
        """The residuals; and each row's information among the intercepts, between scores and those, among scores."""
        residuals, information = self._derivatives()
        if len(self.slopes) > 1:  # each score has an intercept of its own
            return residuals, information, information, information
        mixed = information.sum(axis=0, keepdims=True)
        return residuals, information, mixed, mixed.sum(axis=1, keepdims=True)

    def _shared(self, columns: Floats) -> Floats:
        """Scores by columns by parameters: the information between new slopes and all that the model holds."""
        _, _, mixed, of_scores = self._parts
        scores, rows = len(self.slopes), self.design.shape[1]
        if len(columns) < 2 * scores:  # the same sums, from fewer products
            sums = of_scores.reshape(-1, rows) @ (columns[:, None] * self.design).reshape(-1, rows).T
            by_score = sums.reshape(scores, scores, len(columns), len(self.design)).swapaxes(1, 2)
            with_slopes = by_score.reshape(scores, len(columns), self.slopes.size)
        else:
            with_slopes = np.array([columns @ (each[:, None] * self.design).reshape(-1, rows).T for each in of_scores])
        return np.concatenate([columns @ mixed.mT, with_slopes], axis=2)

    @cached_property
    def _information(self) -> Floats:
        count = len(self.intercepts)
        below = self._shared(self.design).reshape(self.slopes.size, count + self.slopes.size)
        above = np.hstack([self._parts[1].sum(axis=2), below[:, :count].T])
        penalties = np.append(np.full(count, 1e-6), np.full(self.slopes.size, self.ridge))
        return np.vstack([above, below]) + np.diag(penalties)


class Multinomial(ClassModel):
    """A score for each class."""

    @cached_property
    def loadings(self) -> Floats:
        return np.eye(len(self.intercepts))

    @cached_property
    def risk(self) -> Floats:
        log_odds = self.log_odds(self.design)
        odds = np.exp(log_odds - log_odds.max(axis=0))  # at this size, SciPy's softmax is mostly overhead
        return odds / odds.sum(axis=0)

    def _derivatives(self) -> tuple[Floats, Floats]:
        expected = self.risk * self.targets.sum(axis=0)
        return self.targets - expected, expected[:, None] * (self.loadings[..., None] - self.risk)


class ProportionalOdds(ClassModel):
    """One score, and an intercept for each grade but the first "or more"."""

    @cached_property
    def loadings(self) -> Floats:
        return np.ones((len(self.intercepts), 1))

    @cached_property
    def risk(self) -> Floats:
        return grade_risks(self.log_odds(self.design))

    def _derivatives(self) -> tuple[Floats, Floats]:
        or_more, risk = expit(self.log_odds(self.design)), self.risk.clip(_TINY)
        spread, cuts = or_more * (1 - or_more), np.arange(len(or_more))
        information = np.zeros((len(cuts), *spread.shape))
        information[cuts, cuts] = spread**2 * (1 / risk[:-1] + 1 / risk[1:])
        beside = -spread[:-1] * spread[1:] / risk[1:-1]
        information[cuts[:-1], cuts[1:]] = information[cuts[1:], cuts[:-1]] = beside
        return spread * np.diff(self.targets / risk, axis=0), information * self.targets.sum(axis=0)
