"""Editing a score by hand."""

import pytest

from tests.cohorts import planted

POINTS = "Points of age, band by band"


@pytest.fixture
def editor(user, tmp_path):
    X, y = planted(0, patients=80, noise=0, shifts=(2.0, 1.5))
    clinic = X.assign(signal0=(45 + 10 * X.signal0).round(), ill=y).rename(columns={"signal0": "age"})
    clinic.to_csv(tmp_path / "clinic.csv", index=False)
    user.go().upload(tmp_path / "clinic.csv").choose("Outcome", "ill").click("1 (40 rows)")
    return user.go("points").click("Edit the score")


def age(user):
    item = next(item for item in user.study.results["points"].predictor.table.items if item.feature.name == "age")
    return [limit.value for limit in item.limits], item.points


def test_commas_may_part_limits_and_points_and_other_text_is_refused_in_place(editor):
    assert age(editor.type("Limits of age", "50,60").type(POINTS, "0,2,4,1")) == ([50, 60], (0, 2, 4))
    assert age(editor.type("Limits of age", "50; nan").sees("“nan” is not a number")) == ([50, 60], (0, 2, 4))


def test_an_edit_that_the_fit_refuses_can_be_undone(editor):
    editor.type("Limits of age", "; ".join(map(str, range(70)))).sees("too many cuts")
    editor.click("Undo my limits and points").sees("A points score on 2")


def test_edits_outlive_leaving_their_measurement_out_and_opening_another_score(editor):
    editor.type("Limits of age", "50; 60").click("age").sees("A points score on 1").sees("once it is put back")
    assert age(editor.click("Undo leaving out age"))[0] == [50, 60]
    assert age(editor.go("frontier").click("Open this score"))[0] != [50, 60]
    assert age(editor.go("points").click("Back to my earlier settings"))[0] == [50, 60]
