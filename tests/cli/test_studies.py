"""A saved study in place of FILE."""

import json
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from pytest import approx

KEPT = Path(__file__).parents[1] / "formats" / "clinic-1"
STUDY, GLUCOSE = KEPT / "settings.medsel", "glucose (mmol/L)"


@pytest.fixture
def spelt_out(tmp_path):
    """The study's own file, with the options that say what the study says."""
    (tmp_path / "clinic.csv").write_bytes(zipfile.Path(STUDY, "source").read_bytes())
    reading = ["--missing=glucose=999", "--unit=glucose=mmol/L", "--order=pain=calm,sore,aching,unbearable"]
    return [tmp_path / "clinic.csv", *reading, "--outcome=ill", "--positive=yes", "--patient=who", "--ignore=hba1c"]


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("panel", ["--preset=published", "--set=max_markers=2"]),
        ("rules", ["--set=own_cuts=BP systolic=140,BP systolic=160"]),
        (
            "cutoff",
            [
                f"--set={each}"
                for each in (f"marker={GLUCOSE}", "rule=youden", "cutoff=6", "zone_low=5.6", "zone_high=6.4")
            ],
        ),
    ],
)
def test_a_study_gives_what_its_options_would(medsel, spelt_out, method, settings):
    found = medsel("run", method, STUDY, "--json")
    typed = medsel("run", method, *spelt_out, *settings, "--seed=7", "--json")
    assert all(found[key] == typed[key] for key in ("settings", "seed", "model", "validated"))


def test_options_override_the_study(medsel):
    found = medsel("run", "panel", STUDY, "--preset=recommended", "--seed=0", "--keep=hba1c", "--set=clip=0", "--json")
    assert (found["settings"]["max_markers"], found["settings"]["clip"], found["seed"]) == (4, 0, 0)
    assert "hba1c" in found["selected_features"]
    markers = medsel("markers", STUDY, "--outcome=smoker", "--positive=1", "--unit=glucose=mM", "--json")
    names = {marker["name"] for marker in markers["markers"]}
    assert (markers["patients"], "glucose (mM)" in names, "hba1c" in names) == (60, True, False)
    columns = medsel("inspect", STUDY, "--missing=smoker=0", "--json")["columns"]
    assert [column["name"] for column in columns if column["missing"]] == [GLUCOSE, "smoker"]


@pytest.mark.parametrize("change", ["--positive=no", "--set=marker=smoker"])
def test_limits_set_by_hand_do_not_pass_to_another_score(medsel, change):
    assert medsel("run", "cutoff", STUDY, change, "--json")["settings"]["cutoff"] is None


def test_what_a_study_or_a_file_leaves_open_is_asked_for(medsel, spelt_out):
    assert "--outcome" in medsel("markers", spelt_out[0], fails=True)
    assert "--positive" in medsel("markers", STUDY, "--outcome=smoker", fails=True)
    assert medsel("markers", KEPT / "unfinished.medsel", "--threshold=6.5", "--json")["patients"] == 60
    assert "both left out and put back" in medsel("markers", STUDY, "--ignore=pain", "--keep=pain", fails=True)


def test_a_study_is_scored_as_its_file_is(medsel, spelt_out, tmp_path):
    for source, name in ((STUDY, "a.csv"), (spelt_out[0], "b.csv")):
        medsel("predict", KEPT / "panel.json", source, "--output", tmp_path / name)
    assert list(pd.read_csv(tmp_path / "a.csv").risk) == list(pd.read_csv(tmp_path / "b.csv").risk)


def test_a_released_programme_is_judged_as_it_was(medsel):
    found = medsel("effect", KEPT / "programme.medsel", "--json")["features"]
    released = json.loads((KEPT / "programme-answers.json").read_bytes())["features"]
    assert [(each["name"], each["verdict"]) for each in found] == [("sbp", "better"), ("walk", "better")]
    for key in ("e", "adjusted_difference"):
        assert [each[key] for each in found] == approx([each[key] for each in released])
    later = medsel("effect", KEPT / "programme.medsel", "--after=month 12", "--json")["features"]
    assert later[0]["adjusted_difference"] < released[0]["adjusted_difference"] - 3
