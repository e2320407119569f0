"""Blocks, regions, reducts and rule induction, against the paper and against the definitions."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from medsel_core import InputError
from medsel_core.methods.roughset import reducts
from medsel_core.methods.roughset.induction import induce, step_matrix
from medsel_core.methods.roughset.reducts import MODES, ReductSearch
from medsel_core.methods.roughset.table import BOUNDARY, DecisionTable, whole_weights
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.progress import Monitor, watched_by


def table_from(rows):
    digits = np.array([[int(digit) - 1 for digit in row] for row in rows])
    return DecisionTable.of(digits[:, :-1], digits[:, -1])


def found(table, beta, mode):
    return ["".join(str(a + 1) for a in subset) for subset in ReductSearch(table, beta, mode).all().found]


PAPER = table_from(["1121", "1121", "1122", "1231", "1232", "2112", "2121"])


@pytest.mark.parametrize(
    ("beta", "sevenths", "ziarko", "relabel", "flexible"),
    [
        (0, 2, ["13"], ["13"], ["13"]),
        (0.25, 2, ["13"], ["13"], ["3"]),
        (0.35, 5, ["3"], ["3"], ["3"]),
        (0.45, 5, ["1", "2", "3"], ["3"], ["1", "2", "3"]),
    ],
)
def test_the_papers_table(beta, sevenths, ziarko, relabel, flexible):
    assert PAPER.finest.gamma(beta) == Fraction(sevenths, 7)
    assert [found(PAPER, beta, mode) for mode in ("ziarko", "relabel", "flexible")] == [ziarko, relabel, flexible]


def test_the_papers_relabelled_column_and_approximations():
    assert PAPER.finest.relabelled(0.35).tolist() == [0, 0, 0, BOUNDARY, BOUNDARY, 1, 0]
    assert np.flatnonzero(PAPER.finest.lower(1, 0.35)).tolist() == [5]
    assert np.flatnonzero(PAPER.finest.upper(1, 0.35)).tolist() == [3, 4, 5]
    assert np.flatnonzero(PAPER.finest.upper(1, 0)).tolist() == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("rows", "odd_one", "its_reduct", "the_others"),
    [
        (4 * ["111"] + ["121", "122"] + 4 * ["212"], "flexible", "1", "12"),
        (9 * ["111"] + ["122"] + 9 * ["212"] + ["222"], "relabel", "12", "1"),
    ],
)
def test_tables_that_tell_the_modes_apart(rows, odd_one, its_reduct, the_others):
    for mode in MODES:
        assert found(table_from(rows), 0.2, mode) == [its_reduct if mode == odd_one else the_others]


def test_an_error_equal_to_beta_is_within_it():
    table = table_from(7 * ["11"] + 3 * ["12"])
    assert (table.finest.gamma(0.3), table.finest.gamma(0.29)) == (1, 0)
    assert PAPER.finest.gamma(1 / 3) == Fraction(5, 7)
    assert PAPER.finest.gamma(0.49999999) == Fraction(5, 7)


@pytest.mark.parametrize("beta", [-0.01, 0.5, float("nan")])
def test_beta_out_of_range_is_refused(beta):
    with pytest.raises(InputError, match=r"from 0 to below 0\.5"):
        PAPER.finest.gamma(beta)


def test_weights_make_patients_and_classes_equal_exactly():
    outcomes = YesNo.of([1, 1, 1, 0, 0, 0, 0], [0, 0, 0, 1, 1, 2, 3])
    assert np.bincount(outcomes.patient, whole_weights(outcomes, False)).tolist() == [6] * 4
    assert np.ptp(np.bincount(outcomes.ill, whole_weights(outcomes, True))) == 0


def test_weights_stay_in_range_with_many_different_row_counts():
    patient = np.repeat(np.arange(300), np.arange(1, 301))
    weights = whole_weights(YesNo.of(patient % 3 == 0, patient), True)
    assert np.bincount(patient % 3 == 0, weights) == pytest.approx([2**41, 2**41], rel=1e-6)


def plain_labels(rows, classes, weights, subset, beta):
    blocks = defaultdict(Counter)
    for row, c, weight in zip(rows, classes, weights, strict=True):
        blocks[tuple(row[a] for a in subset)][c] += weight
    tallies = [blocks[tuple(row[a] for a in subset)] for row in rows]
    return [next((c for c in tally if 1 - Fraction(tally[c], tally.total()) <= beta), "BND") for tally in tallies]


def plain_reducts(rows, classes, weights, beta, mode):
    every = range(len(rows[0]))

    def positive(subset):
        labels = plain_labels(rows, classes, weights, subset, beta)
        return sum(weight for weight, label in zip(weights, labels, strict=True) if label != "BND")

    def qualifies(subset):
        if mode == "relabel":
            labels = plain_labels(rows, classes, weights, every, beta)
            keys = [tuple(row[a] for a in subset) for row in rows]
            return len(set(zip(keys, labels, strict=True))) == len(set(keys))
        return positive(subset) == positive(every) if mode == "ziarko" else positive(subset) >= positive(every)

    good = [subset for size in every for subset in combinations(every, size + 1) if qualifies(subset)]
    return [subset for subset in good if not any(set(other) < set(subset) for other in good)]


@st.composite
def tables(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    size, levels = draw(st.integers(1, 30)), rng.integers(2, 4, draw(st.integers(1, 6)))
    rows = rng.integers(levels, size=(size, len(levels)))
    classes = np.where(rng.random(size) < 0.6, rows[:, 0], rng.integers(draw(st.integers(1, 4)), size=size))
    weights = rng.integers(1, draw(st.integers(2, 4)), size)
    return rows.tolist(), classes.tolist(), weights.tolist(), Fraction(draw(st.integers(0, 9)), 20)


@pytest.mark.parametrize("mode", MODES)
@given(case=tables(), chunk=st.sampled_from([2**6, 2**23]))
def test_every_mode_agrees_with_brute_force(mode, case, chunk):
    *parts, beta = case
    expected, search = plain_reducts(*case, mode), ReductSearch(DecisionTable.of(*parts), float(beta), mode)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reducts, "_WORK_BETWEEN_REPORTS", chunk)
        exact = search.all()
        assert list(exact.found) == expected and exact.is_exact
        assert set(exact.core) == set.intersection(*map(set, expected))
        assert search.greedy() in expected
        assert search.greedy(np.random.default_rng(0)) in expected


@given(tables())
def test_each_positive_block_gets_a_rule_within_beta_with_no_spare_condition(case):
    *parts, beta = case
    table = DecisionTable.of(*parts)
    blocks = table.finest
    steps = [(a, {code}) for a, levels in enumerate(table.levels) for code in range(levels)]
    holds = step_matrix(steps, table.codes[:, blocks.first_rows])

    def error(chosen, of_class):
        covered = blocks.weights[holds[list(chosen)].all(axis=0)].sum(axis=0)
        return 1 - Fraction(int(covered[of_class]), int(covered.sum()))

    rules = induce(blocks, holds, float(beta), 0)
    for rule in rules:
        assert error(rule.steps, rule.of_class) <= beta
        shorter = filter(None, combinations(rule.steps, len(rule.steps) - 1))
        assert all(error(fewer, rule.of_class) > beta for fewer in shorter)
    for block, label in enumerate(blocks.labels(float(beta))):
        own = [rule for rule in rules if rule.of_class == label and holds[list(rule.steps), block].all()]
        assert own or label == BOUNDARY


def random_table(rows, attributes):
    rng = np.random.default_rng(0)
    return DecisionTable.of(rng.integers(3, size=(rows, attributes)), rng.integers(2, size=rows))


def test_sixteen_attributes_are_enumerated_and_forty_are_heuristic():
    assert ReductSearch(random_table(150, 16), 0.1, "flexible").all().is_exact
    table = random_table(150, 40)
    heuristic = ReductSearch(table, 0.1, "flexible").all()
    assert not heuristic.is_exact and len(heuristic.found) > 20
    assert all(table.blocks(subset).gamma(0.1) == 1 for subset in heuristic.found)


@pytest.mark.parametrize(("rows", "attributes"), [(150, 40), (2000, 16)])
def test_a_stopped_search_gives_the_best_so_far(rows, attributes):
    table, monitor = random_table(rows, attributes), Monitor()
    monitor.stop.set()
    with watched_by(monitor):
        stopped = ReductSearch(table, 0.1, "flexible").all()
    assert not stopped.is_exact
    assert table.blocks(stopped.found[0]).gamma(0.1) >= table.finest.gamma(0.1)


def test_the_core_of_a_heuristic_relabel_search_is_exact():
    table = random_table(100, 40)
    table.codes[1:, 1], table.codes[0, :2], table.classes[:2] = table.codes[1:, 0], (0, 1), (0, 1)
    assert ReductSearch(table, 0.2, "relabel").all().core == (0,)
