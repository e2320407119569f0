"""Biogeography-based optimisation (Simon, 2008) and its oppositional variants, for any bounded objective."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from medsel_core.arrays import Floats, for_kernel, kernel

Objective = Callable[[Floats], Floats]  # solutions, one to a row -> the cost of each; lower is better

VARIANTS = {"bbo": "BBO", "q-bbo": "Q-BBO", "r-bbo": "R-BBO"}
ELITES = 2
JUMP_RATE = 0.3  # how often a migration is followed by a look at the opposed population


@dataclass(frozen=True, eq=False)
class Population:
    """Best first."""

    solutions: Floats
    costs: Floats


def migration_rates(size: int) -> tuple[Floats, Floats]:
    """Immigration (lambda) and emigration (mu) by rank, best first."""
    emigration = np.arange(size, 0, -1) / (size + 1)
    return 1 - emigration, emigration


def opposite(x: Floats, low: Floats, high: Floats) -> Floats:
    return low + high - x


def quasi_reflected(x: Floats, low: Floats, high: Floats, rng: np.random.Generator) -> Floats:
    """Anywhere between the centre and x."""
    centre = (low + high) / 2
    return centre + rng.random(x.shape) * (x - centre)


def quasi_opposite(x: Floats, low: Floats, high: Floats, rng: np.random.Generator) -> Floats:
    """Anywhere between the centre and the opposite of x."""
    return quasi_reflected(opposite(x, low, high), low, high, rng)


_OPPOSED = {"bbo": None, "q-bbo": quasi_opposite, "r-bbo": quasi_reflected}


@kernel
def _offspring(
    parents: Floats, immigration: Floats, low: Floats, high: Floats, mutation: float, blend: bool, luck: Floats
) -> Floats:
    """`luck` holds two uniform numbers for each parameter: one for what happens to it, one for its new value."""
    size, children = len(parents), parents.copy()
    for i in range(size):
        migration = (1 - mutation) * immigration[i]
        for j in range(len(low)):
            event, u = luck[0, i, j], luck[1, i, j]
            if event < mutation:
                children[i, j] = low[j] + u * (high[j] - low[j])
            elif event < mutation + migration:
                # Emigration falls in a straight line with rank, so the roulette wheel has a closed form.
                from_worst = int((np.sqrt(1 + 4 * u * size * (size + 1)) - 1) / 2)
                value = parents[max(size - 1 - from_worst, 0), j]
                if blend:  # within its stretch, `event` is still uniform
                    value += (2 * (event - mutation) / migration - 1) * (value - parents[i, j])
                children[i, j] = min(max(value, low[j]), high[j])
    return children


def evolve(
    objective: Objective,
    low: Floats,
    high: Floats,
    size: int = 50,
    mutation_rate: float = 0.02,
    variant: str = "bbo",
    blend: bool = False,
    seed: int = 0,
) -> Iterator[Population]:
    """Yield a random population, then one generation after another for as long as the caller asks.

    Each costs exactly `size` evaluations. A look at the opposed population therefore counts as a generation of its
    own, and variants that ran for as many generations have done equal work.

    Plain migration only copies values. With `blend`, a parameter goes anywhere up to twice the way to its donor's
    value, which makes new ones; a solution that got no better stays as it was; and the best tenth are elites.
    """
    rng, low, high = np.random.default_rng(seed), for_kernel(low), for_kernel(high)
    immigration, oppose = migration_rates(size)[0], _OPPOSED[variant]
    elites = max(ELITES, size // 10) if blend else ELITES

    def best_of(solutions: Floats, costs: Floats) -> Population:
        best = costs.argsort(kind="stable")[:size]
        return Population(solutions[best], costs[best])

    def survivors(old: Population, kept: int, new: Floats, costs: Floats) -> Population:
        return best_of(np.concatenate((old.solutions[:kept], new)), np.concatenate((old.costs[:kept], costs)))

    start = rng.uniform(low, high, (size, len(low)))
    now = best_of(start, objective(start))
    yield now
    while True:
        luck = rng.random((2, size, len(low)))
        children = _offspring(now.solutions, immigration, low, high, float(mutation_rate), bool(blend), luck)
        costs = objective(children)
        if blend:
            children = np.where((costs < now.costs)[:, None], children, now.solutions)
            costs = np.minimum(costs, now.costs)
        now = survivors(now, elites, children, costs)
        yield now
        if oppose and rng.random() < JUMP_RATE:
            opposed = oppose(now.solutions, low, high, rng)
            now = survivors(now, size, opposed, objective(opposed))
            yield now
