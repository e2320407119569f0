"""Scoring new patients, and validating a frozen model on them."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score

from medsel_core import PanelClassifier, load_model, read_table, save_model
from medsel_core.data.conform.ranges import doubted_beyond
from medsel_core.data.features import Feature
from medsel_core.data.reading import Dictionary, from_frame
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.scoring.answers import score_table
from medsel_core.scoring.frozen import freeze
from medsel_core.scoring.population import Population
from medsel_core.scoring.training_overlap import rows_like
from medsel_core.workflows.catalogue import METHODS
from medsel_core.workflows.result import run
from tests.cohorts import example_cohort


@pytest.fixture
def saved(medsel, tmp_path):
    """A panel of age and rhythm, from a file with record numbers and a missing code."""
    rng = np.random.default_rng(0)
    ill = np.arange(300) % 2
    table = pd.DataFrame(
        {
            "patient_id": [f"MRN{n:05}" for n in range(300)],
            "age": (rng.normal(55 + 12 * ill, 8)).round(),
            "rhythm": np.where(rng.random(300) < 0.2 + 0.5 * ill, "AF", "sinus"),
            "stroke": np.where(ill, "yes", "no"),
        }
    )
    table.loc[:3, "age"] = 999
    table[:200].to_csv(tmp_path / "first.csv", index=False)
    table[200:].to_csv(tmp_path / "second.csv", index=False)
    roles = ["--outcome", "stroke", "--positive", "yes", "--missing", "age=999"]
    medsel("run", "panel", tmp_path / "first.csv", *roles, "--save", tmp_path / "model.json")
    return tmp_path / "model.json"


def test_every_row_gets_a_result_or_a_named_reason(medsel, saved, tmp_path):
    assert "MRN" not in saved.read_text("utf-8")
    (tmp_path / "new.csv").write_text(
        "patient_id,rhythm,age\na,af ,80\nb,paced,40\nc,sinus,\nd,sinus,999\ne,AF,104\nf,,\n"
    )
    medsel("predict", saved, tmp_path / "new.csv", "--output", tmp_path / "out.csv")
    out = pd.read_csv(tmp_path / "out.csv").fillna({"note": ""}).set_index("patient_id")
    assert list(out.decision) == ["yes", "undecided", "no", "no", "yes", "undecided"]
    assert out.note.a == ""
    assert out.note.b == "no decision, as rhythm has a category not seen in training"
    assert np.isnan(out.risk.b)
    assert "age is missing, so a typical value was used" in out.note.c
    assert out.risk.c == out.risk.d
    assert "age is outside the training range" in out.note.e
    assert out.note.f.startswith("no decision, as")
    assert np.isnan(out.risk.f)


def test_outcomes_in_a_new_file_validate_the_frozen_model(medsel, saved, tmp_path):
    found = medsel(
        "predict",
        saved,
        tmp_path / "second.csv",
        "--output",
        tmp_path / "out.csv",
        "--card",
        tmp_path / "card.html",
        "--json",
    )
    new = read_table(tmp_path / "second.csv")
    risk = load_model(saved).predict_proba(new)[:, 1]
    assert pd.read_csv(tmp_path / "out.csv").risk.to_numpy() == approx(risk)
    assert found["external"]["auc"] == approx(roc_auc_score(new.stroke == "yes", risk))
    assert "In external validation on second.csv" in (tmp_path / "card.html").read_text("utf-8")


def test_the_training_rows_are_not_passed_off_as_external(medsel, saved, tmp_path):
    pd.read_csv(tmp_path / "first.csv")[::-1].to_csv(tmp_path / "again.csv", index=False)
    found = medsel("predict", saved, tmp_path / "again.csv", "--output", tmp_path / "out.csv", "--json")
    assert found["external"] is None
    assert "patients that it was made from" in found["notes"][-1]


def test_an_input_is_never_overwritten_and_a_missing_column_is_named(medsel, saved, tmp_path):
    before = (tmp_path / "second.csv").read_bytes()
    assert "overwritten" in medsel(
        "predict", saved, tmp_path / "second.csv", "--output", tmp_path / "." / "second.csv", fails=True
    )
    assert (tmp_path / "second.csv").read_bytes() == before
    (tmp_path / "short.csv").write_text("age,weight\n50,70\n")
    assert "rhythm" in medsel("predict", saved, tmp_path / "short.csv", "--output", tmp_path / "out.csv", fails=True)
    assert not (tmp_path / "out.csv").exists()


def test_some_of_the_studys_own_patients_are_recognised():
    cohort = example_cohort()
    model, table = freeze(run(METHODS["panel"], cohort)), from_frame("part", cohort.table.frame[::2])
    scored = score_table(model, table, cohort.X)
    assert scored.external is None
    assert "made from 152 of them" in scored.notes[-1]


def test_predict_repeats_that_a_model_is_no_better_than_chance(medsel, cleveland, tmp_path):
    medsel("run", "cutoff", *cleveland, "--set", "marker=cholesterol (mg/dL)", "--save", tmp_path / "model.json")
    assert "do not rely on it" in medsel(
        "predict", tmp_path / "model.json", cleveland[0], "--output", tmp_path / "o.csv"
    )


@pytest.fixture
def predict(medsel, saved, tmp_path):
    """Score the second file as `change` leaves it. Returns the JSON and the scored rows."""

    def run(change=lambda table: table, *options, model=saved):
        change(pd.read_csv(tmp_path / "second.csv")).to_csv(tmp_path / "new.csv", index=False)
        found = medsel("predict", model, tmp_path / "new.csv", "--output", tmp_path / "out.csv", "--json", *options)
        return found, pd.read_csv(tmp_path / "out.csv")

    return run


def test_another_clinics_names_and_codes_give_the_same_result_once_matched(predict):
    def as_they_save_it(table):
        table = table.replace({"AF": "fibrillation", "yes": "1", "no": "0"})
        return table.rename(columns={"age": "Years", "rhythm": "RHYTHM"}).iloc[:, ::-1]

    levels = [("rhythm", "Fibrillation", "af"), ("stroke", "1", "yes"), ("stroke", "0", "no")]
    options = ["--column", "age", "Years", *(word for level in levels for word in ("--level", *level))]
    (plain, rows), (matched, matched_rows) = predict(), predict(as_they_save_it, *options)
    assert matched["external"] == plain["external"] is not None
    assert matched_rows.equals(rows)


def test_a_misspelt_level_clears_nobody(predict, saved):
    found, rows = predict(lambda table: table.replace({"AF": "A.F."}))
    was_af = pd.read_csv(saved.with_name("second.csv")).rhythm == "AF"
    assert set(rows.decision[was_af]) == {"undecided"}
    assert found["external"]["patients"] == (~was_af).sum()
    assert any(f"leave out {was_af.sum()} rows" in note for note in found["notes"])
    assert any(f"“A.F.” ({was_af.sum()} rows) in rhythm" in note for note in found["notes"])
    assert load_model(saved).decide(pd.DataFrame({"age": [30, 30], "rhythm": ["A.F.", None]})).tolist() == [None, "no"]


def test_a_code_for_missing_decides_nothing_until_it_is_declared(predict):
    def coded(table):
        return table.assign(age=table.age.mask(table.index < 3, -9))

    found, rows = predict(coded)
    assert found["external"] is None
    assert list(rows.note[:3]) == ["no decision, as age looks like a code for missing, or a slip"] * 3
    assert rows.risk.isna().sum() == 3
    found, rows = predict(coded, "--missing", "age=-9")
    assert "age is missing" in rows.note[0]
    assert found["external"]["patients"] == 100
    assert "outside the training range" in predict(coded, "--real", "age=-9")[1].note[0]


def test_patients_are_not_dropped_from_an_external_validation_unnoticed(predict, tmp_path):
    def milder(table):
        return table.assign(stroke=table.stroke.mask((table.stroke == "yes") & (table.index < 20), "yes (mild)"))

    found = predict(milder)[0]
    assert found["external"] is None
    assert "“yes (mild)” (10 rows) in stroke" in found["notes"][-1]
    found = predict(milder, "--missing", "stroke=yes (mild)", "--card", tmp_path / "card.html")[0]
    assert found["external"]["patients"] == 90
    assert "stroke is missing or at another level: 10 rows" in (tmp_path / "card.html").read_text("utf-8")


def test_an_outcome_in_other_numbers_is_not_taken_for_the_models(medsel, predict, saved, tmp_path):
    pd.read_csv(tmp_path / "first.csv").replace({"yes": "1", "no": "0"}).to_csv(tmp_path / "coded.csv", index=False)
    medsel("run", "panel", tmp_path / "coded.csv", "--outcome", "stroke", "--positive", "1", "--save", saved)
    assert predict(lambda table: table.replace({"yes": "1.0", "no": "0"}))[0]["external"]["auc"] > 0.7
    assert "does not know “2”" in predict(lambda table: table.replace({"yes": "2", "no": "1"}))[0]["notes"][-1]


def test_an_exact_name_wins_and_two_other_spellings_are_refused(predict, medsel, saved, tmp_path):
    assert predict(lambda table: table.assign(AGE=1).iloc[:, ::-1])[1].equals(predict()[1])
    (tmp_path / "two.csv").write_text("Age,AGE,rhythm\n50,70,AF\n")
    refusal = medsel("predict", saved, tmp_path / "two.csv", "--output", tmp_path / "out.csv", fails=True)
    assert "More than one column could be age" in refusal


def test_a_model_from_python_reads_spellings_too(medsel, tmp_path):
    cohort = example_cohort()
    save_model(PanelClassifier(markers=("chest pain",)).fit(cohort.X, cohort.outcomes.ill), tmp_path / "model.json")
    (tmp_path / "new.csv").write_text("CHEST_PAIN,age\nNon anginal,50\nASYMPTOMATIC,60\n")
    medsel("predict", tmp_path / "model.json", tmp_path / "new.csv", "--output", tmp_path / "out.csv")
    risk = load_model(tmp_path / "model.json").predict_proba(
        pd.DataFrame({"chest pain": ["non-anginal", "asymptomatic"]})
    )
    assert pd.read_csv(tmp_path / "out.csv").risk.to_numpy() == approx(risk[:, 1])


def test_a_register_that_has_grown_is_not_passed_off_as_external(predict, tmp_path):
    first = pd.read_csv(tmp_path / "first.csv")
    found = predict(lambda new: pd.concat([new[:30], first.sample(frac=1, random_state=0), new[30:]]))[0]
    assert found["external"] is None
    assert "made from rows 32 to 231" in found["notes"][-1]


def population_of(feature, x, ill):
    return Population.of([feature], x[:, None], YesNo.of(ill))


def test_a_yes_no_finding_that_matches_by_chance_is_still_external():
    rng = np.random.default_rng(0)
    old, new = (rng.integers(0, 2, n) * 1.0 for n in (50, 5000))
    population = population_of(Feature("x"), old, rng.random(50) < 0.5)
    assert not rows_like(population, new[:, None], rng.random(5000) < 0.5)


def test_a_register_that_has_grown_is_recognised_by_one_graded_finding():
    rng = np.random.default_rng(0)
    grade, ill = rng.integers(1, 6, 120) * 1.0, rng.random(120) < 0.5
    assert rows_like(population_of(Feature("grade"), grade[:90], ill[:90]), grade[:, None], ill) == range(90)


def test_a_code_in_a_file_of_one_patient_decides_nothing(predict):
    def one(table):
        return table[:1].assign(age=-9)

    assert predict(one)[1].note[0] == "no decision, as age looks like a code for missing, or a slip"
    assert predict(one, "--real", "age=-9")[1].decision[0] == "no"


@pytest.mark.parametrize(
    ("feature", "doubted", "plausible"),
    [
        (Feature("age", low=29, high=77), [-9, 999], [18, 88, 99]),
        (Feature("potassium", low=2.9, high=6.4), [0, 0.45, 45, 99], [2.1, 9]),
        (Feature("CRP", low=1, high=140), [-1, 999], [0, 99, 600]),
        (Feature("cholesterol", low=131, high=559), [0, 999], [98, 700]),
        (Feature("sbp", low=85, high=1200), [0, 12], [60, 70]),
        (Feature("grade", low=1, high=5), [-1, 9], [0, 6]),
        (Feature("creatinine", low=0.4, high=2.5), [97], [0.2, 8]),
        (Feature("creatinine", low=0.5, high=9.4), [-3, 80], [0.2, 15]),
        (Feature("creatinine", low=40, high=900), [1.1, 6], [20, 1500]),
        (Feature("glucose", low=44, high=199), [7], [30, 500]),
        (Feature("glucose", low=3.1, high=22), [100], [1.5, 40]),
        (Feature("age", low=40, high=95), [-80, 0, 3], [18]),
        (Feature("FPG", low=72, high=184), [11, 600], [30, 500]),
        (Feature("Harnstoff", low=2, high=12.4), [0, 0.1], [1, 30]),
        (Feature("Rankin", low=0, high=6), [9], [7]),
        (Feature("admissions", low=2, high=20), [], [0, 1, 40]),
        (Feature("troponin", low=0.5, high=900), [], [0, 0.01, 4000]),
    ],
)
def test_the_training_range_shows_codes_and_slips(feature, doubted, plausible):
    (entry,) = Dictionary().as_met([feature]).entries
    found = doubted_beyond(entry, np.array([*doubted, *plausible, np.nan]))
    assert sorted(value for values, _ in found for value in values) == doubted


def test_levels_that_differ_in_case_alone_are_matched_apart(predict):
    def genotypes(table):
        return table.assign(rhythm=np.where(table.rhythm == "AF", "AA", np.where(table.index % 2, "Aa", "aa")))

    matches = [("AA", "AF"), ("Aa", "sinus"), ("aa", "sinus")]
    options = [word for match in matches for word in ("--level", "rhythm", *match)]
    assert predict(genotypes, *options)[1].equals(predict()[1])
    assert "“Aa” (" in " ".join(predict(genotypes, *options[:4])[0]["notes"])


def test_a_matched_column_displaces_its_namesake_and_a_wrong_match_is_refused(predict, medsel, saved, tmp_path):
    plain = predict()[1]
    assert predict(lambda table: table.assign(years=table.age, age=1), "--column", "age", "years")[1].equals(plain)
    command = ["predict", saved, tmp_path / "new.csv", "--output", tmp_path / "out.csv"]
    assert "no spare column yaers" in medsel(*command, "--column", "age", "yaers", fails=True)
    assert "takes age as a number" in medsel(*command, "--level", "age", "1", "2", fails=True)


def test_labels_that_look_like_codes_are_applied_once(medsel, tmp_path):
    rng = np.random.default_rng(0)
    codes, labels = rng.integers(1, 5, 300), {1: "0", 2: "1", 3: "2", 4: "3+"}
    table = pd.DataFrame({"vessels": codes, "ill": np.where(rng.random(300) < codes / 4 - 0.15, "yes", "no")})
    for name, rows in (("first", table[:200]), ("new", table[200:])):
        rows.to_stata(tmp_path / f"{name}.dta", write_index=False, value_labels={"vessels": labels})
    table[200:].to_csv(tmp_path / "codes.csv", index=False)
    named = table[200:].assign(vessels=table.vessels.map(labels))
    named.to_csv(tmp_path / "labels.csv", index=False)
    model = tmp_path / "model.json"
    medsel("run", "logistic", tmp_path / "first.dta", "--outcome", "ill", "--positive", "yes", "--save", model)

    def risks(name, *options):
        medsel("predict", model, tmp_path / name, "--output", tmp_path / "out.csv", *options)
        return pd.read_csv(tmp_path / "out.csv").risk.to_numpy()

    for name in ("new.dta", "codes.csv", "labels.csv"):
        assert risks(name) == approx(load_model(model).predict_proba(named)[:, 1])
    (tmp_path / "either.csv").write_text("vessels,age\n1,60\n2,70\n")
    assert np.isnan(risks("either.csv")).all()
    assert np.isfinite(risks("either.csv", "--level", "vessels", "1", "0")[0])


@pytest.fixture
def from_spss(medsel, saved, tmp_path):
    """The same model, from a file whose rhythm is coded 1 and 2, and which declares an age of 95 missing."""
    first = pd.read_csv(tmp_path / "first.csv").replace({"age": {999: 95}})
    first["rhythm"] = np.where(first.rhythm == "AF", 2, 1)
    about = {"variable_value_labels": {"rhythm": {1: "sinus", 2: "AF"}}, "missing_ranges": {"age": [95]}}
    pyreadstat.write_sav(first, tmp_path / "first.sav", **about)
    medsel("run", "panel", tmp_path / "first.sav", "--outcome", "stroke", "--positive", "yes", "--save", saved)


def rhythm_as(sinus, af):
    return lambda table: table.assign(rhythm=np.where(table.rhythm == "AF", af, sinus))


def test_codes_take_the_training_labels_only_where_all_of_them_fit(from_spss, predict):
    plain = predict()[1]
    assert predict(rhythm_as(1, 2))[1].equals(plain)
    assert set(predict(rhythm_as(0, 1))[1].decision) == {"undecided"}


@pytest.mark.parametrize(("sinus", "af"), [(0, 1), (2, 1), (2, 3)])
def test_the_users_matches_outrank_the_training_labels(from_spss, predict, sinus, af):
    options = ["--level", "rhythm", sinus, "sinus", "--level", "rhythm", af, "AF", "--level", "rhythm", "typo", "AF"]
    found, rows = predict(rhythm_as(sinus, af), *options)
    assert rows.equals(predict()[1])
    assert "rhythm: the file has no level typo to match." in found["notes"]


def test_the_training_files_own_missing_codes_stay_missing(from_spss, predict):
    assert "age is missing" in predict(lambda table: table[:1].assign(age=95))[1].note[0]


def test_a_code_in_a_measured_outcome_holds_up_the_validation(medsel, predict, saved, tmp_path):
    roles = ["--outcome", "age", "--threshold", "60", "--positive", "above", "--missing", "age=999"]
    medsel("run", "panel", tmp_path / "first.csv", *roles, "--save", saved)
    assert predict()[0]["external"] is not None
    assert predict(lambda table: table.assign(age=table.age.mask(table.index < 9, 888)))[0]["external"] is None


def test_a_model_from_python_reads_true_and_false(predict, tmp_path):
    def flagged(table):
        return table.assign(rhythm=table.rhythm == "AF")

    first, second = (flagged(pd.read_csv(tmp_path / name)) for name in ("first.csv", "second.csv"))
    model = PanelClassifier().fit(first[["rhythm"]], first.stroke)
    save_model(model, tmp_path / "python.json")
    rows = predict(flagged, model=tmp_path / "python.json")[1]
    assert rows.risk.to_numpy() == approx(model.predict_proba(second)[:, 1])


def test_python_doubts_a_code_as_the_command_does(saved):
    patients = pd.DataFrame({"age": [90, 888, "over ninety", 999, None], "rhythm": "AF"})
    assert load_model(saved).decide(patients).tolist() == ["yes", None, None, "yes", "yes"]
    assert load_model(saved).decide(patients, all_real=True).tolist() == ["yes", "yes", None, "yes", "yes"]
