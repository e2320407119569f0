import pytest
from hypothesis import given
from hypothesis import strategies as st

from medsel_core import InputError
from medsel_core.ui.widgets.numbers import number_text, typed_number

READ = {"0,2": 0.2, ",5": 0.5, "0,025": 0.025, "1.150": 1.15, "−3,5": -3.5, "1 150,5": 1150.5, "1.150,5": 1150.5}
READ |= {
    "1,150.5": 1150.5,
    "2,500,000": 2.5e6,
    "1'150": 1150,
    "1e-3": 0.001,
    "٠٫٢": 0.2,
    "１２": 12,
    "1150,250": 1150.25,
}


@pytest.mark.parametrize(("text", "value"), READ.items())
def test_either_decimal_mark_is_read(text, value):
    assert typed_number(text) == value


@pytest.mark.parametrize("text", ["1,150", "1,2,3", "12 5", "1_0", "nan", "1e999", "<5", "5 mg", "-", "10²", "½"])
def test_nothing_is_half_read_or_guessed(text):
    with pytest.raises(InputError):
        typed_number(text)


def test_the_box_can_settle_a_comma():
    assert typed_number("2,500", whole=True) == 2500
    assert typed_number("2,500", low=0, high=5) == 2.5


@given(st.floats(allow_nan=False, allow_infinity=False, max_value=1e300, min_value=-1e300))
def test_what_a_box_shows_reads_back(value):
    assert typed_number(number_text(value)) == pytest.approx(value, rel=1e-11)
