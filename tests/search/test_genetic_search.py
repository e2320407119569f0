"""The genetic search, on error functions whose answer is known."""

from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from medsel_core.progress import Monitor, watched_by
from medsel_core.search.chromosomes import Genome, crossed, roulette
from medsel_core.search.genetic import Fitness, GeneticSearch

SEARCH = GeneticSearch(q1=0.3, population_size=20, generations=25, crossover_rate=0.8, mutation_rate=0.7)


def genome(items, most=100, forced=(), guided=False):
    return Genome(np.isin(np.arange(items), forced), most, np.arange(1.0, items + 1) if guided else None)


def missed_worth(worth):
    """An error that grows by the worth of every item left out."""
    return lambda population: 0.1 + ~population @ worth


def test_fitness_matches_the_worked_example():
    fitness = Fitness(q1=0.3, items=20, full_error=0.10)
    assert fitness(np.array([5, 20, 2]), np.array([0.11, 0.10, 0.20])) == pytest.approx([0.845, 1, 1.43])


def test_errors_of_zero_are_floored():
    assert Fitness(0.5, 10, 0.0)(2, 0.0) == pytest.approx(0.6)


@pytest.mark.parametrize(("fitness", "shares"), [([1, 2, 4], [0.6, 0.4, 0]), ([3, 3, 3], [1 / 3] * 3)])
def test_roulette_draws_by_the_lead_over_the_worst_and_evenly_among_equals(fitness, shares):
    draws = roulette(np.array(fitness, float), 20_000, np.random.default_rng(0))
    assert np.bincount(draws, minlength=3) / 20_000 == pytest.approx(shares, abs=0.015)


def test_crossover_swaps_tails_after_one_point_at_its_rate():
    ones = np.ones((2000, 8), bool)
    first, second = np.split(crossed(ones, ~ones, 0.3, np.random.default_rng(0)), 2)
    assert (first == ~second).all() and (np.diff(first.astype(int)) <= 0).all()
    assert set(first.sum(axis=1)) == set(range(1, 9))
    assert (~first[:, -1]).mean() == pytest.approx(0.3, abs=0.03)


@pytest.mark.parametrize(("guided", "drops"), [(False, 3 / 39), (True, 0.5)])
def test_mutation_flips_one_free_bit_at_its_rate_per_chromosome(guided, drops):
    before = np.tile(np.arange(40) < 4, (4000, 1))
    flips = before ^ genome(40, forced=[0], guided=guided).mutated(before, 0.4, np.random.default_rng(0))
    assert flips.sum(axis=1).max() == 1 and not flips[:, 0].any()
    assert flips.sum() / 4000 == pytest.approx(0.4, abs=0.03)
    assert flips[:, :4].sum() / flips.sum() == pytest.approx(drops, abs=0.04)


@given(st.integers(1, 40), st.integers(1, 5), st.integers(0, 5), st.booleans(), st.sampled_from([0, 0.3, 1]))
def test_every_chromosome_is_legal_and_is_evaluated_once(items, most, forced, guided, q1):
    forced, seen = min(forced, most, items), []
    worth = np.random.default_rng(items).random(items)

    def errors(population):
        seen.extend(tuple(np.flatnonzero(bits)) for bits in population)
        return missed_worth(worth)(population)

    search = replace(SEARCH, q1=q1, population_size=7, generations=5, prune=guided)
    trace = search.run(errors, genome(items, most, range(forced), guided), seed=0)
    assert len(seen) == len(set(seen)) == len(trace.errors)
    assert len(seen[0]) == items  # the yardstick En
    for subset in [*seen[1:], trace.best.subset]:
        assert 1 <= len(subset) <= most and set(range(forced)) <= set(subset)
    assert all(len(each.fitness) == 7 for each in trace.generations)
    assert (np.diff([each.fitness[0] for each in trace.generations]) <= 0).all()

    legal = {(size, error) for size, error in zip(trace.sizes, trace.errors, strict=True) if size <= most}
    unbeaten = [a for a in legal if not any(b != a and b[0] <= a[0] and b[1] <= a[1] for b in legal)]
    assert [(len(tried.subset), tried.error) for tried in trace.front] == sorted(unbeaten)


@pytest.mark.parametrize("seed", range(5))
def test_finds_the_optimum_of_a_brute_force_search(seed):
    errors = missed_worth(np.random.default_rng(seed).exponential(0.005, 10))
    trace = replace(SEARCH, generations=60).run(errors, genome(10), seed)
    every = np.array(list(product([False, True], repeat=10))[1:])
    assert trace.best.subset == tuple(np.flatnonzero(every[trace.fitness(every.sum(axis=1), errors(every)).argmin()]))


def test_a_wide_table_starts_sparse():
    assert genome(2000).start(30, np.random.default_rng(0)).sum(axis=1).max() <= 20


def test_the_three_stopping_rules():
    errors = missed_worth(np.linspace(0, 0.01, 30))
    full = SEARCH.run(errors, genome(30), 0)
    best = [each.fitness[0] for each in full.generations]
    assert (full.ending, len(best)) == ("generations", 26)

    reached = replace(SEARCH, target=best[10]).run(errors, genome(30), 0)
    assert (reached.ending, len(reached.generations)) == ("target", best.index(best[10]) + 1)

    flat = replace(SEARCH, q1=0, patience=4).run(lambda population: np.ones(len(population)), genome(30), 0)
    assert (flat.ending, len(flat.generations)) == ("convergence", 5)


def test_stop_keeps_the_best_so_far():
    errors = missed_worth(np.linspace(0, 0.01, 30))
    with watched_by(Monitor()) as monitor:
        trace = SEARCH.run(errors, genome(30), 0, lambda now: len(now.generations) == 3 and monitor.stop.set())
    assert trace.ending == "stopped"
    assert trace.best == replace(SEARCH, generations=3).run(errors, genome(30), 0).best


def test_diversity_is_the_mean_distance_between_chromosomes():
    trace = SEARCH.run(missed_worth(np.ones(13)), genome(13), 0)
    assert trace.diversity(0) == pytest.approx(
        np.mean([(a != b).sum() for a, b in combinations(trace.population(0), 2)])
    )
