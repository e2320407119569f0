"""The model file, and scoring new patients with it."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score

from medsel_core import InputError, PanelClassifier, load_model, read_table, save_model
from medsel_core.analysis.catalogue import METHODS
from medsel_core.analysis.frozen import freeze
from medsel_core.analysis.result import run
from medsel_core.analysis.scoring import score_table
from medsel_core.data.reading import from_frame
from medsel_core.export.tables import csv_bytes, xlsx_bytes
from tests.cohorts import example_cohort, planted

KEPT = Path(__file__).parent / "formats"
every_method = pytest.mark.parametrize("name", METHODS)


@every_method
def test_a_saved_model_predicts_identically(name, tmp_path):
    cohort = example_cohort()
    X, y = cohort.X, np.where(cohort.outcomes.ill, "ill", "well")
    model = METHODS[name].estimator(positive="ill").fit(X, y)
    save_model(model, tmp_path / "model.json")
    loaded = load_model(tmp_path / "model.json")
    assert np.array_equal(loaded.predict_proba(X), model.predict_proba(X))
    assert list(loaded.decide(X)) == list(model.decide(X))
    assert (list(loaded.predict(X)), loaded.describe()) == (list(model.predict(X)), model.describe())


def test_a_model_fitted_to_an_array_scores_an_array(tmp_path):
    X, y = planted(0)
    X = X.to_numpy()[:, ::-1]
    model = PanelClassifier().fit(X, y)
    save_model(model, tmp_path / "model.json")
    assert np.array_equal(load_model(tmp_path / "model.json").predict_proba(X), model.predict_proba(X))


@every_method
def test_version_1_opens_for_good(name):
    """The kept files are never rewritten."""
    model, kept = load_model(KEPT / f"model-1-{name}.json"), pd.read_csv(KEPT / "model-1-scores.csv")
    assert model.predict_proba(kept)[:, 1] == approx(kept[f"{name} risk"].to_numpy(), abs=1e-6)
    assert [answer or "undecided" for answer in model.decide(kept)] == list(kept[f"{name} decision"])


@pytest.mark.parametrize(
    ("spoil", "sentence"),
    [
        (lambda text: text[: len(text) // 2], "damaged, or is not a medsel model"),
        (lambda text: '{"trees": []}', "not a medsel model"),
        (lambda text: "[1]", "not a medsel model"),
        (lambda text: text.replace('"version": 1', '"version": 99'), "newer medsel"),
        (lambda text: text.replace('"higher_is_worse": true', '"higher_is_worse": false'), "edited"),
    ],
)
def test_a_damaged_foreign_or_newer_file_is_refused(tmp_path, spoil, sentence):
    (tmp_path / "model.json").write_text(spoil((KEPT / "model-1-panel.json").read_text("utf-8")), "utf-8")
    with pytest.raises(InputError, match=sentence):
        load_model(tmp_path / "model.json")


def test_a_file_that_was_only_reformatted_opens(tmp_path):
    document = json.loads((KEPT / "model-1-panel.json").read_bytes())
    (tmp_path / "model.json").write_text(json.dumps(document, indent=4), "utf-8-sig", newline="\r\n")
    assert load_model(tmp_path / "model.json").selected_features_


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
    assert list(out.decision) == ["yes", "no", "no", "no", "yes", "undecided"]
    assert out.note.a == ""
    assert "rhythm has a category not seen in training" in out.note.b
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


def test_text_never_becomes_a_formula(tmp_path):
    from openpyxl import load_workbook

    frame = pd.DataFrame({"=1+1": ["=A1", "{=A1}", "@x", "-1.5", "+cmd"], "n": [-1.5, 0, 1, 2, 3]})
    (tmp_path / "table.xlsx").write_bytes(xlsx_bytes(frame))
    cells = load_workbook(tmp_path / "table.xlsx").active["A"]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in ["=1+1", *frame["=1+1"]]]
    written = pd.read_csv(io.BytesIO(csv_bytes(frame))).to_dict("list")
    assert written == {"'=1+1": ["'=A1", "{=A1}", "'@x", "-1.5", "'+cmd"], "n": [-1.5, 0, 1, 2, 3]}


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
def test_a_loaded_model_reads_an_array_in_the_original_order(tmp_path):
    X, y = planted(0, noise=1, shifts=(0.5, 1.5))
    model = PanelClassifier().fit(X, y)
    save_model(model, tmp_path / "model.json")
    assert np.array_equal(load_model(tmp_path / "model.json").predict_proba(X.to_numpy()), model.predict_proba(X))


def test_a_model_that_holds_names_is_not_saved(tmp_path):
    X, y = planted(0, patients=40)
    model = PanelClassifier(markers=("who",)).fit(X.assign(who=[f"K{n}" for n in range(40)]), y)
    with pytest.raises(InputError, match="may identify patients"):
        save_model(model, tmp_path / "model.json")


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
