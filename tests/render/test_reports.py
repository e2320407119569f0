"""Reports and cards: their numbers, their command, and how they print."""

import html
import io
import re
import shlex

import numpy as np
import pytest
from pypdf import PdfReader

from medsel_core import InputError, load_model, read_table
from medsel_core.data.cohort.building import build_cohort
from medsel_core.data.cohort.roles import Roles
from medsel_core.data.examples import EXAMPLES, stroke_school
from medsel_core.data.reading import ReadOptions, open_bytes, reread
from medsel_core.render.documents import document_bytes
from medsel_core.render.tables import csv_bytes
from medsel_core.scoring.frozen import freeze
from medsel_core.views.model.card import card
from medsel_core.views.model.view import model_report
from medsel_core.workflows.catalogue import METHODS
from medsel_core.workflows.result import run
from tests.cohorts import cohort_of, planted
from tests.methods.test_cutoff import follow
from tests.methods.test_panel import score_by_hand

pytestmark = pytest.mark.usefixtures("one_round")

NAMES = {"signal0": "Давление, мм", "signal1": "血糖", "noise0": "</script><img src=x> $_$"}


def without_scripts(path):
    return re.sub(r"<script>.*?</script>", "", path.read_text("utf-8"), flags=re.S)


def code_lines(path):
    return [
        html.unescape(line).replace("\xa0", " ") for line in re.findall(r"<div>([^<]+)</div>", without_scripts(path))
    ]


def card_of(result):
    return document_bytes(card(freeze(result)))


@pytest.fixture
def study(tmp_path, monkeypatch):
    X, y = planted(0, patients=120, noise=1, shifts=(1.2, 1.2))
    X = X.round(2).rename(columns=NAMES).assign(ill=y, patient_id=[f"MRN{n:04}" for n in range(120)])
    X.to_csv(tmp_path / "my study.csv", index=False)
    stroke_school.frame().to_csv(tmp_path / "school.csv", index=False)
    monkeypatch.chdir(tmp_path)
    return ["my study.csv", "--outcome", "ill", "--positive", "1", "--patient", "patient_id", "--seed", "3"]


@pytest.mark.parametrize(
    "command",
    [
        *(["run", name, "STUDY"] for name in METHODS),
        [
            "run",
            "panel",
            "STUDY",
            "--set",
            'markers="Давление, мм",血糖',
            "--set",
            "cutoff=-0.5",
            "--missing",
            "血糖=0.5",
        ],
        ["run", "rules", "STUDY", "--preset", "published", "--set", "own_cuts=血糖=1"],
        ["compare", "STUDY", "--method", "panel", "--method", "logistic", "--margin", "0.1", "--permutations", "2"],
        ["sweep", "panel", "STUDY", "--vary", "max_markers=1,2", "--seeds", "1"],
        shlex.split("effect school.csv --group group --treated school --patient patient --visit visit")
        + shlex.split("--before before --after after --randomised --seed 3"),
    ],
    ids=lambda command: "-".join(command[:2]),
)
def test_the_reports_command_writes_the_same_report_without_identifiers(medsel, study, tmp_path, command):
    medsel(*(part for word in command for part in (study if word == "STUDY" else [word])), "--report", "first.html")
    medsel(*shlex.split(code_lines(tmp_path / "first.html")[-1])[1:], "--report", "again.html")
    first = without_scripts(tmp_path / "first.html")
    assert first == without_scripts(tmp_path / "again.html")
    assert not re.search(r"MRN\d|\bP\d\d\b|<img", first)
    assert "Data fingerprint" in first


@pytest.mark.parametrize("name", ["cutoff", "panel"])
def test_following_the_card_gives_every_decision(medsel, study, tmp_path, name):
    medsel("run", name, *study, "--card", "card.html", "--save", "model.json")
    table, model = read_table(study[0]), load_model("model.json")
    text = "\n".join(code_lines(tmp_path / "card.html")).replace("THEN no ill", "THEN 0").replace("THEN ill", "THEN 1")
    if name == "panel":
        by_hand = [follow(text, "panel score", score_by_hand(text, patient)) for _, patient in table.iterrows()]
    else:
        (marker,) = model.selected_features_
        by_hand = [follow(text, marker, value) for value in table[marker]]
    assert by_hand == list(model.decide(table))


def test_the_card_of_a_rule_set_holds_all_of_its_printed_rules(medsel, study, tmp_path):
    printed = medsel("run", "rules", *study, "--card", "card.html", "--json")["model"]
    assert code_lines(tmp_path / "card.html") == printed


def printed(browser, content, paper="A4"):
    page = browser.new_page()
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_content(content.decode())
    drawn = page.evaluate(
        "[...document.querySelectorAll('figure')].map(f => "
        "f.querySelector('.main-svg')?.getBoundingClientRect().right - f.getBoundingClientRect().right)"
    )
    pages = PdfReader(io.BytesIO(page.pdf(format=paper))).pages
    text = page.locator("main").inner_text()
    page.close()
    assert requests == []
    return pages, drawn, text


def test_a_report_prints_offline_with_whole_figures_and_names(browser, medsel, study, tmp_path):
    medsel("run", "panel", *study, "--report", "report.html")
    pages, overhangs, text = printed(browser, (tmp_path / "report.html").read_bytes())
    assert len(overhangs) == 9
    assert max(overhangs) <= 0
    assert all(name in text for name in NAMES.values())
    assert "Давление" in "".join(page.extract_text() for page in pages)


@pytest.mark.parametrize("markers", [1, 8, 14, 22])
def test_a_card_is_one_page(browser, markers):
    X, y = planted(0, noise=0, shifts=(0.5,) * markers)
    X = X.add_prefix("Систолическое давление 血压 ")
    content = card_of(run(METHODS["panel"], cohort_of(X, y), {"markers": tuple(X)}))
    assert [len(printed(browser, content, paper)[0]) for paper in ("A4", "Letter")] == [1, 1]


def test_a_card_with_a_long_outcome_is_one_page(browser):
    X, y = planted(0, noise=0, shifts=(0.8,) * 4)
    outcome = "Death, readmission or urgent revascularisation within thirty days of the discharge"
    table = open_bytes("study.csv", csv_bytes(X.assign(**{outcome: y})))
    content = card_of(run(METHODS["panel"], build_cohort(table, Roles(outcome, "1"))))
    assert len(printed(browser, content, "Letter")[0]) == 1


def test_a_card_is_refused_rather_than_cut_short_and_warns_of_chance():
    X, y = planted(0, noise=80, shifts=())
    with pytest.raises(InputError, match="too long for one readable page"):
        card_of(run(METHODS["panel"], cohort_of(X, y), {"markers": tuple(X)}))
    assert b"do not use it for patients" in card_of(run(METHODS["cutoff"], cohort_of(X.iloc[:, :1], np.sort(y))))


def test_the_command_of_an_examples_report_keeps_what_the_user_overruled(medsel, tmp_path, monkeypatch):
    overruled = ReadOptions(
        kinds={"vessels on fluoroscopy": "category"},
        units={"vessels on fluoroscopy": "n"},
        orders={"sex": ("male", "female")},
    )
    table = reread(EXAMPLES["cleveland"].load(), overruled)
    result = run(METHODS["panel"], build_cohort(table, EXAMPLES["cleveland"].roles))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").write_bytes(csv_bytes(table.frame))
    (tmp_path / "report.html").write_bytes(document_bytes(model_report(result)))
    again = medsel(*shlex.split(code_lines(tmp_path / "report.html")[-1])[1:], "--json")
    assert (again["fingerprint"], again["validated"]["auc"]) == (table.fingerprint, result.validated.auc.value)
