"""Add, edit, reorder and remove the study's steps."""

from collections.abc import Sequence
from contextlib import suppress

import streamlit as st

from medsel_core.data.cohort.building import build_cohort
from medsel_core.data.cohort.roles import proposed_patient
from medsel_core.data.prepare.flow import flow
from medsel_core.data.prepare.prepared import PreparedTable, StepError, prepare, steps_of, unprepared
from medsel_core.data.prepare.steps import Carry, Criterion, Derived, Join, OneRow, Stack, Step
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.ui.data.findings import ask_answers
from medsel_core.ui.data.rereading import read_again, roles_that_apply
from medsel_core.ui.prepare.asking import FORM
from medsel_core.ui.prepare.by_formula import ask_criterion, ask_derived, show_first_values
from medsel_core.ui.prepare.combining import ask_files, files_at_hand
from medsel_core.ui.prepare.per_patient import ask_per_patient
from medsel_core.ui.state.study import table_bytes
from medsel_core.ui.state.workspace import study, workspace
from medsel_core.ui.widgets.display import emphasis, show_cautions
from medsel_core.ui.widgets.remembered import open_tab
from medsel_core.ui.widgets.text import plain
from medsel_core.views.prepare.flow import change, size
from medsel_core.wording import plural

_EDITING = f"{FORM}editing"  # the place of the step that the form holds
_TABS = {
    "Criterion": ask_criterion,
    "Derived column": ask_derived,
    "One row per patient": ask_per_patient,
    "Other files": ask_files,
}
_FORMS = {
    Criterion: ask_criterion,
    Derived: ask_derived,
    OneRow: ask_per_patient,
    Carry: ask_per_patient,
    Stack: ask_files,
    Join: ask_files,
}


def patient_of(table: Table) -> str | None:
    roles = study().roles
    return roles.patient if roles and roles.patient else proposed_patient(table)


def show_form(table: Table) -> None:
    """For a new step, or for the one that is being edited. What it would do is shown before it is taken."""
    steps = steps_of(table)
    place = min(study().choices.get(_EDITING, len(steps)), len(steps))
    is_new = place == len(steps)
    st.subheader("Add a step" if is_new else f"Edit step {place + 1}", anchor=False)
    form = _TABS[open_tab("prepare", list(_TABS))] if is_new else _FORMS[type(steps[place])]
    step = None
    try:
        drafted = form(table if is_new else prepare(table, steps[:place]), None if is_new else steps[place])
        if drafted:
            _show_effect(prepare(table, [*steps[:place], drafted], files_at_hand()), drafted)
            step = drafted
    except StepError as error:
        _show_problem(table, error)
    except InputError as error:
        st.error(plain(error))
    with st.container(horizontal=True):
        why = None if step else "Complete the step above first."
        taken = st.button("Add step" if is_new else "Save step", type=emphasis(), disabled=step is None, help=why)
        if not is_new:
            st.button("Cancel", on_click=_cancel)
    if taken and step:
        _take(table, [*steps[:place], step, *steps[place + 1 :]])


def _show_problem(table: Table, error: StepError) -> None:
    """A column that waits for an answer, such as the order of a date, gets it here."""
    st.error(plain(error.problem))
    options = ask_answers(error.answers, table.options, "prepare")
    if options != table.options:
        read_again(unprepared(table), options)
        st.rerun()


def _show_effect(after: Table, step: Step) -> None:
    assert isinstance(after, PreparedTable)
    findings = after.stages[-1].findings
    if isinstance(step, Derived):
        show_first_values(after, step.name, after.sources[step.name])
        gaps = int(after.frame[step.name].isna().sum())
        st.markdown(f"**{plural(gaps, 'gap')} in {plural(len(after.frame), 'row')}.**")
    else:
        counts = flow(after, patient_of(after))
        before = counts[-2] if counts[-1].step == step.sentence else counts[-1]
        st.markdown(f"**{change(before, counts[-1])}, leaving {size(counts[-1])}.**")
    show_cautions(finding.sentence for finding in findings if finding.weight != "note")
    for finding in findings:
        if finding.weight == "note":
            st.caption(plain(finding.sentence))


def show_steps(table: Table) -> None:
    steps = list(steps_of(table))
    wanted = None
    for place, step in enumerate(steps):
        rest = [*steps[:place], *steps[place + 1 :]]
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
            st.markdown(f"**{place + 1}.** {plain(step.sentence)}", width="stretch")
            if _button("Edit", place):
                study().forget(FORM)
                study().choices[_EDITING] = place
                st.rerun()
            if _button("Up", place, disabled=place == 0):
                wanted = [*rest[: place - 1], step, *rest[place - 1 :]]
            if _button("Down", place, disabled=place == len(rest)):
                wanted = [*rest[: place + 1], step, *rest[place + 1 :]]
            if _button("Remove", place):
                wanted = rest
    if wanted is not None:
        _take(table, wanted)


def _button(label: str, place: int, disabled: bool = False) -> bool:
    return st.button(label, key=f"step/{place}/{label}", type="tertiary", size="small", disabled=disabled)


def _cancel() -> None:
    study().forget(FORM)


def _take(table: Table, steps: Sequence[Step]) -> None:
    """Every other page then works on the new table. A change that a later step cannot follow is refused whole."""
    current = study()
    try:
        new = prepare(table, steps, files_at_hand())
        workspace().check_room(table_bytes(new) - table_bytes(table))
    except InputError as error:
        st.error(plain(f"Nothing was changed. {error}"))
        return
    roles, had_cohort = current.roles and roles_that_apply(current.roles, table, new), current.cohort is not None
    current.other_files = files_at_hand()
    current.use(None)
    current.jobs.clear()
    current.table, current.drafted_roles = new, roles
    current.forget(FORM)
    if roles and had_cohort:
        with suppress(InputError):  # the Data page says what is wrong with the roles
            current.use(build_cohort(new, roles))
    st.rerun()
