"""Long and wide tables, what is proposed for them, and the command."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from medsel_core import InputError, effectiveness, read_table
from medsel_core.data.examples import EXAMPLES
from medsel_core.data.reading import from_frame
from medsel_core.data.table import Table
from medsel_core.data.visits import proposals as layout
from medsel_core.data.visits.arranging import arrange
from medsel_core.data.visits.design import VisitDesign
from medsel_core.data.visits.names import pair_names
from medsel_core.data.visits.programme import Attendance
from medsel_core.views.effect.command import command_options
from medsel_core.views.effect.summary import effect_summary
from tests.programmes import LONG, QUICK, analysed, as_answers, long_form, pairs_of, programme


def from_long(long, **changes):
    return effectiveness(long, **(LONG | QUICK | changes))


def assert_same_search(one, other):
    assert [subset.names for subset in one.search.path] == [subset.names for subset in other.search.path]
    assert [subset.e for subset in one.search.best] == pytest.approx([subset.e for subset in other.search.best])
    assert one.search.p_values == other.search.p_values


@settings(max_examples=10)
@given(st.integers(0, 10**6), st.sampled_from(["trace", "correlated"]))
def test_long_and_wide_give_the_same_result_in_any_row_order(seed, criterion):
    wide = programme(seed, 3, effect=0.5).round(1)
    wide.iloc[:, 1:] = wide.iloc[:, 1:].mask(np.random.default_rng(seed).random((69, 6)) < 0.1)
    one = analysed(wide, criterion=criterion)
    other = from_long(long_form(wide).sample(frac=1, random_state=seed), criterion=criterion)
    assert (one.findings, one.search, one.attendance) == (other.findings, other.search, other.attendance)


@pytest.mark.parametrize("criterion", ["trace", "correlated"])
def test_mmhg_and_kpa_give_the_same_result(criterion):
    mmhg = programme(0, 4, effect=0.5)
    mmhg[["m0_pre", "m0_post"]] = (140 + 15 * mmhg[["m0_pre", "m0_post"]]).round()
    kpa = mmhg.assign(m0_pre=mmhg.m0_pre * 0.133322, m0_post=mmhg.m0_post * 0.133322)
    one, other = analysed(mmhg, criterion=criterion), analysed(kpa, criterion=criterion)
    free = ["verdict", "j_before", "j_after", "e", "e_low", "e_high", "p_holm", "baseline_difference"]
    pd.testing.assert_frame_equal(one.to_frame()[free], other.to_frame()[free])
    assert_same_search(one, other)


def test_as_published_a_subset_follows_its_largest_units():
    study = programme(0, 2, effect=np.array([0, 2.0]))
    study[["m0_pre", "m0_post"]] *= 1000
    published, recommended = analysed(study, preset="published"), analysed(study)
    assert published.search.best[1].e == pytest.approx(published.measures[0].e.value, abs=1e-4)
    assert recommended.search.best[1].e > 1.2


def test_dropouts_are_counted_by_arm_whether_their_row_is_empty_or_absent():
    long = long_form(programme(0, 2)).set_index(["id", "visit"]).assign(age=lambda rows: np.tile(np.arange(69) % 9, 2))
    long.loc[[("P0", "post"), ("P40", "post")], ["m0", "m1"]] = np.nan
    long.loc[("P3", "post"), "m1"] = np.nan
    result = from_long(long.drop([("P1", "post"), ("P2", "pre")]).reset_index())
    assert result.attendance == (Attendance("school", 33, 2, 1, (35, 34)), Attendance("usual", 32, 1, 0, (33, 32)))
    assert result.to_frame().n.to_dict() == {"m0": 65, "m1": 64}
    assert "Left out, as it is the same at both visits in every patient: age." in result.notes


def test_two_of_many_arms_and_visits_are_picked():
    long = long_form(programme(0, 2, effect=1.0))
    third_arm = long[long.arm == "usual"].assign(arm="leaflet", id=lambda rows: rows.id + "x")
    larger = pd.concat([long, third_arm, long[long.visit == "pre"].assign(visit="midway", m0=0.0)])
    result = from_long(larger, control="Usual")
    assert result.findings == from_long(long).findings
    assert "Not analysed, as arm is missing or at another level: 33 patients." in result.notes
    with pytest.raises(InputError, match="arm has 3 arms; name the control"):
        from_long(larger)


def test_redcap_gives_the_arm_once_or_inside_the_event_name():
    long = long_form(programme(0, 2))
    expected = from_long(long).findings
    assert from_long(long.assign(arm=long.arm.where(long.visit == "pre"))).findings == expected

    events = long.visit + np.where(long.arm == "school", "_arm_1", "_arm_2")
    export = long.drop(columns=["arm", "visit"]).assign(redcap_event_name=events, vitals_complete=np.arange(138) % 5)
    table = from_frame("export", export)
    assert layout.proposed_long(table) == ("id", "redcap_event_name")
    assert layout.proposed_group(table, "redcap_event_name") == "redcap_event_name"
    found = from_long(export, group="redcap_event_name", visit="redcap_event_name", treated="arm_1")
    assert [replace(measure, arm="school") for measure in found.measures] == [each.measure for each in expected]


def test_yes_no_answers_count_and_unordered_categories_do_not():
    study = programme(0, 2, effect=1.0)
    numbers = study.assign(m0_pre=0.0, m0_post=(study.m0_post > 0.5) * 1.0)
    words = numbers.assign(m0_pre="No", m0_post=numbers.m0_post.map({1: "Yes", 0: "No"}))
    drugs = np.resize(["aspirin", "statin", "warfarin"], 69)
    result = analysed(words.assign(drug_pre=drugs, drug_post=drugs[::-1]))
    assert result.records() == analysed(numbers).records()
    assert "Left out, as it is a category with no known order: drug." in result.notes
    assert "percentage points of “Yes”" in effect_summary(result)["features"][0]["sentence"]


def test_ordered_answers_share_one_scale_though_each_visit_saw_only_some():
    def visits(before, after):
        answers = {"pre": before, "post": after}
        columns = {name: pd.Categorical(np.resize(each, 6), each, ordered=True) for name, each in answers.items()}
        frame = pd.DataFrame({"arm": pd.Categorical(list("aaabbb")), **columns})
        table = Table("pain", frame, dict.fromkeys(frame, "category"))
        return arrange(table, VisitDesign("arm", "a", pairs=(("pre", "post"),)))

    paired = visits(["mild", "moderate", "severe"], ["none", "mild"])
    (pair,) = paired.pairs
    assert pair.course.levels == ("none", "mild", "moderate", "severe")
    assert list(map(set, pair.values)) == [{1, 2, 3}, {0, 1}]
    for unsettled in (["none", "moderate"], ["severe", "mild"]):
        with pytest.raises(InputError, match="No column can be compared"):
            visits(["mild", "severe"], unsettled)


@pytest.mark.parametrize(
    ("spoil", "changes", "message"),
    [
        (lambda t: pd.concat([t, t[:3]]), {}, "id lists 3 patients twice or more at visit = pre"),
        (lambda t: t.assign(arm=t.arm.mask(t.index < 2, "usual")), {}, "arm puts 2 patients in both arms"),
        (lambda t: t[t.arm == "school"], {}, "arm has only 1 arm in its 72 rows"),
        (
            lambda t: t.assign(id=t.id + t.visit),
            {},
            r"No patient has both visits \(visit = pre and post\) among the 72",
        ),
        (lambda t: t.assign(id=t.id.mask(t.index < 4)), {}, "id is empty in 4 rows"),
        (pd.DataFrame, {"treated": "drug"}, "arm has no level drug; choose school or usual"),
        (pd.DataFrame, {"control": "school"}, "are both school"),
        (pd.DataFrame, {"after": "pre"}, "both visit = pre"),
        (pd.DataFrame, {"after": "week 9"}, "visit has no level week 9"),
        (pd.DataFrame, {"visit": "arm"}, "both the arm and the visit"),
        (pd.DataFrame, {"patient": "who"}, "There is no column who"),
        (pd.DataFrame, {"patient": None}, "Name either"),
        (pd.DataFrame, {"pairs": [("m0", "m1")]}, "Name either"),
        (pd.DataFrame, {"pairs": ("m0", "m1")}, "Give pairs as a list"),
        (pd.DataFrame, {"ignore": ["m0", "m1"]}, "No column can be compared"),
        (pd.DataFrame, {"resamples": 5}, "resamples must be a whole number from 100"),
    ],
)
def test_bad_long_input_is_named(spoil, changes, message):
    with pytest.raises(InputError, match=message):
        from_long(spoil(long_form(programme(0, 2))), **changes)


def test_bad_wide_input_is_named():
    wide = programme(0, 1)
    with pytest.raises(InputError, match="patient_id lists 1 patient twice"):
        analysed(wide.assign(patient_id=[1, *range(1, 69)]))
    with pytest.raises(InputError, match="m0_pre is paired with itself"):
        effectiveness(wide, group="arm", treated="school", pairs=[("m0_pre", "m0_pre")])
    with pytest.raises(InputError, match=r"No patient has both visits \(m0\) among the 33 with arm = usual"):
        analysed(wide.assign(m0_post=wide.m0_post.where(wide.arm == "school")))


@pytest.mark.parametrize(
    ("first", "second", "name"),
    [
        ("bp_pre", "bp_post", "bp"),
        ("bp_1", "bp_2", "bp"),
        ("sbp0", "sbp1", "sbp"),
        ("sbp_baseline", "sbp", "sbp"),
        ("vas_preop", "vas_postop", "vas"),
        ("mrs_discharge", "mrs_6m", "mrs"),
        ("cd4", "cd4_post", "cd4"),
        ("Gewicht vorher", "Gewicht nachher", "Gewicht"),
        ("АД до", "АД после", "АД"),
        ("pre_walk_6m", "post_walk_6m", "walk_6m"),
        ("Prewt", "Postwt", "Prewt → Postwt"),
        ("baseline", "number12m", "baseline → number12m"),
        ("PreWeight", "PostWeight", "Weight"),
        ("HbA1c before (%)", "HbA1c after (%)", "HbA1c (%)"),
        ("phq9_baseline", "phq9_12m", "phq9"),
        ("pain (week 6)", "pain (month 3)", "pain"),
        ("t0_pressure", "t1_pressure", "pressure"),
        ("weight", "weight_followup", "weight"),
    ],
)
def test_pairs_are_proposed_from_names(first, second, name):
    table = from_frame(
        "wide", pd.DataFrame(0.0, range(3), ["age", second, "pregnant", first, "depth_ge4mm", "depth_ge5mm"])
    )
    assert layout.WideLayout(table).courses() == {first: [second]}
    assert pair_names([(first, second)]) == [name]


@pytest.mark.parametrize(
    "names", ["cd4 cd8", "IL-6 IL-10", "free_t3 free_t4", "T3 T4", "vitamin_d2 vitamin_d3", "igf1 igf2", "fev1 fev6"]
)
def test_numbers_inside_names_are_not_visits(names):
    table = from_frame("wide", pd.DataFrame(0.0, range(3), [*names.split(), "sbp_pre", "sbp_post"]))
    assert layout.WideLayout(table).courses() == {"sbp_pre": ["sbp_post"]}


@pytest.mark.parametrize(
    "answers", ["absent/present", "neg/pos", "nein/ja", "нет/есть", "normal/abnormal", "no oedema/oedema", "none/some"]
)
def test_any_way_of_saying_no_and_yes_is_a_yes_no_measure(answers):
    numbers = as_answers(programme(0, 1, effect=1.5), 0.5)
    words = numbers.assign(
        **{name: numbers[name].map(dict(enumerate(answers.split("/")))) for name in pairs_of(numbers)[0]}
    )
    assert analysed(words).records() == analysed(numbers).records()
    assert analysed(words).findings[0].verdict == "higher"


def test_with_more_visits_in_a_wide_table_two_are_picked():
    table = from_frame("wide", pd.DataFrame(0.0, range(3), ["bp_10", "bp_1", "bp_2", "hr_1", "hr_2"]))
    assert layout.WideLayout(table).visits == ["1", "2", "10"]
    assert layout.WideLayout(table).courses(("1", "10")) == {"bp_1": ["bp_2", "bp_10"]}
    assert pair_names([("bp_1", "bp_2"), ("bp_1", "bp_10"), ("x", "y")]) == ["bp_1 → bp_2", "bp_1 → bp_10", "x → y"]


def test_numbered_items_are_not_visits_and_each_way_of_naming_is_paired():
    names = ["q1", "q2", "q3", "bp_pre", "bp_post", "hr_w0", "hr_w6", "hr_w12"]
    table = from_frame("wide", pd.DataFrame(0.0, range(3), names))
    assert layout.WideLayout(table).visits == ["w0", "w6", "w12"]
    assert layout.WideLayout(table).courses(("w0", "w6")) == {"bp_pre": ["bp_post"], "hr_w0": ["hr_w12", "hr_w6"]}


def test_the_stroke_school_proposes_its_own_design():
    table = EXAMPLES["stroke_school"].load()
    assert (*layout.proposed_long(table), layout.proposed_group(table)) == ("patient", "visit", "group")
    assert layout.visit_order(table, "group", "visit") == ["before", "after"]
    visits = arrange(table, VisitDesign("group", "school", None, "patient", "visit", "before", "after"))
    assert [arm.analysed for arm in visits.attendance] == [36, 33] and len(visits.pairs) == 12


@pytest.mark.parametrize("form", ["long", "wide"])
def test_the_command_repeats_a_result(form, medsel, tmp_path):
    wide, path = programme(0, 3, effect=1.0).rename(columns=lambda name: name.replace("m0", "a, b")), tmp_path / "t.csv"
    (long_form(wide) if form == "long" else wide).to_csv(path, index=False)
    design = (
        LONG | {"ignore": ["m2"]} if form == "long" else {"group": "arm", "treated": "school", "pairs": pairs_of(wide)}
    )
    chosen = {"randomised": True, "lower_is_better": ["a, b"], "preset": "published", "random_state": 7}
    result = effectiveness(read_table(path), **design, **QUICK, **chosen)
    printed = medsel("effect", path, *command_options(result), "--seed", result.seed, "--json")
    assert printed["features"] == effect_summary(result)["features"]
    assert printed["search"]["best"][1]["e"] == result.search.best[1].e
    assert "The programme worsened a, b" in medsel("effect", path, *command_options(result))
    for part in (result.design, result.settings):
        adapter = TypeAdapter(type(part))
        assert adapter.validate_json(adapter.dump_json(part)) == part
    wrong = command_options(replace(result, design=replace(result.design, treated="x")))
    assert medsel("effect", path, *wrong, fails=True) == "arm has no level x; choose school or usual.\n"
