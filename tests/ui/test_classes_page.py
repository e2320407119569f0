"""Several classes on the pages. The cards are worked from their printed text alone."""

import html
import re

import pandas as pd

from medsel_core import load_model
from medsel_core.wording import percent


def holds(condition, **values):
    """Such as `1 ≤ fibrosis < 3`."""
    return eval(condition.replace("≥", ">=").replace("≤", "<=").replace("AND", "and"), values)


def text_of(markup):
    return html.unescape(re.sub(r"<[^>]+>", "", markup)).strip()


def tables_of(card):
    return [
        [list(map(text_of, re.findall(r"<t[hd]\b.*?</t[hd]>", row, re.S))) for row in table.split("</tr>")[:-1]]
        for table in re.findall(r"<table.*?</table>", card, re.S)
    ]


def is_in(band, value):
    if pd.isna(value) or isinstance(value, str) or band == "missing":
        return band == ("missing" if pd.isna(value) else value)
    return holds(band.replace(" to ", " ≤ x ") if " to " in band else f"x {band}", x=value)


def test_a_card_of_rules_for_six_diagnoses_works_by_hand(user, shared):
    path = shared / "outcomes/dermatology.csv"
    user.go().upload(path).choose("Outcome", "diagnosis").click("As separate classes")
    user.go("rules").sees("most often confuses pityriasis rosea with seborrhoeic dermatitis")
    card, model = text_of(user.download("Bedside card").read_text()), load_model(user.download("Model file"))
    rules = re.findall(r"IF (.*?) THEN (?:raised chance of )?(.*?): .*?\[\+(\d+) point", card)
    lead = int(re.search(r"leads the next by less than (\d+)", card)[1])
    table, answers = pd.read_csv(path), []
    assert {diagnosis for _, diagnosis, _ in rules} == set(table["diagnosis"])
    for patient in table.to_dict("records"):
        totals = dict.fromkeys(model.classes_, 0)
        for premise, diagnosis, points in rules:
            totals[diagnosis] += int(points) * holds(premise, **patient)
        second, first = sorted(totals, key=totals.get)[-2:]
        answers.append(first if totals[first] - totals[second] >= lead else None)
    assert answers == model.decide(table).tolist()


def test_an_ordered_score_works_by_hand(user, shared):
    path = shared / "cohorts/heart_cleveland.csv"
    user.go().upload(path).choose("Outcome", "disease_grade").click("As grades, in an order").go("points")
    card, model = user.download("Bedside card").read_text(), load_model(user.download("Model file"))
    (heading, *measurements), *risk_tables, _ = tables_of(card)
    risks = {int(total): shares for rows in risk_tables for total, *shares in [*zip(*rows, strict=True)][1:]}
    bands = re.findall(r"IF (.*?) THEN disease_grade (\d)", text_of(card))
    table = pd.read_csv(path)
    for patient, grade, own in zip(
        table.to_dict("records"), model.decide(table), model.predict_proba(table), strict=True
    ):
        total = sum(
            int(points.split()[0])
            for name, *cells in measurements
            for points, cell in zip(heading[1:], cells, strict=True)
            if cell and any(is_in(band, patient[name]) for band in cell.split("; "))
        )
        assert [int(each) for band, each in bands if holds(band, total=total)] == [grade]
        assert risks[total] == list(map(percent, own))


def test_the_alphabet_is_never_proposed_as_an_order(user):
    user.example("Causes of jaundice (simulated)").click("As grades, in an order").sees("the mildest first")
    assert user.study.cohort is None
    for cause in ("haemolysis", "viral hepatitis", "alcoholic hepatitis", "bile duct obstruction"):
        user.choose("From mildest to worst", cause)
    assert user.study.cohort.outcomes.ordered and user.study.cohort.labels.levels[0] == "haemolysis"


def test_the_genetic_page_has_a_search_for_each_class(user, tmp_path):
    table = pd.DataFrame({"a": range(12), "b": [3, 1, 4] * 4, "grade": sorted("xyz" * 4)})  # too few to validate
    table.assign(a=table.a * 1.5 + table.b * 2).to_csv(tmp_path / "t.csv", index=False)
    user.go().upload(tmp_path / "t.csv").choose("Outcome", "grade").go("risk_factors").sees("one against the rest")


def test_explore_draws_a_pinned_run(user):
    user.example("Causes of jaundice (simulated)").go("markers").go("explore").click("History and pinned runs")
    user.sees("most often confuses")
