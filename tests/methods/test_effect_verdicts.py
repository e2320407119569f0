"""What is claimed, and in which words."""

import numpy as np
import pandas as pd
import pytest

from medsel_core import InputError
from medsel_core.views.effect import grounds, statements
from tests.programmes import analysed, as_answers, drawn, everything_said, programme


def claims(result):
    return any(finding.verdict.is_claim for finding in result.findings)


@pytest.mark.parametrize(
    ("study", "randomised"), [({}, True), ({"gap": 0.5}, False), ({"gap": 0.5, "lasting": 0.6}, False)]
)
def test_without_an_effect_few_studies_claim_one(study, randomised):
    """Of 80, 5% is 4; the benchmark runs many more."""
    results = [analysed(programme(seed, **study), randomised=randomised) for seed in range(80)]
    assert sum(map(claims, results)) <= 8
    assert sum(result.search.p < 0.05 for result in results) <= 8


def test_a_small_arm_that_answers_alike_is_borderline_and_not_an_effect():
    results = [analysed(as_answers(programme(seed, arms=(8, 60)), 0.8), randomised=True) for seed in range(20)]
    borderline = [result for result in results if "borderline" in set(result.to_frame().verdict)]
    assert len(borderline) >= 5 and sum(map(claims, results)) <= 1
    assert "Borderline: " in everything_said(borderline[0])


@pytest.mark.parametrize("randomised", [True, False])
def test_harm_raises_e_and_is_never_called_benefit(randomised):
    for seed in range(15):
        result = analysed(programme(seed, 3, effect=1.2), randomised=randomised, lower_is_better="*")
        frame = result.to_frame()
        assert (frame.e > 1).all() and set(frame.verdict) == {"worse"}
        assert "worse" in statements.headline(result) and "improved" not in statements.headline(result)


def test_wording_follows_what_the_user_has_said():
    study = programme(0, 3, effect=np.array([-1.5, 1.5, 0]))

    def headline(**settings):
        return statements.headline(analysed(study, **settings))

    assert (
        headline()
        == "Against the controls, the treated arm ended lower on m0; it ended higher on m1 (“pre” to “post”)."
    )
    assert headline(randomised=True) == "The programme lowered m0; it raised m1 (“pre” to “post”)."
    assert (
        headline(randomised=True, lower_is_better="*") == "The programme worsened m1; it improved m0 (“pre” to “post”)."
    )
    assert headline(lower_is_better="*", higher_is_better=["m1"]).count("did better on") == 1
    assert "The programme" not in everything_said(analysed(study, lower_is_better="*"))
    many = analysed(programme(0, 6, effect=1.5), randomised=True, higher_is_better="*")
    assert statements.headline(many) == "Of 6 measures, the programme improved 6 (“pre” to “post”)."


def test_a_lasting_gap_depends_on_baseline_differences():
    result = analysed(programme(0, 1, gap=1.0, arms=(300, 300)))
    assert result.findings[0].p_holm < 0.001
    assert "depends on baseline differences" in statements.headline(result)
    assert result.measures[0].baseline_difference == pytest.approx(1, abs=0.2)
    assert "started at least 0.25 SD apart in m0" in everything_said(result)


def test_tests_that_point_opposite_ways_give_no_verdict():
    result = analysed(programme(0, 1, gap=2.0, lasting=0.8, arms=(1000, 1000)), lower_is_better="*")
    assert not claims(result) and "opposite ways" in statements.sentence(result.findings[0], result)


def test_no_difference_is_not_worded_as_no_effect():
    assert "does not prove" in statements.headline(analysed(programme(1)))


@pytest.mark.parametrize("criterion", ["trace", "correlated"])
def test_awkward_measures_are_named_and_the_others_keep_their_results(criterion):
    study = programme(0, 2, effect=1.0)
    arm, noise = (study.arm == "school") * 0.1 + 0.3, study.m0_pre
    awkward = {
        "flat": (0.1, 0.1),
        "split": (noise, arm),
        "presplit": (arm, noise),
        "new": (0.0, noise),
        "shifted": (noise, noise + arm),
        "older": (noise, noise + 0.1),
        "rare": (noise.where(noise.index.isin([0, 1, 2, 68])), 1 - noise),
    }
    columns = {f"{name}_{v}": x for name, pair in awkward.items() for v, x in zip(("pre", "post"), pair, strict=True)}
    result = analysed(study.assign(**columns), criterion=criterion)
    frame = result.to_frame()
    assert frame.verdict[2:].to_dict() == {
        "flat": "constant",
        "split": "separates perfectly",
        "presplit": "separates perfectly",
        "new": "no difference shown",
        "shifted": "separates perfectly",
        "older": "constant",
        "rare": "too few patients",
    }
    assert frame.e[["flat", "split", "presplit", "new", "rare"]].isna().all()
    assert "perfect separation at the second visit, with the treated higher" in everything_said(result)
    same = ["verdict", "e", "adjusted_difference", "p"]
    pd.testing.assert_frame_equal(frame[same][:2], analysed(study).to_frame()[same])


@pytest.mark.parametrize("arms", [(1, 1), (2, 2), (5, 5)])
def test_tiny_studies_can_be_shown(arms):
    result = analysed(as_answers(programme(1, 30, arms=arms), 0), criterion="correlated")
    assert not claims(result) and "nan" not in everything_said(result)


def test_heavy_dropout_is_a_caution():
    study = programme(0, 1)
    study.loc[:8, "m0_post"] = np.nan
    assert grounds.cautions(analysed(study, randomised=True))[0].startswith("25% of the treated arm and 0%")


def test_directions_must_name_measures_once():
    with pytest.raises(InputError, match="no measure bp"):
        analysed(programme(0, 2), lower_is_better=["bp"])
    with pytest.raises(InputError, match="both be better for m0"):
        analysed(programme(0, 2), lower_is_better=["m0"], higher_is_better=["m0"])


def test_names_stay_text_in_figures():
    study = programme(0, 2, effect=1.0).rename(columns=lambda name: name.replace("m0", "<i>a</i>"))
    for caption, figure in drawn(analysed(study.replace("usual", "<i>b</i>"))).items():
        assert "<i>" not in str(figure.to_dict()), caption


def test_a_figure_of_only_some_measures_says_so():
    assert everything_said(analysed(programme(0, 13))).count("The figure shows the first 12 of 13 measures") == 1
