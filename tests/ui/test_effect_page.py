"""The Effectiveness page."""

from medsel_core.views.effect.figures import report_figures
from tests.programmes import analysed, programme


def test_the_periodontal_trial(user, shared):
    user.go().upload(shared / "cohorts" / "opt_periodontal_visits.csv").go("effectiveness")
    assert "Which arm had the programme?" in user.text and "Verdicts" not in user.text
    user.click("treated").sees("the treated arm ended lower on 10 of the 12 measures")
    user.click("The arms were randomised").sees("The programme lowered it by 0.386 (0.335 to 0.437)")
    user.click("J before and after")
    assert "pocket_depth_mm 659 1.000 1.171 1.171" in " ".join(user.text.split())
    user.click("Dropouts").sees("89 (22%)").click("Subsets").sees("1.707, for calculus_index")
    user.choose("Lower is better", "plaque_index").refresh().sees("the programme improved 1 and lowered 9")


def test_a_reports_figure_of_only_some_measures_says_so():
    titles = list(report_figures(analysed(programme(0, 20))))
    assert [title for title in titles if "the first" in title] == [titles[2]]
    assert titles[2].endswith("the first 12 of 20 measures, by verdict")


def test_a_wide_table_with_a_pair_changed_by_hand(user, tmp_path):
    user.go("effectiveness").sees("It needs no outcome column")
    wide = programme(0, 1, effect=1.5)
    wide.assign(recheck=wide.m0_post - 3 * (wide.arm == "school")).to_csv(tmp_path / "wide.csv", index=False)
    user.go().upload(tmp_path / "wide.csv").go("effectiveness").click("school").sees("ended higher on m0")
    user.click("Arms, visits and measures").choose("later", "recheck").sees("ended lower on m0_pre → recheck")
