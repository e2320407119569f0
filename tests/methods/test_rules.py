"""The rough-set classifier, its analyses and its command."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter
from sklearn.metrics import roc_auc_score

from medsel_core import InputError, RoughSetClassifier
from medsel_core.data.examples import EXAMPLES
from medsel_core.methods.roughset.attributes import round_between
from medsel_core.settings import resolve
from medsel_core.views.rules.evidence import evidence, patients_of
from medsel_core.views.rules.figures import beta_figures, regions_figure
from medsel_core.views.rules.sets import NamedReducts, Regions, beta_sweep, modes_table
from medsel_core.workflows.catalogue import METHODS
from medsel_core.workflows.result import fit, run
from tests.cohorts import cohort_of, example_cohort, planted, two_groups
from tests.views.reading import charts

RULES = METHODS["rules"]
PUBLISHED = resolve(RoughSetClassifier, preset="published")


def meets(patient, condition):
    if match := re.fullmatch(r"(.+) is (.+)", condition):
        return patient[match[1]] in match[2].split(" or ")
    if match := re.fullmatch(r"(.+) ≥ (\S+)", condition):
        return patient[match[1]] >= float(match[2])
    low, name, high = re.fullmatch(r"(?:(\S+) ≤ )?(.+) < (\S+)", condition).groups()
    return float(low or "-inf") <= patient[name] < float(high)


def by_hand(text, patient):
    """The answer, and the forced answer, from nothing but the printed text."""
    rules = re.findall(r"IF (.+) THEN .+ \[([+−]\d+) points?\]", text)
    total = sum(int(p.replace("−", "-")) for ifs, p in rules if all(meets(patient, c) for c in ifs.split(" AND ")))
    above, below = re.search(r"above 0 suggests (.+), and below 0 (.+);", text).groups()
    answer = above if total > 0 else below if total < 0 else None
    return answer, answer or re.search(r"undecided counts as (.+)\.", text)[1]


@pytest.mark.parametrize("settings", [{}, PUBLISHED, {"beta": 0.05, "bins": 6}, {"beta": "auto", "mode": "relabel"}])
@pytest.mark.parametrize("example", ["cleveland", "breast_cancer"])
def test_the_printed_rules_give_every_decision(example, settings):
    cohort, rng = example_cohort(example), np.random.default_rng(0)
    X, y = cohort.X[:300], np.where(cohort.outcomes.ill[:300], "ill", "well")
    model = RoughSetClassifier(**settings, positive="ill").fit(X, y)
    strangers = X.apply(lambda column: column.sample(frac=1, random_state=rng).set_axis(X.index))
    for attribute in model.attributes_:  # some stand exactly on a cut
        if attribute.cuts:
            strangers.loc[rng.random(len(X)) < 0.3, attribute.feature.name] = attribute.cuts[0]
    patients, text = pd.concat([X, strangers.mask(rng.random(X.shape) < 0.2)]), model.describe()
    expected = list(zip(model.decide(patients), model.predict(patients), strict=True))
    assert [by_hand(text, patient) for patient in patients.to_dict("records")] == expected
    assert {answer for answer, _ in expected} == {"ill", "well", None}


def test_the_printed_counts_are_raw_counts():
    result = fit(RULES, example_cohort())
    X, ill = result.cohort.X.to_dict("records"), result.cohort.outcomes.ill
    for rule in result.model.rules_:
        covered = np.array([all(meets(patient, str(c)) for c in rule.conditions) for patient in X])
        assert (rule.right, rule.covered) == ((ill[covered] == rule.says_ill).sum(), covered.sum())
        assert (patients_of(result, rule)["The rule is"] == "right").sum() == rule.right


def test_a_small_cut_prints_in_full():
    model = RoughSetClassifier().fit(*two_groups([0.014, 0.016], [0.011, 0.012]))
    assert [rule.premise for rule in model.rules_] == ["x ≥ 0.013", "x < 0.013"]


@given(st.lists(st.floats(-1e12, 1e12), min_size=2, max_size=2, unique=True).map(sorted))
def test_a_cut_always_parts_its_neighbours(pair):
    assert pair[0] < round_between(*pair) <= pair[1]


def test_cuts_are_round():
    assert [round_between(*pair) for pair in [(0, 1), (1.5, 1.6), (5, 1000), (-0.3, 0.2)]] == [1, 1.6, 500, 0]


@pytest.mark.parametrize("cuts", ["supervised", "quantile"])
@pytest.mark.parametrize("bins", [2, 3])
def test_zero_against_above_zero_survives_ties(cuts, bins):
    model = RoughSetClassifier(cuts=cuts, bins=bins).fit(*two_groups([40, 300], [0] * 9))
    assert model.decide(pd.DataFrame({"x": [0, 40, 900]})).tolist() == [0, 1, 1]


def test_quantile_cuts_make_equal_groups():
    model = RoughSetClassifier(cuts="quantile", bins=4).fit(*two_groups(range(50, 100), range(50)))
    assert model.attributes_[0].cuts == (25, 50, 75)


def test_adjacent_bins_are_one_interval():
    X, y = two_groups(range(20, 60), [*range(20), *range(60, 80)])
    model = RoughSetClassifier(beta=0, own_cuts=("x=20", "x=40", "x=60")).fit(X, y)
    assert {rule.premise for rule in model.rules_} == {"20 ≤ x < 60", "x < 20", "x ≥ 60"}


def test_outside_every_rule_a_gap_or_a_new_level_is_undecided():
    X = pd.DataFrame({"rhythm": ["AF"] * 20 + ["sinus"] * 20 + ["flutter"] * 20})
    model = RoughSetClassifier().fit(X, [1] * 20 + [0] * 20 + [0, 1] * 10)
    new = pd.DataFrame({"rhythm": ["AF", "sinus", "flutter", "paced", None]})
    assert model.decide(new).tolist() == [1, 0, None, None, None]
    assert model.predict_proba(new)[2:, 1] == pytest.approx(0.5)


def test_a_rare_outcome_gets_raised_risk_and_not_a_diagnosis():
    X, y = two_groups([1] * 40 + [0] * 10, [1] * 60 + [0] * 390)
    assert "IF x ≥ 1 THEN raised risk of 1: 40 of 100 patients had it" in RoughSetClassifier().fit(X, y).describe()
    mirrored = RoughSetClassifier(positive=0).fit(X, y).describe()
    assert "IF x ≥ 1 THEN lowered risk of 0: 60 of 100 patients had it" in mirrored


def test_finds_an_interaction_that_no_single_finding_shows():
    X = pd.DataFrame(np.random.default_rng(0).integers(2, size=(400, 6)), columns=list("abcdef"))
    model = RoughSetClassifier().fit(X, X.a ^ X.b)
    assert model.reduct_ == ["a", "b"] and len(model.rules_) == 4


@pytest.mark.parametrize(
    ("x", "settings", "advice"),
    [
        ([5] * 20, {}, "give your own cuts"),
        ([0, 0, 1, 1] * 5, {}, "raise beta, or add measurements"),
        ([0, 0] * 9 + [0, 1], {"min_support": 0.3}, "lower the least support"),
    ],
)
def test_no_rule_says_why_and_what_to_change(x, settings, advice):
    model = RoughSetClassifier(**settings).fit(pd.DataFrame({"x": x}), [0, 1] * 10)
    assert advice in model.describe() and model.rules_ == ()
    assert set(model.decide(pd.DataFrame({"x": x}))) == {None}


def test_a_result_without_rules_validates_and_reports():
    result = run(RULES, cohort_of({"x": [0, 0, 1, 1] * 10}, [0, 1] * 20))
    assert result.validated.answers.coverage.value == 0
    assert list(charts(result, "Rules", "Regions")) == ["Positive and boundary regions"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"beta": 0.5}, r"from 0 to below 0\.5"),
        ({"own_cuts": ("140",)}, "COLUMN=NUMBER"),
        ({"own_cuts": ("age (years)=1,5",)}, "a point for decimals"),
        ({"own_cuts": ("sex=1",)}, "sex is a category"),
        ({"own_cuts": ("height=1",)}, "height is not among"),
    ],
)
def test_bad_settings_get_a_sentence(settings, message):
    with pytest.raises(InputError, match=message):
        fit(RULES, example_cohort(), settings)


def test_automatic_beta_rises_with_the_noise_in_the_labels():
    def chosen(noise, seed):
        X, _ = planted(seed, patients=600, noise=3, shifts=(0, 0))
        y = ((X.signal0 > -0.5) & (X.signal1 > -0.5)) ^ (np.random.default_rng(seed).random(600) < noise)
        return RoughSetClassifier(beta="auto").fit(X, y).beta_

    assert all(chosen(0, seed) < 0.2 < chosen(0.3, seed) for seed in range(3))


@pytest.mark.parametrize("seed", range(3))
def test_flexible_gives_fewer_attributes_and_rules_on_noisy_labels(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(3, size=(1000, 6))
    y = (X[:, 0] + X[:, 1] > 2) ^ (rng.random(1000) < 0.1)
    flexible, *others = (
        RoughSetClassifier(**PUBLISHED | changes).fit(X, y) for changes in ({}, {"mode": "relabel"}, {"beta": 0})
    )
    assert flexible.reduct_ == ["x0", "x1"]
    assert all(len(other.reduct_) > 2 and len(other.rules_) > len(flexible.rules_) for other in others)


def test_risks_stay_calibrated_after_selection():
    risks, truths = [], []
    for seed in range(10):
        X, y = planted(seed, patients=1150, noise=30)
        risks += RoughSetClassifier().fit(X[:150], y[:150]).predict_proba(X[150:])[:, 1].tolist()
        truths += y[150:].tolist()
    risk, ill = np.array(risks), np.array(truths)
    for part in (risk < 0.2, risk < 0.4, risk > 0.6, risk > 0.8):
        assert ill[part].mean() == pytest.approx(risk[part].mean(), abs=0.05)


def test_rules_proposed_on_a_sample_of_a_large_table_hold_on_all_of_it():
    X, y = planted(0, patients=30_000, noise=0, shifts=(0.6,) * 20)
    model = RoughSetClassifier(least_decided=0).fit(X, y)
    assert model.rules_ and all(rule.right >= 0.8 * rule.covered >= 0.8 * 900 for rule in model.rules_)


def test_the_model_survives_json_and_explains_a_patient():
    result = fit(RULES, example_cohort())
    adapter, predictor = TypeAdapter(RoughSetClassifier.predictor_type), result.predictor
    assert adapter.validate_json(adapter.dump_json(predictor)) == predictor
    row = result.cohort.sample.values_for(predictor.features)[1]
    first, *parts = predictor.explain(row, result.cohort.labels)
    assert first.text == f"The points add up to {sum(part.push for part in parts):g}, which reads as heart disease"
    assert "No rule holds" in predictor.explain(row * np.nan, result.cohort.labels)[0].text


def test_a_true_rule_recurs_and_its_held_out_count_is_averaged_over_repeats():
    X, y = two_groups([1] * 45 + [0] * 5, [1] * 5 + [0] * 45)
    first = evidence(run(RULES, cohort_of(X, y)))[0]
    assert (first.recurs, first.folds, first.support) == (15, 15, 0.5)
    for estimate in (first.confidence, first.held_out):  # R: prop.test(45, 50, correct = FALSE)
        assert (estimate.value, estimate.low, estimate.high) == pytest.approx((0.9, 0.7863977, 0.9565242))


def test_the_seven_rows_example_shows_the_papers_results():
    cohort, settings = example_cohort("seven_rows"), PUBLISHED | {"beta": 0.35}
    result = fit(RULES, cohort, settings)
    assert Regions.of(result).rows(7).Relabelled.tolist() == [*["d = 1"] * 3, *["boundary (BND)"] * 2, "d = 2", "d = 1"]
    assert NamedReducts.of(result).table(9).Attributes.tolist() == result.model.reduct_ == ["c3"]
    assert sum(regions_figure(result).data[2].width) == pytest.approx(2 / 7)
    swept = beta_sweep(cohort, settings, 0)
    assert (
        swept.runs.gamma_of_all.tolist() == pytest.approx([2 / 7] * 7 + [5 / 7] * 3)
        and len([*beta_figures(swept)]) == 3
    )
    assert modes_table(cohort, PUBLISHED | {"beta": 0.25}, 0).iloc[-1, 1:].tolist() == ["{c3}", "{c1, c3}", "{c1, c3}"]


def test_the_command_takes_own_cuts_and_refuses_beta_out_of_range(medsel, tmp_path):
    EXAMPLES["cleveland"].load().frame.to_csv(path := tmp_path / "heart.csv", index=False)
    command = "run", "rules", path, "--outcome", "heart disease", "--positive", "yes"
    summary = medsel(*command, "--set", "prune=false", "--set", "own_cuts=age (years)=57.5", "--json")
    assert summary["validated"]["auc"] > 0.8
    assert set(re.findall(r"age \(years\) . (\S+)", " ".join(summary["model"]))) == {"57.5"}
    assert "from 0 to below 0.5" in medsel(*command, "--set", "beta=0.5", fails=True)


def test_weaker_rules_find_the_u_shapes_of_vital_signs_and_only_shift_the_risk(shared):
    table = pd.read_csv(shared / "cohorts" / "support2.csv")
    X, y = table[["meanbp", "hrt", "resp", "temp", "sod"]], table.hospdead
    model = RoughSetClassifier().fit(X[::2], y[::2])
    assert roc_auc_score(y[1::2], model.predict_proba(X[1::2])[:, 1]) >= 0.6
    assert all(rule.right >= 0.8 * rule.covered for rule in model.rules_ if rule.is_firm)
    assert "raised risk" in model.describe()
