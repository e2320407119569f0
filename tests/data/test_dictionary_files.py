"""Dictionaries go in and out."""

import html
import io
import re
import shlex

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from medsel_core import read_table
from medsel_core.data.dictionary.files import read_dictionary
from medsel_core.data.overview import saved_dictionary
from medsel_core.data.reading import ReadOptions, open_bytes, open_file, reread
from medsel_core.errors import InputError
from medsel_core.render.tables import csv_bytes
from medsel_core.storage.study_file import SavedStudy, read_study, study_bytes

REDCAP = """\
Variable / Field Name,Form Name,Field Type,Field Label,"Choices, Calculations, OR Slider Labels",\
Text Validation Type OR Show Slider Number,Text Validation Min,Text Validation Max,Identifier?
nummer,intake,text,Record,,,,,
bed,intake,text,Bed,,integer,,,y
seen,intake,text,Seen on,,date_mdy,,today,
sex,intake,radio,<b>Sex</b> &amp; gender,"2, Female | 1, Male, as born",,,,
drugs,intake,checkbox,Drugs,"A, Aspirin | -1, Other",,,,
pain,intake,radio,Pain,"0, 0 none | 1, 1 | 2, 2",,,,
hb,intake,text,Hb,,number,50,200,
ill,intake,yesno,Ill?,,,,,
elsewhere,later,text,Not exported,,,,,
"""


@pytest.fixture
def export(tmp_path):
    rows = [
        f"{i % 60 + 1},{i % 3},01/02/2024,{1 + (i % 2 or i % 10 == 0)},{i % 5 // 4},0,{i % 3},{100 + i % 7},{i % 2},2"
        for i in range(60)
    ]
    heading = "nummer,bed,seen,sex,drugs___a,drugs____1,pain,hb,ill,intake_complete"
    (tmp_path / "export.csv").write_text("\n".join([heading, *rows, "61,1,01/02/2024,7,0,1,0,230,1,0\n"]))
    (tmp_path / "redcap.csv").write_text(REDCAP)
    return tmp_path / "export.csv", tmp_path / "redcap.csv"


def declared(name, text):
    return ReadOptions(dictionary=read_dictionary(name, text.encode()))


def test_a_redcap_dictionary_gives_words_kinds_ranges_and_dates(export):
    table = open_file(export[0], declared("redcap.csv", REDCAP))
    entries = table.dictionary.by_name()
    first = table.frame.iloc[4].tolist()
    assert first == [5, 1, pd.Timestamp("2024-01-02"), "Male, as born", "Yes", "No", 1, 104, "No", "Complete"]
    assert [table.kinds[name] for name in ("nummer", "bed", "pain")] == ["identifier", "identifier", "number"]
    assert (entries["sex"].label, entries["drugs____1"].label) == ("Sex & gender", "Drugs: Other")
    assert np.isnan(table.frame["hb"].iloc[-1])

    stray, extreme = table.raised
    assert (stray.column, stray.rows, extreme.column, extreme.rows) == ("sex", (62,), "hb", (62,))
    settled = reread(table, extreme.answers[1].given(stray.answers[0].given(table.options)))
    assert not settled.raised
    assert (settled.frame["hb"].iloc[-1], settled.frame["sex"].count()) == (230, 60)


def test_the_dictionary_is_in_the_study_the_model_and_the_reports_command(export, medsel, tmp_path, monkeypatch):
    table = open_file(export[0], declared("redcap.csv", REDCAP))
    reopened = read_study("s.medsel", study_bytes(SavedStudy(table))).table
    assert reread(reopened, reopened.options).frame.equals(table.frame)

    monkeypatch.chdir(tmp_path)
    roles = ["--outcome", "ill", "--positive", "Yes", "--missing", "sex=7"]
    written = ["--save", "m.json", "--report", "r.html", "--json"]
    first = medsel("run", "cutoff", export[0], "--dictionary", export[1], *roles, *written)
    command = html.unescape(re.search("medsel (run [^<]*)", (tmp_path / "r.html").read_text())[1])
    assert "--dictionary redcap.csv" in command
    assert medsel(*shlex.split(command), "--json") == first

    (tmp_path / "new.csv").write_text("nummer,sex\n1,2\n2,1\n")
    medsel("predict", "m.json", "new.csv", "--output", "out.csv")
    assert pd.read_csv("out.csv")["decision"].tolist() == ["Yes", "No"]


def test_a_real_export_shows_words(shared):
    folder = shared / "formats"
    frame = read_table(folder / "redcap_longitudinal.csv", dictionary=folder / "redcap_longitudinal_dictionary.csv")
    codes = pd.read_csv(folder / "redcap_longitudinal.csv")
    assert frame["sex"].dropna().tolist() == codes["sex"].dropna().map({0: "Female", 1: "Male"}).tolist()


@pytest.mark.parametrize("separator", [",", ";"])
def test_a_saved_dictionary_reads_the_file_as_it_was_read(separator):
    cells = pd.DataFrame(
        {
            "=risk": ["<=5", "a, b", "+", "A, B"] * 5,
            "age": [-9, 200, *range(30, 66, 2)],
            "drinks": ["none", "3", "12", "7"] * 5,
            "grade": ["I", "II", "III", "II"] * 5,
            "sex": [1, 2] * 10,
            "BP": ["140/90", "120/80"] * 10,
            "seen": "01/02/2024",
        }
    )
    said = ReadOptions(
        dates="month-first",
        missing={"age": ("-9", "999")},
        valid={"age": (0, 110)},
        units={"age": "years"},
        labels={"age": "@home; größer"},
        meanings={"drinks": {"none": "0"}, "sex": {"1": "male", "2": "female"}, "=risk": {"<=5": "low"}},
        orders={"=risk": ("low", "+", "a, b"), "grade": ()},
    )
    table = open_bytes("t.csv", cells.to_csv(index=False).encode(), said)
    saved = csv_bytes(saved_dictionary(table))
    assert not re.search(rb'(^|,)"[=+@-]', saved, re.M)
    resaved = pd.read_csv(io.BytesIO(saved), dtype=str).to_csv(index=False, sep=separator)
    again = reread(table, declared("d.csv", resaved))
    pd.testing.assert_frame_equal(again.frame, table.frame)
    assert csv_bytes(saved_dictionary(again)) == saved


def test_saving_a_dictionary_answers_no_question(medsel, tmp_path):
    pd.DataFrame({"GSTM1": ["null", "present"] * 9, "x": range(18)}).to_csv(tmp_path / "t.csv", index=False)
    medsel("inspect", tmp_path / "t.csv", "--save-dictionary", tmp_path / "d.csv")
    assert "To settle" in medsel("inspect", tmp_path / "t.csv", "--dictionary", tmp_path / "d.csv")


def test_spss_labels_and_levels_fill_the_dictionary(tmp_path):
    pyreadstat.write_sav(
        pd.DataFrame({"p": [1.0, 2, 3] * 4}),
        tmp_path / "t.sav",
        column_labels=["Pain"],
        variable_value_labels={"p": {1: "slight", 2: "bad", 3: "awful"}},
        variable_measure={"p": "ordinal"},
    )
    row = saved_dictionary(open_file(tmp_path / "t.sav")).iloc[0]
    assert row[["Label", "Levels", "Ordered"]].tolist() == ["Pain", "slight, bad, awful", "yes"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "describes no column"),
        ("a,b\n1,2\n", "neither REDCap's"),
        ("name,kind\nage,nummer\n", "at age: nummer is not a choice"),
        ("name,valid range\nage,9..1\n", "runs backwards"),
        ("name,spellings\nage,old\n", "does not say what a text means"),
        ("name,unit\nage,y\nage,d\n", "describes age twice"),
        ("name,unit\nweight,kg\n", "describes weight, but the columns are age and sex"),
    ],
)
def test_a_bad_dictionary_is_refused_with_its_reason(text, reason):
    with pytest.raises(InputError, match=reason):
        open_bytes("t.csv", b"age,sex\n50,m\n60,f\n", declared("d.csv", text))


@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        *(("cp1252", word) for word in ("año", "Größe", "fièvre", "køn", "µg")),
        *(("cp1250", word) for word in ("věk", "płeć")),
        ("cp1254", "yaş"),
        ("gbk", "年龄"),
        ("shift_jis", "年齢"),
    ],
)
def test_one_word_is_enough_to_tell_the_code_page(encoding, word):
    text = f"id;{word};weight\n" + "".join(f"{i};{i % 7},5;{60 + i % 9}\n" for i in range(30))
    assert word in open_bytes("t.csv", text.encode(encoding)).kinds
