"""Several classes from the command: roles, other hospitals, Compare and Explore."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score, roc_auc_score

GRADES = ["none or slight", "moderate", "grave"]
CLASSES = ["a.csv", "--outcome", "state"]
ORDERED = [*CLASSES, "--order", f"state={','.join(GRADES)}"]


def patients(seed, n=150):
    rng = np.random.default_rng(seed)
    k = rng.integers(3, size=n)
    table = pd.DataFrame({"urea": rng.normal(10 + 2 * k), "crp": rng.normal(20 + 2 * (k == 2))}).round(2)
    return table.assign(state=np.take(GRADES, k))


@pytest.fixture(autouse=True)
def hospitals(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    patients(0).to_csv("a.csv", index=False)
    patients(1).to_csv("b.csv", index=False)


def test_grades_keep_their_order_in_another_hospital_and_each_has_its_own_auc(medsel):
    medsel("run", "panel", *ORDERED, "--save", "m.json")
    external = medsel("predict", "m.json", "b.csv", "--output", "out.csv", "--json")["external"]
    answers, truth = pd.read_csv("out.csv"), patients(1)["state"]
    kappa = cohen_kappa_score(truth, answers["decision"], labels=GRADES, weights="quadratic")
    assert external["weighted_kappa"] == pytest.approx(kappa)
    printed = medsel("predict", "m.json", "b.csv", "--report", "r.docx")
    for grade in GRADES:
        table = printed.split(f"Discrimination and calibration: {grade}")[1]
        shown = float(table.split("AUC")[1].split()[0])
        assert shown == pytest.approx(roc_auc_score(truth == grade, answers[f"risk_{grade}"]), abs=0.005)


def test_a_hospital_that_lacks_a_class_is_judged_on_the_others(medsel):
    medsel("run", "panel", *CLASSES, "--save", "m.json")
    patients(1).query("state != 'grave'").to_csv("two.csv", index=False)
    assert "Nobody here has “grave”" in medsel("predict", "m.json", "two.csv", "--report", "r.html")
    external = medsel("predict", "m.json", "two.csv", "--json")["external"]
    assert external["verdict"] != "holds"
    assert [each["auc"] is None for each in external["classes"]] == [True, False, False]

    table = pd.concat([patients(0).assign(site="A"), patients(1).assign(site="B"), pd.read_csv("two.csv")[:40]])
    table.fillna({"site": "C"}).assign(crp=lambda all: all.crp + np.arange(len(all)) / 1e3).to_csv("a.csv", index=False)
    centres = medsel("run", "panel", *CLASSES, "--centre", "site", "--json")["centres"]
    assert [centre["auc"] > 0.8 for centre in centres] == [True] * 3


def test_a_small_class_is_named_and_can_be_joined_or_left_out(medsel):
    for name, seed in (("a.csv", 0), ("b.csv", 1)):
        table = patients(seed)
        table.loc[:2, "state"] = "slight"
        table.to_csv(name, index=False)
    refusal = medsel("run", "panel", *CLASSES, fails=True)
    assert "3 with slight" in refusal and "--merge" in refusal and "--omit" in refusal
    for choice, analysed in (
        ("--omit=slight", 147),
        ("--merge=slight=none or slight", 150),
        ("--merge=slight=grave", 150),
    ):
        assert medsel("run", "panel", *CLASSES, choice, "--save", "m.json", "--json")["patients"] == analysed
        assert medsel("predict", "m.json", "b.csv", "--json")["external"]["patients"] == analysed


def test_a_model_for_each_class_is_not_recommended_as_the_simplest(medsel):
    methods = ["--method", "cutoff", "--method", "panel", "--margin", "0.3"]
    assert medsel("compare", *CLASSES, *methods).startswith("Marker panel")
    assert medsel("compare", *ORDERED, *methods).startswith("Single marker")


def test_what_cannot_be_done_is_refused_before_the_work(medsel):
    assert "has no effect" in medsel("sweep", "panel", *CLASSES, "--vary", "shrinkage=0,1", fails=True)
    refusal = medsel("run", "points", *ORDERED, "--calculator", "c.html", "--save", "m.json", fails=True)
    assert "use the bedside card" in refusal and not Path("m.json").exists()
