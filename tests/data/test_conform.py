"""A cell gives its value, or is quoted; and where a guess could change an answer, its column waits."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from pytest import approx

from medsel_core import InputError, read_table
from medsel_core.data.cohort.building import build_cohort
from medsel_core.data.cohort.roles import Roles
from medsel_core.data.prepare.prepared import prepare
from medsel_core.data.prepare.steps import Criterion
from medsel_core.data.reading import ReadOptions, open_bytes, open_file, reread

USUAL = [12.1, 13.4, 11.9, 14.2, 12.8, 13.3, 15.0, 12.2]


def sheet(cells, separator=",", options=None, **others):
    """`x`, beside an age and an outcome."""
    rows = np.arange(len(cells))
    frame = pd.DataFrame({"x": list(map(str, cells)), "age": 40 + rows * 7 % 5, "ill": rows % 2, **others})
    return open_bytes("study.csv", frame.to_csv(index=False, sep=separator).encode(), options or ReadOptions())


def answered(table, label):
    (answer,) = (each for finding in table.findings for each in finding.answers if each.label == label)
    return reread(table, answer.given(table.options)), answer


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        *[("90+", 90), ("8.7 L", 8.7), ("17.9H", 17.9), ("9.1*", 9.1), ("↑19", 19), ("18 (high)", 18)],
        *[("less than 0.2", 0.1), ("über 20", 21), ("20 or more", 20), ("Target not detected", 11.9 / 2)],
    ],
)
def test_the_end_of_a_scale_is_read_where_its_sense_is_plain(cell, value):
    table = sheet([cell, *USUAL])
    assert table.frame.x.tolist() == [value, *USUAL] and not table.raised


@pytest.mark.parametrize("cell", ["2.1-", "(12.5)", "HI", "geen"])
def test_a_sign_or_a_word_that_may_be_an_extreme_is_asked_about(cell):
    table = sheet([cell, *USUAL * 5])
    assert np.isnan(table.frame.x[0]) and table.raised
    assert sheet(["(2.5)", *np.arange(20) / 4]).frame.x[0] == -2.5


def test_nd_may_mean_not_detected():
    assert "x" in sheet(["ND"] * 6 + USUAL * 3).waiting
    assert not sheet(["not done"] * 6 + USUAL * 3).raised


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,50,000", "95,000", "12,34,567"], [150_000, 95_000, 1_234_567]),
        (["38 2/7", "37SA+1j", "40s0d"], [38 + 2 / 7, 37 + 1 / 7, 40]),
        (["2h 6min", "1h 30min", "0h 15min", "3 h", "45 min"], [2.1, 1.5, 0.25, 3, 0.75]),
        (["3y 2m", "11m", "2 yrs", "1 an 6 mois"], [3 + 2 / 12, 11 / 12, 2, 1.5]),
        (["7 lb 4 oz", "8 lb", "6lbs 12oz"], [7.25, 8, 6.75]),
        (["5'6\"", "6'", "5 ft 9 in"], [5.5, 6, 5.75]),
        (["1h35", "45min", "2h"], [95 / 60, 0.75, 2]),
        (["1.2×10³", "4,5 x 10^5", "<2x10^1", "2×10⁻¹", "830"], [1200, 450_000, 10, 0.2, 830]),
        (["inf. à 5", "7", "supérieur à 90"], [2.5, 7, 91]),
        ([4_500_000 + 10_000 * (i * 7 % 30) for i in range(40)], None),
    ],
)
def test_numbers_as_other_countries_write_them(cells, values):
    table = sheet(cells)
    assert table.kinds["x"] == "number" and table.frame.x.tolist() == approx(values or cells)


def test_a_narrow_column_with_three_decimals_is_not_taken_for_thousands():
    assert "x" in sheet([f"7,{101 + 31 * i}" for i in range(12)]).waiting


@pytest.mark.parametrize(
    "groups",
    [
        [["Hombre", "H"], ["Mujer", "M"]],
        [["Sí", "si", "S"], ["No", "N"]],
        [["Kyllä", "kylla", "K"], ["Ehkä", "E"]],
        [["Non-reactive", "Nonreactive"], ["Reactive"]],
        [["Positive", "pos", "+"], ["Negative", "-"]],
        [["yes"], ["no"], ["NE"]],
        [["I"], ["IIa"], ["other"]],
        [["M"], ["Mild"], ["Moderate"]],
        [["A"], ["B"], ["O"], ["Other"]],
    ],
)
def test_initials_and_hasty_spellings_join_in_any_language(groups):
    levels = sheet([text for group in groups for text in group] * 5).frame.x
    expected = [place for place, group in enumerate(groups) for _ in group] * 5
    assert pd.factorize(levels)[0].tolist() == expected


def test_litres_are_no_flag():
    assert "x" in sheet(["2 L", 500, 750, 1000, 250]).waiting
    assert sheet(["2.5 L", "3.1 L", "1.9 L"]).frame["x (L)"].tolist() == [2.5, 3.1, 1.9]


def test_a_column_waits_for_its_answer_while_the_rest_goes_on():
    table = sheet(["none", "none", "none", 1, 2, 3, 5, 10, 20, 2])
    assert list(build_cohort(table, Roles("ill", "1")).X) == ["age"]
    for use in (
        lambda: build_cohort(table, Roles("ill", "1", keep=("x",))),
        lambda: prepare(table, [Criterion("x>1")]),
    ):
        with pytest.raises(InputError, match="“none”"):
            use()
    settled, answer = answered(table, "“none” is 0")
    assert build_cohort(settled, Roles("ill", "1")).X.x.tolist() == [0, 0, 0, 1, 2, 3, 5, 10, 20, 2]
    assert reread(settled, settled.options.without(answer)).fingerprint == table.fingerprint


def test_the_command_prints_the_flag_that_answers_a_question(medsel, tmp_path):
    (path := tmp_path / "a.csv").write_bytes(sheet(["none", *USUAL]).source)
    assert "--level x none 0" in medsel("inspect", path)
    said = "--level", "x", "none", "0", "--valid", "x=..14.5", "--label", "x=Daily dose"
    found = medsel("inspect", path, *said, "--json")["columns"][0]
    assert found == {"name": "x", "kind": "number", "missing": 1, "mean": approx(89.9 / 8), "label": "Daily dose"}
    options = ReadOptions(meanings={"x": {"none": "0"}}, valid={"x": (None, 14.5)}, labels={"x": "Daily dose"})
    assert options.arguments() == list(said)


def test_one_stray_cell_is_quoted_and_a_name_is_not():
    table = sheet(["NASK", *[0, 1, 2, 3, 4, 5, 6] * 4])
    assert table.kinds["x"] == "number" and not table.waiting and "“NASK”" in table.cautions[0]
    assert "Smith" not in " ".join(sheet(["ask John Smith", *USUAL]).notes)


@pytest.mark.parametrize("visits", [["Baseline", 6, 12], ["Inclusion", "3 months", "6 months"], ["Anfang", 1, 2]])
def test_visits_stay_a_category(visits):
    assert sheet(visits * 4).frame.x.tolist() == list(map(str, visits)) * 4


@pytest.mark.parametrize(
    "scale",
    [
        *["neg|trace|1+|2+|3+", "negativ|Spur|+|++|+++", "0|1+|2+", "neg|<1:40|1:40|1:160|1:1280", "1:2|1:4|1:16"],
        *["20/20|20/40|20/200|CF|HM", "6/6|6/9|6/12|6/60", "T1a|T1b|T2|T4", "3+3|3+4|4+3|4+5", "leicht|mittel|schwer"],
        *["10 days|6 weeks|3 months", "10 Tage|2 Wochen|3 Monate", "0/5|3/5|5/5", "1/10|3/10|10/10"],
    ],
)
def test_a_scale_keeps_its_order_beside_a_word_for_no_result(scale):
    levels = scale.split("|")
    for cells in (sorted(levels) * 4, [*levels[::-1] * 4, "not done"], [*levels, "not done"] * 4):
        column = sheet(cells).frame.x
        assert column.cat.ordered and list(column.cat.categories) == levels


def test_an_unknown_word_on_a_dipstick_is_asked_about():
    levels = ["negatívny", "stopa", "1+", "2+", "3+"]
    table = sheet(levels * 4)
    settled = answered(table, " < ".join(levels))[0]
    assert "x" in table.waiting and not settled.waiting
    assert settled.frame.x.cat.ordered and settled.frame.x.cat.codes.tolist() == [0, 1, 2, 3, 4] * 4


@pytest.mark.parametrize("levels", ["250 mg|500 mg|1 g", "30m|2h|1 day", "1 févr. 2024|3 mars 2023|15 août 2023"])
def test_a_leading_number_gives_no_order_across_units(levels):
    assert not sheet(levels.split("|") * 4).frame.x.cat.ordered


def test_padded_numbers_that_never_repeat_identify():
    assert sheet([f"{11 + 37 * i:05}" for i in range(40)]).kinds["x"] == "identifier"
    assert sheet([f"{95 + i % 30:04}" for i in range(40)]).kinds["x"] == "number"


@pytest.mark.parametrize(
    ("first", "second", "stray"),
    [("Yes Y yes 1", "No N n 0", "not known"), ("Male M m", "Female F f", "-"), ("ja J", "nein N", "k.A.")],
)
def test_spellings_join_and_a_stray_answer_is_asked_about(first, second, stray):
    table = answered(sheet([*first.split() * 2, *second.split() * 2, stray]), "Declare missing")[0]
    assert table.frame.x.value_counts().to_dict() == {
        each.split()[0]: 2 * len(each.split()) for each in (first, second)
    }


def test_the_separator_or_another_column_proves_the_decimal_mark():
    table = sheet(["1,150", 420, 85], load=[170000000, "<20", 3500], gravity=["1.010", "1.025", "1.005"])
    assert table.frame.loc[0, ["x", "gravity"]].tolist() == [1150, 1.01]
    table = sheet(["1.011", "1.012", "1.025"], ";", hb=["12,1"] * 3, platelets=["350.000", "299.000", "90.000"])
    assert list(table.waiting) == ["x"]
    settled = answered(table, "Decimal point: 1.250 is one and a quarter")[0]
    assert settled.frame.loc[0, ["x", "hb", "platelets"]].tolist() == [1.011, 12.1, 350000]


def test_a_code_with_a_decimal_comma_is_one_code():
    options = ReadOptions(missing={"x": ("99", "9")})
    assert sheet(["99,9", "5,8", "9,0"], ";", options).frame.x.isna().tolist() == [True, False, False]
    assert sheet([99, 5, 9], ";", options).frame.x.isna().tolist() == [True, False, True]


def test_percentages_weeks_and_hours():
    assert sheet(["55%", 28, "<1%", 60]).frame["x (%)"].tolist() == [55, 28, 0.5, 60]
    assert "x (%)" in sheet(["55%", 0.28, 0.4, "60%", "62%"]).waiting
    assert sheet(["38+2", 40, "37w3d"]).frame.x.tolist() == approx([38 + 2 / 7, 40, 37 + 3 / 7])
    assert sheet(["1:35", "0:20", "02:00:36"]).frame.x.tolist() == approx([95 / 60, 1 / 3, 2.01])


def test_null_is_asked_about_unless_the_file_uses_it_for_gaps():
    cells = ["null", "present"] * 3
    assert "x" in sheet(cells).waiting
    kept = answered(sheet(cells), "Keep as a level")[0]
    assert kept.frame.x.tolist() == cells and not kept.waiting
    assert sheet(cells, hb=["null", *USUAL[:5]]).frame.x.isna().sum() == 3


def test_a_nominal_variable_is_a_category_although_a_code_lacks_its_label(tmp_path):
    about = {"variable_value_labels": {"site": {1: "lung", 3: "skin"}}, "variable_measure": {"site": "nominal"}}
    pyreadstat.write_sav(pd.DataFrame({"site": [1.0, 2, 3, 1]}), tmp_path / "a.sav", **about)
    assert read_table(tmp_path / "a.sav").site.tolist() == ["lung", "2", "skin", "lung"]


def test_the_order_of_day_and_month_is_asked_once_a_date_is_used():
    dates = ["01/02/2024", "03/04/2024"] * 3
    assert not sheet(dates).raised
    with pytest.raises(InputError, match="day or the month"):
        build_cohort(sheet(dates), Roles("ill", "1", keep=("x",)))
    assert sheet(dates, left=["01/25/2024"] * 6).frame.x[0] == pd.Timestamp("2024-01-02")


def test_a_value_far_beyond_the_rest_is_suspect_but_a_viral_load_is_not():
    assert [each.values for each in sheet([4001234567890, *USUAL]).suspects] == [("4001234567890",)]
    assert not sheet((10 ** np.random.default_rng(0).uniform(1, 8, 60)).round()).suspects


def test_no_real_cohort_waits_for_an_answer(shared):
    paths = [*(shared / "cohorts").glob("*.csv"), *(shared / "outcomes").glob("*.csv")]
    assert [path.name for path in paths if open_file(path).waiting] == []


@pytest.mark.parametrize("seed", range(60))
def test_an_untidy_column_gives_the_same_values_or_a_question(seed):
    rng = np.random.default_rng(seed)
    decimals = int(rng.integers(0, 4))
    values = (10 ** rng.uniform(-1, 5) * rng.lognormal(0, 0.6, 25)).round(decimals) + 1
    separator, decimal, thousands = [(",", ".", ","), (";", ",", "."), (";", ",", " "), ("\t", ".", "'")][seed % 4]
    marks = str.maketrans({".": decimal, ",": thousands if rng.random() < 0.5 else ""})
    unit = rng.choice(["", " mg/dL"])
    cells = [f"{value:,.{decimals}f}".translate(marks) + unit for value in values]
    low, high, limit, stray = np.argsort(values)[[0, -2, -1, 12]]
    cells[low] += rng.choice(["", " L", "*"])
    cells[high] += rng.choice(["", " H", " (H)"])
    cells[limit] = rng.choice(["", "≥", "at least "]) + cells[limit]
    cells[stray], values[stray] = rng.choice(["", "n/a", "clotted", "see note"]), np.nan

    table = sheet(cells, separator)
    name = next(iter(table.kinds))
    if name in table.waiting:
        table = reread(table, ReadOptions(marks={"x": "point" if decimal == "." else "comma"}))
    assert table.frame.iloc[:, 0].tolist() == approx(values.tolist(), nan_ok=True)
    assert not cells[stray] or cells[stray] in " ".join(table.notes)
    assert not table.waiting


@pytest.mark.parametrize("seed", range(10))
def test_untidy_spellings_give_the_same_groups(seed):
    rng = np.random.default_rng(seed)
    forms = [("Yes|yes |Y|YES|1", "No|no|N|n|0"), ("male|M|Male|m", "female|F|FEMALE|f"), ("pos|Positive", "neg|NEG.")]
    groups = rng.permutation(np.arange(30) % 2)
    cells = [rng.choice(forms[seed % 3][group].split("|")) for group in groups]
    assert pd.factorize(sheet(cells).frame.x)[0].tolist() == pd.factorize(groups)[0].tolist()
