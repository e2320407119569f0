"""The commands, as a script would call them."""

import subprocess
import sys

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score


def test_inspect_tells_kinds_and_gaps(medsel, cleveland):
    found = medsel("inspect", cleveland[0], "--json")
    columns = {column["name"]: column for column in found["columns"]}
    assert found["rows"] == 303
    assert columns["age (years)"]["mean"] == pytest.approx(54.4389, abs=1e-4)
    assert (columns["thallium scan"]["kind"], columns["thallium scan"]["missing"]) == ("category", 2)


def test_markers_agree_with_scikit_learn(medsel, cleveland):
    table = pd.read_csv(cleveland[0])
    found = {marker["name"]: marker for marker in medsel("markers", *cleveland, "--json")["markers"]}
    rate = found["max heart rate (bpm)"]
    assert (rate["direction"], rate["n"], len(found)) == ("lower", 303, 13)
    assert rate["auc"] == pytest.approx(roc_auc_score(table["heart disease"] == "yes", -table["max heart rate (bpm)"]))
    assert "Worse when" in medsel("markers", *cleveland)


def test_run_takes_settings_and_leads_with_validated_figures(medsel, cleveland):
    found = medsel("run", "panel", *cleveland, "--set", "max_markers=3", "--ignore", "chest pain", "--json")
    assert len(found["selected_features"]) == 3
    assert "chest pain" not in found["selected_features"]
    assert 0.5 < found["validated"]["auc_low"] < found["validated"]["auc"] < found["apparent"]["auc"]
    text = medsel("run", "cutoff", *cleveland)
    assert text.index("Validated") < text.index("Apparent")


@pytest.mark.parametrize(
    ("method", "extra", "sentence"),
    [
        ("forest", [], "no method forest; choose cutoff"),
        ("panel", ["--set", "size=3"], "no setting size; choose from"),
        ("panel", ["--set", "shrinkage=nan"], "shrinkage must be a number from 0 to 1"),
        ("panel", ["--set", "shrinkage"], "NAME=VALUE"),
        ("panel", ["--preset", "best"], "recommended or published"),
        ("cutoff", ["--set", "marker=troponin"], "troponin is not among the predictors"),
        ("cutoff", ["--set", "cutoff=3"], "name that marker"),
    ],
)
def test_a_mistake_gets_one_sentence(medsel, cleveland, method, extra, sentence):
    (line,) = medsel("run", method, *cleveland, *extra, fails=True).splitlines()
    assert sentence in line


def test_an_empty_or_absent_file_gets_one_sentence(medsel, tmp_path):
    (tmp_path / "blank.csv").touch()
    assert "empty" in medsel("inspect", tmp_path / "blank.csv", fails=True)
    assert "no file" in medsel("inspect", tmp_path / "absent.csv", fails=True)


def test_markup_in_a_name_is_printed_as_typed(medsel, tmp_path):
    (tmp_path / "odd.csv").write_text("[red]a[/red],:smile:\n1,2\n3,5\n")
    text = medsel("inspect", tmp_path / "odd.csv")
    assert "[red]a[/red]" in text
    assert ":smile:" in text


def test_help_imports_nothing_heavy():
    probe = "import sys, medsel_core.cli; print(sorted({'pandas', 'numba', 'sklearn', 'streamlit'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "[]"
