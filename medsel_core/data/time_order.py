"""The order of visits, where their names settle it. It is never taken from the order of rows or columns."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from itertools import combinations

UNMARKED = "(unmarked)"  # the visit of `bp`, beside `bp_baseline`
_MOST_VISITS = 100


class Phase(Enum):
    SCREENING = auto()
    START = auto()
    MIDDLE = auto()
    DISCHARGE = auto()
    AFTER = auto()
    FOLLOW_UP = auto()
    END = auto()


_EVENT = r"(?:[ _-]?(?:test|op(?:erative?|eratori[oa])?|treatment|tx|intervention|surgery))?"
_WORDS = {
    Phase.SCREENING: r"screening|run[ _-]?in|eligibility|скрининг",
    Phase.START: rf"pr[eéä]{_EVENT}|before|prior|baseline|base|bl|start|initial|first|entry|admission|enroll?ment"
    r"|intake|inclusion|randomi[sz]ation|basale?|inicial|inicio|vor(?:her)?|aufnahme|avant|antes|prima|przed|до|исходно"
    r"|einschluss|ausgangswert|ingreso|önce(?:si)?|术前|術前|治疗前|基线",
    Phase.MIDDLE: r"mid(?:way|point|dle)?|interim|during",
    Phase.DISCHARGE: r"discharge|entlassung|egreso|выписка",
    Phase.AFTER: rf"p[oó]st{_EVENT}|after|nach(?:her)?|apr[eè]s|despu[eé]s|depois|dopo|после|після"
    r"|sonra(?:sı)?|术后|術後|治疗后",
    Phase.FOLLOW_UP: r"follow[ _-]?up|fu|suivi|seguimiento",
    Phase.END: r"final|end|last|second|exit|ende|eo[st]",
}
_DAYS_IN = {
    r"minutes?|min": 1 / 1440,
    r"hours?|hrs|h": 1 / 24,
    r"days?|d|tage?|jours?|d[ií]as?|день|дня|дней": 1,
    r"weeks?|wks?|w|wochen?|semaines?|semanas?|settiman[ae]|недел[ьяи]": 7,
    r"months?|mths?|mo|m|monate?|mois|mes(?:es|[ei])?|месяц(?:а|ев)?": 365.25 / 12,
    r"years?|yrs?|y|jahre?|ans?|años?|года?": 365.25,
}
_UNIT = "|".join(_DAYS_IN)
# What stands in a column's name for its visit
PHASE_MARK = "|".join(_WORDS.values())
DURATION_MARK = rf"\d+[ _-]?(?:{_UNIT})"
COUNT_MARK = rf"(?:{_UNIT}|visit|time|v|t)[ _]?\d+"

_NUMBER = re.compile(r"(?:(?<![^\W_])-)?\d+(?:[.,]\d+)?")
_LONGEST_STAY = 84  # days; a visit as late as this follows discharge
_FOLLOWED_BY = {
    Phase.SCREENING: set(Phase) - {Phase.SCREENING},
    Phase.START: set(Phase) - {Phase.SCREENING, Phase.START},
    Phase.MIDDLE: {Phase.AFTER, Phase.END},
    Phase.DISCHARGE: {Phase.FOLLOW_UP},
    Phase.AFTER: {Phase.FOLLOW_UP},
}


@dataclass(frozen=True)
class _Time:
    """What a name says. Counts are compared only on one `scale`: days, or the words around the number."""

    phase: Phase | None = None
    count: float | None = None
    scale: str = ""
    is_clearly_later: bool = False  # than the start; "visit 1" may be the screening, and "day-1" the day before

    @property
    def is_early(self) -> bool:
        if self.phase:
            return self.phase in (Phase.SCREENING, Phase.START)
        return self.count is not None and self.count <= 0

    @property
    def is_late(self) -> bool:
        return not self.is_early and (self.phase is not None or self.is_clearly_later)

    def may_precede(self, other: _Time) -> bool:
        """Whether anything in the two names says so."""
        if (
            self.count is not None
            and other.count is not None
            and self.scale == other.scale
            and self.count < other.count
        ):
            return True
        if self.phase and other.phase:
            return other.phase in _FOLLOWED_BY.get(self.phase, ())
        if self.phase == Phase.SCREENING:
            return other.is_late or (other.scale == "days" and other.count == 0)
        if self.phase == Phase.DISCHARGE:
            return other.scale == "days" and (other.count or 0) >= _LONGEST_STAY
        return self.is_early and other.is_late


def comes_before(one: str, other: str) -> bool:
    """False also where the names do not say, or say both."""
    if other == UNMARKED:
        return _time(one).is_early
    if one == UNMARKED:
        return _time(other).is_late and _time(other).phase != Phase.DISCHARGE
    return _time(one).may_precede(_time(other)) and not _time(other).may_precede(_time(one))


def in_time_order(visits: Iterable[str]) -> list[str] | None:
    """Earliest first; None unless the names settle the place of every visit."""
    names = list(visits)
    if len(names) > _MOST_VISITS:
        return None
    if UNMARKED in names and len({is_early(name) for name in names if name != UNMARKED}) > 1:
        return None
    ordered = sorted(names, key=lambda name: sum(comes_before(other, name) for other in names))
    return ordered if all(comes_before(*pair) for pair in combinations(ordered, 2)) else None


def is_early(visit: str) -> bool:
    """Named as the start, or as a time before it."""
    return _time(visit).is_early


def starting_visit(ordered: list[str]) -> str:
    """Of screening and baseline, a programme starts from the later."""
    return next(filter(is_early, reversed(ordered[:-1])), ordered[0])


@lru_cache(maxsize=1000)
def _time(visit: str) -> _Time:
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", visit).casefold().replace("−", "-")
    phases = [phase for phase, words in _WORDS.items() if _holds(words, text)]
    if len(phases) > 1:  # "first follow-up", "after admission"
        return _Time()
    phase = next(iter(phases), None)
    numbers = _NUMBER.findall(text)
    if len(numbers) != 1:
        return _Time(phase)
    count = float(numbers[0].replace(",", "."))
    days = days_in(text)
    if days and count > 0 and phase == Phase.START:  # "6 months before", "week 12, pre"
        return _Time()
    has_hyphen = bool(re.search(r"[^\W_]-\d", text))
    if days and not has_hyphen:
        return _Time(phase, count * days, "days", count > 0)
    around = re.sub(rf"{_NUMBER.pattern}|[ _]", "", re.sub(r"\(\D*\)", "", text))
    # Beside a word that is not known, a number may count backwards.
    is_known = bool(days or re.fullmatch(r"(visite?|visita|v|time|t)?-?", around))
    return _Time(phase, count, around, is_known and (count > 1 or (count > 0 and not around)))


def days_in(text: str) -> float | None:
    """The length of the first unit of time that it names."""
    words = re.findall(r"[^\W\d_]+", text)
    return next((days for word in words for unit, days in _DAYS_IN.items() if re.fullmatch(unit, word)), None)


def _holds(words: str, text: str) -> bool:
    return bool(re.search(rf"(?<![^\W\d_])(?:{words})(?![^\W\d_])", text))
