"""The search itself, on objectives with known answers."""

from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from medsel_core.search.bbo import VARIANTS, evolve, migration_rates, opposite, quasi_opposite, quasi_reflected

# name: function, half the width of its usual box
FUNCTIONS = {
    "sphere": (lambda x: (x**2).sum(axis=1), 5.12),
    "rastrigin": (lambda x: (x**2 + 10 - 10 * np.cos(2 * np.pi * x)).sum(axis=1), 5.12),
    "rosenbrock": (lambda x: (100 * (x[:, 1:] - x[:, :-1] ** 2) ** 2 + (1 - x[:, :-1]) ** 2).sum(axis=1), 2.048),
    "griewank": (lambda x: 1 + (x**2).sum(axis=1) / 4000 - np.cos(x / np.sqrt(np.arange(1, 11))).prod(axis=1), 600),
}


def asked_of(objective, generations, *arguments, **options):
    """Every batch that was evaluated, and every population."""
    batches = []

    def recorded(solutions):
        batches.append(solutions.copy())
        return objective(solutions)

    return batches, list(islice(evolve(recorded, *arguments, **options), generations + 1))


@pytest.mark.parametrize("blend", [False, True])
@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("name", FUNCTIONS)
def test_clearly_beats_random_search_at_equal_evaluations(name, variant, blend):
    function, reach = FUNCTIONS[name]
    low, high = np.full(10, -0.6 * reach), np.full(10, 1.4 * reach)  # off centre, which the variants would favour
    ours, chance = [], []
    for seed in range(5):
        ours.append(asked_of(function, 99, low, high, 50, variant=variant, blend=blend, seed=seed)[1][-1].costs[0])
        chance.append(function(np.random.default_rng(seed).uniform(low, high, (5000, 10))).min())
    assert np.median(ours) < np.median(chance) / 2


@given(st.sampled_from(list(VARIANTS)), st.booleans(), st.integers(2, 12), st.floats(0, 1), st.integers(0, 99))
def test_stays_in_bounds_keeps_its_best_and_does_equal_work(variant, blend, size, rate, seed):
    low, high, sphere = np.array([-1.0, 2, 5]), np.array([3.0, 2, 6]), FUNCTIONS["sphere"][0]
    batches, populations = asked_of(sphere, 12, low, high, size, rate, variant, blend, seed)
    tried = np.array(batches)
    assert tried.shape == (13, size, 3)
    assert ((low <= tried) & (tried <= high)).all()
    assert [now.costs[0] for now in populations] == np.minimum.accumulate([sphere(b).min() for b in batches]).tolist()
    assert np.array_equal(populations[-1].costs, np.sort(sphere(populations[-1].solutions)))


def test_migration_follows_the_papers_rates():
    immigration, emigration = migration_rates(4)
    assert emigration == pytest.approx([0.8, 0.6, 0.4, 0.2]) and immigration == pytest.approx([0.2, 0.4, 0.6, 0.8])
    (_, children), (parents, _) = asked_of(lambda x: x[:, 0], 1, np.zeros(50_000), np.ones(50_000), 4, 0)
    taken_from = (children[:, None] == parents.solutions).mean(axis=2)
    expected = np.diag(1 - immigration) + np.outer(immigration, emigration / emigration.sum())
    assert taken_from == pytest.approx(expected, abs=0.01)


def test_the_mutation_rate_is_per_parameter():
    (parents, children), _ = asked_of(lambda x: x[:, 0], 1, np.zeros(5000), np.ones(5000), 20, 0.1)
    assert 1 - np.isin(children, parents).mean() == pytest.approx(0.1, abs=0.005)


def test_opposed_points_are_closer_as_often_as_the_paper_proves():
    rng = np.random.default_rng(0)
    x, optimum = rng.uniform(2, 7, (2, 400_000))
    others = opposite(x, 2, 7), quasi_opposite(x, 2, 7, rng), quasi_reflected(x, 2, 7, rng)
    closer = [np.mean(abs(other - optimum) < abs(x - optimum)) for other in others]
    assert closer == pytest.approx([1 / 2, 9 / 16, 11 / 16], abs=0.003)
