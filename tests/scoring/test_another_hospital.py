"""External validation from a model file, recalibration, and who counts as a new patient."""

import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import logit

from medsel_core import load_model, save_model
from medsel_core.data.features import Feature
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.scoring.population import Population
from medsel_core.scoring.training_overlap import rows_like, shared_rows
from medsel_core.stats.delong import auc_interval
from medsel_core.stats.risk_accuracy import RiskAccuracy, smooth_curve
from medsel_core.storage.model_file import open_model
from tests.hospitals import ROLES, hospital

FIRST = hospital(0)


@pytest.fixture
def validate(medsel, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FIRST.to_csv("first.csv", index=False)
    steps = ["--derive", "log_crp = log(crp)", "--where", "weight > 45", "--set", "markers=size,log_crp"]
    medsel("run", "panel", "first.csv", *ROLES, *steps, "--save", "m.json")

    def run(table, *options, model="m.json", **more):
        table.to_csv("new.csv", index=False)
        return medsel("predict", model, "new.csv", "--json", *options, **more)

    return run


@pytest.mark.parametrize(
    ("name", "patients", "expected"),
    [
        ("Budapest", 293, [0.836217, 0.789621, -0.707191, 0.795957, -1.021442, -0.392939, 0.609529, 0.982385]),
        ("Long Beach", 147, [0.627582, 0.986836, -0.088199, 0.384117]),
    ],
)
def test_calibration_agrees_with_r(shared, name, patients, expected):
    from statsmodels.formula.api import logit as logistic

    table = pd.read_csv(shared / "outcomes" / "heart_four_hospitals.csv").dropna(subset="max_heart_rate")
    table["y"] = (table.heart_disease == "yes") * 1
    fitted = logistic("y ~ age + sex + chest_pain + max_heart_rate", table[table.hospital == "Cleveland"]).fit(disp=0)
    new = table[table.hospital == name]
    risk, outcomes = fitted.predict(new).to_numpy(), YesNo.of(new.y)
    found = RiskAccuracy.of(risk, outcomes)
    values = [auc_interval(risk, outcomes), found.observed_over_expected, found.intercept, found.slope]
    limits = [found.intercept.low, found.intercept.high, found.slope.low, found.slope.high]
    assert len(new) == patients
    assert [*(each.value for each in values), *limits][: len(expected)] == approx(expected, abs=5e-6)


def test_copies_of_a_patient_do_not_narrow_the_intervals_and_the_band_holds_the_truth():
    rng = np.random.default_rng(0)
    risk = rng.uniform(0.05, 0.95, 1500)
    ill = rng.random(1500) < risk**2
    once = RiskAccuracy.of(risk, YesNo.of(ill))
    thrice = RiskAccuracy.of(np.tile(risk, 3), YesNo.of(np.tile(ill, 3), np.tile(np.arange(1500), 3)))
    assert (thrice.slope.value, thrice.slope.low) == approx((once.slope.value, once.slope.low), abs=0.02)
    grid, _, low, high = smooth_curve(risk, YesNo.of(ill))
    assert ((low < grid**2) & (grid**2 < high)).mean() > 0.8


@pytest.mark.parametrize(
    ("how", "verdict"),
    [
        ({}, "holds"),
        ({"intercept": 1.2}, "needs recalibrating"),
        ({"slope": 2}, "needs recalibrating"),
        ({"slope": 0.1}, "fails"),
    ],
)
def test_the_first_sentence_gives_the_verdict(validate, how, verdict):
    external = validate(hospital(1, 800, **how))["external"]
    assert external["verdict"] == verdict
    assert external["summary"].startswith(f"The model {verdict} here")


def test_a_report_needs_only_the_model_file_and_its_command_repeats_it(validate, medsel):
    found = validate(hospital(1).rename(columns={"ill": "dx"}), "--column", "ill", "dx", "--report", "r.html")
    report = Path("r.html").read_text("utf-8")
    for part in ("The two populations", "Decision curve", "Calibration slope", "sex: female", "size: mean (SD)"):
        assert part in report
    command = report[report.index("medsel predict") :].partition("<")[0]
    assert medsel(*shlex.split(command)[1:], "--json")["external"] == found["external"]


def test_a_renamed_outcome_gets_a_hint_and_five_rows_keep_their_id(validate):
    few = hospital(1, 5).rename(columns={"ill": "dx", "patient_id": "bed"}).assign(bed=[7, 12, 3, 40, 9])
    assert "dx holds that outcome" in validate(few, "--output", "out.csv")["notes"][-1]
    assert pd.read_csv("out.csv").bed.tolist() == [7, 12, 3, 40, 9]
    assert "needs a validation" in validate(few, "--report", "r.html", fails=True)


def test_recalibration_mends_the_risks_and_leaves_the_answers_and_the_original(validate):
    before, there = Path("m.json").read_bytes(), hospital(1, 800, intercept=1, slope=2).query("weight > 45")
    found = validate(there, "--recalibrate", "n.json", "--card", "c.html")
    assert Path("m.json").read_bytes() == before
    (done,) = open_model(Path("n.json")).recalibrations
    assert (done.parent, done.parent_checksum) == ("m.json", json.loads(before)["checksum"])
    assert done.slope == approx(found["external"]["calibration_slope"])
    assert 0.9 < found["recalibration"]["validated"]["calibration_slope"] < 1  # the apparent one would be 1
    old, new = load_model("m.json"), load_model("n.json")
    odds = [logit(model.predict_proba(there)[:, 1]) for model in (old, new)]
    assert odds[1] == approx(done.intercept + done.slope * odds[0])
    assert new.predict_proba(there)[:, 1].mean() == approx((there.ill == "yes").mean())
    assert list(old.decide(there)) == list(new.decide(there))
    card = Path("c.html").read_text("utf-8")
    assert "Recalibrated from m.json" in card and f"it found {found['external']['sensitivity']:.0%}" in card
    assert f"In {done.table}: patients by answer" in card and "Cross-validated: patients" not in card
    assert validate(there, model="n.json")["external"] is None
    assert validate(hospital(2, 3000, intercept=1, slope=2), model="n.json")["external"]["verdict"] == "holds"
    assert validate(there, "--recalibrate", "i.json", "--refit", "intercept")["recalibration"]["slope"] == 1
    assert "overwritten" in validate(there, "--recalibrate", "m.json", fails=True)


def test_shared_patients_are_left_out_but_equal_ids_are_not(validate):
    new = hospital(1).query("weight > 45")
    assert validate(new, "--training", "first.csv")["external"]["patients"] == len(new)
    again = FIRST.query("weight > 45")[:40].assign(patient_id=np.arange(40) + 9000)
    found = validate(pd.concat([new, again]), "--training", "first.csv")
    assert found["external"]["patients"] == len(new)
    assert "leave out 40 patients who helped" in found["notes"][-1]


def test_a_patient_is_found_though_one_measurement_was_corrected():
    rng = np.random.default_rng(0)
    old, new = (pd.DataFrame(rng.normal(50, 20, (300, 6)).round(), columns=list("abcdef")) for _ in range(2))
    new.iloc[7] = old.iloc[3] + [0, 0, 1, 0, 0, 0]
    assert np.flatnonzero(shared_rows(old, new)).tolist() == [7]


def test_totals_know_the_training_table_without_a_digest_and_seldom_mistake_another(validate):
    assert "digest" not in Path("m.json").read_text("utf-8")
    assert validate(FIRST[3:].round({"crp": 1}))["external"] is None
    rng, features = np.random.default_rng(0), [Feature("a"), Feature("b"), Feature("c", ("x", "y"))]

    def sample(n):
        values = np.column_stack([rng.normal(size=(n, 2)) @ [[1, 0.9], [0, 0.4]], rng.integers(0, 2, n)])
        return values, rng.random(n) < 0.4

    values, ill = sample(100)
    population = Population.of(features, values, YesNo.of(ill))
    assert sum(bool(rows_like(population, *sample(n))) for n in [60, 100, 250] * 100) <= 2


def test_a_model_that_is_loaded_and_saved_again_keeps_its_derivation(validate):
    save_model(load_model("m.json"), "again.json")
    assert json.loads(Path("again.json").read_bytes()) == json.loads(Path("m.json").read_bytes())
    save_model(load_model("m.json").with_limits(cutoff=0.5), "moved.json")
    moved = open_model(Path("moved.json"))
    assert moved.recipe == open_model(Path("m.json")).recipe
    assert "limits were moved" in moved.cautions[0]
    save_model(load_model("m.json").set_params(markers=("size",)).fit(FIRST[["size"]], FIRST.ill), "refit.json")
    assert open_model(Path("refit.json")).derivation is None
