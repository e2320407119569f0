"""One arm, several arms, several visits, and what a trial report needs."""

import shlex
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from medsel_core import InputError, effectiveness, read_table
from medsel_core.views.effect.command import command_options
from medsel_core.views.effect.statements import headline, sentence
from medsel_core.views.effect.summary import effect_summary
from tests.programmes import QUICK, analysed, as_answers, everything_said, followed, in_schools, programme


def trial(table, **design):
    return effectiveness(table, **({"group": "arm", "control": "usual", "randomised": True} | QUICK | design))


def by_visit(table):
    return table.pivot(index=["id", "arm"], columns="visit", values="m0").reset_index()


def least_squares(y, *columns):
    from statsmodels.regression.linear_model import OLS

    X = np.column_stack([*columns, np.ones(len(y))]).astype(float)
    return OLS(np.asarray(y), X, missing="drop").fit(cov_type="HC3", use_t=True)


def test_one_arm_agrees_with_r_and_is_never_called_an_effect(medsel, shared, tmp_path):
    table = read_table(shared / "outcomes" / "anorexia.csv")
    table[table.Treat == "FT"].to_csv(tmp_path / "audit.csv", index=False)
    command = ["effect", tmp_path / "audit.csv", "--pair", "Prewt", "Postwt", "--randomised", "--higher-is-better", "*"]
    printed = medsel(*command, "--json")
    (found,) = printed["features"]
    assert [found[key] for key in ("change", "change_low", "change_high")] == approx([7.264706, 3.584700, 10.944712])
    assert found["p"] == approx(0.00070025, abs=5e-9)
    assert (found["verdict"], found["fell"], found["stayed"], found["rose"]) == ("better", 4, 0, 13)
    assert "regression to the mean" in printed["summary"] and "e" not in found
    assert "effect" not in medsel(*command).lower()
    alone = effectiveness(table, group="Treat", treated="FT", alone=True)
    assert alone.records()[0]["change"] == approx(found["change"]) and "Rose" in everything_said(alone)
    with pytest.warns(UserWarning, match="Treat seems to name arms"):
        effectiveness(table)


def test_three_arms_agree_with_r(medsel, shared):
    command = ["effect", shared / "outcomes" / "anorexia.csv", "--group", "Treat", "--control", "Cont", "--json"]
    cbt, ft = features = medsel(*command)["features"]
    assert {each["arm"]: each["adjusted_difference"] for each in features} == approx({"CBT": 4.097066, "FT": 8.660128})
    assert (ft["p_holm"], cbt["p_holm"]) == approx((2 * ft["p"], cbt["p"]))
    assert medsel(*command, "--treated", "CBT", "--treated", "FT")["features"] == features
    (only,) = medsel(*command, "--treated", "FT")["features"]
    assert only["e"] == ft["e"] and only["adjusted_difference"] != approx(ft["adjusted_difference"])


def test_several_arms_with_covariates_agree_with_statsmodels():
    table, rng = followed(1, effects=[0, 1], visits=2, patients=20), np.random.default_rng(0)
    about = pd.DataFrame({"id": table.id.unique(), "centre": rng.choice(list("XYZ"), 60), "age": rng.normal(60, 9, 60)})
    about.loc[:2, "age"] = np.nan
    result = trial(table.merge(about), covariates=["centre", "age"])
    wide = by_visit(table).merge(about)
    terms = [wide.arm == "dose 1", wide.arm == "dose 2", wide["week 0"], wide.centre == "X", wide.centre == "Y"]
    fit = least_squares(wide["week 4"], *terms, wide.age.fillna(0), wide.age.isna())
    ours = result.to_frame().filter(like="adjusted").to_numpy()
    assert ours == approx(np.column_stack([fit.params, fit.conf_int()])[:2])
    assert headline(result).endswith(
        "“dose 2” raised m0 (“week 0” to “week 4”). No effect is established for “dose 1”."
    )
    assert "m0, dose 2" in everything_said(result)


def test_schools_that_joined_an_arm_whole_are_compared_as_schools():
    from scipy.stats import ttest_ind

    study = in_schools(0)
    change = (study.m0_post - study.m0_pre).groupby([study.arm, study.place]).mean()
    result = analysed(study)
    assert result.measures[0].change.p_pooled == approx(ttest_ind(change["school"], change["usual"]).pvalue)
    assert "these 12 clusters" in everything_said(result)
    one_by_one = analysed(study.drop(columns="place")).records()
    assert analysed(study, ignore="place").records() == one_by_one != result.records()
    assert analysed(study.assign(place=study.arm + np.resize(["F", "M"], 120))).records() == one_by_one


def test_losses_go_by_visit(medsel, shared, tmp_path):
    design = shlex.split("--group treatment --treated sulindac --pair baseline number3m --pair baseline number12m")
    command = ["effect", shared / "outcomes" / "polyps.csv", *design]
    printed = medsel(*command, "--json", "--report", tmp_path / "r.html")
    assert printed["arms"]["treated"] == {
        "arm": "sulindac",
        "analysed": 9,
        "dropped_out": 2,
        "other": 0,
        "seen": [11, 11, 9],
    }
    assert [(each["n"], each["mixed"] is None) for each in printed["features"]] == [(22, True), (20, False)]
    report = (tmp_path / "r.html").read_text()
    assert "2 of 11 in “sulindac” lack “number12m”" in report and "18% of the treated arm" in report
    assert "nobody was lost" not in report
    primary = medsel(*command, "--after", "number12m", "--json")
    assert [[each["after"] for each in primary[key]] for key in ("features", "other_visits")] == [
        ["number12m"],
        ["number3m"],
    ]
    assert primary["features"][0]["p_holm"] == printed["features"][1]["p"]


def test_the_mixed_model_agrees_with_the_factored_likelihood():
    """With two later visits and patients who leave for good, one regression on another gives the estimate.

    Ours takes each visit's variance from those who came, so it may differ by a tenth of a standard error.
    """
    table = followed(0, visits=3, patients=150, leaving=0.5)
    wide = by_visit(table)
    treated = wide.arm != "usual"
    middle = least_squares(wide["week 4"], treated, wide["week 0"]).params
    last = least_squares(wide["week 8"], treated, wide["week 0"], wide["week 4"]).params
    (found,) = trial(table).records()
    assert found["mixed"] == approx(last[0] + last[2] * middle[0], abs=(found["mixed_high"] - found["mixed_low"]) / 40)


def test_a_difference_made_by_who_left_gets_no_verdict():
    result = trial(followed(1, visits=5, patients=300, leaving=0.6))
    (found,) = result.records()
    assert found["p"] < 0.05 and found["mixed_low"] < 0 < found["mixed_high"]
    assert "depends on who was lost" in headline(result) and "Mixed model" in everything_said(result)


def test_in_one_arm_the_mixed_model_speaks_for_those_who_left():
    wide = programme(0, 1, arms=(300, 0)).drop(columns="arm")
    wide["m0_post"] = wide.m0_post.mask(wide.m0_pre < -0.3)  # the rest regress to the mean
    (found,) = effectiveness(wide).records()
    slope, intercept = least_squares(wide.m0_post, wide.m0_pre).params
    assert found["mixed"] == approx(intercept + (slope - 1) * wide.m0_pre.mean())
    assert found["change_high"] < 0 and found["verdict"] == "depends on who was lost"


def test_the_primary_measure_is_tested_alone_and_first():
    study = programme(0, 6, effect=np.array([0, 1.5, 1.5, 0, 0, 0]))
    shown = analysed(study, primary="m1", randomised=True).to_frame()
    assert shown.p_holm["m1"] == shown.p["m1"] and list(shown.verdict[["m1", "m2"]]) == ["higher", "higher"]
    failed = analysed(study, primary="m0", randomised=True, lower_is_better="*")
    assert not any(finding.verdict.is_claim for finding in failed.findings)
    assert headline(failed).startswith("Primary measure: No effect is shown in m0") and "m2 (worse)" in headline(failed)


def test_a_yes_no_measure_has_a_risk_difference_and_a_number_needed_to_treat():
    study = pd.DataFrame({"arm": ["school"] * 100 + ["usual"] * 100, "fall_pre": "no"})
    study["fall_post"] = np.repeat(["yes", "no", "yes", "no"], [10, 90, 40, 60])
    result = analysed(study, randomised=True, lower_is_better="*")
    (found,) = result.records()
    assert (found["risk_difference"], found["nnt"]) == approx((-0.3, 1 / 0.3))
    assert (found["nnt_low"], found["nnt_high"]) == approx(
        (-1 / found["risk_difference_low"], -1 / found["risk_difference_high"])
    )
    assert "number needed to treat, for one fewer “yes”, is 4 (3 to 6)" in sentence(result.findings[0], result)


def test_five_answers_that_all_turn_are_not_enough_in_one_arm():
    audit = pd.DataFrame({"pain_pre": [1.0] * 5 + [0] * 5, "pain_post": 0.0})
    assert effectiveness(audit).findings[0].verdict == "borderline"  # McNemar's exact p is 1/16


def test_a_log_scale_gives_ratios_of_geometric_means():
    logs = programme(0, 1, effect=-1.0)
    skewed = analysed(logs.assign(m0_pre=np.exp(logs.m0_pre), m0_post=np.exp(logs.m0_post)), log=["m0"])
    (found,), (plain,) = skewed.records(), analysed(logs).records()
    for ours, theirs in (
        ("ratio", "adjusted_difference"),
        ("ratio_low", "adjusted_difference_low"),
        ("mean_treated_after",) * 2,
    ):
        assert found[ours] == approx(np.exp(plain[theirs]))
    assert f"ended {100 * (1 - found['ratio']):.1f}%" in everything_said(skewed)


def test_too_small_to_matter_is_told_from_not_shown():
    large, small = (analysed(programme(0, 1, arms=(n, n)), smallest_change={"m0": 0.25}) for n in (500, 10))
    assert "is shown to be too small to matter" in headline(large)
    assert "No effect is shown" in headline(small) and "0.250, which would matter, is not ruled out" in everything_said(
        small
    )
    answers = as_answers(programme(0, 1, arms=(500, 500)), 0)
    verdicts = [analysed(answers, smallest_change={"m0": points}).findings[0].verdict for points in (15, 1)]
    assert verdicts == ["too small to matter", "no difference shown"]


@pytest.mark.parametrize(
    ("design", "message"),
    [
        ({"control": None}, "name the control arm"),
        ({"alone": True}, "name one treated arm and no control"),
        ({"group": None}, "Name the group column"),
        ({"log": ["m0"]}, "A log scale needs numbers above 0"),
        ({"primary": "m9"}, "There is no measure m9"),
        ({"covariates": ["id"]}, "id is neither a number nor a category"),
        ({"covariates": ["clinic"]}, "The arm follows from clinic"),
        ({"smallest_change": ["m0"]}, "MEASURE=SIZE"),
        ({"smallest_change": {"m0": -1}}, "a size above 0"),
        ({"visits": ["week 0", "week 4"], "after": "week 8"}, "week 8 must come after week 0"),
    ],
)
def test_a_design_that_cannot_be_followed_is_named(design, message):
    table = followed(0, effects=[0, 0], patients=6)
    with pytest.raises(InputError, match=message):
        trial(table.assign(clinic=table.arm.str.upper()), **design)


def test_the_command_repeats_a_whole_design(medsel, tmp_path):
    table = followed(0, 2, effects=[1, 1, 0], patients=12, visits=3, leaving=0.2)
    table = table.assign(m1=np.exp(table.m1), centre=np.where(table.id.str[1:].astype(int) % 2, "north", "south"))
    table.replace({"week 0": "c, first", "week 4": "b", "week 8": "a"}).to_csv(tmp_path / "t.csv", index=False)
    design = {"treated": ["dose 1", "dose 3"], "visits": ["c, first", "b", "a"], "after": "b", "primary": "m1"}
    result = trial(read_table(tmp_path / "t.csv"), **design, log="m1", covariates="centre", smallest_change={"m1": 20})
    printed = medsel("effect", tmp_path / "t.csv", *command_options(result), "--json")
    assert printed["features"] == effect_summary(result)["features"] and printed["visits"] == design["visits"]


def test_the_search_holds_no_matrix_of_measures_by_measures():
    from medsel_core.stats.groups.scatter import CorrelatedCriterion, Scatter

    values, treated = np.random.default_rng(0).normal(size=(20, 5000)), np.arange(20)[None] < 10
    tracemalloc.start()
    criterion = CorrelatedCriterion(values, Scatter.of(values, treated * 1.0, ~treated * 1.0))
    merits = criterion.neighbours(np.arange(5000)[None] < 3, 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert merits.shape == (1, 5000) and peak < 20e6  # the whole matrix is 200 MB
