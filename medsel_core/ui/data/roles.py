"""The form in which the user says what the columns mean."""

from dataclasses import replace

import streamlit as st

from medsel_core.data.cohort.building import Cohort, build_cohort
from medsel_core.data.cohort.patients import WhoseRows
from medsel_core.data.cohort.roles import EVERY_OTHER, Roles, levels_of, proposed_patient
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.outcomes.classes import MOST_CLASSES
from medsel_core.ui.data.centres import DIVIDER_CHOICES, ask_dividers
from medsel_core.ui.data.classes import CLASS_CHOICES, ask_classes, chosen_way
from medsel_core.ui.data.findings import ask_answers
from medsel_core.ui.data.follow_up import FOLLOW_UP_CHOICES, ask_event, ask_times, asks_follow_up
from medsel_core.ui.state.study import Study
from medsel_core.ui.widgets.remembered import remembered
from medsel_core.ui.widgets.text import plain
from medsel_core.wording import plural

_MOST_LEVELS = 12
_SIDES = {"above": "At or above it", "below": "At or below it"}


def choose_cohort(study: Study, table: Table) -> Cohort | None:
    """None until the outcome is confirmed. The study follows the form, so no page sees a cohort that it disowns."""
    known = study.cohort
    try:
        roles = study.drafted_roles = _ask(study, table, study.suggested_roles or Roles("", ""))
        _doubt_reopened_limits(study, roles)
        if not _is_finished(study, roles, table):
            study.use(None)
        elif known is None or known.key != (table.fingerprint, roles):
            study.use(build_cohort(table, roles))
    except WhoseRows as question:
        study.use(None)
        st.warning(plain(question), icon=":material/help:")
        _take(study, roles, ask_answers(question.answers, roles, "whose"))
    except InputError as error:
        study.use(None)
        st.error(plain(error))
    return study.cohort


def _doubt_reopened_limits(study: Study, roles: Roles) -> None:
    """Until its page is visited, a reopened study does not know the score of its limits, so cannot see it change."""
    saved = study.suggested_roles
    if saved and replace(saved, patient=roles.patient, ignore=roles.ignore, keep=roles.keep) != roles:
        for name in study.choices:
            method, found, _ = name.partition(".limits.")
            if found:
                study.bases.setdefault(method + found, (None, False))


def role_choices(roles: Roles | None) -> set[str]:
    """The widgets whose values these roles hold."""
    of_outcome = ("split", "threshold", "side", "positive", "negative", *CLASS_CHOICES, *FOLLOW_UP_CHOICES)
    of_columns = ("outcome", "patient", "ignore", "keep", *DIVIDER_CHOICES)
    return {*of_columns, *(f"{part}.{roles.outcome}" for part in of_outcome if roles)}


def show_left_out(study: Study, cohort: Cohort) -> None:
    """Each reason, with a button where it is only a guess."""
    for finding in cohort.findings:
        if finding.weight == "question":
            st.warning(plain(finding.sentence), icon=":material/help:")
        else:
            st.info(plain(finding.sentence), icon=":material/visibility_off:")
        _take(study, cohort.roles, ask_answers(finding.answers, cohort.roles, f"{finding.code}/{finding.column}"))


def _take(study: Study, before: Roles, answered: Roles) -> None:
    if answered != before:
        study.choices.update(patient=answered.patient, ignore=list(answered.ignore), keep=list(answered.keep))
        st.rerun()


def _is_finished(study: Study, roles: Roles, table: Table) -> bool:
    if not roles.outcome:
        return False
    levels = levels_of(table.column(roles.outcome))
    if roles.is_timed:
        return roles.positive in levels and roles.horizon is not None
    if len(levels) < 2 or roles.threshold is not None:
        return True  # the cohort says what is wrong with a single level
    if roles.has_classes and 2 < len(levels) <= MOST_CLASSES:
        return chosen_way(table, roles.outcome) in ("classes", "grades")
    return roles.positive in levels and (len(levels) == 2 or roles.negative is not None)


def _ask(study: Study, table: Table, given: Roles) -> Roles:
    names = list(table.kinds)
    first, second, third = st.columns(3, gap="medium")
    with first:
        options = {"options": names, "index": None, "placeholder": "Choose the diagnosis column"}
        outcome = remembered(st.selectbox, "outcome", given.outcome or None, "Outcome", **options)
    with third:
        about = "If a patient has several rows, name the column that says whose they are."
        proposed = proposed_patient(table)
        patient = remembered(
            st.selectbox,
            "patient",
            given.patient or (None if proposed in (*given.ignore, *given.keep) else proposed),
            "Patient column",
            options=[None, *names],
            format_func=lambda name: name or "None: each row is a patient",
            placeholder="None: each row is a patient",
            help=about,
        )
    roles = Roles(outcome or "", "")
    if outcome:
        known = given if outcome == given.outcome else roles
        with first:
            is_timed = asks_follow_up(table, known)
        with second:
            roles = ask_event(table, known) if is_timed else _ask_outcome(table, known)
        if is_timed:
            roles = ask_times(table, known, replace(roles, patient=patient))
    ignore, keep = study.choices.get("ignore", given.ignore), study.choices.get("keep", given.keep)
    if _is_finished(study, roles, table):
        ignore, keep = _ask_columns(given, [name for name in names if name not in (*roles.outcome_columns, patient)])
        roles = ask_dividers(table, given, replace(roles, patient=patient))
    if proposed and not patient and proposed not in (*ignore, *keep):  # it was declined
        ignore = [*ignore, proposed]
    return replace(roles, patient=patient, ignore=tuple(ignore), keep=tuple(keep))


def _ask_outcome(table: Table, given: Roles) -> Roles:
    name, levels = given.outcome, levels_of(table.column(given.outcome))
    if len(levels) < 2:
        return Roles(name, "")
    if 2 < len(levels) <= MOST_CLASSES and (whole := ask_classes(table, given)):
        return whole
    if table.kinds[name] == "number" and len(levels) > 2:
        default = given.threshold is not None or (given.positive in _SIDES) or len(levels) > _MOST_LEVELS
        if len(levels) > _MOST_LEVELS or remembered(st.toggle, f"split.{name}", default, "Split at a threshold"):
            at = remembered(st.number_input, f"threshold.{name}", given.threshold, "Threshold", value=None, format="%g")
            side = given.positive if given.positive in _SIDES else "above"
            side = remembered(
                st.radio, f"side.{name}", side, "Who is ill?", options=list(_SIDES), format_func=_SIDES.get
            )
            return Roles(name, side, threshold=at)
    if len(levels) > _MOST_LEVELS:
        raise InputError(f"{name} has {len(levels):,} different values; choose a column that says ill or well.")

    def ask(role: str, label: str, default: str | None, choices: list[str]) -> str | None:
        def counted(level: str) -> str:
            return plain(f"{level} ({plural(levels[level], 'row')})") if level in levels else "All the others"

        return remembered(st.radio, f"{role}.{name}", default, label, options=choices, index=None, format_func=counted)

    positive = ask(
        "positive", "Which level means ill?", given.positive if given.positive in levels else None, list(levels)
    )
    if positive is None or len(levels) == 2:
        return Roles(name, positive or "")
    rest = [level for level in levels if level != positive]
    negative = ask(
        "negative", "Compared with", given.negative if given.negative != positive else None, [*rest, EVERY_OTHER]
    )
    return Roles(name, positive, negative)


def _ask_columns(given: Roles, others: list[str]) -> tuple[list[str], list[str]]:
    with st.expander("Leave columns out, or put them back"):
        about = "Leave out whatever is not known at the moment of the decision."
        ignore = remembered(st.multiselect, "ignore", list(given.ignore), "Leave out", options=others, help=about)
        rest = [name for name in others if name not in ignore]
        return ignore, remembered(st.multiselect, "keep", list(given.keep), "Put back", options=rest)
