"""From an upload to a manuscript, with no number retyped."""

import io
import json
import re
import shlex
import zipfile

import docx
import pandas as pd
import pytest

from medsel_core.data.prepare.prepared import prepare
from medsel_core.data.prepare.steps import Criterion
from medsel_core.render.figures import FORMATS
from medsel_core.storage.pins import Piece
from medsel_core.views.blocks import Caution, Figure, Table
from medsel_core.views.manuscript.checklists import CHECKLISTS
from medsel_core.views.manuscript.document import OUTDATED
from medsel_core.views.manuscript.pieces import block_of
from medsel_core.views.manuscript.pinning import Shown
from medsel_core.views.theme import new_figure
from tests.cohorts import planted
from tests.in_process import shown


@pytest.fixture
def author(user, tmp_path, monkeypatch):
    X, y = planted(0, patients=120, noise=1, shifts=(1.2, 1.2))
    X.round(2).assign(ill=["yes" if each else "no" for each in y]).to_csv(tmp_path / "ward.csv", index=False)
    monkeypatch.chdir(tmp_path)
    return user.go().upload(tmp_path / "ward.csv").choose("Outcome", "ill").click("yes (60 rows)").go("panels")


def press(user, key):
    user.app.button(key=key).click()
    return user.run().settle()


def tables_on_screen(user):
    frames = [each.value for each in user.of("table")]
    return [[[shown(str(cell)) for cell in row] for row in (f.columns, *f.to_numpy())] for f in frames]


def signed(value):
    """Word gets true minus signs."""
    return str(value).replace("−", "-")


def read_word(path):
    word = docx.Document(io.BytesIO(path.read_bytes()))
    tables = [[[" ".join(cell.text.split()) for cell in row.cells] for row in table.rows] for table in word.tables]
    return "\n".join(each.text for each in word.paragraphs), tables


def test_the_manuscript_holds_the_screens_numbers_and_its_command_gives_them_again(author, medsel, tmp_path):
    answer = shown(author.app.main.header[0].value)
    accuracy = tables_on_screen(author.click("Accuracy").click("Pin result"))
    press(author.click("ROC"), "pin/figure/ROC curve")
    (characteristics,) = tables_on_screen(author.go().click("Table 1"))
    text, tables = read_word(author.go("manuscript").download("Word manuscript"))

    assert signed(answer) in signed(text)
    assert signed(tables[: 1 + len(accuracy)]) == signed([characteristics, *accuracy])
    assert re.findall(r"^Figure \d+\. .*", text, re.M) == ["Figure 1. Flow diagram", "Figure 2. ROC curve"]
    assert re.findall(r"^Table (S?\d+)\. ", text, re.M) == ["1", "2", "3", "4", "S1", "S2", "S3"] and len(tables) == 7
    assert "See Tables 2 to 4 and Figure 2." in text
    assert "Nadeau C, Bengio Y" in text and "Ningler" not in text and "Cox" not in text
    where = {item: place for item, _, place, _ in tables[-1][1:]}
    assert (where["20a"], where["20b"], where["23a"]) == ("Figure 1", "Table 1", "Table 4; Figure 2")
    assert where["17"] == where["22"] == where["23b"] == "–"
    assert len(zipfile.ZipFile(author.download("Figures")).namelist()) == 2 * len(FORMATS)

    again = medsel(*shlex.split(re.search(r"^medsel run .*", text, re.M)[0])[1:], "--json")
    assert again["summary"] == answer
    assert any(f"{again['validated']['auc']:.2f}" in row[1] for row in tables[3] if row[0] == "AUC")

    study = author.download("Save study (holds patient data)").rename(tmp_path / "ward.medsel")
    medsel("manuscript", study, "--report", "again.docx")
    assert read_word(tmp_path / "again.docx") == (text, tables)
    assert "STARD 2015 checklist" in medsel("manuscript", study, "--checklist", "stard")
    author.sees("The draft reports 1 result, with 7 tables and 2 figures.")
    pins = author.study.pins
    assert author.go().upload(study).study.pins == pins


def test_pins_are_ordered_removed_and_say_when_their_data_has_changed(author):
    author.click("Accuracy").click("Pin result").go("markers").click("Pin result").go("manuscript")
    panel, marker = author.study.pins
    assert press(author, "pins/1/None/Up").study.pins == [marker, panel]
    assert press(author, "pins/1/0/Down").study.pins[1].items[:2] == panel.items[1::-1]
    assert len(press(author, "pins/0/None/Remove").study.pins) == 1
    (before,) = author.study.pins

    author.study.use(None)
    author.study.table = prepare(author.study.table, [Criterion("noise0 < 1")], {})
    author.go().go("manuscript").sees(OUTDATED)
    assert OUTDATED in read_word(author.download("Word manuscript"))[0]

    now = tables_on_screen(author.go("panels").click("Accuracy"))[0]
    press(author.click("ROC"), "pin/figure/ROC curve")
    assert OUTDATED not in author.go("manuscript").text
    (after,) = author.study.pins
    assert [piece.name for piece in after.items[:-1]] == [piece.name for piece in before.items]
    assert list(map(list, after.items[1].rows)) == now != list(map(list, before.items[1].rows))


def test_labels_join_a_pin_and_a_column_that_is_left_out_later_is_pointed_out(author):
    author.click("Pin result").go().edit("noise0", {"Label": "Shoe size"}).go("panels").click("Pin result")
    assert len(author.study.pins) == 1 and "pinned without" not in author.go("manuscript").text
    author.click("Results").sees("Shoe size, mean (SD)")
    author.go().choose("Leave out", "noise0").go("manuscript").sees("now made on the Data page: --ignore=noise0")


def test_an_external_validation_is_a_pin_of_its_own_whose_command_repeats_it(author, medsel, tmp_path):
    X, y = planted(1, patients=100, noise=1, shifts=(1.2, 1.2))
    X.round(2).assign(ill=["yes" if each else "no" for each in y]).to_csv("other.csv", index=False)
    author.click("Pin result").download("Model file").rename("panel-model.json")
    author.go("predict").click("A file of patients").upload(tmp_path / "other.csv", nth=1).click("Pin result")
    _, external = author.study.pins
    assert "no refit to 100 patients in other.csv" in external.methods[0].lines[0]
    assert medsel(*shlex.split(external.command)[1:], "--json")["external"]["summary"] == external.answer[0].lines[0]


def test_pinned_rules_are_printed_in_full(author):
    pin, rules = author.go("rules").click("Pin result").study.pins[0], author.study.results["rules"]
    assert pin.items[0].lines == tuple(rules.predictor.lines(rules.cohort.labels))


def test_what_could_identify_a_patient_cannot_be_pinned(user):
    user.example("Anaesthesia EEG (simulated)").go("markers").click("Patients")
    user.sees("Each patient's vote").click("Pin result")
    assert [piece.title for piece in user.study.pins[0].items] == ["Percent correct for each patient"]


def test_a_figure_brings_the_caveats_of_its_tab_and_its_numbers_at_risk():
    tab, rows = Shown("Risk groups"), pd.DataFrame({"At risk": [10]})
    for block in (Caution("Few are left."), Table("Other", rows), Table("Curves: numbers at risk", rows)):
        tab.add(block)
    pieces = tab.pieces(tab.add(Figure("Curves", new_figure)), [])
    assert [piece.title for piece in pieces] == ["Risk groups", "Curves: numbers at risk", "Curves"]
    assert block_of(pieces[0]) == Caution("Few are left.")


def test_a_stored_figure_fetches_nothing():

    stored = {"data": [{"type": "image", "source": "a.png"}], "layout": {"images": [{"source": "a.png"}]}}
    assert "a.png" not in block_of(Piece("figure", "Odd", chart=json.dumps(stored))).draw().to_json()


def test_the_checklists_have_every_item():
    for name, last, count in (("STARD 2015", 30, 34), ("TRIPOD+AI", 27, 52)):
        numbers = [int(item[0].rstrip("abcdefg")) for item in CHECKLISTS[name]]
        assert (sorted(set(numbers)), len(numbers)) == (list(range(1, last + 1)), count)


def test_the_command_divides_table_one_of_several_classes_as_the_page_does(user, medsel, tmp_path):
    X, _ = planted(0, patients=90, noise=1, shifts=(1.2,))
    X.round(2).assign(kind=["a", "b", "c"] * 30, ward=["east"] * 40 + ["west"] * 50).to_csv(
        tmp_path / "k.csv", index=False
    )
    user.go().upload(tmp_path / "k.csv").choose("Outcome", "kind").go("markers").click("Pin result").go("manuscript")
    saved = user.choose("Table 1 by", "ward").download("Save study (holds patient data)")
    study = saved.rename(tmp_path / "k.medsel")
    for options in ([], ["--by", "ward"]):
        assert "Characteristics of the patients, by ward" in medsel("manuscript", study, *options)
