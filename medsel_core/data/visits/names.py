"""Part a column's name into a measure and a visit, as in `bp_pre`, `bp_2` or `pain (week 12)`."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from medsel_core.data.time_order import COUNT_MARK, DURATION_MARK, PHASE_MARK, UNMARKED, is_early

_ALONE = r"(?:(?<![^\W_])|(?<=[a-z])(?=[A-Z]))(?i:{})(?![^\W_A-Z])"
_PHASE = re.compile(_ALONE.format(PHASE_MARK))
# A word beside a count belongs to it: "6 months before" is not "6 months".
_COUNT = re.compile(
    _ALONE.format(f"(?:(?:{PHASE_MARK})[ _])?(?:{DURATION_MARK}|{COUNT_MARK})(?:[ _](?:{PHASE_MARK}))?")
)
_GLUED = re.compile(rf"^(?:pre|post)|(?:pre|post|baseline|(?<=[^\W\d_])(?:{DURATION_MARK}))$", re.I)
_LAST_NUMBER = re.compile(r"\d+(?=\s*(\(.*\)|\[.*\])?$)")
_SERIAL = re.compile(r"[a-z]?(\d+)")
_FIRST_YEAR = 1900


class _Split(NamedTuple):
    measure: str
    visit: str
    is_glued: bool = False  # nothing parts the visit from the measure, as in `Prewt` or `cd4`


def by_measure(columns: Iterable[str]) -> list[dict[str, str]]:
    """Visit -> column, for each measure whose names show that it was taken more than once."""
    splits = _best_splits(columns)
    found: dict[str, dict[str, str]] = {}
    for column, split in splits.items():
        found.setdefault(split.measure.casefold(), {})[split.visit] = column
    _join_lone_baseline(found)
    repeated = [visits for visits in found.values() if len(visits) > 1]
    numberings = Counter(frozenset(visits) for visits in repeated)
    has_named_visits = not all(map(_serial_numbers, repeated))

    def are_visits(visits: dict[str, str]) -> bool:
        """A number is as often part of a name: `cd4` and `cd8`, `free_t3` and `free_t4`, `q1` to `q9`."""
        numbers = _serial_numbers(visits)
        if not numbers or numbers[0] == 0 or numbers[0] > _FIRST_YEAR:
            return True
        if any(splits[column].is_glued for column in visits.values()):
            return numbers[:2] == [1, 2] and numberings[frozenset(visits)] > 1 and not has_named_visits
        return numbers[:2] == [1, 2] and (len(numbers) == 2 or not has_named_visits)

    return list(filter(are_visits, repeated))


def pair_names(pairs: Iterable[tuple[str, str]]) -> list[str]:
    """`bp` for `bp_pre` and `bp_post`; both names in full where that would be unclear."""
    stems = {pair: stem_of(pair) for pair in pairs}
    taken = Counter(stems.values())
    return [stem if stem and taken[stem] == 1 else " → ".join(pair) for pair, stem in stems.items()]


def stem_of(pair: tuple[str, str]) -> str:
    """What is left of both names without their visits, if that is a word of its own."""
    first, second = _best_splits(pair).values()
    is_fragment = any(split.is_glued and not split.visit.isdigit() for split in (first, second))
    return first.measure if first.measure == second.measure and not is_fragment else ""


def visits_of(columns: Iterable[str]) -> list[str]:
    """The visit that each of one measure's columns names."""
    return [split.visit for split in _best_splits(columns).values()]


def _best_splits(columns: Iterable[str]) -> dict[str, _Split]:
    """Of the ways to part each name, the first that another column shares."""
    ways = {column: _splits(column) for column in columns}
    shared = Counter(measure for splits in ways.values() for measure in {s.measure.casefold() for s in splits})
    return {
        column: next((split for split in splits if shared[split.measure.casefold()] > 1), splits[0])
        for column, splits in ways.items()
    }


def _splits(column: str) -> list[_Split]:
    """The surest first."""

    def at(mark: re.Match[str], is_glued: bool) -> _Split:
        rest = column[: mark.start()].rstrip(" _.-,") + column[mark.end() :]
        return _Split(re.sub(r"\s*\(\)", "", rest).strip(" _.-,"), mark[0].lower(), is_glued)

    words = [at(mark, False) for marks in (_COUNT, _PHASE) for mark in marks.finditer(column)]
    glued = [at(mark, True) for mark in _GLUED.finditer(column)]
    numbers = [at(mark, column[: mark.start()][-1:].isalpha()) for mark in _LAST_NUMBER.finditer(column)]
    return [*reversed(words), *glued, _Split(column, UNMARKED), *numbers]


def _serial_numbers(visits: Iterable[str]) -> list[int]:
    """Empty unless every visit is a mere number, or a letter and a number."""
    matches = [_SERIAL.fullmatch(visit) for visit in visits if visit != UNMARKED]
    if not all(matches):
        return []
    numbers = sorted(int(match[1]) for match in matches if match)
    return [1, *numbers] if UNMARKED in visits and numbers[:1] == [2] else numbers


def _join_lone_baseline(found: dict[str, dict[str, str]]) -> None:
    """A column called just `baseline` belongs to the one measure that has follow-ups and no start."""
    lone = found.get("", {})
    lacking = [
        visits
        for measure, visits in found.items()
        if measure and all(re.fullmatch(f"{DURATION_MARK}|{COUNT_MARK}", v) and not is_early(v) for v in visits)
    ]
    if len(lone) == len(lacking) == 1 and is_early(*lone):
        lacking[0] |= found.pop("")
