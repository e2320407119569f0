"""Columns that should not predict, each with its reason."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from medsel_core.data.cohort.centres import divider_reasons
from medsel_core.data.cohort.follow_up import FOLLOW_UP, closing_dates, cut_short_by, is_follow_up, spans_to_the_close
from medsel_core.data.cohort.hindsight import (
    COUNTS_VISITS,
    FORETELLS_CENSORING,
    LATER_EVENT,
    counting_visits,
    hindsight_reasons,
)
from medsel_core.data.cohort.restatements import follows_from, second_units
from medsel_core.data.cohort.roles import Roles
from medsel_core.data.dictionary.record_numbers import may_be_record_numbers
from medsel_core.data.findings import Answer, Finding, Wording
from medsel_core.data.prepare.lineage import leaks
from medsel_core.data.prepare.prepared import barred_in, sources_of
from medsel_core.data.table import WAITS, Table
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.signals.columns import BOOKKEEPING
from medsel_core.wording import listing, percent

LEFT_OUT = Wording("left_out", "Left out, as it {reason}: {names}.")
RECORD_NUMBER = Wording(
    "record_number",
    "Is {column} a measurement? Its numbers hardly repeat and fill their range, as record numbers do. It is "
    "left out until you say.",
    "question",
)
NOT_WANTED = "is not wanted"
_MAY_IDENTIFY = "may be a record number"
_GUESSES = (FOLLOW_UP, LATER_EVENT, FORETELLS_CENSORING, COUNTS_VISITS)
_MOST_OFFERED = 4
_MOST_RECORD_NUMBERS = 5  # more are counts, such as those of genes
REASON_BY_KIND = {"identifier": "identifies a patient or a row", "date": "is a date", "text": "is free text"}
_NEVER_VARIES, _EMPTY = "never varies", "is empty"
_HARMLESS_IN_A_FORMULA = (REASON_BY_KIND["date"], _NEVER_VARIES, _EMPTY)
_FEW_LEVELS = 20
_ENOUGH_AT_A_LEVEL = 5
_ENOUGH_IN_ALL = 20
_NEARLY_ALL = 0.97


def left_out_of(candidates: pd.DataFrame, table: Table, roles: Roles, outcomes: YesNo) -> dict[str, str]:
    """Column -> reason. `candidates` holds the rows that are analysed."""
    # What a plain yes or no determines also gives it away.
    telling = [name for name in roles.outcome_columns if roles.is_timed or table.frame[name].nunique() > 2]
    telling = [name for name in telling if name != roles.start]
    reasons, sources = {}, sources_of(table)
    parents = {name for names in sources.values() for name in names}
    for name, column in candidates.items():
        if name in roles.keep or (name in roles.ignore and name not in parents):
            continue
        reason = barred_in(table).get(name) or _reason_in_itself(column, table, outcomes)
        if not reason:
            origins = (own for own in telling if follows_from(table.frame[name], table.frame[own]))
            reason = next((f"follows from {own}" for own in origins), None)
        if reason:
            reasons[name] = reason
    doubted = [name for name, reason in reasons.items() if reason == _MAY_IDENTIFY]
    if len(doubted) > _MOST_RECORD_NUMBERS:
        reasons = {name: reason for name, reason in reasons.items() if reason != _MAY_IDENTIFY}
    times = [*filter(None, [roles.time]), *(name for name, reason in reasons.items() if reason == FOLLOW_UP)]
    shortened = cut_short_by(table.frame.loc[candidates.index, times], candidates.select_dtypes("number"))
    until = {name: f"counts the time until {end}" for name, end in spans_to_the_close(candidates).items()}
    for name, what in ({name: f"often equals {end}" for name, end in shortened.items()} | until).items():
        if name not in roles.keep:
            reasons.setdefault(name, f"{what}, which is not known at the time of the decision")
    reasons |= divider_reasons(candidates, roles)
    rest = candidates[[name for name in candidates if name not in reasons and name not in roles.keep]]
    reasons |= hindsight_reasons(rest, outcomes, has_follow_up=FOLLOW_UP in reasons.values())
    reasons |= dict.fromkeys(counting_visits(rest, outcomes), COUNTS_VISITS)
    unusable = [name for name, reason in reasons.items() if reason not in _HARMLESS_IN_A_FORMULA]
    unusable += [name for name in closing_dates(candidates) if name not in roles.keep]
    by_lineage = leaks(sources, roles.outcome_columns, [*unusable, *filter(None, [roles.patient])])
    reasons |= {name: reason for name, reason in by_lineage.items() if name in candidates and name not in roles.keep}
    reasons |= {name: NOT_WANTED for name in roles.ignore if name in candidates}
    # Of a column and its change of unit, the derived one is wanted.
    usable = sorted((name for name in candidates if name not in reasons), key=lambda name: name not in sources)
    repeated = second_units(candidates[usable])
    return reasons | {name: f"is {first} over again" for name, first in repeated.items() if name not in roles.keep}


def _reason_in_itself(column: pd.Series, table: Table, outcomes: YesNo) -> str | None:
    kind = table.kinds[column.name]
    if column.name in BOOKKEEPING:
        return "only says where in a recording a row came from"
    if kind in REASON_BY_KIND:
        return REASON_BY_KIND[kind]
    if column.name in table.waiting:
        return WAITS
    level, levels = pd.factorize(column.array)
    if len(levels) < 2:
        return _NEVER_VARIES if len(levels) else _EMPTY
    if len(levels) <= _FEW_LEVELS and _agreement(level, outcomes) == 1:
        return "gives the outcome away"
    if any(_is_known_in_one_group(level >= 0, each) for asked in outcomes.contrasts for each in (asked, asked.ever)):
        return "is recorded in one outcome group only"
    if is_follow_up(column):
        return FOLLOW_UP
    if kind == "number" and may_be_record_numbers(column.to_numpy()[level >= 0]):
        return None if _is_declared_number(str(column.name), table) else _MAY_IDENTIFY
    return None


def _is_declared_number(name: str, table: Table) -> bool:
    """By the user's word, or by a unit."""
    return any(how.unit or how.plain_name in table.options.kinds for how in table.dictionary.only([name]).entries)


def doubt_about(column: pd.Series, outcomes: YesNo) -> str | None:
    """A leak survives a typing slip or two. But so good a finding could be real, so it stays."""
    if is_follow_up(column):
        return f"{column.name} {FOLLOW_UP}. If that is what it holds, the figures are too good."
    reason = hindsight_reasons(column.to_frame(), outcomes, has_follow_up=False).get(str(column.name))
    if reason:
        return f"{column.name} {reason}, so the figures may be too good."
    level, levels = pd.factorize(column.array)
    if len(levels) > _FEW_LEVELS or (agreement := _agreement(level, outcomes)) < _NEARLY_ALL:
        return None
    return (
        f"{column.name} alone all but settles the outcome ({percent(agreement)}); check that it did not help to "
        "define it."
    )


def _agreement(level: np.ndarray, outcomes: YesNo) -> float:
    """The balanced accuracy of calling each level by its majority. Thin levels are pure by chance, and give 0."""
    known = level >= 0
    in_class = outcomes.weights * (outcomes.truth == np.arange(outcomes.classes)[:, None])
    by_class = np.array([np.bincount(level[known], weights[known]) for weights in in_class])
    patients = by_class.sum(axis=0).round(6)
    well_filled = patients[patients >= _ENOUGH_AT_A_LEVEL].sum()
    if patients.sum() < _ENOUGH_IN_ALL or well_filled < 0.9 * patients.sum() or not by_class.any(axis=1).all():
        return 0.0
    shares = np.sort(by_class / by_class.sum(axis=1, keepdims=True), axis=0)
    return 1 - float(shares[:-1].sum()) / outcomes.classes


def _is_known_in_one_group(known: np.ndarray, outcomes: YesNo) -> bool:
    """As the date of an event is. A model would learn the outcome from the gaps."""
    if known.all() or (measured := outcomes.take(known)).has_both:
        return False
    share = outcomes.prevalence if measured.ill.all() else 1 - outcomes.prevalence
    return share**measured.patients < 0.001


def exclusion_findings(left_out: Mapping[str, str]) -> list[Finding]:
    """A question for each column in doubt, and a note for each other reason."""
    findings: list[Finding] = []
    for reason in dict.fromkeys(left_out.values()):
        names = [name for name, why in left_out.items() if why == reason]
        if reason == _MAY_IDENTIFY:
            findings += map(_record_number_question, names)
            continue
        is_a_guess = reason in _GUESSES and len(names) <= _MOST_OFFERED
        answers = [Answer(f"Put back {name}", "keep", (name,)) for name in names] if is_a_guess else []
        findings.append(LEFT_OUT(reason=reason, names=listing(names), columns=names, answers=answers))
    return findings


def _record_number_question(name: str) -> Finding:
    answers = [Answer("A measurement", "keep", (name,)), Answer("A record number", "ignore", (name,))]
    return RECORD_NUMBER(name, answers=answers)


def exclusion_notes(left_out: Mapping[str, str]) -> list[str]:
    return [finding.sentence for finding in exclusion_findings(left_out)]
