import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from medsel_core.data.prepare.formulas.evaluation import compute
from medsel_core.errors import InputError

NAN = np.nan
WARD = pd.DataFrame(
    {
        "weight (kg)": [81, 60, NAN, 70],
        "height": [1.8, 1.5, 1.7, 0],
        "sex": pd.Categorical(["male", "female", "female", None]),
        "stage": pd.Categorical(["I", "III", "IV", None], ["I", "II", "III", "IV"], ordered=True),
        "death": pd.Categorical(["Yes", "No", None, "No"]),
        "re.admitted": [NAN, 0, 1, NAN],
        "class": [1.0, 2, 3, 4],
        "вік": [50.0, 60, 70, 80],
        "born": pd.to_datetime(["1980-03-01", "2000-02-29", None, "1950-01-01"]),
        "seen": pd.to_datetime(["2020-02-29", "2021-03-01", "2020-01-01", "2020-01-01 12:00"], format="mixed"),
    }
)


def worked_out(formula, frame=WARD):
    return [None if pd.isna(value) else value for value in compute(formula, frame).column]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("`weight (kg)` / height ** 2", [25, 60 / 2.25, None, None]),
        ("Weight / height^2 >= 25", ["yes", "yes", None, None]),
        ("death or re.admitted", ["yes", "no", "yes", None]),
        ("death AND NOT re.admitted", [None, "no", "no", "no"]),
        ("death + re.admitted", [None, 0, None, None]),
        ("death == 1", ["yes", "no", None, "no"]),
        ("re.admitted == 'yes'", [None, "no", "yes", None]),
        ("sex = “Female”", ["no", "yes", "yes", None]),
        ("stage >= 'III'", ["no", "yes", "yes", None]),
        ("'III' > stage", ["yes", "no", "no", None]),
        ("stage not in ['I', 'II']", ["no", "yes", "yes", None]),
        ("class in (1, 4)", ["yes", "no", "no", "yes"]),
        ("55 < вік ≤ 70", ["no", "yes", "yes", "no"]),
        ("min(weight, вік)", [50, 60, None, 70]),
        ("weight ** 0", [1, 1, None, 1]),
        ("0 if missing(weight) else weight", [81, 60, 0, 70]),
        ("gap if height == 0 else height", [1.8, 1.5, 1.7, None]),
        ("'f' if sex == 'female' else 'm'", ["m", "f", "f", None]),
        ("'big' if class > 3 else gap", [None, None, None, "big"]),
        ("bands(weight / height ** 2, 25, 26)", ["25 to <26", "≥26", None, None]),
        ("merge(stage, ['III', 'iv'], 'late')", ["I", "late", "late", None]),
        ("merge(class, [1, 2], 'low')", ["low", "low", "3", "4"]),
        ("age(born, seen)", [39, 21, None, 70]),
        ("days('2020-01-01', seen)", [59, 425, 0, 0.5]),
        ("seen + 1 - seen", [1, 1, 1, 1]),
        ("seen <= '2020-01-01'", ["no", "no", "yes", "yes"]),
        ("year(max(born, seen))", [2020, 2021, None, 2020]),
        ("round(class / 2)", [1, 1, 2, 2]),
        ("class + 0.4 - 1.1 >= 0.3", ["yes"] * 4),
        ("convert(class, 'mmol/L', 'mg/dL', 180)", [18, 36, 54, 72]),
        ("convert(вік, '°F', 'C')", [10, 140 / 9, 190 / 9, 240 / 9]),
        ("'a'", ["a"] * 4),
    ],
)
def test_formulas_give_what_is_worked_out_by_hand(formula, expected):
    assert worked_out(formula) == pytest.approx(expected)


def test_ckd_epi_takes_one_line_and_equals_the_published_equation():
    frame = pd.DataFrame({"cr": [0.6, 1.0, 0.8, 2.0], "age": [30.0, 50, 50, 70], "female": [1.0, 1, 0, 0]})
    typed = (
        "142 * min(cr / (0.7 if female else 0.9), 1) ** (-0.241 if female else -0.302)"
        " * max(cr / (0.7 if female else 0.9), 1) ** -1.2 * 0.9938 ** age * (1.012 if female else 1)"
    )
    assert worked_out("ckd_epi(cr, age, female)", frame) == pytest.approx(worked_out(typed, frame))
    assert worked_out("round(ckd_epi(cr, age, female))", frame) == [124, 69, 108, 35]


def test_only_a_sum_with_no_value_counts_as_impossible():
    assert compute("weight / height", WARD).impossible.tolist() == [False, False, False, True]
    assert compute("1 / (1 / height)", WARD).impossible.tolist() == [False, False, False, True]
    assert compute("log(class - 2)", WARD).impossible.tolist() == [True, True, False, False]
    assert not compute("1 / height if height > 0 else 0", WARD).impossible.any()


@given(st.lists(st.tuples(*[st.sampled_from([0, 1, NAN])] * 3), min_size=1))
def test_logic_equals_that_of_pandas(rows):
    frame = pd.DataFrame(rows, columns=list("abc"), dtype=float)
    a, b, c = (frame[name].astype("boolean") for name in "abc")
    expected = [None if pd.isna(x) else "yes" if x else "no" for x in a | (b & ~c)]
    assert worked_out("a or b and not c", frame) == expected


@pytest.mark.parametrize(
    ("formula", "told"),
    [
        ("1 + wieght", "character 5 .*did you mean `weight \\(kg\\)`"),
        ("sex == female", 'character 8 .*"female"'),
        ("sex == 'f'", "choose female or male"),
        ("sex > 'male'", "no order"),
        ("вік + sex", "holds words"),
        ("вік or death", "other numbers than 0 and 1"),
        ("lg(вік)", "did you mean log"),
        ("log(вік, 2)", "as in log"),
        ("вік > 1,5", "with a point"),
        ("(вік + 1", "character 1 "),
        ("вік +", "character 5 "),
        ("`weight", "never closed"),
        ("born * 2", "a date is not a number"),
        ("bands(вік, 65, 40)", "must rise"),
        ("convert(вік, 'mg/dL', 'mmol/L')", "molar mass"),
        ("__import__('os')", "no function"),
        ("height.__class__", "no column"),
        ("height[0]", "cannot do this"),
        ("[x for x in height]", "cannot be read"),
        ("9 ** 9 ** 9", "too large"),
        ("'a' * 999999999", "holds words"),
        ("1+" * 600 + "1", "1,000 characters"),
        ("-" * 300 + "1", "200 names"),
        (" ", "empty"),
    ],
)
def test_a_mistake_is_named(formula, told):
    with pytest.raises(InputError, match=told):
        compute(formula, WARD)


PIECES = [*"()[],+-*/<", "**", "==", "in", "not", "if", "else", "or", "1", "'I'", "gap", "yes", "stage", "born", "sex"]


@given(st.lists(st.lists(st.sampled_from([*PIECES, "height", "min(", "merge(", "bands("]), max_size=6), max_size=30))
def test_any_text_gives_a_column_or_a_clear_error(formulas):
    for pieces in formulas:
        try:
            assert len(compute(" ".join(pieces), WARD).column) == len(WARD)
        except InputError as error:
            assert str(error).endswith((".", "?"))
