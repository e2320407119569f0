"""Every method on the same folds, and the simplest one that is about as good as the best."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy.special import ndtr

from medsel_core.data.cohort.building import Cohort
from medsel_core.data.sample import Sample
from medsel_core.errors import InputError
from medsel_core.methods.several.against_rest import AgainstTheRest
from medsel_core.progress import Stopped, each_finished, step
from medsel_core.stats.estimate import Z95, Estimate
from medsel_core.stats.multiplicity import holm
from medsel_core.validation.crossvalidation import FOLDS, corrected_mean, cross_validate
from medsel_core.validation.permutation import shuffled
from medsel_core.workflows.catalogue import EVERY_METHOD, MARGIN, METHODS, REGRESSION, Method
from medsel_core.workflows.result import Result, learn, run
from medsel_core.workflows.yardsticks import with_own_yardstick, yardstick

PUBLISHED = "published"
_PUBLISHED_SCORE = replace(METHODS["points"], title="Published score")


def entrant(name: str) -> Method:
    return _PUBLISHED_SCORE if name == PUBLISHED else EVERY_METHOD[name]


@dataclass(frozen=True, eq=False)
class Comparison:
    cohort: Cohort
    seed: int
    results: Mapping[str, Result]  # all validated
    failures: Mapping[str, str]  # method -> why it has no result

    @property
    def yardstick(self) -> str:
        return yardstick(self.cohort.outcomes).name

    def auc(self, name: str) -> Estimate:
        validated = self.results[name].validated
        assert validated
        return validated.auc

    def fold_aucs(self, name: str) -> np.ndarray:
        validation = self.results[name].validation
        assert validation
        return validation.aucs

    def size(self, name: str) -> int:
        return len(self.results[name].predictor.features)

    def difference(self, name: str, other: str) -> Estimate:
        """One's AUC less the other's, paired fold by fold."""
        return corrected_mean(self.fold_aucs(name) - self.fold_aucs(other))

    def differences(self, rival: str | None = None) -> dict[str, Estimate]:
        """Of every other method from the rival, or else the yardstick, if that has a result."""
        rival = rival or self.yardstick
        others = [name for name in self.results if name != rival and rival in self.results]
        return {name: self.difference(name, rival) for name in others}

    @property
    def beating_chance(self) -> list[str]:
        return _shown_above({name: self.auc(name) for name in self.results}, 0.5)

    def beating(self, rival: str) -> list[str]:
        return _shown_above(self.differences(rival), 0.0)

    @property
    def best(self) -> str:
        return max(self.results, key=self._area)

    def recommended(self, margin: float = MARGIN) -> str | None:
        """What can be worked by hand, unless the best leads by more than both `margin` and the uncertainty.

        A published score stays until something is shown to beat it. Only what beats chance is recommended.
        """
        usable = self.beating_chance
        if PUBLISHED in usable and not self.beating(PUBLISHED):
            return PUBLISHED
        usable = [name for name in usable if name != PUBLISHED]
        by_hand = [name for name in usable if self.is_by_hand(name) and not self._is_outdone(name, margin)]
        enough = max(map(self._area, by_hand or [self.best])) - margin
        return min((name for name in by_hand or usable if self._area(name) >= enough), key=self.size, default=None)

    def is_by_hand(self, name: str) -> bool:
        """A model for each class, with risks to be rescaled and compared, is no longer a simple one."""
        return entrant(name).has_card and not isinstance(self.results[name].predictor, AgainstTheRest)

    def _area(self, name: str) -> float:
        return self.auc(name).value or 0

    def _is_outdone(self, name: str, margin: float) -> bool:
        lead = self.difference(self.best, name)
        return (lead.value or 0) > margin and (lead.low or 0) > 0


def _shown_above(estimates: Mapping[str, Estimate], level: float) -> list[str]:
    """With Holm's adjustment, since one of several methods clears a bar by luck more often than one alone."""
    gaps = np.array([(e.value or 0) - level for e in estimates.values()])
    errors = np.array([max((e.value or 0) - (e.low or 0), 1e-12) / Z95 for e in estimates.values()])
    return [name for name, p in zip(estimates, holm(2 * ndtr(-gaps / errors)), strict=True) if p < 0.05]


def compare(
    cohort: Cohort,
    methods: Sequence[Method] = tuple(METHODS.values()),
    seed: int = 0,
    published: Sequence[str] = (),
    terms: Sequence[str] = (),
) -> Comparison:
    """With recommended settings. A method that fails, or that Stop cuts short, leaves the others standing."""
    cohort.check_enough()
    methods, results, failures = with_own_yardstick(methods, cohort.outcomes), {}, {}
    if published:  # a slip in typing it is refused before the long work
        results[PUBLISHED] = run(_PUBLISHED_SCORE, cohort, {"table": tuple(published)}, seed)
    if terms:
        results[REGRESSION.name] = run(REGRESSION, cohort, {"terms": tuple(terms)}, seed)
        methods = [method for method in methods if method is not REGRESSION]
    for number, method in enumerate(methods):
        try:
            with step(number / len(methods), (number + 1) / len(methods)):
                results[method.name] = run(method, cohort, seed=seed)
        except Stopped:
            failures[method.name] = "It was stopped before it finished."
        except InputError as error:
            failures[method.name] = str(error)
        except Exception as error:
            logging.getLogger("medsel").debug("A method failed", exc_info=True)
            failures[method.name] = f"medsel met a fault of its own ({type(error).__name__})."
    if not results:
        raise InputError(f"No method gave a result. {next(iter(failures.values()))}")
    return Comparison(cohort, seed, results, failures)


@dataclass(frozen=True)
class PermutationTest:
    """Of the whole procedure: run every method, and take the best validated AUC."""

    observed: float
    by_chance: tuple[float, ...]

    @property
    def p(self) -> float:
        return (1 + sum(each >= self.observed for each in self.by_chance)) / (1 + len(self.by_chance))


def permutation_test(comparison: Comparison, permutations: int) -> PermutationTest:
    """One repeat of the folds on both sides. After Stop, it rests on the shuffles that finished."""
    observed = max(np.nanmean(comparison.fold_aucs(name)[:FOLDS]) for name in comparison.results)
    methods = [(result.method, result.settings) for result in comparison.results.values()]
    work = partial(_best_by_chance, methods, comparison.cohort.sample, comparison.seed)
    by_chance = each_finished(work, range(1, permutations + 1))
    if not by_chance:
        raise Stopped
    return PermutationTest(float(observed), tuple(by_chance))


def _best_by_chance(methods: list[tuple[Method, Mapping[str, Any]]], sample: Sample, seed: int, shuffle: int) -> float:
    sample = replace(sample, outcomes=shuffled(sample.outcomes, seed + shuffle))
    validations = (cross_validate(partial(learn, *method, seed), sample, seed, repeats=1) for method in methods)
    return max(validation.performance.auc.value or 0 for validation in validations)
