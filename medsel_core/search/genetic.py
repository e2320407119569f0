"""A genetic search for a small subset with a low error, after Vasyaeva, Ivanov and Sokov (2011)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from medsel_core.arrays import Bools, Floats, Ints
from medsel_core.progress import stop_requested
from medsel_core.search.chromosomes import Genome, crossed, roulette

Errors = Callable[[Bools], Floats]  # chromosomes, one to a row -> the error of each
Ending = Literal["generations", "target", "convergence", "stopped"]
LEAST_ERROR = 1e-6


@dataclass(frozen=True)
class Fitness:
    """Q1 Xi/Xn + Q2 Ei/En, where Q2 is 1 - Q1. Lower is better."""

    q1: float
    items: int
    full_error: float

    def __call__(self, size: Any, error: Any) -> Any:
        relative_error = np.maximum(error, LEAST_ERROR) / max(self.full_error, LEAST_ERROR)
        return self.q1 * size / self.items + (1 - self.q1) * relative_error


@dataclass(frozen=True)
class Tried:
    subset: tuple[int, ...]
    error: float


@dataclass(frozen=True, eq=False)
class Generation:
    packed: Ints  # the chromosomes, eight bits to a byte, fittest first
    fitness: Floats


@dataclass(frozen=True, eq=False)
class Trace:
    fitness: Fitness
    generations: tuple[Generation, ...]  # the first is the random start
    sizes: Ints  # of every subset tried
    errors: Floats
    front: tuple[Tried, ...]  # smallest first; no subset tried is both as small and as good as one of these
    ending: Ending | None  # None while the search runs

    @property
    def best(self) -> Tried:
        return min(self.front, key=self.fitness_of)

    def fitness_of(self, tried: Tried) -> float:
        return float(self.fitness(len(tried.subset), tried.error))

    def population(self, generation: int = -1) -> Bools:
        return np.unpackbits(self.generations[generation].packed, axis=1, count=self.fitness.items).astype(bool)

    def diversity(self, generation: int = -1) -> float:
        """The mean number of bits in which two chromosomes differ."""
        carriers, size = self.population(generation).sum(axis=0), len(self.generations[generation].fitness)
        return float(2 * carriers @ (size - carriers) / (size * (size - 1)))


class _Archive:
    """Every chromosome is evaluated once."""

    def __init__(self, errors_of: Errors) -> None:
        self._errors_of = errors_of
        self._errors: dict[bytes, float] = {}
        self._sizes: list[int] = []
        self._best_of_size: dict[int, Tried] = {}

    def errors(self, population: Bools) -> Floats:
        keys = [row.tobytes() for row in np.packbits(population, axis=1)]
        new = {key: i for i, key in enumerate(keys) if key not in self._errors}
        if new:
            fresh = population[list(new.values())]
            errors, sizes = np.maximum(self._errors_of(fresh), LEAST_ERROR).tolist(), fresh.sum(axis=1).tolist()
            self._errors.update(zip(new, errors, strict=True))
            self._sizes += sizes
            for bits, size, error in zip(fresh, sizes, errors, strict=True):
                if size not in self._best_of_size or error < self._best_of_size[size].error:
                    self._best_of_size[size] = Tried(tuple(np.flatnonzero(bits).tolist()), error)
        return np.array([self._errors[key] for key in keys])

    def trace(self, fitness: Fitness, generations: list[Generation], most: int, ending: Ending | None) -> Trace:
        front: list[Tried] = []
        for size, tried in sorted(self._best_of_size.items()):
            if size <= most and (not front or tried.error < front[-1].error):
                front.append(tried)
        errors = np.fromiter(self._errors.values(), float)
        return Trace(fitness, tuple(generations), np.array(self._sizes), errors, tuple(front), ending)


def _prune(bits: Bools, forced: Bools, archive: _Archive) -> None:
    """Drop the least useful item again and again. This sheds passengers, and fills in the small end of the front."""
    while bits.sum() > max(int(forced.sum()), 1) and not stop_requested():
        smaller = bits & (np.arange(len(bits)) != np.flatnonzero(bits & ~forced)[:, None])
        bits = smaller[archive.errors(smaller).argmin()]


@dataclass(frozen=True)
class GeneticSearch:
    q1: float
    population_size: int
    generations: int
    crossover_rate: float
    mutation_rate: float  # per chromosome
    target: float | None = None  # stop once the fitness is this low
    patience: int = 0  # stop after this many generations without a gain; 0 never does
    prune: bool = False  # at the end, also try the winner with ever fewer items

    def run(self, errors_of: Errors, genome: Genome, seed: int, watch: Callable[[Trace], None] | None = None) -> Trace:
        """`watch` sees the trace after each generation. After Stop, the trace holds the best so far."""
        rng, archive, items = np.random.default_rng(seed), _Archive(errors_of), len(genome.forced)
        fitness = Fitness(self.q1, items, float(archive.errors(np.ones((1, items), bool))[0]))
        population, history = genome.start(self.population_size, rng), []
        while True:
            errors = archive.errors(population)
            values = fitness(population.sum(axis=1), errors)
            order = np.lexsort((errors, values))
            population, values = population[order], values[order]
            history.append(Generation(np.packbits(population, axis=1), values))
            ending = self._ending(history)
            if ending:
                if self.prune:
                    _prune(population[0], genome.forced, archive)
                return archive.trace(fitness, history, genome.most, ending)
            if watch:
                watch(archive.trace(fitness, history, genome.most, None))
            population = self._offspring(population, values, genome, rng)

    def _offspring(self, ranked: Bools, fitness: Floats, genome: Genome, rng: np.random.Generator) -> Bools:
        mothers, fathers = ranked[roulette(fitness, len(ranked) // 2 * 2, rng).reshape(2, -1)]
        children = crossed(mothers, fathers, self.crossover_rate, rng)[: len(ranked) - 1]
        children = genome.repaired(genome.mutated(children, self.mutation_rate, rng), rng)
        return np.concatenate([ranked[:1], children])  # the elite lives on unchanged

    def _ending(self, history: list[Generation]) -> Ending | None:
        best = history[-1].fitness[0]
        if self.target is not None and best <= self.target:
            return "target"
        if len(history) > self.generations:
            return "generations"
        if 0 < self.patience < len(history) and history[-1 - self.patience].fitness[0] <= best:
            return "convergence"
        return "stopped" if stop_requested() else None
