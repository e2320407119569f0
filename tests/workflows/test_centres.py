"""Leaving out one centre at a time, and the split by date."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.optimize import brentq
from scipy.special import expit, logit
from scipy.stats import t
from sklearn.metrics import roc_auc_score

from medsel_core import PanelClassifier
from medsel_core.stats.estimate import Z95, Estimate
from medsel_core.stats.pooling import pooled_auc
from tests.hospitals import ROLES, hospital

MEASURED = ["size", "crp", "weight", "sodium", "sex"]


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    parts = [hospital(k, 120, intercept=k - 1.5).assign(unit=name, beds=100 * k + 50) for k, name in enumerate("ABCD")]
    table = pd.concat(parts, ignore_index=True)
    table["seen"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.random.default_rng(0).permutation(480), "D")
    table.to_csv("all.csv", index=False)
    return table


def held_out_auc(table, own):
    model = PanelClassifier().fit(table.loc[~own, MEASURED], table.ill[~own])
    return roc_auc_score(table.ill[own], model.predict_proba(table[own])[:, 1])


def test_each_centre_is_judged_by_a_search_that_never_saw_it(medsel, table, tmp_path):
    found = medsel("run", "panel", "all.csv", *ROLES, "--centre", "unit", "--json", "--report", "r.html")
    assert [(each["name"], each["patients"], each["trained_on"]) for each in found["centres"]] == [
        (name, 120, 360) for name in "ABCD"
    ]
    assert [each["auc"] for each in found["centres"]] == approx([held_out_auc(table, table.unit == k) for k in "ABCD"])
    assert found["centres"][0]["observed_over_expected_high"] < 1 < found["centres"][3]["observed_over_expected_low"]
    assert not {"unit", "beds"} & set(found["selected_features"])
    assert any("follows from unit: beds" in note for note in found["notes"])
    report = (tmp_path / "r.html").read_text("utf-8")
    assert "AUC by centre" in report and "--centre=unit" in report


def test_a_comparison_leaves_out_centres_and_one_without_cases_is_named(medsel, table):
    table.assign(ill=table.ill.mask(table.unit == "A", "no")).drop(columns="patient_id").to_csv("all.csv", index=False)
    found = medsel("compare", "all.csv", *ROLES, "--centre", "unit", "--method", "cutoff", "--json")
    assert [each["auc"] is None for each in found["centres"]] == [True, False, False, False]
    assert found["pooled"]["auc"] > 0.6
    assert found["pooled"]["new_centre_auc_low"] is None


def test_earlier_patients_train_and_later_ones_test(medsel, table):
    table.drop(columns=["patient_id", "unit", "beds"]).to_csv("all.csv", index=False)
    later = medsel("run", "panel", "all.csv", *ROLES, "--split-by", "seen", "--json")["later"]
    assert (later["trained_on"], later["patients"]) == (320, 160)
    assert later["auc"] == approx(held_out_auc(table, table.seen >= later["start"]))
    options = ["--split-by", "seen", "--split-at", "2020-02-01", "--json"]
    assert medsel("run", "cutoff", "all.csv", *ROLES, *options)["later"]["trained_on"] == 31


@pytest.mark.parametrize(
    ("options", "why"),
    [
        (["--centre", "unit", "--keep", "unit"], "cannot be put back"),
        (["--centre", "ill"], "another part"),
        (["--centre", "crp"], "names from 2 to"),
        (["--split-by", "sex"], "cannot order"),
        (["--split-by", "seen", "--split-at", "spring"], "a date like"),
        (["--split-by", "seen", "--split-at", "1999-01-01"], "one side"),
    ],
)
def test_a_column_that_cannot_divide_the_patients_is_refused(medsel, table, options, why):
    assert why in medsel("run", "cutoff", "all.csv", *ROLES, *options, fails=True)


def test_pooling_follows_paule_and_mandel_on_the_logit_scale():
    areas, errors = np.array([0.62, 0.84, 0.9, 0.75, 0.8]), np.array([0.04, 0.02, 0.02, 0.06, 0.03])
    y, v = logit(areas), (errors / (areas * (1 - areas))) ** 2

    def mean(tau2):
        return np.average(y, weights=1 / (v + tau2))

    tau2 = brentq(lambda tau2: ((y - mean(tau2)) ** 2 / (v + tau2)).sum() - 4, 0, 10)
    variance = 1 / (1 / (v + tau2)).sum()
    pooled = pooled_auc([Estimate(a, a - Z95 * e, a + Z95 * e) for a, e in zip(areas, errors, strict=True)])
    assert pooled.mean.low == approx(expit(mean(tau2) - t.ppf(0.975, 4) * variance**0.5))
    assert pooled.new_centre.high == approx(expit(mean(tau2) + t.ppf(0.975, 3) * (variance + tau2) ** 0.5))
