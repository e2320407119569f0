"""The functions that a formula may call."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise

import numpy as np
import pandas as pd

from medsel_core.arrays import Floats
from medsel_core.data.prepare.formulas import operators, values
from medsel_core.data.prepare.formulas.units import converted
from medsel_core.data.prepare.formulas.values import Truth, Unfit, Value, number
from medsel_core.wording import as_text, exact


@dataclass(frozen=True)
class Function:
    work: Callable[..., Value]
    example: str


def _extreme(pick: np.ufunc) -> Callable[..., Value]:
    def extreme(first: Value, second: Value, *others: Value) -> Value:
        parts = (first, second, *others)
        return reduce(pick, map(values.date if any(map(values.is_date, parts)) else number, parts))

    return extreme


def _mean(first: Value, second: Value, *others: Value) -> Floats:
    return reduce(np.add, map(number, (first, second, *others))) / (2 + len(others))


def _round(value: Value, decimals: Value = 0.0) -> Floats:
    """Halves go away from zero, as in a spreadsheet."""
    scale = np.power(10.0, np.trunc(values.constant(decimals)))
    scaled = values.settled(number(value) * scale)
    return np.trunc(scaled + np.copysign(0.5, scaled)) / scale


def _bands(value: Value, first: Value, *others: Value) -> pd.Categorical:
    listed = first if isinstance(first, list) and not others else [first, *others]
    cuts = [values.constant(cut) for cut in listed]
    if not cuts or not all(low < high for low, high in pairwise([-np.inf, *cuts])):
        raise Unfit("the limits must rise, as in bands(age, 40, 65).")
    between = (f"{exact(low)} to <{exact(high)}" for low, high in pairwise(cuts))
    names = [f"<{exact(cuts[0])}", *between, f"≥{exact(cuts[-1])}"]
    numbers = np.atleast_1d(values.settled(number(value)))
    codes = np.where(np.isnan(numbers), -1, np.digitize(numbers, cuts))
    return pd.Categorical.from_codes(codes, names, ordered=True)


def merge(value: Value, *groups: Value, checks_levels: bool = True) -> pd.Categorical:
    """Levels that no group lists keep their names. An order stays where only neighbours are joined."""
    column, members, new_names = values.levels(value), groups[::2], groups[1::2]
    if not groups or len(groups) % 2 or not all(isinstance(name, str) for name in new_names):
        raise Unfit(f"each list of levels needs a new name after it, as in {FUNCTIONS['merge'].example}.")
    renamed = {}
    for listed, name in zip(members, new_names, strict=True):
        for level in listed if isinstance(listed, list) else [listed]:
            if not isinstance(level, str | float):
                raise Unfit('levels are typed in quotes, as in ["I", "II"].')
            renamed[operators.level_code(column, as_text(level), checks_levels)] = name
    names = [renamed.get(code, level) for code, level in enumerate(column.categories)]
    order = list(dict.fromkeys(names))
    keeps_order = column.ordered and names == sorted(names, key=order.index)
    return pd.Categorical.from_codes(values.recoded(column, names, order), order, ordered=keeps_order)


def _days(start: Value, end: Value) -> Floats:
    return (values.date(end) - values.date(start)) / operators.DAY


def _calendar(value: Value) -> pd.DatetimeIndex:
    return pd.DatetimeIndex(np.atleast_1d(values.date(value)))


def _age(born: Value, on: Value) -> Floats:
    """In completed years."""
    first, last = (np.asarray(d.year * 10_000.0 + d.month * 100.0 + d.day) for d in map(_calendar, (born, on)))
    return (last - first) // 10_000


def _convert(value: Value, old: Value, new: Value, molar_mass: Value = None) -> Floats:
    if not (isinstance(old, str) and isinstance(new, str)):
        raise Unfit(f"units are typed in quotes, as in {FUNCTIONS['convert'].example}.")
    return converted(number(value), old, new, None if molar_mass is None else values.constant(molar_mass))


def _ckd_epi(creatinine: Value, age: Value, is_female: Value) -> Floats:
    """The 2021 equation, from creatinine in mg/dL (Inker and colleagues, N Engl J Med 2021;385:1737)."""
    female = values.truth(is_female)
    ratio = number(creatinine) / np.where(female == 1, 0.7, 0.9)
    exponent = np.where(ratio < 1, np.where(female == 1, -0.241, -0.302), -1.2)
    return 142 * ratio**exponent * 0.9938 ** number(age) * (1 + 0.012 * female)


FUNCTIONS = {
    "log": Function(lambda x: np.log(number(x)), "log(crp)"),
    "log2": Function(lambda x: np.log2(number(x)), "log2(titre)"),
    "log10": Function(lambda x: np.log10(number(x)), "log10(viral_load)"),
    "exp": Function(lambda x: np.exp(number(x)), "exp(score)"),
    "sqrt": Function(lambda x: np.sqrt(number(x)), "sqrt(rr)"),
    "abs": Function(lambda x: np.abs(number(x)), "abs(left - right)"),
    "floor": Function(lambda x: np.floor(values.settled(number(x))), "floor(weeks)"),
    "round": Function(_round, "round(bmi, 1)"),
    "min": Function(_extreme(np.minimum), "min(left, right)"),
    "max": Function(_extreme(np.maximum), "max(left, right)"),
    "mean": Function(_mean, "mean(left, right)"),
    "missing": Function(lambda x: Truth(np.asarray(values.gaps(x), float)), "missing(albumin)"),
    "bands": Function(_bands, "bands(age, 40, 65)"),
    "merge": Function(merge, 'merge(stage, ["I", "II"], "early", ["III", "IV"], "late")'),
    "days": Function(_days, "days(admitted, sampled)"),
    "months": Function(lambda start, end: _days(start, end) / 30.4375, "months(diagnosed, treated)"),
    "years": Function(lambda start, end: _days(start, end) / 365.25, "years(diagnosed, treated)"),
    "age": Function(_age, "age(born, admitted)"),
    "year": Function(lambda x: _calendar(x).year.to_numpy(float), "year(admitted)"),
    "convert": Function(_convert, 'convert(weight, "lb", "kg")'),
    "ckd_epi": Function(_ckd_epi, 'ckd_epi(creatinine, age, sex == "female")'),
}
