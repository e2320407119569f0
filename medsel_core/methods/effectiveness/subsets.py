"""The search for subsets on the second visit, and the permutation test that repeats it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from medsel_core.arrays import Bools, Floats
from medsel_core.data.visits.programme import TwoArms
from medsel_core.methods.effectiveness.measures import FEWEST_IN_AN_ARM, Measure
from medsel_core.methods.effectiveness.settings import EffectSettings
from medsel_core.progress import report
from medsel_core.search.floating import Walk, two_forward_one_back
from medsel_core.stats.groups.scatter import CorrelatedCriterion, Scatter, TraceCriterion, powers_of

Criterion = TraceCriterion | CorrelatedCriterion
_CELLS_IN_A_BATCH = 2_000_000
_SEPARATED = 1e6  # a larger J is perfect separation, blurred by rounding


@dataclass(frozen=True)
class Subset:
    names: tuple[str, ...]
    j_before: float
    j_after: float

    @property
    def e(self) -> float:
        return self.j_after / self.j_before


@dataclass(frozen=True)
class Search:
    path: tuple[Subset, ...]  # after every step
    best: tuple[Subset, ...]  # of each size, by J after
    chance: tuple[float, ...]  # for each size, the E that 95% of the permutations stay within
    p_values: tuple[float, ...]  # for each size, against the largest E that each permutation found at any size
    patients: int

    @property
    def winner(self) -> Subset:
        return max(self.best, key=lambda subset: round(subset.e, 9))

    @property
    def p(self) -> float:
        return min(self.p_values)


def search_subsets(visits: TwoArms, measures: Sequence[Measure], settings: EffectSettings, seed: int) -> Search | str:
    """The search, or why there can be none."""
    columns = np.array([measure.has_enough and measure.e.value is not None for measure in measures])
    if not columns.any():
        return f"no measure has both an E and {FEWEST_IN_AN_ARM} patients in each arm"
    known, most = ~np.isnan(visits.before[:, columns]), settings.max_measures
    rows = known.any(axis=1)
    if settings.criterion == "correlated":
        rows = known.all(axis=1)
        if np.bincount(visits.treated[rows], minlength=2).min() < FEWEST_IN_AN_ARM:
            return f"fewer than {FEWEST_IN_AN_ARM} patients in an arm have every measure; leave out those with gaps"
        columns &= (np.ptp(visits.before[rows], axis=0) > 0) & (np.ptp(visits.after[rows], axis=0) > 0)
        most = min(most, int(rows.sum()) // 2)  # many more would tell any two groups apart
    if not columns.any():
        return "no measure varies among the patients who have them all"
    before, after, treated = visits.before[rows][:, columns], visits.after[rows][:, columns], visits.treated[rows]
    if settings.scaling == "baseline_sd":
        spread = np.nanstd(before, axis=0)
        before /= spread
        after /= spread

    both = [(values, powers_of(values)) for values in (before, after)]

    def run(labellings: Bools, gap: Floats | float = 0.0) -> tuple[Walk, Criterion]:
        first, second = (
            _criterion(values, _scatter(powers, labellings).moved(gap), settings.criterion) for values, powers in both
        )
        return two_forward_one_back(second.neighbours, len(labellings), after.shape[1], most), first

    walk, first = run(treated[None])
    names = list(compress(visits.names, columns))
    path = [
        Subset(tuple(compress(names, members[0])), float(first.of(members)[0]), float(merit[0]))
        for members, merit in zip(walk.members, walk.merits, strict=True)
    ]
    separating = next((step for step in path if max(step.j_before, step.j_after) > _SEPARATED), None)
    if separating:
        return f"{' with '.join(separating.names)} separates the arms perfectly; leave one out"
    best = [path[step] for step in walk.best_steps()[:, 0]]

    gap = 0.0 if settings.randomised else _lasting_gap(*both[0], treated)
    rng, shuffled = np.random.default_rng(seed), []
    batch = max(_CELLS_IN_A_BATCH // max(len(treated), len(best) * len(names)), 1)
    for start in range(0, settings.permutations, batch):
        report(start / settings.permutations)
        size = min(batch, settings.permutations - start)
        shuffled.append(_e_by_size(*run(rng.permuted(np.tile(treated, (size, 1)), axis=1), gap)))
    e = np.hstack(shuffled)
    matched = [int((e.max(axis=0) >= subset.e * (1 - 1e-9)).sum()) for subset in best]
    p_values = tuple((1 + times) / (1 + settings.permutations) for times in matched)
    return Search(tuple(path), tuple(best), tuple(np.quantile(e, 0.95, axis=1).tolist()), p_values, len(treated))


def _lasting_gap(before: Floats, powers: Floats, treated: Bools) -> Floats:
    """The arms' gap at the first visit, less its share of noise.

    A real gap widens the spread of E, even with no effect. Shuffling erases it, so it is put back at both visits.
    """
    gap = _scatter(powers, treated[None]).gap
    noise = np.nanvar(before, axis=0) / (~np.isnan(before)).sum(axis=0)
    return gap * np.sqrt(1 - 1 / max(np.mean(gap**2 / noise), 1))


def _scatter(powers: Floats, labellings: Bools) -> Scatter:
    return Scatter.of_powers(powers, labellings.astype(float), (~labellings).astype(float))


def _criterion(values: Floats, scatter: Scatter, name: str) -> Criterion:
    if name == "correlated":
        return CorrelatedCriterion(values, scatter)
    return TraceCriterion(scatter.gap**2, scatter.within)


def _e_by_size(walk: Walk, before: Criterion) -> Floats:
    """Sizes by labellings: E of the best subset."""
    each = np.arange(walk.merits.shape[1])
    return np.array([walk.merits[steps, each] / before.of(walk.members[steps, each]) for steps in walk.best_steps()])
