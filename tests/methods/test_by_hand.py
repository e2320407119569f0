"""A reader who follows a model's printed lines gets the model's own risk. Nothing here looks inside a predictor."""

import math
import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from medsel_core import CutoffClassifier
from medsel_core.workflows.catalogue import METHODS
from tests.cohorts import planted

NUMBER = r"-?[\d.]+"
FUNCTIONS = {"exp": math.exp, "tanh": math.tanh, "asinh": math.asinh, "atanh": math.atanh, "ln": math.log}


def work_out(text, known):
    text = re.sub(r"(\d) ([xh]\d)", r"\1 × \2", text)
    for name in sorted(known, key=len, reverse=True):
        text = text.replace(name, f"({known[name]!r})")
    return eval(text.replace("−", "-").replace("×", "*"), FUNCTIONS)


def without_blanks(text):
    return text.replace("− ", "-").replace("+ ", "")


def if_missing(line):
    return float(re.search(rf"({NUMBER})%? if missing", without_blanks(line))[1])


def held(line, value):
    low, high = map(float, re.search(rf"held within ({NUMBER}) to ({NUMBER})", line).groups())
    return if_missing(line) if pd.isna(value) else min(max(value, low), high)


def by_level(line, level):
    if pd.isna(level):
        return if_missing(line)
    return float(re.search(rf"({NUMBER}) if {level}\b", without_blanks(line))[1])


def panel_score(lines, patient):
    name, total = lines[0].split(" = ")
    total = float(total)
    for line in (line for line in lines if line.startswith("    ")):
        if term := re.search(rf"({NUMBER}) × (\w+)", without_blanks(line)):
            total += float(term[1]) * held(line, patient[term[2]])
        else:
            total += by_level(line, patient[re.search(r"(\w+):", line)[1]])
    return {name: total}


def holds(condition, patient):
    name = re.search(r"[a-z]\w+", condition)[0]
    if pd.isna(patient[name]):
        return False
    if " is " not in condition:
        return work_out(condition.replace("≥", ">=").replace("≤", "<="), {name: patient[name]})
    words = condition.split(" is ")[1].split()
    if name != "grade":
        return patient[name] in words
    first, own = GRADES.index(words[0]), GRADES.index(patient[name])
    if words[-1] in ("more", "less"):
        return own >= first if words[-1] == "more" else own <= first
    return first <= own <= GRADES.index(words[-1])


def rules_total(lines, patient):
    rules = re.findall(r"IF (.*) THEN .*\[(.\d+) point", "\n".join(lines))
    held = (points for premise, points in rules if all(holds(each, patient) for each in premise.split(" AND ")))
    return {"total": sum(work_out(points, {}) for points in held)}


def network_score(lines, patient):
    known = {}
    for line in (line for line in lines if " = " in line and not line.startswith(("IF", "Risk of"))):
        name, text = line.split("  [")[0].split(" = ")
        if finding := re.search(r"\[(\w+) is (\w+)\]", text):
            value = patient[finding[1]]
            known[finding[0]] = if_missing(line) if pd.isna(value) else float(value == finding[2])
        elif column := re.match(r"\(([a-z]\w+) ", text):
            value = patient[column[1]]
            known[column[1]] = held(line, by_level(line, value) if isinstance(value, str) else value)
        known[name] = work_out(text, known)
    return known


def soft_rules_output(lines, patient):
    outputs, distances = [], []
    for line in lines:
        if line.startswith("Rule"):
            outputs.append(float(re.search(rf"output ({NUMBER})", line)[1]))
            distances.append(0.0)
        elif bell := re.search(rf"(\w+): centre ({NUMBER}), width ({NUMBER})", line):
            distances[-1] += ((held(line, patient[bell[1]]) - float(bell[2])) / float(bell[3])) ** 2
        elif table := re.search(r"(\w+): distance", line):
            distances[-1] += by_level(line, patient[table[1]])
    return {"network output": float(np.average(outputs, weights=np.exp(-np.array(distances))))}


SCORES = {
    "cutoff": lambda lines, patient: {"signal0": patient["signal0"]},
    "panel": panel_score,
    "logistic": panel_score,
    "rules": rules_total,
    "genetic": network_score,
    "neurofuzzy": soft_rules_output,
}
GRADES = ["none", "mild", "moderate", "severe"]


def risk_by_hand(name, printed, patient):
    lines = printed.splitlines()
    known = SCORES[name](lines, patient)
    if "risk (%)" in known:
        return known["risk (%)"] / 100
    if pd.isna(list(known.values())).any():
        return if_missing(lines[-1]) / 100
    return work_out(lines[-1].split("  [")[0].split(" = ")[1], known)


def study():
    X, y = planted(1, noise=0, shifts=(-1.5, 1.2, 1.2))
    X["signal0"] = 50 + 10 * X.signal0
    X["grade"] = pd.cut(X.pop("signal1"), [-9, 0, 0.6, 1.2, 9], labels=GRADES)
    X["scan"] = pd.cut(X.pop("signal2"), [-9, 0.3, 1, 9], labels=["clear", "patchy", "dense"]).astype(object)
    return X.mask(np.random.default_rng(0).random(X.shape) < 0.05), y


@pytest.mark.parametrize("name", SCORES)
def test_the_printed_lines_give_the_risk(name):
    X, y = study()
    model = METHODS[name].estimator().fit(X, y)
    patients = X[:60].to_dict("records")
    for _ in ("as fitted", "recalibrated"):
        by_hand = [risk_by_hand(name, model.describe(), patient) for patient in patients]
        tolerance = np.where(X[model.selected_features_][:60].isna().all(axis=1), 0.005, 1e-4)  # whole percents
        assert (abs(by_hand - model.predict_proba(X[:60])[:, 1]) <= tolerance).all()
        model.predictor_ = model.predictor_.recalibrated(-0.5, 0.8)


@pytest.mark.parametrize("column", ["grade", "scan"])
def test_a_category_prints_each_levels_risk(column):
    X, y = study()
    model = CutoffClassifier(marker=column).fit(X, y)
    table = model.describe().splitlines()[-1]
    by_hand = [
        int(re.search(rf"(\d+)% if [^;%]*{'missing' if pd.isna(level) else level}", table)[1]) for level in X[column]
    ]
    assert by_hand == approx(100 * model.predict_proba(X)[:, 1], abs=0.5)
