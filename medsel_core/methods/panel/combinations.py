"""The paper's two views of a panel: markers added in order, and every combination of the best."""

from collections.abc import Sequence

import numpy as np

from medsel_core.arrays import Floats, Ints
from medsel_core.data.sample import Sample
from medsel_core.methods.panel.discriminant import Discriminants
from medsel_core.progress import raise_if_stopped
from medsel_core.search.exhaustive import best_of_each_size
from medsel_core.search.sequential import Scored
from medsel_core.stats.roc import areas_and_placements
from medsel_core.validation.folds import Split

_SCORES_AT_ONCE = 1_000_000


def best_combinations(
    sample: Sample,
    markers: Sequence[int],
    splits: Sequence[Split],
    clip: float,
    shrinkage: float,
    most: int,
    keep: int = 1,
    forced: int = 0,
) -> list[Scored]:
    """Rank subsets of `markers` by their mean AUC over the splits. The winner's own AUC is flattered by winning."""
    sample, folds = sample.select(markers), []
    everyone = np.arange(len(sample.values))
    for train, test in splits or [(everyone, everyone)]:
        outcomes = sample.outcomes.weighed(test)
        if outcomes.has_both:
            fitted = Discriminants(sample.take(train), clip, shrinkage, range(len(markers)))
            folds.append((fitted, fitted.centred(sample.values[test]), outcomes))

    def mean_auc(subsets: Ints) -> Floats:
        raise_if_stopped()
        areas = [areas_and_placements(fitted.weights(subsets) @ unseen, truth)[0] for fitted, unseen, truth in folds]
        return np.mean(areas, axis=0)

    def in_batches(subsets: Ints) -> Floats:
        batches = np.array_split(subsets, 1 + len(subsets) * len(everyone) // _SCORES_AT_ONCE)
        return np.concatenate([mean_auc(batch) for batch in batches])

    return best_of_each_size(in_batches, len(markers), most, keep, forced)


def cumulative_rates(fitted: Discriminants, judged: Sample, most: int) -> Floats:
    """Sizes by (ill, well): the share of each group that Z_i, the discriminant of the first i markers, gets right."""
    weights = np.vstack(
        [fitted.weights(np.arange(size)[None]) for size in range(1, min(most, len(fitted.markers)) + 1)]
    )
    ill, patients = judged.outcomes.ill, judged.outcomes.weights
    right = (weights @ fitted.centred(judged.values) >= 0) == ill
    return np.column_stack([right @ (patients * group) / (patients @ group) for group in (ill, ~ill)])
