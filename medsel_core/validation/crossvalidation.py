"""Repeat the whole of a fit in every fold, and judge it on the patients held out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

import numpy as np
from scipy.special import stdtrit

from medsel_core.arrays import Bools, Floats, Ints
from medsel_core.data.sample import Sample
from medsel_core.errors import InputError
from medsel_core.outcomes.classes import Classes
from medsel_core.outcomes.outcome import Outcome
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.progress import each
from medsel_core.stats.delong import score_interval
from medsel_core.stats.estimate import Estimate, mean_of
from medsel_core.stats.roc import areas_and_placements, auc, mean_auc, roc_points
from medsel_core.validation.class_performance import performance_of
from medsel_core.validation.folds import Split, patient_folds
from medsel_core.validation.performance import Assessment, Performance

FOLDS, REPEATS = 5, 3
# Nadeau and Bengio's correction, as a multiple of the variance of one test set as large as the cohort.
_INFLATION = FOLDS * (1 / (FOLDS * REPEATS) + 1 / (FOLDS - 1))


class Assesses(Protocol):
    def assess_sample(self, sample: Sample) -> Assessment: ...


@dataclass(frozen=True, eq=False)
class Fold[Model: Assesses]:
    test: Ints
    model: Model
    assessment: Assessment
    auc: float  # NaN if the held-out patients are all of one group


@dataclass(frozen=True, eq=False)
class Validation[Model: Assesses]:
    performance: Performance
    folds: tuple[Fold[Model], ...]

    @property
    def aucs(self) -> Floats:
        return np.array([fold.auc for fold in self.folds])

    def less(self, other: Validation[Model]) -> Estimate:
        """Its AUC less another's on the same folds, paired fold by fold."""
        return corrected_mean(self.aucs - other.aucs)


def cross_validate[Model: Assesses](
    learn: Callable[[Sample], Model], sample: Sample, seed: int = 0, repeats: int = REPEATS
) -> Validation[Model]:
    """The folds depend only on the outcomes and the seed, so every method meets the same ones."""
    splits = patient_folds(sample.outcomes, FOLDS, repeats, seed)
    return _pooled(each(partial(_fit_fold, learn, sample), splits), sample.outcomes)


def rejudged[Model: Assesses](
    validation: Validation[Model], change: Callable[[Model], Model], sample: Sample
) -> Validation[Model]:
    """The same folds, once each one's model has been through `change`. Nothing is learned again."""
    return _pooled([_judge(change(fold.model), sample, fold.test) for fold in validation.folds], sample.outcomes)


def _pooled[Model: Assesses](folds: Sequence[Fold[Model]], outcomes: Outcome) -> Validation[Model]:
    repeats = [folds[start : start + FOLDS] for start in range(0, len(folds), FOLDS)]
    held_out = Assessment.joined([_in_row_order(repeat) for repeat in repeats], np.stack)
    area = validated_auc(np.array([fold.auc for fold in folds]), outcomes)
    if not isinstance(outcomes, Classes):
        return Validation(performance_of(held_out, outcomes, area), tuple(folds))
    by_fold = [[auc(*each) for each in outcomes.take(fold.test).questions(fold.assessment.risk)] for fold in folds]
    areas = map(validated_auc, np.transpose(by_fold), outcomes.against_the_rest, strict=True)
    return Validation(performance_of(held_out, outcomes, area, list(areas)), tuple(folds))


def _in_row_order[Model: Assesses](repeat: Sequence[Fold[Model]]) -> Assessment:
    numbered = [replace(fold.assessment, fold=np.full(len(fold.test), k)) for k, fold in enumerate(repeat)]
    joined = Assessment.joined(numbered, np.hstack)
    return joined.take(np.argsort(np.concatenate([fold.test for fold in repeat])))


def _fit_fold[Model: Assesses](learn: Callable[[Sample], Model], sample: Sample, split: Split) -> Fold[Model]:
    train, test = split
    return _judge(learn(sample.take(train)), sample, test)


def _judge[Model: Assesses](model: Model, sample: Sample, test: Ints) -> Fold[Model]:
    unseen = sample.weighed(test)
    assessment = model.assess_sample(unseen)
    return Fold(test, model, assessment, mean_auc(assessment.risk, unseen.outcomes))


def corrected_mean(by_fold: Floats) -> Estimate:
    """Nadeau and Bengio's (2003) corrected t interval: folds share training rows, so they agree too well."""
    values = by_fold[~np.isnan(by_fold)]
    if len(values) < 2:
        raise InputError("Too few folds hold both outcome groups to validate; add patients.")
    margin = float(stdtrit(len(values) - 1, 0.975) * np.sqrt(values.var(ddof=1) * (1 / len(values) + 1 / (FOLDS - 1))))
    mean = float(values.mean())
    return Estimate(mean, mean - margin, mean + margin)


def validated_auc(by_fold: Floats, outcomes: Outcome) -> Estimate:
    """The wider of the corrected t and a score interval, since a few folds can agree by luck."""
    mean = corrected_mean(by_fold)
    assert mean.value is not None and mean.low is not None and mean.high is not None
    asked: Sequence[YesNo] = outcomes.against_the_rest if isinstance(outcomes, Classes) else outcomes.contrasts
    each_class = [Estimate(mean.value, *score_interval(mean.value, question, _INFLATION)) for question in asked]
    score = mean_of(each_class) if len(asked) > 1 else each_class[0]
    low, high = score.low or 0.0, score.high or 0.0
    return Estimate(mean.value, max(min(mean.low, low), 0.0), min(max(mean.high, high), 1.0))


def for_one_class[Model: Assesses](validation: Validation[Model], k: int) -> Validation[Model]:
    """Its folds with that class's risk alone, for what takes a yes/no question."""
    own = (
        replace(fold, assessment=replace(fold.assessment, risk=fold.assessment.risk[k])) for fold in validation.folds
    )
    return replace(validation, folds=tuple(own))


def auc_among[Model: Assesses](validation: Validation[Model], outcomes: YesNo, members: Bools) -> Estimate:
    """The validated AUC in a subgroup. Each fold has its own model, so patients are ranked only within a fold.

    A fold counts by its patients, which keeps the figure steady where some folds hold few of the subgroup.
    """
    if not outcomes.weighed(members).has_both:
        return Estimate.undefined("one outcome group is absent")
    placed = np.zeros((2, 2))  # the weight that was ranked rightly, and all of it; by well and ill
    for fold in validation.folds:
        own = members[fold.test]
        rows = fold.test[own]
        truth = outcomes.weighed(rows)
        if truth.has_both:
            weights = outcomes.weights[rows]
            placements = areas_and_placements(fold.assessment.risk[own], truth)[1][0]
            placed += [np.bincount(truth.ill, weights * placements), np.bincount(truth.ill, weights)]
    if not placed[1].all():
        return Estimate.undefined("no fold holds both outcome groups")
    area = float(np.mean(placed[0] / placed[1]))
    return Estimate(area, *score_interval(area, outcomes.weighed(members), inflation=_INFLATION))


def mean_roc[Model: Assesses](validation: Validation[Model], outcomes: YesNo) -> tuple[Floats, Floats]:
    """Sensitivity averaged over the folds at each false-positive rate, so that its area is the validated AUC."""
    grid = np.linspace(0, 1, 201)
    judged = [fold for fold in validation.folds if outcomes.has_every_class(fold.test)]
    curves = [np.interp(grid, *roc_points(fold.assessment.risk, outcomes.weighed(fold.test))) for fold in judged]
    return np.append(0, grid), np.append(0, np.mean(curves, axis=0))
