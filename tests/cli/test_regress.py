"""The values are R's."""

import numpy as np
import pandas as pd
from pytest import approx
from scipy.special import logit

from medsel_core import load_model
from medsel_core.views.regression.model import rulers


def terms(*names):
    return [f"--term={name}" for name in names]


def heart(shared):
    return shared / "cohorts" / "saheart.csv", "--outcome=chd", "--positive=1"


def test_odds_ratios_and_the_likelihood_ratio_test(medsel, shared):
    base = terms("age", "tobacco_kg", "family_history")
    rows = medsel("regress", *heart(shared), *base, "--term=ldl", "--json")["terms"]
    assert [row["ratio"] for row in rows] == approx([1.045027, 1.084046, 2.519642, 1.182445], abs=1e-6)
    assert [row["level"] for row in rows] == [None, None, "Present", None]
    # R's glm takes its variance from the weights of the step before its last, which moves the sixth digit.
    assert (rows[2]["ratio_low"], rows[2]["ratio_high"]) == approx((1.626931, 3.902191), rel=1e-5)
    [ldl] = medsel("regress", *heart(shared), *base, "--added=ldl", "--json")["added"]
    assert (ldl["chi_squared"], ldl["p"]) == (approx(9.941538, abs=1e-6), approx(0.0016159, abs=1e-7))


def test_only_the_marker_that_looks_worse_alone_adds_anything(medsel, shared, tmp_path):
    study = shared / "cohorts" / "asah.csv", "--outcome=outcome", "--positive=Poor", *terms("age", "gender", "wfns")
    report = tmp_path / "report.html"
    s100b, ndka = medsel("regress", *study, "--added=s100b", "--added=log(ndka)", "--report", report, "--json")["added"]
    assert (s100b["p"], ndka["p"]) == (approx(0.26579, abs=1e-5), approx(0.0019026, abs=1e-7))
    assert ndka["auc_gain"] > s100b["auc_gain"]
    text = report.read_text()
    assert "log(ndka) adds to age, gender and wfns" in text and "s100b is not shown to add" in text


def test_hazard_ratios_and_proportionality(medsel, shared):
    roles = "--outcome=status", "--positive=2", "--negative=*", "--time=time", "--horizon=1826"
    named = terms("age", "log(bili)", "albumin")
    found = medsel("regress", shared / "outcomes" / "pbc.csv", *roles, *named, "--json")
    slopes, highs = (np.log([row[key] for row in found["terms"]]) for key in ("ratio", "ratio_high"))
    assert found["measure"] == "hazard ratio"
    assert slopes == approx([0.0408465, 0.9409186, -0.9875013], abs=1e-7)
    assert (highs - slopes) / 1.959964 == approx([0.0076142, 0.0806118, 0.1966913], abs=1e-7)


def test_proportionality_is_tested_as_by_cox_zph(medsel, shared):
    roles = "--outcome=status", "--positive=1", "--time=time", "--horizon=1826"
    named = terms("rx", "age", "sex", "obstruct")
    found = medsel("regress", shared / "outcomes" / "colon_trial.csv", *roles, *named, "--json")
    assert [row["p_proportional"] for row in found["terms"][1:]] == approx(
        [0.468663, 0.684429, 0.119193, 0.127775], abs=1e-6
    )
    assert found["terms"][-1]["comparison"] == "1 against 0"


def test_clustered_hazard_ratios_allow_for_tied_times(medsel, tmp_path):
    row = np.arange(120)
    x, z = row * 7 % 11, row // 2 % 5
    frame = pd.DataFrame(
        {"patient": row // 2, "x": x, "z": z, "t": 1 + (row * 5 % 13 + x) // 2, "e": (row % 7 > 1) * 1}
    )
    frame.to_csv(tmp_path / "eyes.csv", index=False)
    roles = "--outcome=e", "--positive=1", "--time=t", "--horizon=6", "--patient=patient"
    rows = medsel("regress", tmp_path / "eyes.csv", *roles, *terms("x", "z"), "--json")["terms"]
    errors = [np.log(row["ratio_high"] / row["ratio"]) / 1.959964 * (59 / 60) ** 0.5 for row in rows]
    assert errors == approx([0.0382034, 0.0691233], abs=1e-7)


def test_where_death_competes_the_model_ranks_by_risk_and_not_by_hazard(medsel, shared):
    roles = "--outcome=first_event", "--positive=progression", "--competing=death", "--time=months", "--horizon=240"
    asked = *terms("age", "sex"), "--added=mspike", "--json"
    found = medsel("regress", shared / "outcomes" / "mgus.csv", *roles, *asked)
    assert found["terms"][0]["ratio"] == approx(1.013124, abs=1e-6)  # yet the old die before they progress
    assert found["added"][0]["base_auc"] > 0.55


def test_a_ratio_that_reverses_is_named(medsel, tmp_path):
    rng = np.random.default_rng(0)
    arm = np.arange(300) % 2
    frame = pd.DataFrame({"arm": arm, "size": rng.normal(size=300), "died": (rng.random(300) < 0.8) * 1})
    frame.assign(days=100 * rng.weibull(np.where(arm, 0.6, 2.5))).to_csv(tmp_path / "trial.csv", index=False)
    roles = "--outcome=died", "--positive=1", "--time=days", "--horizon=80"
    notes = medsel("regress", tmp_path / "trial.csv", *roles, *terms("arm", "size"), "--json")["notes"]
    assert [note.split(" (")[0] for note in notes if "proportional" in note] == ["Hazards are not proportional for arm"]


def test_the_saved_model_and_its_nomogram_give_the_risks_of_the_ratios(medsel, shared, tmp_path):
    saved, card = tmp_path / "model.json", tmp_path / "card.html"
    medsel(
        "run",
        "regression",
        *heart(shared),
        "--set=terms=age,tobacco_kg,family_history,ldl",
        "--save",
        saved,
        "--card",
        card,
    )
    model = load_model(saved)
    patients = pd.DataFrame({"age": 40, "tobacco_kg": 10, "family_history": ["Absent", "Present"], "ldl": 4})
    risks = model.predict_proba(patients)[:, 1]
    assert np.exp(np.diff(logit(risks))) == approx(2.519642, abs=1e-6)
    assert "if Present" in card.read_text()

    _, *parts, total, risk = rulers(model.predictor_, model.labels_)
    points = sum(
        part.places[part.marks.index(mark)] for part, mark in zip(parts, ["40", "10", "Absent", "4"], strict=True)
    )
    shown = logit([float(mark.strip("%")) / 100 for mark in risk.marks])
    assert np.interp(100 * points / float(total.marks[-1]), risk.places, shown) == approx(logit(risks[0]))


def test_rileys_criteria(medsel):
    size = medsel("sample-size", "--parameters=24", "--prevalence=0.174", "--r2=0.288", "--json")
    criteria = [size[name] for name in ("for_shrinkage", "for_optimism", "for_overall_risk", "patients")]
    assert criteria == [623, 662, 221, 662]
    assert "between 0 and 0.603" in medsel(
        "sample-size", "--parameters=2", "--prevalence=0.174", "--r2=0.7", fails=True
    )
