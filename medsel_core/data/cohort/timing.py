"""The follow-up of a timed outcome: how long each row was followed, and how that ended."""

import re
from itertools import product

import numpy as np
import pandas as pd

from medsel_core.data.cohort.follow_up import LONGEST_FOLLOW_UP, is_follow_up
from medsel_core.data.cohort.roles import EVERY_OTHER, YES_NO, Roles, levels_of, matching_level
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.outcomes.outcome import Labels
from medsel_core.outcomes.timed import CENSORED, COMPETING, EVENT
from medsel_core.wording import as_text, listing, plural

DAYS_IN = {"hours": 1 / 24, "days": 1.0, "weeks": 7.0, "months": 365.25 / 12, "years": 365.25}
_UNIT_WORDS = {
    "hours": "hours?|hrs|h",
    "days": "days?|d",
    "weeks": "weeks?|wks?",
    "months": "months?|mths|mos?",
    "years": "years?|yrs?|y",
}
MOST_ENDINGS = 12
_A_START = re.compile("start|begin|entry|enrol|inclu|baseline|index|random|diagnos|surg|operat|admi", re.I)
_AN_END = re.compile(
    "end|exit|last|death|died|event|censor|follow|stop|letzt|tod|sterbe|derni|décès|suivi|[uú]ltim|muerte|óbito|decesso"
    "|seguim|laatste|ostatni|zgon|последн|останн|смерт",
    re.I,
)


def proposed_follow_up(table: Table, outcome: str) -> tuple[str | None, str | None]:
    """The column of times; or the end and start dates, the end never being the earlier. Of several, the nearest."""
    names, frame = list(table.kinds), table.frame
    place = {name: number for number, name in enumerate(names)}
    nearest = sorted(names, key=lambda name: abs(place[name] - place[outcome]))[1:]
    for name in nearest:
        if table.kinds[name] == "number" and is_follow_up(frame[name]) and frame[name].nunique() > MOST_ENDINGS:
            return name, None
    dates = [name for name in nearest if table.kinds[name] == "date"]
    ends, starts = list(filter(_AN_END.search, dates)), list(filter(_A_START.search, dates))
    for end, start in product(ends, starts):
        if (frame[end] > frame[start]).mean() > 0.9:
            return end, start
    # A start has too many names to list. It is plain where only one other date could be it.
    for end in ends:
        spans = {name: frame[end] - frame[name] for name in dates if name not in ends}
        earlier = [name for name, span in spans.items() if _is_follow_up_span(span)]
        if len(earlier) == 1:
            return end, earlier[0]
    return None, None


def _is_follow_up_span(span: pd.Series) -> bool:
    return bool((span > pd.Timedelta(0)).mean() > 0.9 and span.dt.days.median() < LONGEST_FOLLOW_UP)


def unit_of(roles: Roles) -> str:
    """The user's, or else the one in the column's name; empty where nobody says."""
    if roles.time_unit:
        if roles.time_unit not in DAYS_IN:
            raise InputError(f"The unit of follow-up must be {listing(DAYS_IN, last='or')}.")
        return roles.time_unit
    if roles.start:
        return "days"
    words = re.findall("[A-Z]?[a-z]+|[A-Z]+", roles.time or "")
    named = [unit for unit, said in _UNIT_WORDS.items() if any(re.fullmatch(said, word, re.I) for word in words)]
    return named[0] if len(named) == 1 else ""


def follow_up_times(table: Table, roles: Roles) -> pd.Series:
    """In the unit of the horizon, with a gap where a time or a date is missing."""
    if not roles.time:
        raise InputError("A timed outcome needs its follow-up; name the column of times, or that of the end dates.")
    if len(set(roles.outcome_columns)) < len(roles.outcome_columns):
        raise InputError("The event, its time and the start date must be different columns; choose another for one.")
    end = table.column(roles.time)
    if roles.start:
        start = table.column(roles.start)
        for name in (roles.start, roles.time):
            if table.kinds[name] != "date":
                raise InputError(
                    f"{name} is not read as dates; choose a start and an end date, or one column of times."
                )
        times = (end - start) / pd.Timedelta(days=1) / DAYS_IN[unit_of(roles)]
        fault = f"{roles.time} is before {roles.start}"
    elif table.kinds[roles.time] == "date":
        raise InputError(f"{roles.time} holds dates; name the start date too, from which follow-up is counted.")
    elif not pd.api.types.is_numeric_dtype(end):
        raise InputError(f"{roles.time} is not read as numbers; choose a column of follow-up times, or set its kind.")
    else:
        times, fault = end.astype(float), f"The follow-up time {roles.time} is negative"
    wrong = table.row_numbers[(times < 0).to_numpy()]
    if len(wrong):
        rows = listing((f"{row:,}" for row in wrong), most=5)
        raise InputError(f"{fault} in {plural(len(wrong), 'row')} ({rows}); correct each, or leave it out.")
    return times


def endings(table: Table, roles: Roles) -> tuple[pd.Series, Labels, list[str]]:
    """Each row's CENSORED, EVENT or COMPETING, or a gap; the names of the answers; and the levels that are censored."""
    if roles.threshold is not None or roles.negative not in (None, EVERY_OTHER):
        raise InputError(
            "A timed outcome takes no threshold and no negative level: name the level that is the event, and any "
            "that competes with it. The other levels count as censored."
        )
    column = table.column(roles.outcome)
    levels = list(levels_of(column))
    if len(levels) > MOST_ENDINGS:
        raise InputError(f"{roles.outcome} has {len(levels):,} different values; choose the column of the event.")
    event = matching_level(roles.positive, levels, roles.outcome)
    competing = [matching_level(level, levels, roles.outcome) for level in roles.competing]
    if event in competing:
        raise InputError(f"{event} cannot be both the event and a competing event; choose another for one.")
    censored = [level for level in levels if level != event and level not in competing]
    codes = dict.fromkeys(censored, CENSORED) | dict.fromkeys(competing, COMPETING) | {event: EVENT}
    coded = column.map(lambda level: codes.get(as_text(level), np.nan), na_action="ignore").astype(float)
    others = [level for level in levels if level != event]
    return coded, _labels(roles.outcome, event, others), censored


def _labels(outcome: str, event: str, others: list[str]) -> Labels:
    """Whoever is free of the event by the horizon may end at any level, so no other level names them."""
    levels = (others[0] if len(others) == 1 else f"not {event}", event)
    if (event.casefold(), levels[0].casefold()) in YES_NO:
        return Labels(outcome, f"no {outcome}", levels)
    return Labels(f"{outcome} = {event}", f"{outcome} ≠ {event}", levels)
