"""The network, the classifier around it, and its views."""

import re

import numpy as np
import pandas as pd
import pytest
from pydantic import TypeAdapter
from scipy.optimize import approx_fprime
from scipy.special import expit
from sklearn.metrics import roc_auc_score
from sklearn.neural_network import MLPClassifier

from medsel_core import GeneticNetClassifier, InputError
from medsel_core.data.examples import obstetric
from medsel_core.data.sample import Sample
from medsel_core.methods.geneticnet import trainer
from medsel_core.methods.geneticnet.training import backpropagate
from medsel_core.outcomes.yes_no import Labels, YesNo
from medsel_core.progress import Monitor, watched_by
from medsel_core.validation.folds import inner_folds
from medsel_core.validation.permutation import shuffled
from medsel_core.views.genetic import statements as genetic
from medsel_core.views.model.statements import headline, validated_label
from medsel_core.workflows.catalogue import METHODS
from medsel_core.workflows.result import fit, run
from tests.cohorts import cohort_of, example_cohort, planted
from tests.views.reading import charts

METHOD = METHODS["genetic"]
QUICK = {"population_size": 12, "generations": 6}


@pytest.fixture(scope="module")
def cleveland():
    return run(METHOD, example_cohort(), QUICK)


def test_the_gradient_agrees_with_finite_differences():
    rng, hidden, decay = np.random.default_rng(0), 3, 0.05
    inputs = np.vstack([rng.normal(size=(4, 30)), np.ones(30)])
    ill, shares, parameters = rng.integers(2, size=30), rng.dirichlet(np.ones(30)), rng.normal(size=19)

    def loss(p):
        inward, outward = p[:15].reshape(hidden, 5), p[15:18]
        output = outward @ np.tanh(inward @ inputs) + p[18]
        penalty = decay / 2 * ((inward[:, :-1] ** 2).sum() + outward @ outward)
        return shares @ (np.logaddexp(0, output) - ill * output) + penalty

    gradient = np.empty(19)
    backpropagate(parameters, inputs, ill, shares, decay, np.empty((hidden + 1, 30)), gradient)
    assert gradient == pytest.approx(approx_fprime(parameters, loss), abs=1e-4)


def test_held_out_auc_and_search_error_agree_with_scikit_learns_network():
    X, _ = planted(0, patients=2600, noise=5, shifts=())
    a, b, c = X.to_numpy().T[:3]
    y = np.random.default_rng(1).random(2600) < expit(1.5 * a + b**2 - 1 + a * c)
    peer = MLPClassifier((4,), "tanh", solver="lbfgs", alpha=3, max_iter=500, random_state=0)
    ours = GeneticNetClassifier(factors=tuple(X), clip=0).fit(X[:600], y[:600])
    areas = [roc_auc_score(y[600:], model.predict_proba(X[600:])[:, 1]) for model in (ours, peer.fit(X[:600], y[:600]))]
    assert areas[0] > 0.82 and areas[0] == pytest.approx(areas[1], abs=0.01)

    sample = Sample.of(X, YesNo.of(y))
    errors = [
        np.mean((peer.fit(X.iloc[train], y[train]).predict_proba(X.iloc[test])[:, 1] - y[test]) ** 2)
        for train, test in inner_folds(sample.outcomes, 3, 0)
    ]
    judge = trainer.Trainer(sample, trainer.Recipe(4, 3, 200, 0), 0).judge(3)
    assert judge(np.ones((1, 5), bool))[0] == pytest.approx(np.mean(errors), abs=0.004)


@pytest.mark.parametrize("seed", range(5))
def test_finds_an_xor_pair_among_noise(seed):
    X = np.random.default_rng(seed).integers(2, size=(200, 20))
    assert GeneticNetClassifier(random_state=seed).fit(X, X[:, 3] ^ X[:, 14]).selected_features_ == ["x3", "x14"]


def test_raising_q1_lowers_the_number_of_factors():
    sample = example_cohort().sample
    sizes = [
        np.mean(
            [
                len(GeneticNetClassifier(q1=q1, random_state=seed, **QUICK).fit_sample(sample).selected_features_)
                for seed in range(4)
            ]
        )
        for q1 in (0, 0.2, 0.6, 1)
    ]
    assert sizes[0] > sizes[1] > sizes[2] > sizes[3] == 1


def test_shuffled_outcomes_validate_near_chance():
    cohort = example_cohort()
    results = [run(METHOD, cohort_of(cohort.X, shuffled(cohort.outcomes, seed).ill), QUICK) for seed in range(3)]
    assert np.mean([result.validated.auc.value for result in results]) == pytest.approx(0.5, abs=0.05)


def test_risks_stay_modest_after_selection_among_noise():
    briers = []
    for seed in range(4):
        X, y = planted(seed, patients=560, noise=200, shifts=())
        model = GeneticNetClassifier(random_state=seed).fit(X[:60], y[:60])
        briers.append(np.mean((model.predict_proba(X[60:])[:, 1] - y[60:]) ** 2))
    assert np.mean(briers) < 0.275  # knowing nothing scores 0.25


def test_the_obstetric_example_gives_back_its_true_factors():
    cohort = example_cohort("obstetric")
    assert cohort.X.shape[1] == 40 and not any("loss" in name for name in cohort.X)
    result = fit(METHOD, cohort, {"q1": 0.3})
    assert set(obstetric.TRUE_FACTORS) <= set(result.model.selected_features_)
    assert len(result.model.selected_features_) <= 8

    risks = {effect.feature.name: effect.risks for effect in genetic.effects(result)}
    assert (np.diff(risks["haemoglobin (g/L)"]) < 0).all()
    labour = risks["length of labour (h)"]
    assert min(labour[0], labour[-1]) > labour[12] + 0.1


def test_forced_factors_and_the_cap_are_honoured_and_a_category_counts_once():
    cohort = example_cohort()
    model = GeneticNetClassifier(forced=("chest pain", "sex"), max_factors=3, q1=0, **QUICK).fit_sample(cohort.sample)
    assert len(model.selected_features_) == 3 and {"chest pain", "sex"} < set(model.selected_features_)
    assert model.trace_.fitness.items == 13
    with pytest.raises(InputError, match="2 measurements are always included; raise max_factors"):
        GeneticNetClassifier(forced=("chest pain", "sex"), max_factors=1).fit_sample(cohort.sample)
    with pytest.raises(InputError, match="shoe size is not among the predictors"):
        GeneticNetClassifier(forced=("shoe size",)).fit_sample(cohort.sample)


def test_empty_constant_and_huge_columns_can_be_fitted_and_drawn():
    X, y = planted(0, patients=40, noise=0)
    X = X.assign(empty=np.nan, same=5.0, word="a", huge=1e15 + 1e12 * X.signal0, tiny=1e-12 * X.signal1)
    model = GeneticNetClassifier(forced=tuple(X), **QUICK).fit(X, y)
    assert roc_auc_score(y, model.predict_proba(X)[:, 1]) > 0.75
    assert "nan" not in model.describe()


def test_a_long_table_is_searched_on_fewer_rows_that_stand_for_all(monkeypatch):
    X, _ = planted(0, patients=6000, noise=2, shifts=())
    sample = Sample.of(X, YesNo.of(np.random.default_rng(1).random(6000) < expit(2 * X.noise0 - 4)))
    errors = []
    for rows in (1500, 6000):
        monkeypatch.setattr(trainer, "MOST_SEARCH_ROWS", rows)
        errors.append(trainer.Trainer(sample, trainer.Recipe(4, 3, 40, 0.02), 0).judge(3)(np.eye(2, dtype=bool)))
    assert errors[0] == pytest.approx(errors[1], rel=0.06) and (errors[0] != errors[1]).all()


def test_stop_keeps_the_best_so_far_and_says_so():
    with watched_by(Monitor()) as monitor:
        monitor.stop.set()
        result = fit(METHOD, example_cohort())
    assert result.apparent.auc.value > 0.8 and "stopped early" in result.cautions[-1]
    assert "was stopped after 0 generations" in genetic.course(genetic.trace_of(result))


def test_the_model_survives_json(cleveland):
    adapter = TypeAdapter(GeneticNetClassifier.predictor_type)
    assert adapter.validate_json(adapter.dump_json(cleveland.predictor)) == cleveland.predictor


def test_the_printed_network_gives_the_risk():
    X, y = planted(0, noise=0)
    model, names = GeneticNetClassifier(**QUICK).fit(X, y), {"tanh": np.tanh, "exp": np.exp}
    for line in model.describe().replace("−", "-").replace("×", "*").splitlines():
        if held := re.search(r"= \((\w+) .*within (\S+) to (\S+);", line):
            names[held[1]] = X[held[1]].clip(float(held[2]), float(held[3]))
        if " = " in line:
            name, formula = line.split("  [")[0].split(" = ")
            names[name] = eval(re.sub(r"(\d) ([xh]\d)", r"\1 * \2", formula), names)
    assert names["risk (%)"].to_numpy() == pytest.approx(100 * model.predict_proba(X)[:, 1], abs=1e-6)


def test_one_patient_is_explained_factor_by_factor():
    predictor = GeneticNetClassifier(factors=("signal0", "signal1")).fit(*planted(0)).predictor_
    _, high, missing = predictor.explain(np.array([2.5, np.nan]), Labels())
    assert (high.text, missing.push) == ("signal0", 0) and high.push > 1


def test_all_factors_meet_the_same_folds_and_a_choice_by_hand_is_labelled(cleveland):
    full = genetic.with_all_factors(cleveland)
    assert full.model.selected_features_ == list(cleveland.cohort.X)
    for ours, theirs in zip(cleveland.validation.folds, full.validation.folds, strict=True):
        assert np.array_equal(ours.test, theirs.test)
    gain = cleveland.validated.auc.value - full.validated.auc.value
    assert f"a difference of {gain:+.3f}" in genetic.against_all_factors(cleveland, full)
    assert "picked by hand" in headline(full) and validated_label(full) != "Validated"
    assert list(charts(full, "Trade-off", "Effects", "Search")) == ["Effects on risk"]


def test_figures_show_the_search_and_keep_names_as_text():
    X, y = planted(0, noise=70)
    result = fit(METHOD, cohort_of(X.rename(columns={"signal0": "<b>a</b>"}), y), QUICK)
    drawn = charts(result, "Trade-off", "Effects", "Search")
    assert not any("<b>" in str(figure.to_dict()) for figure in drawn.values())
    (ring,) = drawn["Pareto front"].select_traces({"name": f"Picked by Q1 = {result.settings['q1']:.2f}"})
    assert ring.x == (len(result.model.selected_features_),)
    assert np.shape(drawn["Population"].data[0].z) == (60, 12)


def test_the_command_runs_and_refuses_a_setting_with_its_range(medsel, tmp_path):
    X, y = planted(0, patients=100, noise=4, shifts=(2,))
    pd.DataFrame(X).assign(ill=y).to_csv(tmp_path / "t.csv", index=False)
    command = "run", "genetic", tmp_path / "t.csv", "--outcome", "ill", "--positive", "1"
    printed = medsel(*command, "--set", "max_factors=2", "--set", "forced=noise1", "--set", "generations=3", "--json")
    assert printed["selected_features"] == ["signal0", "noise1"] and printed["validated"]["auc"] > 0.8
    assert "q1 must be a number from 0 to 1" in medsel(*command, "--set", "q1=1.5", fails=True)
