"""Read the time of a visit out of a name, such as `bp_pre`, `bp_2` or `week 12`."""

import math
import re
from collections.abc import Iterable

_EARLY = r"pre(?:test)?|before|baseline|base|bl|start|initial|first|entry|admission|enroll?ment"
_LATE = r"post(?:test)?|after|follow[ _-]?up|fu|final|end|last|second|exit|discharge"
_DAYS = {"d": 1, "w": 7, "m": 30, "y": 365}
_UNIT = r"days?|d|weeks?|wk|w|months?|mo|m|years?|yr|y"
_COUNTED = rf"(?:{_UNIT}|visit|time|v|t)[ _]?\d+|\d+[ _]?(?:{_UNIT})"
_WORD = r"(?:(?<![A-Za-z\d])|(?<=[a-z])(?=[A-Z]))(?i:{})(?![a-z\d])"
_EARLY_WORD, _LATE_WORD, _COUNTED_WORD = (re.compile(_WORD.format(words)) for words in (_EARLY, _LATE, _COUNTED))
_UNMARKED = "(unmarked)"
_LAST_NUMBER = re.compile(r"\d+(?=\s*(\(.*\)|\[.*\])?$)")


def in_time_order(visits: Iterable[str]) -> list[str]:
    """Visits whose names say nothing keep their order, between the first and the last."""

    def time(visit: str) -> tuple[int, float]:
        if visit == _UNMARKED or _EARLY_WORD.search(visit):
            return 0, 0
        if counted := _COUNTED_WORD.search(visit) or re.search(r"-?\d+$", visit):
            unit = re.sub(r"[^a-z]", "", counted[0].lower())[:1]
            return 1, int(re.sub(r"[^\d-]", "", counted[0])) * _DAYS.get(unit, 1)
        return 2 if _LATE_WORD.search(visit) else 1, math.inf

    return sorted(visits, key=time)


def by_measure(columns: Iterable[str]) -> dict[str, dict[str, str]]:
    """Measure -> visit -> column, for the measures that have several. A bare `bp` comes before `bp_post`."""
    found: dict[str, dict[str, str]] = {}
    for column in columns:
        measure, visit = _split(column)
        found.setdefault(measure, {})[visit] = column
    return {measure: visits for measure, visits in found.items() if measure and len(visits) > 1}


def pair_names(pairs: Iterable[tuple[str, str]]) -> list[str]:
    """`bp` for `bp_pre` and `bp_post`; both names in full where that would be unclear."""
    stems = {pair: next(iter(by_measure(pair)), "") for pair in pairs}
    taken = list(stems.values())
    return [stem if stem and taken.count(stem) == 1 else " → ".join(pair) for pair, stem in stems.items()]


def _split(column: str) -> tuple[str, str]:
    marks = [mark for words in (_EARLY_WORD, _LATE_WORD, _COUNTED_WORD) for mark in words.finditer(column)]
    if not (marks := marks or list(_LAST_NUMBER.finditer(column))):
        return column, _UNMARKED
    mark = max(marks, key=re.Match.start)
    head, tail = column[: mark.start()].rstrip(" _.-,"), column[mark.end() :]
    return re.sub(r"\s*\(\)", "", head + tail).strip(" _.-,"), mark[0].lower()
