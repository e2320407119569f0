"""Numbers that are probably not measurements. They are pointed out, and never changed unasked."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from medsel_core.arrays import Floats, Ints
from medsel_core.data.cells.ledger import Ledger
from medsel_core.data.dictionary.kinds import naming
from medsel_core.data.overrides import ReadOptions
from medsel_core.data.table import Suspect
from medsel_core.wording import as_text, exact, listing, number, plural

_HIGH_CODES = {9, 77, 88, 98, 99, 99.9, 99.99, 777, 888, 997, 998, 999, 999.9, 999.99}
_HIGH_CODES |= {7777, 8888, 9998, 9999, 99999, 999999}
_LOW_CODES = {-1, -7, -8, -9, -77, -88, -98, -99, -888, -999, -9999, -99999}
USUAL_CODES = [*_HIGH_CODES, *_LOW_CODES]
# Quantities that the body holds within a narrow range, and those that are merely never zero.
_STEADY = (
    r"[sd]bp|(?:mean|sys|dia|rest)?bp|trestbps|blood ?pressure|systolic|diastolic|pulse|hr|heart[ _]?rate|bmi|height"
    r"|temp|temperature|sodium|na|potassium|k|ph|ha?emoglobin|hb|hgb|ад|имт|рост"
)
_NARROW = naming(_STEADY)
_NEVER_ZERO = naming(
    rf"{_STEADY}|weight|glucose|insulin|skin ?(?:fold|thickness)|chol|cholesterol|creatinine|albumin|platelets?|вес"
)
_DERIVED = naming("change|delta|diff|difference|loss|gain|drop|dose|units|score|duration|days|years|sd|z")
HIGHEST_GRADE = 3  # up to here, the column is a yes or no, or a grade
_MOST_SLIPS = 5
LIKE_A_CODE = "far from the rest, like a code for missing"
Doubt = tuple[list[float], str]  # values, and why


def open_suspects(name: str, values: Floats, real: Sequence[str], ledger: Ledger) -> Iterator[Suspect]:
    """Those that the user has not vouched for as `real`."""
    for doubted, why in _doubted(name, values):
        vouched = [value for value in doubted if exact(value) in map(as_text, real)]
        ledger.count(name, int(np.isin(values, vouched).sum()), f"of {_listed(vouched)} confirmed as real")
        if rest := [value for value in doubted if value not in vouched]:
            yield suspect(name, values, rest, why)


def unread_suspects(name: str, texts: list[str], positions: Ints) -> Iterator[Suspect]:
    """In a new patient, a cell such as "14 H" may be the finding that matters, so it must not pass for a gap."""
    if texts:
        found = plural(len(positions), "value")
        note = f"{name}: {found} with words or another unit; write the number alone, or declare it missing."
        yield Suspect(name, tuple(texts), note, tuple(positions.tolist()))


def suspect(name: str, values: Floats, doubted: list[float], why: str) -> Suspect:
    found = plural(int(np.isin(values, doubted).sum()), "value")
    return Suspect(name, tuple(map(exact, doubted)), f"{name}: {found} of {_listed(doubted)}, {why}; not changed.")


def judged(options: ReadOptions, suspects: Iterable[Suspect], verdict: Literal["missing", "real"]) -> ReadOptions:
    codes = dict(getattr(options, verdict))
    for suspect in suspects:
        codes[suspect.column] = (*codes.get(suspect.column, ()), *suspect.values)
    return replace(options, missing=codes) if verdict == "missing" else replace(options, real=codes)


def _listed(values: list[float]) -> str:
    return listing((number(value, 6) for value in values), last="or")


def _doubted(name: str, values: Floats) -> Iterator[Doubt]:
    """`values` has no gaps."""
    is_vital = names_a_vital(name)
    if len(values) < 3 or not (is_vital or values.max() in _HIGH_CODES or values.min() in _LOW_CODES):
        return
    if codes := codes_apart(*np.unique(values, return_counts=True)):
        yield codes, LIKE_A_CODE
    rest = values[~np.isin(values, codes)]
    if is_vital and rest.min() >= 0 and rest.any() and (typical := np.median(rest[rest > 0])) > HIGHEST_GRADE:
        yield from _impossible(name, rest, typical)


def is_short_scale(values: Floats) -> bool:
    """Such as 1 to 5, beside which 9 is a code."""
    return bool(np.isin(values, range(8)).all())


def names_a_vital(name: str) -> bool:
    return bool(_NEVER_ZERO.search(name) and not _DERIVED.search(name))


def _impossible(name: str, values: Floats, typical: float) -> Iterator[Doubt]:
    if (values == 0).any():
        yield [0.0], "not possible in a living patient, so probably not measured"
    slips = np.unique(values[(values > 0) & ((values < typical / 6) | (values > 3.5 * typical))])
    if _NARROW.search(name) and 0 < len(slips) <= _MOST_SLIPS:
        yield slips.tolist(), "far outside what is possible, like a slip or another unit"


def codes_apart(distinct: Floats, counts: np.ndarray) -> list[float]:
    """Usual codes at either end, if a gap parts them from at least two other values. So a pulse of 99 is none."""
    low, high = 0, len(distinct)
    while high > 2 and distinct[high - 1] in _HIGH_CODES:
        high -= 1
    while high < len(distinct) and not (
        distinct[high] > 2 * abs(distinct[high - 1])
        or (counts[high] >= 3 and (distinct[high] >= 999 or is_short_scale(distinct[:high])))
    ):
        high += 1
    while low < high - 2 and distinct[low] in _LOW_CODES:
        low += 1
    while low and not (
        (distinct[low] >= 0 and (distinct[low - 1] < -1 or distinct[high - 1] > 5))
        or (distinct[low - 1] <= -77 and distinct[low - 1] < 2 * distinct[low])
    ):
        low -= 1
    return [*distinct[:low].tolist(), *distinct[high:].tolist()]
