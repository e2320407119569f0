"""What each format means by its cells, and what it says when it cannot be read."""

import io
import os
import time
from datetime import timedelta

import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
from pyarrow.parquet import write_table

from medsel_core import InputError
from medsel_core.data.cells import limits
from medsel_core.data.cells.binary.apart import Unreadable, run_apart
from medsel_core.data.reading import ReadOptions, open_bytes, open_file, reread
from tests.data.cells.writing import as_ods, as_xlsx, ods_cell, ods_row, raw


def found(table, code):
    return [(finding.column, finding.rows) for finding in table.findings if finding.code == code]


def cells(table):
    return {column.name: column.values.to_pylist() for column in table.columns}


def test_a_merged_cell_fills_its_range_in_any_column():
    def merge(book, sheet):
        sheet.merge_range("B2:E2", "A title across the table")
        sheet.merge_range("B3:B4", "patient")
        sheet.merge_range("C3:D3", "week")
        sheet.merge_range("E3:E4", "arm")
        sheet.merge_range("B5:B7", "P1")
        sheet.merge_range("B8:B9", "P2")
        sheet.merge_range("E5:E9", "diet")

    rows = [[], [], [], ["", "", 0, 12], *(["", "", 60 + i, 70 + i] for i in range(5))]
    table = open_bytes("a.xlsx", as_xlsx(rows, merge))
    assert list(table.frame) == ["patient", "week 0", "week 12", "arm"]
    assert (table.frame.patient.tolist(), set(table.frame.arm)) == (["P1"] * 3 + ["P2"] * 2, {"diet"})
    assert found(table, "merged_cells") == [("patient", (6, 7, 9)), ("arm", (6, 7, 8, 9))]


def test_a_number_is_what_the_sheet_shows():
    dice = np.random.default_rng(0)
    before, rise = dice.integers(0, 20_000, 200) / 10, dice.integers(1, 99, 200) / 100
    typed = (dice.random(200) * 1000).round(9)

    def add_percentages(book, sheet):
        sheet.write_column("C2", rise, book.add_format({"num_format": "0.0%"}))
        sheet.write_column("D2", rise, book.add_format({"num_format": '0.0"%"'}))

    rows = [["rise", "typed", "share", "marked"], *zip((before + rise) - before, typed, strict=True)]
    frame = open_bytes("a.xlsx", as_xlsx(rows, add_percentages)).frame
    np.testing.assert_array_equal(frame, np.c_[rise, typed, (rise * 100).round(), rise])


def test_what_a_sheet_hides_or_lacks_is_said():
    def spoil(book, sheet):
        sheet.set_row(2, options={"hidden": True})
        sheet.set_column("B:B", options={"hidden": True})
        sheet.write_formula("C4", "=A4*2", value="")
        sheet.write_formula("C5", "=A5/0", value="#DIV/0!")
        sheet.write_blank("AD1048576", None, book.add_format({"bg_color": "red"}))

    table = open_bytes("a.xlsx", as_xlsx([["a", "b", "c"], *([i, 7 * i, 2.5] for i in range(5))], spoil))
    assert table.frame.c.isna().tolist() == [False, False, True, True, False]
    assert found(table, "hidden_rows") == [("", (3,))] and found(table, "formulas_without_results") == [("c", (4,))]
    assert any(caution.endswith("other columns: b.") for caution in table.cautions)


def test_an_error_of_a_newer_excel_is_missing():
    frame = open_bytes("a.csv", b"id,ill\n1,yes\n2,#SPILL!\n3,no\n").frame
    assert frame.ill.isna().tolist() == [False, True, False]


def test_the_ledger_accounts_for_every_row():
    table = open_bytes("a.csv", b"Audit\n\nid,age\n1,50\n2,61\n3,47\n4,58\nNote: by hand\n")
    assert (
        "Of the file's 8 rows, the table has 4. The others are left out: 1 as the header, 1 above the header, "
        "1 as a summary or a footnote and 1 as blank."
    ) in table.notes


def test_a_duration_over_a_day_is_in_hours():
    def add(book, sheet):
        sheet.write_datetime("A2", timedelta(hours=26, minutes=5), book.add_format({"num_format": "[h]:mm"}))

    assert cells(raw("a.xlsx", as_xlsx([["labour"]], add))) == {"labour": ["26:05:00"]}


def test_an_ods_sheet_has_merges_percentages_and_hidden_rows_too():
    rows = [
        ods_row(ods_cell("id"), ods_cell("ef")),
        ods_row(ods_cell("P1", more='table:number-rows-spanned="3"'), ods_cell(0.55, "percentage")),
        ods_row(
            "<table:covered-table-cell/>",
            ods_cell(0.3, "percentage"),
            more='table:number-rows-repeated="2" table:visibility="filter"',
        ),
    ]
    table = open_bytes("a.ods", as_ods("".join(rows)))
    assert table.frame.to_numpy().tolist() == [["P1", 55], ["P1", 30], ["P1", 30]]
    assert found(table, "hidden_rows") == [("", (3, 4))]


def test_stata_dates_labels_and_an_old_code_page(tmp_path):
    words = ["жалобы на кашель", "одышка при нагрузке"]
    frame = pd.DataFrame({"seen": [22680.0, np.nan], "month": [745.0, 0], "sign": ["A" * len(w) for w in words]})
    formats = {"seen": "%tdDD/NN/CCYY", "month": "%tm"}
    frame.loc[1, "sign"] = "B" * len(words[1])
    pyreadstat.write_dta(frame, tmp_path / "a.dta", version=13, variable_format=formats, column_labels={"seen": "Seen"})
    content = (tmp_path / "a.dta").read_bytes()
    for placeholder, word in zip(frame.sign, words, strict=True):
        content = content.replace(placeholder.encode(), word.encode("cp1251"))
    table = raw("a.dta", content)
    seen, month, sign = table.columns
    assert seen.values.astype("datetime64[D]").astype(str).tolist() == ["2022-02-04", "NaT"] and seen.label == "Seen"
    assert month.values.astype("datetime64[D]").astype(str).tolist() == ["2022-02-01", "1960-01-01"]
    assert (sign.values.to_pylist(), table.layout.encoding) == (words, "Windows-1251")
    assert raw("a.dta", content, encoding="koi8-r").columns[2].values[0].as_py().startswith("ФЮКНАШ")


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1250", ["płeć", "mężczyzna", "kobieta"]),
        ("cp1252", ["Geschlecht", "männlich", "weiblich"]),
        ("cp1252", ["età", "giovane", "anziano"]),
        ("cp1252", ["año", "sí", "no"]),
        ("cp1252", ["kön", "död", "frisk"]),
        ("cp1251", ["пол", "муж", "жен"]),
        ("cp1252", ["Größe", "klein", "mittel"]),
        ("cp1252", ["signe", "fièvre", "toux"]),
        ("cp1253", ["φύλο", "άνδρας", "γυναίκα"]),
        ("cp1254", ["sigara içiyor", "hayır", "bırakmış"]),
        ("gbk", ["性别", "男性患者", "女性患者"]),
        ("shift_jis", ["性別", "男性です", "女性です"]),
    ],
)
def test_the_encoding_is_detected_shown_and_changeable(encoding, words):
    text = f"n;{words[0]}\n" + "".join(f"{i};{words[1 + i % 2]}\n" for i in range(30))
    table = open_bytes("a.csv", text.encode(encoding))
    assert set(table.frame[words[0]]) == set(words[1:])
    (told,) = [finding for finding in table.findings if finding.code == "encoding"]
    cyrillic = next(answer for answer in told.answers if "Cyrillic" in answer.label)
    assert reread(table, cyrillic.given(ReadOptions())).layout.encoding == "cp1251"


def test_row_names_padding_lists_and_long_cells_are_read():
    assert cells(raw("a.txt", b'"age" "ill"\n"4" 54  "no"\n"9" 61 "yes"\n'))["age"] == ["54", "61"]
    assert cells(raw("a.csv", b'a, b\n1, "x, ""y"""\n2, z\n'))["b"] == ['x, "y"', "z"]
    assert cells(raw("a.csv", b'a,b\n1,"x\ny\n"\n'))["b"] == ["x\ny"]
    arff = b"@relation r\n@attribute a numeric\n@attribute b {yes,no}\n@data\n1,yes\n2,\tno \n"
    assert cells(raw("a.arff", arff.replace(b"numeric", b"{1,2}")))["b"] == ["yes", "no"]
    assert len(cells(raw("a.csv", b"a,b\n1," + b"x" * 140_000 + b"\n2,y\n"))["b"][0]) == 140_000
    content = io.BytesIO()
    pd.DataFrame({"codes": [[1, 2], None]}).to_parquet(content)
    assert cells(raw("a.parquet", content.getvalue())) == {"codes": ["[1, 2]", None]}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.arff", b"@relation r\n@attribute b {yes,no}\n@data\nyes\nperhaps\nno\n", "line 5 does not fit"),
        ("a.csv", b"id,age\n1,50,x\n2,50,y\n", "more cells than column names in rows 2 and 3"),
        ("a.csv", b"a,b\n1,2\n3," + b"x" * 5_000_000 + b"\n", "Row 3 is longer than"),
        ("a.csv", b'a,b\n1,2\n3,"x\n' + b"1234567890,1234567890\n" * 250_000, "Row 3 opens a quotation mark"),
        ("a.xls", b"<html><table></table></html>", "not really a .xls file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_names_its_own_cause(name, content, cause):
    with pytest.raises(InputError, match=cause):
        open_bytes(name, content)


def test_a_small_file_that_unfolds_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "READER_MEGABYTES", 200)
    gap = ods_row("<table:table-cell/>", more='table:number-rows-repeated="1047000"')
    far = ods_row('<table:table-cell table:number-columns-repeated="79"/>', ods_cell(1))
    texts, packed = pa.DictionaryArray.from_arrays(np.zeros(200_000, "int32"), ["x" * 10_000]), io.BytesIO()
    write_table(pa.table({"note": texts}), packed, store_schema=False)
    for name, content in ("a.ods", as_ods(ods_row(ods_cell("a")) + gap + far)), ("a.parquet", packed.getvalue()):
        with pytest.raises(InputError, match="unfolds to more than the memory"):
            open_bytes(name, content)


def test_a_reader_that_dies_or_hangs_takes_nobody_with_it(monkeypatch):
    with pytest.raises(Unreadable):
        run_apart(os._exit, 1)
    monkeypatch.setattr(limits, "READER_SECONDS", 0)
    with pytest.raises(InputError, match="took more than"):
        run_apart(time.sleep, 600)


@pytest.mark.parametrize(
    ("name", "rows", "second_column"),
    [
        ("notes_among_patients.xlsx", 80, "Admitted"),
        ("summary_below.xlsx", 40, "Age"),
        ("form_above_header.xlsx", 40, "Age"),
        ("two_row_header.xlsx", 30, "Age"),
        ("label_row.csv", 20, "crp"),
        ("float_date.dta", 30, "ill"),
        ("latin.xpt", 30, "ill"),
    ],
)
def test_files_kept_by_hand_give_their_patients(shared, name, rows, second_column):
    frame = open_file(shared.parent / "faults" / name).frame
    assert (len(frame), frame.columns[1]) == (rows, second_column)
