"""One network's training: the BBO search, then gradient refinement."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy.optimize import Bounds, minimize

from medsel_core.arrays import Floats
from medsel_core.methods.neurofuzzy.network import SquaredError
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.progress import report, stop_requested
from medsel_core.search.bbo import Objective, Population

Search = Callable[[Objective, Floats, Floats], Iterator[Population]]

# In standard deviations of an input. A rule much narrower than this could fit single patients.
_NARROWEST, _RESTING_WIDTH, _WIDEST = 0.5, 2.0, 4.0
_WIDTH_STIFFNESS = 4.0  # rules of unlike widths bend the boundary, which needs more evidence than moving it
_REFINING_STEPS = 30
_BETWEEN_REPORTS = 10  # generations


class Cost:
    """What training lowers: the error, plus a pull towards broad, central rules that fades as patients are added."""

    def __init__(self, x: Floats, outcomes: YesNo, rules: int, smoothing: float) -> None:
        self.error, inputs = SquaredError(x, outcomes), x.shape[1]
        self.shape = rules, 2 * inputs + 1

        def each_rule(centres: Floats | float, width: float, z: float) -> Floats:
            return np.tile(np.concatenate([np.broadcast_to(centres, inputs), np.full(inputs, width), [z]]), rules)

        self.low, self.high = each_rule(x.min(axis=0), _NARROWEST, -1), each_rule(x.max(axis=0), _WIDEST, 1)
        self._rest = each_rule(0, _RESTING_WIDTH, 0)
        self._stiffness = each_rule(1, _WIDTH_STIFFNESS, 0) * smoothing / outcomes.patients

    def __call__(self, solutions: Floats) -> Floats:
        return self.error(solutions.reshape(-1, *self.shape)) + (solutions - self._rest) ** 2 @ self._stiffness

    def with_gradient(self, solution: Floats) -> tuple[float, Floats]:
        error, gradient = self.error.with_gradient(solution.reshape(self.shape))
        pull = self._stiffness * (solution - self._rest)
        return error + pull @ (solution - self._rest), gradient.ravel() + 2 * pull


@dataclass(frozen=True, eq=False)
class Curves:
    """The error of the best network: at the random start, after each generation and, last, after any refinement."""

    training: Floats
    held_out: Floats | None  # of like searches in inner folds, on the patients they lack; None for a tiny sample
    is_refined: bool
    generations: int  # as planned


class Training:
    """Follows the best network of a search, with its error on the training rows or else on those `judged`."""

    def __init__(self, cost: Cost, search: Search, judged: SquaredError | None = None) -> None:
        self.cost, self._generations = cost, search(cost, cost.low, cost.high)
        self.judged = judged or cost.error
        self.errors: list[float] = []

    def advance(self, generations: int) -> None:
        self._record([now.solutions[0] for now in islice(self._generations, generations)])

    def refine(self) -> None:
        def heed_stop(_: Floats) -> None:
            if stop_requested():
                raise StopIteration

        found = minimize(
            self.cost.with_gradient,
            self.network.ravel(),
            jac=True,
            method="L-BFGS-B",
            bounds=Bounds(self.cost.low, self.cost.high),
            callback=heed_stop,
            options={"maxiter": _REFINING_STEPS, "ftol": 1e-5},
        )
        self._record([found.x])

    def _record(self, solutions: list[Floats]) -> None:
        networks = np.reshape(solutions, (-1, *self.cost.shape))
        self.network = networks[-1]
        self.errors += self.judged(networks).tolist()


def train_together(final: Training, inner: Sequence[Training], generations: int, refine: bool) -> Curves:
    """Keep the searches in step, so that both curves can be drawn live, and Stop leaves every one at the same point."""

    def curves(is_refined: bool) -> Curves:
        held_out = np.mean([each.errors for each in inner], axis=0) if inner else None
        return Curves(np.array(final.errors), held_out, is_refined, generations)

    steps = generations + 1  # with the random start
    for done in range(0, steps, _BETWEEN_REPORTS):
        for training in (final, *inner):
            training.advance(min(_BETWEEN_REPORTS, steps - done))
        report(len(final.errors) / (steps + refine * _BETWEEN_REPORTS), curves(False))
        if stop_requested():
            return curves(False)
    if refine:
        for training in (final, *inner):
            training.refine()
    return curves(refine)
