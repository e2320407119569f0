"""Files that the first release wrote open whole, and give the answers that it gave."""

from functools import cache
from pathlib import Path

import pandas as pd
import pytest
from pytest import approx

from medsel_core import load_model
from medsel_core.data.cohort.building import build_cohort
from medsel_core.data.cohort.roles import Roles
from medsel_core.data.reading import reread
from medsel_core.storage.chosen import OwnLimits
from medsel_core.storage.study_file import read_study
from medsel_core.workflows.catalogue import METHODS
from medsel_core.workflows.result import run

KEPT = Path(__file__).parents[1] / "formats" / "clinic-1"
ANSWERS = pd.read_csv(KEPT / "answers.csv")
GLUCOSE = "glucose (mmol/L)"


@cache
def kept_study(name):
    return read_study(name, (KEPT / f"{name}.medsel").read_bytes())


@pytest.mark.parametrize("name", ANSWERS.model.unique())
def test_a_model_scores_a_new_file_as_it_did(name, medsel, tmp_path):
    released = ANSWERS[ANSWERS.model == name]
    medsel("predict", KEPT / f"{name}.json", KEPT / released.file.iloc[0], "--output", tmp_path / "scored.csv")
    scored = pd.read_csv(tmp_path / "scored.csv")
    assert list(scored.decision) == list(released.decision)
    assert list(scored.risk) == approx(list(released.risk), abs=1e-9, nan_ok=True)


def test_a_model_keeps_its_settings_and_its_positive_class():
    limits = load_model(KEPT / "limits.json")
    assert (limits.marker, limits.cutoff, limits.zone_low, limits.zone_high) == (GLUCOSE, 6.0, 5.6, 6.4)
    model, released = load_model(KEPT / "python.json"), ANSWERS[ANSWERS.model == "python"]
    assert list(model.classes_) == ["ill", "well"]
    risk = model.predict_proba(pd.read_csv(KEPT / "new-clean.csv"))[:, 0]
    assert list(risk) == approx(list(released.risk), abs=1e-3)  # the scored file rounds


def test_a_study_keeps_how_its_table_was_read():
    table = kept_study("settings").table
    for frame in (table.frame, reread(table, table.options).frame):
        assert list(frame) == [
            "who",
            "pain",
            "BP systolic",
            "BP diastolic",
            GLUCOSE,
            "crp (mg/L)",
            "smoker",
            "hba1c",
            "ill",
        ]
        assert list(frame.pain.cat.categories) == ["calm", "sore", "aching", "unbearable"]
        assert (frame.pain.cat.ordered, frame[GLUCOSE].isna().sum()) == (True, 3)
    labelled = kept_study("labels").table.frame
    assert (set(labelled.stage), labelled.age.isna().sum()) == ({"local", "regional", "distant"}, 2)


def test_a_study_keeps_its_roles_and_its_history_can_be_repeated():
    study = kept_study("settings")
    cohort = build_cohort(study.table, study.roles)
    assert (cohort.outcomes.patients, cohort.outcomes.cases, "hba1c" in cohort.X) == (60, 30, False)
    assert [trial.validated_auc for trial in study.history] == approx([0.82060, 0.78287, 0.75694], abs=1e-5)
    by_hand = study.history[2]
    result = run(METHODS[by_hand.method], cohort, by_hand.settings, by_hand.seed)
    assert result.validated.auc.value == approx(by_hand.validated_auc, abs=0.02)


def test_a_study_keeps_its_settings_by_their_declared_names():
    study = kept_study("settings")
    panel, rules, cutoff = (study.settings[name] for name in ("panel", "rules", "cutoff"))
    assert (study.seed, panel.preset) == (7, "published")
    assert panel.changes == {"recommended": {"max_markers": 4}, "published": {"max_markers": 2}}
    assert rules.changes["recommended"] == {"beta": 0.2, "own_cuts": ["BP systolic=140", "BP systolic=160"]}
    assert cutoff.limits == (OwnLimits((GLUCOSE,), {"cutoff": 6.0, "zone_low": 5.6, "zone_high": 6.4}),)
    assert (study.page["panels.view"], study.page["prevalence"]) == ("ROC", 4.0)
    assert kept_study("unfinished").roles == Roles("hba1c", "below", patient="who", ignore=("ill",))
