"""The model file."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from medsel_core import InputError, PanelClassifier, load_model, save_model
from medsel_core.render.tables import csv_bytes, xlsx_bytes
from medsel_core.workflows.catalogue import METHODS
from tests.cohorts import example_cohort, planted

KEPT = Path(__file__).parents[1] / "formats"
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


@pytest.mark.parametrize("name", ["cutoff", "panel", "rules", "genetic", "neurofuzzy", "logistic"])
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


def test_a_saved_model_does_not_guess_which_word_means_ill(tmp_path):
    X, y = planted(0)
    with pytest.raises(InputError, match="positive="):
        save_model(PanelClassifier().fit(X, np.where(y, "cancer", "normal")), tmp_path / "model.json")


def test_a_model_that_holds_names_is_not_saved(tmp_path):
    X, y = planted(0, patients=40)
    model = PanelClassifier(markers=("who",)).fit(X.assign(who=[f"K{n}" for n in range(40)]), y)
    with pytest.raises(InputError, match="may identify patients"):
        save_model(model, tmp_path / "model.json")
