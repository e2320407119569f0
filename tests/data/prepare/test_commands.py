import html
import re
import shlex

import numpy as np
import pandas as pd
import pytest

from medsel_core import load_model

BMI = "bmi = weight / (height / 100) ** 2"
ROLES = ["--outcome", "event", "--positive", "yes"]
STEPS = [
    "--derive",
    BMI,
    "--derive",
    "event = death or readmitted",
    "--where",
    "age >= 60",
    "--where",
    "sex == 'female'",
]


def clinic(seed, n=240):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {"id": np.arange(n) + 1, "age": rng.integers(8, 90, n), "sex": rng.choice(["female", "male"], n)}
    )
    frame["height"], frame["weight"] = rng.normal(168, 8, n).round(), rng.normal(75, 12, n).round(1)
    frame["death"] = (frame.weight / frame.height**2 * 1e4 + rng.normal(0, 3, n) > 29).astype(int)
    frame["readmitted"] = rng.choice(["yes", "no"], n, p=[0.1, 0.9])
    return frame


@pytest.fixture
def trained(medsel, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    clinic(0).to_csv("old.csv", index=False)
    return medsel("run", "cutoff", "old.csv", *ROLES, *STEPS, "--set", "marker=bmi", "--save", "m.json", "--json")


@pytest.fixture
def scored(medsel, trained):
    def score(frame, *options):
        frame.to_csv("new.csv", index=False)
        summary = medsel("predict", "m.json", "new.csv", "--output", "out.csv", "--json", *options)
        return summary, pd.read_csv("out.csv").fillna({"note": ""})

    return score


def test_a_model_is_scored_from_raw_columns_and_names_those_outside_its_criteria(trained, scored):
    old, new = clinic(0), clinic(1)
    older = old.age >= 60
    assert [each["patients"] for each in trained["flow"]] == [240, older.sum(), (older & (old.sex == "female")).sum()]
    summary, rows = scored(new)
    inside = (new.age >= 60) & (new.sex == "female")
    assert rows.note.str.contains("outside the criteria").tolist() == (~inside).tolist()
    assert summary["external"]["patients"] == inside.sum()

    model, by_hand = load_model("m.json"), pd.DataFrame({"bmi": new.weight / (new.height / 100) ** 2})
    with pytest.warns(UserWarning, match="Not checked"):
        assert rows.risk.to_numpy() == pytest.approx(model.predict_proba(by_hand)[:, 1], abs=1e-4)
    with pytest.warns(UserWarning, match="outside the criteria"):
        assert [answer or "undecided" for answer in model.decide(new)] == rows.decision.tolist()
    assert "patients that it was made from" in " ".join(scored(old)[0]["notes"])
    assert scored(old, "--where", "height > 165")[0]["external"] is None
    assert scored(old, "--where", "age < 60")[0]["external"]["patients"] == (~older).sum()


def test_a_doubt_about_a_source_holds_back_its_patient(medsel, scored):
    new = pd.DataFrame({"height": [170, 1.7, 170, 170], "weight": [70, 70, "see note", None]})
    notes = scored(new)[1].note.tolist()
    assert "no decision" not in notes[0]
    assert notes[1].startswith("no decision, as height looks like")
    assert notes[2] == "no decision, as weight is not a plain number"
    assert notes[3] == "no decision, as bmi is missing"
    new[["height"]].to_csv("new.csv", index=False)
    assert "needs weight" in medsel("predict", "m.json", "new.csv", "--output", "out.csv", fails=True)


def test_the_form_asks_for_sources_and_says_who_is_outside(trained, user, tmp_path):
    user.go("predict").upload(tmp_path / "m.json").type("weight", 81).type("height", 180).type("age", 30)
    user.sees("Worked out: bmi = 25").sees("This patient is outside the model's criteria")


def test_a_derived_column_bridges_another_hospitals_file(scored):
    new = clinic(2, 30)
    expected = scored(new)[1].risk.tolist()
    abroad = new.assign(weight=new.weight / 0.45359237, m=new.height / 100).drop(columns="height")
    bridges = ["--derive", "Height = m * 100", "--derive", "weight = convert(weight, 'lb', 'kg')"]
    assert scored(abroad, *bridges)[1].risk.tolist() == pytest.approx(expected)
    assert scored(abroad, "--derive", "height = m")[1].risk.isna().all()


def test_report_and_card_print_the_steps_and_the_command_repeats_them(medsel, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = clinic(0, 120)
    frame.drop(columns="weight").to_csv("old.csv", index=False)
    visits = [frame[["id", "weight"]].assign(visit=visit, weight=frame.weight + visit) for visit in (2, 0, 1)]
    visits[2].loc[:9, "weight"] = 999
    pd.concat(visits).to_csv("weights.csv", index=False)
    steps = ["--step", '{"kind": "criterion", "formula": "age < 18", "excludes": true}', "--join", "weights.csv"]
    steps += ["--repeats", "all", "--one-row", "last", "--ordered-by", "visit", "--decision-visit", "1", *STEPS[:4]]
    steps += ["--missing", "weight=999"]
    files = ["--report", "r.html", "--card", "c.html", "--json"]
    first = medsel("run", "cutoff", "old.csv", *ROLES, *steps, "--set", "marker=bmi", *files)
    report, card = (html.unescape((tmp_path / name).read_text()) for name in ("r.html", "c.html"))
    assert BMI in card and "Exclude if age < 18" in card
    assert f"4. {BMI}" in report and "Flow diagram" in report
    again = medsel(*shlex.split(re.search(r"medsel (run .*--seed=0)", report)[1]), "--json")
    assert again == first
    assert "weights.csv: weight: 10 values of 999 set to missing" in report
