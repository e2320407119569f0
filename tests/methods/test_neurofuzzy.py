"""The network, the classifier and what it prints."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter
from scipy.optimize import approx_fprime
from sklearn.metrics import roc_auc_score

from medsel_core import InputError, NeuroFuzzyClassifier, progress
from medsel_core.methods.neurofuzzy import training
from medsel_core.methods.neurofuzzy.network import SquaredError, output
from medsel_core.outcomes.yes_no import Labels, YesNo
from medsel_core.settings import resolve
from tests.cohorts import example_cohort, planted

PUBLISHED = resolve(NeuroFuzzyClassifier, preset="published")


@pytest.fixture(scope="module")
def cleveland():
    cohort = example_cohort()
    return cohort, NeuroFuzzyClassifier().fit(cohort.X, cohort.outcomes.ill)


def random_problem(seed, rows, inputs, rules):
    rng = np.random.default_rng(seed)
    outcomes = YesNo.of(rng.random(rows) < 0.4, rng.integers(rows // 2 + 1, size=rows))
    x = rng.normal(size=(rows, inputs))
    cost = training.Cost(x, outcomes, rules, smoothing=1)
    return x, outcomes, cost, rng.uniform(cost.low, cost.high)


def test_output_of_two_rules_worked_by_hand():
    network = np.array([[0, 0, 1, 1, -1], [1, 1, 1, 1, 1]])
    assert output(network, np.array([[0.25, 0.25], [1, 1], [50, 50]])) == pytest.approx(
        [-0.462117, 0.761594, 1], abs=1e-6
    )


@given(st.integers(0, 999), st.integers(1, 1200), st.integers(1, 6), st.integers(1, 5))
def test_the_fast_error_is_the_plain_one(seed, rows, inputs, rules):
    x, outcomes, cost, solution = random_problem(seed, rows, inputs, rules)
    network = solution.reshape(cost.shape)
    plain = np.average((output(network, x) - np.where(outcomes.ill, 1, -1)) ** 2, weights=outcomes.weights)
    assert SquaredError(x, outcomes)(network[None])[0] == pytest.approx(plain, abs=3e-5)
    assert cost(solution[None])[0] == pytest.approx(cost.with_gradient(solution)[0], abs=3e-5)


@given(st.integers(0, 999), st.integers(1, 4), st.integers(1, 4))
def test_the_gradient_agrees_with_finite_differences(seed, inputs, rules):
    _, _, cost, solution = random_problem(seed, 30, inputs, rules)
    numeric = approx_fprime(solution, lambda at: cost.with_gradient(at)[0], 1e-7)
    assert cost.with_gradient(solution)[1] == pytest.approx(numeric, abs=1e-4)


def test_finds_a_plain_signal_and_one_that_is_bad_at_both_extremes():
    for seed in range(5):
        X, y = planted(seed, patients=600, shifts=(1.0,))
        X["both ends"] = np.random.default_rng(seed + 50).normal(0, np.where(y, 3, 1))
        model = NeuroFuzzyClassifier(random_state=seed).fit(X[:300], y[:300])
        assert set(model.selected_features_[:2]) == {"signal0", "both ends"}
        both, one = (roc_auc_score(y[300:], s[300:]) for s in (model.predict_proba(X)[:, 1], X.signal0))
        assert both > one + 0.05


def test_learns_exclusive_or_from_the_users_own_inputs():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(800, 3)), columns=list("abc"))
    y = X.a * X.b > 0
    model = NeuroFuzzyClassifier(inputs=("b", "a"), n_rules=4).fit(X[:400], y[:400])
    assert model.selected_features_ == ["b", "a"]
    assert (model.predict(X[400:]) == y[400:]).mean() > 0.9


def test_risks_after_selection_among_noise_stay_near_the_prevalence():
    spreads = []
    for seed in range(7):
        X, y = planted(seed, patients=260, noise=200, shifts=())
        spreads.append(NeuroFuzzyClassifier().fit(X[:60], y[:60]).predict_proba(X[60:])[:, 1].std())
    assert np.median(spreads) < 0.08


def test_the_published_preset_only_searches_and_cuts_at_zero():
    X, y = planted(0)
    model = NeuroFuzzyClassifier(**PUBLISHED).fit(X, y)
    score, curves = model.predictor_.score(X[model.selected_features_].to_numpy()), model.curves_
    assert len(model.selected_features_) == 4
    assert np.array_equal(model.predict(X), score >= 0) and pd.notna(model.decide(X)).all()
    assert len(curves.training) == len(curves.held_out) == 101 and (np.diff(curves.training) <= 0).all()
    assert model.measures()["training_error"] == pytest.approx(np.mean((score - (2 * y - 1)) ** 2), abs=2e-3)
    refined = NeuroFuzzyClassifier(**PUBLISHED | {"refine": True}).fit(X, y).curves_
    assert refined.training[-1] < refined.training[-2] == curves.training[-1]


def test_applying_the_printed_text_gives_every_output(cleveland):
    cohort, model = cleveland
    X, outputs, distances = cohort.X, [], []
    for line in model.describe().splitlines():
        if found := re.fullmatch(r"Rule \d+: IF .+ THEN .+ \(output (\S+)\)", line):
            outputs.append(float(found[1]))
            distances.append(np.zeros(len(X)))
        elif found := re.fullmatch(
            r" +(.+): centre (\S+), width (\S+)  \[held within (\S+) to (\S+); (\S+) if .*", line
        ):
            centre, width, low, high, gap = map(float, found.groups()[1:])
            distances[-1] += ((X[found[1]].clip(low, high).fillna(gap) - centre) / width) ** 2
        elif found := re.fullmatch(r" +(.+): distance (.+)  \[(\S+) if missing]", line):
            table = {level: float(d) for d, level in (part.split(" if ") for part in found[2].split(", "))}
            distances[-1] += X[found[1]].astype(object).map(table).fillna(float(found[3]))
    weights = np.exp(-np.array(distances))
    network = model.predictor_
    values = cohort.sample.values_for(network.features)
    assert outputs @ weights / weights.sum(axis=0) == pytest.approx(network.score(values), abs=1e-8)
    pushes = [reason.push or 0 for reason in network.explain(values[0], Labels())]
    assert sum(pushes) == pytest.approx(network.score(values[:1])[0], abs=1e-8)


def test_rules_in_words_point_the_right_way():
    rng = np.random.default_rng(0)
    y = np.arange(400) % 2
    rhythm = np.where(rng.random(400) < 0.2 + 0.6 * y, "AF", "sinus")
    X = pd.DataFrame({"duration": rng.normal(100 + 30 * y, 10), "rhythm": rhythm})
    ill, well = NeuroFuzzyClassifier(n_rules=2).fit(X, y).predictor_.in_words(Labels())
    assert re.match(r"Rule 1: IF duration is high \(about 1[34]\d\) AND rhythm is AF THEN lean to disease", ill)
    assert re.match(r"Rule 2: IF duration is low \(about \d\d\) AND rhythm is sinus THEN lean to no disease", well)


def test_the_model_survives_json(cleveland):
    adapter, network = TypeAdapter(NeuroFuzzyClassifier.predictor_type), cleveland[1].predictor_
    assert adapter.validate_json(adapter.dump_json(network)) == network


@pytest.mark.parametrize("settings", [{}, PUBLISHED])
def test_a_far_away_patient_is_undecided_with_the_reason(settings):
    X, y = planted(0, noise=0)
    model = NeuroFuzzyClassifier(**settings).fit(X, y)
    far = pd.DataFrame({"signal0": [100, -1e300, 4], "signal1": [0, 1e300, 4]})
    assert np.isfinite(model.predict_proba(far)).all()
    assert model.decide(far).tolist() == [None, None, 1]
    reasons = model.predictor_.explain(far[model.selected_features_].to_numpy()[0], Labels())
    assert reasons[0].text.startswith("No rule covers this patient: signal0")


@pytest.mark.parametrize("settings", [{}, PUBLISHED])
@pytest.mark.parametrize("value", [5.0, np.nan, "same", None])
def test_a_constant_input_is_named_and_never_gives_nan(value, settings):
    X, y = planted(0, patients=60, noise=0)
    X["flat"] = value
    both = NeuroFuzzyClassifier(**settings | {"inputs": ("flat", "signal0")}).fit(X, y)
    assert roc_auc_score(y, both.predict_proba(X)[:, 1]) > 0.65
    assert any(note.startswith("flat does not vary") for note in both.notes_)
    assert "nan" not in both.describe()
    alone = NeuroFuzzyClassifier(**settings).fit(X[["flat"]], y)
    assert alone.predict_proba(X) == pytest.approx(0.5) and pd.isna(alone.decide(X)).all()


def test_stop_gives_the_best_so_far_after_live_curves(monkeypatch):
    monitor, seen = progress.Monitor(), []

    def watch(fraction, curves):
        seen.append(curves)
        if len(seen) == 3:
            monitor.stop.set()

    monkeypatch.setattr(training, "report", watch)
    X, y = planted(0)
    with progress.watched_by(monitor):
        model = NeuroFuzzyClassifier(generations=1000).fit(X, y)
    assert [(len(each.training), len(each.held_out)) for each in seen] == [(10, 10), (20, 20), (30, 30)]
    assert len(model.curves_.training) == 30 and not model.curves_.is_refined
    assert roc_auc_score(y, model.predict_proba(X)[:, 1]) > 0.75


def test_a_vote_needs_more_than_half_of_a_patients_rows():
    X, y = planted(0, noise=0, shifts=(2.0,))
    model = NeuroFuzzyClassifier(positive="ill").fit(X, np.where(y, "ill", "well"))
    rows = pd.DataFrame({"signal0": [4, 4, -2, -2, 4, -2, np.nan, np.nan, 4]})
    votes = model.vote(rows, list("aaabccddd"))
    assert votes.decision.to_dict() == {"a": "ill", "b": "well", "c": None, "d": None}
    assert votes.rows.tolist() == [3, 1, 2, 3] and votes.share_positive[:3].tolist() == [2 / 3, 0, 0.5]
    with pytest.raises(InputError, match="one patient for every row"):
        model.vote(rows, ["a"])


def test_bad_choices_are_refused_with_the_options():
    X, y = planted(0, patients=20, noise=0)
    with pytest.raises(InputError, match="variant must be bbo, q-bbo or r-bbo"):
        NeuroFuzzyClassifier(variant="other").fit(X, y)
    with pytest.raises(InputError, match="choose from signal0 or signal1"):
        NeuroFuzzyClassifier(inputs=("absent",)).fit(X, y)
