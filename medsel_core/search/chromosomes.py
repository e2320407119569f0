"""Chromosomes with one bit for each item: how they are drawn, chosen, crossed and mutated."""

from dataclasses import dataclass

import numpy as np

from medsel_core.arrays import Bools, Floats, Ints

_LONGEST_START = 20


@dataclass(frozen=True, eq=False)
class Genome:
    """What a chromosome may be, and how one is drawn and changed."""

    forced: Bools
    most: int
    promise: Floats | None = None  # positive; how readily each bit is switched on. None treats all bits alike

    def start(self, size: int, rng: np.random.Generator) -> Bools:
        """About half of the bits, but few on a wide table."""
        items, longest = len(self.forced), min(self.most, _LONGEST_START)
        lengths = np.minimum(rng.binomial(items, 0.5, size), rng.integers(longest // 2, longest + 1, size))
        ranks = self._race((size, items), rng).argsort(axis=1).argsort(axis=1)
        return self.repaired(ranks < lengths[:, None], rng)

    def mutated(self, population: Bools, rate: float, rng: np.random.Generator) -> Bools:
        """With probability `rate`, a chromosome has one bit flipped."""
        race = self._race(population.shape, rng)
        if self.promise is not None:
            # Half of the flips drop an item, as a sparse chromosome would otherwise only ever grow.
            drops = rng.random((len(population), 1)) < 0.5
            race = np.where(drops, race * self.promise, race) + 1e6 * (population != drops)
        flipped = np.where(self.forced, np.inf, race).argmin(axis=1)
        return population ^ ((np.arange(len(self.forced)) == flipped[:, None]) & (rng.random((len(race), 1)) < rate))

    def repaired(self, population: Bools, rng: np.random.Generator) -> Bools:
        population = population | self.forced
        sizes = population.sum(axis=1)
        for i in np.flatnonzero(sizes == 0):
            population[i, rng.integers(len(self.forced))] = True
        for i in np.flatnonzero(sizes > self.most):
            population[i, rng.permutation(np.flatnonzero(population[i] & ~self.forced))[: sizes[i] - self.most]] = False
        return population

    def _race(self, shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
        """Waiting times: each bit comes first with a chance in proportion to its promise."""
        return rng.exponential(size=shape) / (1 if self.promise is None else self.promise)


def roulette(fitness: Floats, draws: int, rng: np.random.Generator) -> Ints:
    """Draw in proportion to the lead over the worst, and evenly where all are equal."""
    lead = fitness.max() - fitness
    wheel = np.cumsum(lead if lead.any() else np.ones(len(lead)))
    return np.searchsorted(wheel, rng.random(draws) * wheel[-1], side="right")


def crossed(mothers: Bools, fathers: Bools, rate: float, rng: np.random.Generator) -> Bools:
    """Two children for each pair, which with probability `rate` swap their tails after one point."""
    pairs, items = mothers.shape
    point = np.where(rng.random(pairs) < rate, rng.integers(1, max(items, 2), pairs), items)
    head = np.arange(items) < point[:, None]
    return np.concatenate([np.where(head, mothers, fathers), np.where(head, fathers, mothers)])
