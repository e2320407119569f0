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
    parents: Floats, immigration: Floats, low: Floats, high: Floats, mutation: float, luck: Floats
) -> Floats:
    """`luck` holds two uniform numbers for each parameter: one for what happens to it, one for its new value."""
    size, children = len(parents), parents.copy()
    for i in range(size):
        for j in range(len(low)):
            event, u = luck[0, i, j], luck[1, i, j]
            if event < mutation:
                children[i, j] = low[j] + u * (high[j] - low[j])
            elif event < mutation + (1 - mutation) * immigration[i]:
                # Emigration falls in a straight line with rank, so the roulette wheel has a closed form.
                from_worst = int((np.sqrt(1 + 4 * u * size * (size + 1)) - 1) / 2)
                children[i, j] = parents[max(size - 1 - from_worst, 0), j]
    return children


def evolve(
    objective: Objective,
    low: Floats,
    high: Floats,
    size: int = 50,
    mutation_rate: float = 0.02,
    variant: str = "bbo",
    seed: int = 0,
) -> Iterator[Population]:
    """Yield a random population, then one generation after another for as long as the caller asks.

    Each costs exactly `size` evaluations. A look at the opposed population therefore counts as a generation of its
    own, and variants that ran for as many generations have done equal work.
    """
    rng, low, high = np.random.default_rng(seed), for_kernel(low), for_kernel(high)
    immigration, oppose = migration_rates(size)[0], _OPPOSED[variant]

    def survivors(new: Floats, old: Floats, old_costs: Floats) -> Population:
        costs = np.concatenate((old_costs, objective(new)))
        best = costs.argsort(kind="stable")[:size]
        return Population(np.concatenate((old, new))[best], costs[best])

    now = survivors(rng.uniform(low, high, (size, len(low))), np.empty((0, len(low))), np.empty(0))
    yield now
    while True:
        luck = rng.random((2, size, len(low)))
        children = _offspring(now.solutions, immigration, low, high, float(mutation_rate), luck)
        now = survivors(children, now.solutions[:ELITES], now.costs[:ELITES])
        yield now
        if oppose and rng.random() < JUMP_RATE:
            now = survivors(oppose(now.solutions, low, high, rng), now.solutions, now.costs)
            yield now
