"""Signs and keywords, over whole columns."""

import operator
from collections.abc import Callable
from functools import reduce

import numpy as np
import pandas as pd

from medsel_core.arrays import Bools
from medsel_core.data.prepare.formulas import values
from medsel_core.data.prepare.formulas.values import Truth, Unfit, Value
from medsel_core.wording import as_text

DAY = np.timedelta64(1, "D")
Comparison = Callable[[Value, Value], Bools]


def subtract(left: Value, right: Value) -> Value:
    if values.is_date(right):
        return (values.date(left) - right) / DAY
    return add(left, -values.number(right))


def add(left: Value, right: Value) -> Value:
    """A number beside a date counts days."""
    if values.is_date(right):
        left, right = right, left
    if not values.is_date(left):
        return values.number(left) + values.number(right)
    days = values.number(right)
    within_centuries = np.where(np.abs(days) < 100_000, days, np.nan)
    return left + within_centuries * DAY.astype("timedelta64[us]")


def power(base: Value, exponent: Value) -> Value:
    # NumPy makes 1 of a gap to the power of 0, and of 1 to the power of a gap.
    base, exponent = values.number(base), values.number(exponent)
    return np.power(base, exponent) + 0 * (base + exponent)


def any_of(*parts: Value) -> Truth:
    """One yes settles it, whatever the gaps beside it would have held."""
    truths = [values.truth(part) for part in parts]
    return Truth(np.where(reduce(np.fmax, truths) == 1, 1.0, reduce(np.maximum, truths)))


def all_of(*parts: Value) -> Truth:
    return negated(any_of(*map(negated, parts)))


def negated(value: Value) -> Truth:
    return Truth(1 - values.truth(value))


def chosen(test: Value, if_yes: Value, if_no: Value) -> Value:
    holds, branches = values.truth(test), (if_yes, if_no)

    def pick(yes: Value, no: Value, gap: Value) -> Value:
        return np.where(holds == 1, yes, np.where(holds == 0, no, gap))

    # A branch that is only `gap` takes the other's sort.
    filled = [branch for branch in branches if not (isinstance(branch, float) and np.isnan(branch))]
    if any(map(values.is_date, filled)):
        return pick(values.date(if_yes), values.date(if_no), np.datetime64("NaT", "us"))
    if any(map(values.is_words, filled)):
        yes, no = map(values.levels, branches)
        order = list(dict.fromkeys([*yes.categories, *no.categories]))
        codes = pick(values.recoded(yes, yes.categories, order), values.recoded(no, no.categories, order), -1)
        return pd.Categorical.from_codes(codes, order, ordered=yes.ordered and list(yes.categories) == order)
    numbers = pick(values.number(if_yes), values.number(if_no), np.nan)
    return Truth(numbers) if all(isinstance(branch, Truth) for branch in filled) else numbers


def compare(holds: Comparison, left: Value, right: Value, checks_levels: bool) -> Truth:
    gaps = values.gaps(left) | values.gaps(right)
    if values.is_date(left) or values.is_date(right):
        return Truth.of(holds(*_dates(left, right)), gaps)
    if isinstance(right, pd.Categorical) and isinstance(left, str | float):
        return compare(_MIRRORED.get(holds, holds), right, left, checks_levels)
    if isinstance(left, pd.Categorical):
        is_equality = holds in (operator.eq, operator.ne)
        if isinstance(right, str | float) and (is_equality or (left.ordered and isinstance(right, str))):
            return Truth.of(holds(left.codes, level_code(left, right, checks_levels)), gaps)
        if isinstance(right, pd.Categorical) and (is_equality or (left.ordered and right.ordered)):
            return Truth.of(holds(*_shared_codes(left, right, is_equality)), gaps)
        if isinstance(right, str):
            raise Unfit("these levels have no order; give the column one, or list the levels after “in”.")
    return Truth.of(holds(values.settled(values.number(left)), values.settled(values.number(right))), gaps)


_MIRRORED: dict[Comparison, Comparison] = {
    operator.lt: operator.gt,
    operator.le: operator.ge,
    operator.gt: operator.lt,
    operator.ge: operator.le,
}


def _dates(left: Value, right: Value) -> list[np.ndarray]:
    """A typed day stands for the whole of that day."""
    is_day = any(isinstance(side, str) and ":" not in side for side in (left, right))
    return [values.date(side).astype("datetime64[D]" if is_day else "datetime64[us]") for side in (left, right)]


def _shared_codes(left: pd.Categorical, right: pd.Categorical, is_equality: bool) -> list[np.ndarray]:
    names = [[level.casefold() for level in side.categories] for side in (left, right)]
    order = list(dict.fromkeys(name for side in sorted(names, key=len, reverse=True) for name in side))
    if not is_equality and any([name for name in order if name in side] != side for side in names):
        raise Unfit("these columns order their levels differently; give both the same order.")
    if not is_equality and len(order) > max(map(len, names)):
        raise Unfit("neither column has all the other's levels, so their order is unknown; compare each with a level.")
    return [values.recoded(side, spelt, order) for side, spelt in zip((left, right), names, strict=True)]


def level_code(column: pd.Categorical, typed: str | float, checks_levels: bool) -> int:
    """The place of the level that was typed, in any letter case; 1 also finds yes, and 0 no."""
    text, known = as_text(typed), list(column.categories)
    if text in known:
        return known.index(text)
    for same in (str.casefold, values.sense):
        for code, level in enumerate(known):
            if same(level) == same(text):
                return code
    if checks_levels or column.ordered:
        raise values.no_such_level(text, known)
    return len(known)


def among(value: Value, listed: Value, checks_levels: bool) -> Truth:
    choices = listed if isinstance(listed, list) else [listed]
    if not choices:
        raise Unfit("the list is empty; name at least one value.")
    return any_of(*(compare(operator.eq, value, choice, checks_levels) for choice in choices))
