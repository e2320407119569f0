"""Files as clinicians save them. Every file here is written by its test."""

import io
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from openpyxl import Workbook, load_workbook

from medsel_core import InputError, read_table
from medsel_core.data.cells import limits
from medsel_core.data.cohort.building import build_cohort
from medsel_core.data.cohort.roles import Roles
from medsel_core.data.overrides import by_column
from medsel_core.data.reading import Ambiguous, ReadOptions, from_frame, judged, open_bytes, open_file, reread
from medsel_core.render.tables import xlsx_bytes
from medsel_core.ui.data.rereading import roles_that_apply


def read(text, **options):
    return open_bytes("study.csv", text.encode(), ReadOptions(**options))


def column(name, *cells, **options):
    return read("\n".join([f"{name},arm", *(f'"{cell}",a' for cell in cells), ""]), **options)


def workbook(**sheets):
    book, content = Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def test_decimal_commas_are_read_where_the_file_settles_them():
    assert read("x;y\n0,125;a\n4,5;b\n").frame.x.tolist() == [0.125, 4.5]
    assert read("x;y\n1,250;2,5\n4,500;3\n").frame.x.tolist() == [1.25, 4.5]
    assert read('x,y\n"1,250",2.5\n"4,500",3\n').frame.x.tolist() == [1250, 4500]


@pytest.mark.parametrize("other", ["a", "2.5"])
def test_a_mark_that_the_file_does_not_settle_is_asked_about(other):
    text = f"x;y\n1,250;{other}\n4,500;{other}\n"
    (question,) = read(text).waiting["x"]
    assert "x has numbers such as 1,250 (row 2)" in question.sentence
    readings = [reread(read(text), answer.given(ReadOptions())).frame.x[0] for answer in question.answers]
    assert readings == [1.25, 1250]


def test_a_point_among_decimal_commas_is_raised():
    assert "row 4" in read("x;y\n1,25;a\n2,5;b\n1.300;a\n").cautions[0]
    assert not read("x;y\n812,25;a\n2,5;b\n1.300;a\n").cautions


def test_codes_for_missing_are_a_list_and_reach_stored_dates():
    with pytest.raises(InputError, match="needs a list"):
        ReadOptions(missing={"age": "999"})
    frame = pd.DataFrame({"seen": pd.to_datetime(["2024-03-01 10:30", "1900-01-01 00:00"])})
    seen = from_frame("dates", frame, options=ReadOptions(missing={"*": ("1900-01-01",)})).frame.seen
    assert seen[0] == frame.seen[0] and pd.isna(seen[1])


def test_none_is_a_level_and_a_blank_is_missing():
    pain = column("pain", "None", "Severe", "Mild", "").frame.pain
    assert list(pain.cat.categories) == ["None", "Mild", "Severe"] and pain.cat.ordered
    assert pain.isna().tolist() == [False, False, False, True]


def test_values_below_detection_tie_lowest(medsel, tmp_path):
    path = tmp_path / "troponin.csv"
    path.write_text("troponin,ill\n<0.01,1\n0.03,1\n0.08,1\n<0.01,0\n<0.01,0\n0.02,0\n")
    found = medsel("markers", path, "--outcome", "ill", "--positive", "1", "--json")
    assert (found["markers"][0]["n"], found["markers"][0]["auc"]) == (6, pytest.approx(7 / 9))
    assert "troponin: 3 values below the detection limit set to 0.005." in found["notes"]


def test_a_missing_code_is_raised_and_then_declared(medsel, tmp_path):
    path = tmp_path / "ages.csv"
    path.write_text("age,pulse\n50,70\n60,80\n70,99\n999,65\n")
    assert [(s.column, s.values) for s in open_file(path).suspects] == [("age", ("999",))]
    assert "--missing age=999" in medsel("inspect", path)
    declared = medsel("inspect", path, "--missing", "age=999", "--json")
    assert [(c["missing"], c["mean"]) for c in declared["columns"]] == [(1, 60), (0, 78.5)]
    assert declared["notes"] == ["age: 1 value of 999 set to missing, as declared."]
    vouched = read(path.read_text(), real={"age": ("999",)})
    assert not vouched.suspects and vouched.frame.age.max() == 999


def test_nines_beside_a_short_scale_are_raised_but_a_lone_count_is_not():
    assert [each.values for each in column("grade", 1, 2, 3, 4, 5, 9, 9, 9).suspects] == [("9",)]
    assert not column("births", 1, 2, 3, 4, 5, 9).suspects


def test_a_unit_is_not_named_twice():
    assert list(read("depth (mm),age\nmm,years\n1.5,50\n2.5,60\n").frame) == ["depth (mm)", "age (years)"]


def test_a_stray_word_is_missing_and_listed():
    table = column("potassium", 5.1, "haemolysed", 4.8)
    np.testing.assert_array_equal(table.frame.potassium, [5.1, np.nan, 4.8])
    assert table.notes == ("potassium: 1 value with no plain number (haemolysed) set to missing, in row 3.",)


def test_a_value_in_another_unit_is_not_mixed_in():
    table = column("glucose", "90 mg/dL", "5 mmol/L", "110 mg/dL")
    np.testing.assert_array_equal(table.frame["glucose (mg/dL)"], [90, np.nan, 110])
    assert "row 3" in table.cautions[0]


def test_spellings_make_one_level():
    assert column("smoker", "Yes", "yes ", "YES", "No").frame.smoker.tolist() == ["Yes", "Yes", "Yes", "No"]


def test_a_hyphen_that_is_a_sign_keeps_levels_apart():
    assert column("receptors", "ER-PR+", "ER PR+", "non-luminal", "non luminal").frame.receptors.nunique() == 3


@pytest.mark.parametrize("text", ["Hb, g/dL\tK, mM\n" + "12,5\t4,1\t\n" * 9, "Hb,\tK\n" + "12.5,\t4.1\n" * 9])
def test_tabs_part_cells_unless_they_only_pad_commas(text):
    assert read(text).frame.to_numpy().tolist() == [[12.5, 4.1]] * 9


def test_the_table_is_found_among_sheets_titles_and_footers():
    patients = [[f"P{i}", age] for i, age in enumerate([50, 61, 47, 72, 55])]
    content = workbook(Notes=[["Ward 4"]], Data=[["Audit"], [], ["id", "age"], *patients, ["Mean", 57]])
    table = open_bytes("audit.xlsx", content)
    assert table.frame.age.tolist() == [50, 61, 47, 72, 55]
    assert (table.layout.sheet, table.layout.header_row) == ("Data", 3)
    assert "1 row left out as a summary or a footnote: row 9." in table.notes
    assert len(reread(table, ReadOptions(last_row=9)).frame) == 6


@pytest.mark.parametrize(("last", "rows"), [("Dan", 4), ("Notes:", 3), ("Taken on the ward", 3)])
def test_a_last_patient_with_nothing_recorded_is_no_footnote(last, rows):
    assert len(read(f"name,a,b\nAnn,1,2\nBob,2,3\nCy,2,4\n{last},,\n").frame) == rows


def test_units_rows_blanks_and_repeated_names():
    table = read("weight,,hb,hb\nkg,,g/L,g/L\n70,,120,130\n\n80,,125,135\n")
    assert table.frame.to_dict("list") == {"weight (kg)": [70, 80], "hb (g/L)": [120, 125], "hb (g/L) #2": [130, 135]}
    assert read("x,y\n-,-\n1,a\0\n" + "2,b\n" * 99).frame.head(2).to_dict("list") == {"x": [1, 2], "y": ["a", "b"]}


def test_a_file_without_a_header_is_asked_about():
    with pytest.raises(Ambiguous, match="looks like a patient"):
        read("1,2,3\n4,5,6\n7,8,9\n")
    assert read("1,2,3\n4,5,6\n7,8,9\n", header_row=0).frame["column 1"].tolist() == [1, 4, 7]


def test_dates_in_doubt_say_so():
    assert "day first" in column("seen", "01/02/2024", "03/04/2024").cautions[0]
    assert column("seen", "01/02/2024", dates="month-first").frame.seen[0] == pd.Timestamp("2024-01-02")
    assert column("seen", "01/02/2024", "03/14/2024").frame.seen[0] == pd.Timestamp("2024-01-02")


def test_spss_labels_and_user_missing(tmp_path):
    pyreadstat.write_sav(
        pd.DataFrame({"outcome": [0.0, 1, 1, 0], "score": [1.0, 3, 5, 99]}),
        tmp_path / "study.sav",
        variable_value_labels={"outcome": {0: "well", 1: "ill"}, "score": {1: "least", 5: "most"}},
        missing_ranges={"score": [99]},
    )
    frame = read_table(tmp_path / "study.sav")
    assert frame.outcome.tolist() == ["well", "ill", "ill", "well"]
    np.testing.assert_array_equal(frame.score, [1, 3, 5, np.nan])


def test_a_record_number_is_left_out_and_a_distinct_lab_value_stays():
    lab = np.random.default_rng(0).choice(400, 20, replace=False)
    table = read(pd.DataFrame({"rec": range(1, 21), "lab": lab, "ill": [0] * 10 + [1] * 10}).to_csv(index=False))
    cohort = build_cohort(table, Roles("ill", "1"))
    assert list(cohort.X) == ["lab"] and "rec" in cohort.exclusion_notes[0]
    assert list(build_cohort(table, Roles("ill", "1", keep=("rec",))).X) == ["rec", "lab"]


def test_a_leaking_grade_is_left_out_until_it_is_put_back():
    grade, lab = np.random.default_rng(0).integers(5, size=300), np.random.default_rng(1).normal(size=300)
    table = read(pd.DataFrame({"grade": grade, "lab": lab, "ill": np.where(grade, "yes", "no")}).to_csv(index=False))
    cohort = build_cohort(table, Roles("ill", "yes"))
    assert list(cohort.X) == ["lab"] and "grade" in cohort.exclusion_notes[0]
    assert "grade" in build_cohort(table, Roles("ill", "yes", keep=("grade",))).X


def test_blood_pressure_makes_two_columns():
    frame = column("BP", "140/90", "120/80").frame
    assert (frame["BP systolic"].tolist(), frame["BP diastolic"].tolist()) == ([140, 120], [90, 80])
    assert column("BP", "140/90", "120/80", kinds={"BP": "text"}).frame.BP[0] == "140/90"


def test_text_that_a_program_would_run_stays_text(medsel, tmp_path):
    names = ["![x](http://127.0.0.1:9/x)", "<b>a</b>", "=1+1", "$_$"]
    (path := tmp_path / "odd.csv").write_text(",".join(names) + "\n1,2,3,4\n")
    shown = medsel("inspect", path)
    assert all(name in shown for name in names)
    header = load_workbook(io.BytesIO(xlsx_bytes(read_table(path)))).active[1]
    assert [(cell.value, cell.data_type) for cell in header] == [(name, "s") for name in names]


def test_printed_options_read_the_file_the_same_way(medsel, tmp_path):
    (path := tmp_path / "a.csv").write_text('sex 1=m,hb,dose\n1,120,"b=2,x"\n2,-9,a\n1,130,c\n')
    options = ReadOptions(
        header_row=1,
        decimal="point",
        kinds={"sex 1=m": "category"},
        missing={"*": ("-9",)},
        units={"hb": "g/L"},
        orders={"dose": ("c", "b=2,x", "a")},
    )
    assert medsel("inspect", path, *options.arguments(), "--json")["columns"] == [
        {"name": "sex 1=m", "kind": "category", "missing": 0, "levels": ["1", "2"]},
        {"name": "hb (g/L)", "kind": "number", "missing": 1, "mean": 125},
        {"name": "dose", "kind": "category", "missing": 0, "levels": ["c", "b=2,x", "a"]},
    ]
    assert by_column(["sex (1=male)=9,<=0"]) == {"sex (1=male)": ("9", "<=0")}
    assert "no column hg" in medsel("inspect", path, "--missing", "hg=1", fails=True)
    assert "not a choice" in medsel("inspect", path, "--kind", "hb=amount", fails=True)


def test_a_typed_name_finds_its_column_in_any_letter_case():
    table = read("AGE,k,K\n1,2,3\n")
    assert [table.spelt(name) for name in ("age", "k", "K", "sex")] == ["AGE", "k", "K", "sex"]


def test_roles_follow_a_renamed_column_and_drop_a_level_that_is_gone():
    table = read("hb,ill\n120,yes\n130,no\n140,unsure\n")
    new = reread(table, ReadOptions(units={"hb": "g/L"}, missing={"ill": ("unsure",)}))
    kept = roles_that_apply(Roles("ill", "yes", "unsure", ignore=("hb",)), table, new)
    assert kept == Roles("ill", "yes", ignore=("hb (g/L)",))


def test_a_clean_frame_is_not_altered():
    grade = pd.Categorical(["b", "c", "a", "b"], ["c", "b", "a"], ordered=True)
    frame = pd.DataFrame({"x": [0.1 + 0.2, 1.25, np.nan, 999], "grade": grade})
    pd.testing.assert_frame_equal(from_frame("clean", frame).frame, frame)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", b"a,b\n", "empty below its header"),
        ("a.csv", b"a,b,c\n1,2,3\n4,5,6\n7,8", "stops in the middle of row 4"),
        ("a.csv", b"a,b\n1,2\n3,4,5\n6,7\n", "more cells than column names in row 3"),
        ("a.csv", b'a,b\n1,"2\n4,5\n7,8\n', "Row 2 opens a quotation mark"),
        ("a.csv", b'a,b,c\n0,0,0\n1,2,"x\n4,5,y\n7,8,"z"\n1,1,w\n', "Row 3 opens a quotation mark"),
        ("a.csv", workbook(A=[[1]]), "true extension"),
        ("a.xlsx", workbook(A=[[1]])[:2000], "cut short"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(4000), "password"),
        ("a.sav", b"a,b\n1,2\n", "not really a .sav"),
        ("a.docx", b"a", "not a kind of file"),
        ("a.csv", b"a\n" + b"1\n" * 1_000_200, "1,000,000 rows"),
        ("a.csv", b"a," * 25_001 + b"\n" + b"1," * 25_001, "25,000 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_their_cause(name, content, cause):
    with pytest.raises(InputError, match=cause):
        open_bytes(name, content)


def test_a_workbook_is_measured_before_it_is_unpacked(monkeypatch):
    book, content = Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1000000"] = 1
    book.save(content)
    with pytest.raises(InputError, match="far from the table"):
        open_bytes("far.xlsx", content.getvalue())
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(2**21))
    monkeypatch.setattr(limits, "UNPACKED_MEGABYTES", 1)
    with pytest.raises(InputError, match="unpacks"):
        open_bytes("large.xlsx", content.getvalue())


# Rows, then columns that are numbers, categories, dates, and anything else.
FORMATS = {
    "CTG.xls": (2126, 42, 0, 0, 0),
    "alfalfa.xpt": (40, 5, 1, 0, 0),
    "datasets.ods": (150, 4, 1, 0, 0),
    "decimal_comma.ods": (1, 3, 0, 0, 0),
    "electric.sav": (240, 8, 4, 0, 1),
    "heart_cleveland.arff": (303, 6, 8, 0, 0),
    "indo_rct.dta": (602, 2, 22, 0, 1),
    "iris.sas7bdat": (150, 4, 1, 0, 0),
    "meningitis.dta": (581, 39, 3, 0, 1),
    "messy_bp.xlsx": (20, 12, 3, 0, 1),
    "messy_uc.xlsx": (30, 29, 3, 2, 5),
    "mixed_types.xls": (10, 0, 1, 0, 1),
    "notes_above_below.xlsx": (10, 1, 2, 2, 1),
    "pbc.sav": (418, 20, 0, 0, 0),
    "redcap_clinical_trial.csv": (500, 3, 3, 1, 6),
    "redcap_longitudinal.csv": (18, 97, 11, 8, 9),
    "redcap_longitudinal_dictionary.csv": (95, 6, 10, 0, 2),
    "sas_sample.sas7bdat": (5, 4, 1, 2, 0),
    "sas_sample.xpt": (5, 4, 1, 2, 0),
    "sas_tagged_missing.sas7bdat": (1, 9, 0, 0, 0),
    "spss_compressed.zsav": (5, 2, 3, 2, 0),
    "spss_testdata.sav": (5, 3, 10, 1, 2),
    "spss_umlauts.sav": (4, 0, 1, 0, 0),
    "spss_user_missing.sav": (7, 2, 3, 2, 0),
    "stata_tagged_missing.dta": (1, 9, 0, 0, 0),
    "tb_trial.xlsx": (107, 2, 8, 0, 1),
}


@pytest.mark.parametrize("name", FORMATS)
def test_real_files_open_with_their_rows_and_kinds(shared, name):
    table = open_file(shared / "formats" / name)
    counts = [list(table.kinds.values()).count(kind) for kind in ("number", "category", "date")]
    assert (len(table.frame), *counts, len(table.kinds) - sum(counts)) == FORMATS[name]


@pytest.mark.parametrize("name", ["alfalfa.xpt", "electric.sav", "indo_rct.dta", "iris.sas7bdat", "CTG.xls"])
def test_real_files_cut_short_are_refused(shared, name):
    content = (shared / "formats" / name).read_bytes()
    with pytest.raises(InputError, match="cut short"):
        open_bytes(name, content[: len(content) * 4 // 5])


@pytest.mark.filterwarnings("ignore:.*not changed")
def test_the_numbers_of_real_cohorts_are_those_that_pandas_reads(shared):
    for path in (shared / "cohorts").glob("*.csv"):
        plain = pd.read_csv(path).select_dtypes("number")
        np.testing.assert_array_equal(read_table(path)[plain.columns].astype(float), plain, err_msg=path.name)


def test_pimas_zeros_are_raised_and_declared_at_once(shared):
    table = open_file(shared / "cohorts" / "pima_diabetes.csv")
    gaps = reread(table, judged(table.options, table.suspects, "missing")).frame.isna().sum()
    assert dict(gaps[gaps > 0]) == {
        "glucose": 5,
        "diastolic_bp": 35,
        "triceps_skinfold": 227,
        "insulin": 374,
        "bmi": 11,
    }


@pytest.mark.parametrize(("last", "patients"), [("total,61,7", 7), ("total,355,21", 6)])
def test_a_last_patient_whose_level_is_total_stays_but_a_sum_goes(tmp_path, last, patients):
    rows = [
        f"{kind},{age},{n}"
        for n, (kind, age) in enumerate(zip(["partial", "distal"] * 3, [50, 55, 58, 60, 62, 70], strict=True), 1)
    ]
    (tmp_path / "study.csv").write_text("\n".join(["gastrectomy,age,nodes", *rows, last]))
    assert len(read_table(tmp_path / "study.csv")) == patients
