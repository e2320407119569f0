"""The steps for a table with several rows to a patient."""

import numpy as np
import pandas as pd

from medsel_core.arrays import Ints
from medsel_core.data.findings import Wording
from medsel_core.data.prepare.draft import Draft
from medsel_core.data.prepare.formulas.values import sense
from medsel_core.data.prepare.steps import Carry, OneRow, Take
from medsel_core.data.prepare.visit_order import Timeline
from medsel_core.errors import InputError
from medsel_core.wording import plural

AFTER_THE_DECISION = "is known only after the decision visit"

_ORDER = Wording("visit_order", "The visits in {column} were taken in this order: {visits}.")
_BY_SPELLING = Wording(
    "visit_order",
    "The visits in {column} were taken as the file has them, which is also their alphabetical order: {visits}. If "
    "that is not their order in time, give the levels an order.",
    "caution",
)
_UNTIMED = Wording("visit_unknown", "{n:row} with no {column} counted as later than all others.")
_CARRIED = Wording("carried", "Carried from each patient's first row to the others: {names}.")
_NO_ORDER = Wording("no_order", "The last recorded value was taken, as they have no {rule} value: {names}.")
_LATER = Wording("recorded_later", "Recorded only later, so usable as an outcome and not as a predictor: {names}.")
_CHANGING = Wording("outcome_changes", "{column} changes between visits; its {rule} value of all visits was taken.")
_WORST = Wording("worst", "The worst value is the highest, or yes, in every column that has no rule of its own.")
_NO_DECISION = Wording(
    "no_decision_visit",
    "Values were taken from all of a patient's visits, so some may date from after the outcome and flatter the "
    "model; name the decision visit.",
    "caution",
)


def carry(draft: Draft, step: Carry) -> None:
    patients, _, order = _in_order(draft, step)
    first = order[np.unique(patients[order], return_index=True)[1]]
    later = np.ones(len(patients), bool)
    later[first] = False
    known = draft.frame.notna()
    names = list(known.columns[known.any() & ~known[later].any()]) if later.any() else []
    if names:
        draft.frame[names] = draft.frame[names].iloc[first[patients]].reset_index(drop=True)
        draft.findings.append(_CARRIED(names=names))


def one_row(draft: Draft, step: OneRow) -> None:
    patients, timeline, order = _in_order(draft, step)
    rules = {draft.named(name): rule for name, rule in step.rules}
    outcomes = {draft.named(name) for name in step.outcomes}
    frame, patients = draft.frame.iloc[order], patients[order]
    first_row = ~pd.Series(patients).duplicated().to_numpy()
    everywhere = np.ones(len(frame), bool)
    if timeline and step.decision is not None:
        so_far, at_visit = (rows[order] for rows in timeline.up_to(step.decision))
    else:
        so_far = at_visit = first_row if step.take == "first" else everywhere
    kept = np.unique(patients[at_visit if step.take == "visit" else so_far])
    if not len(kept):
        raise InputError(f"No patient has a row at {step.visit} {step.decision}; choose another decision visit.")

    columns, later, unordered = {}, [], []
    for name, column in frame.items():
        known, rule, rows = column.notna().to_numpy(), rules.get(name, step.take), so_far
        if name in rules and step.decision is None:
            rows = everywhere
        if name in outcomes or (known.any() and not known[rows].any()):
            rule, rows = rules.get(name, "worst" if step.take == "worst" else "last"), everywhere
            if name not in outcomes:
                later.append(name)
            elif _varies(column, patients):
                draft.findings.append(_CHANGING(name, rule=rule))
        elif rule == "visit":
            is_baseline = not known[at_visit].any() or not _varies(column[so_far], patients[so_far])
            rule, rows = "last", so_far if is_baseline else at_visit
        if rule not in ("first", "last") and not _has(rule, column, draft.kinds[name]):
            if name != step.visit and _varies(column[rows], patients[rows]):
                unordered.append(name)
            rule = "last"
        columns[name] = _taken(column[rows], patients[rows], rule).reindex(kept).array

    draft.rows = draft.rows[order][first_row][kept]
    draft.frame = pd.DataFrame(columns)
    draft.barred |= dict.fromkeys([*later, *outcomes], AFTER_THE_DECISION)
    if timeline:
        draft.barred.setdefault(timeline.name, "only says which visit a row was")
    _tell(draft, step, later, unordered)


def _tell(draft: Draft, step: OneRow, later: list[str], unordered: list[str]) -> None:
    if later:
        draft.findings.append(_LATER(names=later))
    if unordered:
        draft.findings.append(_NO_ORDER(names=unordered, rule=step.take))
    if step.take == "worst":
        draft.findings.append(_WORST())
    rules = {step.take, *(rule for name, rule in step.rules if name not in step.outcomes)}
    if step.decision is None and rules != {"first"}:
        draft.findings.append(_NO_DECISION())


def _in_order(draft: Draft, step: OneRow | Carry) -> tuple[Ints, Timeline | None, Ints]:
    """Each row's patient, counted from 0; the visits; and the rows by patient and then by time."""
    draft.patient = draft.named(step.patient)
    patients = pd.factorize(draft.frame[draft.patient])[0]
    unnamed = int((patients < 0).sum())
    if unnamed:
        raise InputError(f"{draft.patient} is empty in {plural(unnamed, 'row')}; fill it in, or exclude those rows.")
    if step.visit is None:
        return patients, None, np.argsort(patients, kind="stable")
    timeline = Timeline(draft.frame[draft.named(step.visit)], patients)
    if timeline.visits:
        wording = _BY_SPELLING if timeline.may_be_by_spelling else _ORDER
        draft.findings.append(wording(timeline.name, visits=timeline.visits))
    untimed = int(np.isnan(timeline.times).sum())
    if untimed:
        draft.findings.append(_UNTIMED(timeline.name, n=untimed))
    return patients, timeline, np.lexsort((timeline.times, patients))


def _varies(column: pd.Series, patients: Ints) -> bool:
    return bool(column.groupby(patients, sort=False).nunique().max() > 1)


def _is_yes_no(column: pd.Series) -> bool:
    return all(isinstance(sense(level), float) for level in column.cat.categories)


def _has(rule: Take, column: pd.Series, kind: str) -> bool:
    """Whether a mean, or a highest and a lowest, mean anything for the column."""
    if kind == "number":
        return True
    if rule == "mean":
        return False
    return kind == "date" or (kind == "category" and (column.cat.ordered or _is_yes_no(column)))


def _taken(column: pd.Series, patients: Ints, rule: Take) -> pd.Series:
    if rule in ("first", "last", "mean"):
        return column.groupby(patients).agg(rule)
    extreme = "min" if rule == "lowest" else "max"
    if isinstance(column.dtype, pd.CategoricalDtype) and not column.cat.ordered:
        no_then_yes = pd.CategoricalDtype(sorted(column.cat.categories, key=sense), ordered=True)
        return column.astype(no_then_yes).groupby(patients).agg(extreme).astype(column.dtype)
    return column.groupby(patients).agg(extreme)
