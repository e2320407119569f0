"""The form in which the user says how a programme's table is laid out, and which arm was treated."""

from typing import Any

import streamlit as st

from medsel_core.data.table import Table
from medsel_core.data.time_order import starting_visit
from medsel_core.data.visits import proposals
from medsel_core.data.visits.design import VisitDesign
from medsel_core.errors import InputError
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.remembered import remembered
from medsel_core.ui.widgets.text import plain
from medsel_core.wording import plural

Answers = dict[str, Any] | str  # fields of the design, or the question that is still open

_FORMS = {"long": "One visit of a patient", "wide": "One patient, with a column for each visit"}
_MOST_VISITS = 100
_MOST_BOXES = 60
# Not text, so that no arm can be mistaken for them
_SEVERAL, _POOLED, _ALONE = 1, 2, 3
_CHOICES = {_SEVERAL: "Several arms", _POOLED: "All patients, with no control arm", _ALONE: "No control arm"}
_WHICH_FIRST = "Which visit came first? Their names do not say. Choose Before and After above."


def remembered_design(table: Table) -> VisitDesign | str:
    """Draw the form. Until it is complete, the open question; which arm was treated is never guessed."""
    patient, visit = proposals.proposed_long(table)
    wide = proposals.WideLayout(table)
    group = proposals.proposed_group(table, visit)
    is_settled = _arms_are_chosen(table, group, visit) and _visits_are_chosen(table, group, visit, wide)
    with st.expander("Arms, visits and measures", expanded=not is_settled):
        options = {"options": list(_FORMS), "format_func": _FORMS.get, "horizontal": True}
        proposed = "wide" if wide.measures and not visit else "long"
        form = remembered(st.radio, "effect.form", proposed, "Each row is", **options)
        cells = st.grid(5, min_column_width=170)
        group = _column(cells, table, "group", group, "Arm column")
        visits = _ask_long(cells, table, group, patient, visit) if form == "long" else _ask_wide(cells, table, wide)
        arms = _ask_arms(table, group, study().choices.get("effect.visit", visit) if form == "long" else None)
    if isinstance(visits, str):
        return visits
    return arms if isinstance(arms, str) else VisitDesign(**arms, **visits)


def _arms_are_chosen(table: Table, proposed: str | None, visit: str | None) -> bool:
    choices = study().choices
    group = choices.get("effect.group", proposed)
    treated = choices.get(f"effect.treated.{group}")
    if treated in (None, _POOLED):
        return treated == _POOLED
    if group not in table.kinds:
        return False
    return group == visit or table.frame[group].nunique() == 2 or bool(choices.get(f"effect.control.{group}"))


def _visits_are_chosen(table: Table, group: str | None, visit: str | None, wide: proposals.WideLayout) -> bool:
    choices = study().choices
    if visit is None:
        is_picked = choices.get("effect.wide.before") and choices.get("effect.wide.after")
        return bool(wide.measures and (wide.order is not None or is_picked))
    is_picked = choices.get(f"effect.before.{visit}") and choices.get(f"effect.after.{visit}")
    return bool(is_picked or proposals.visit_order(table, group, visit))


def _pick(cell: Any, name: str, default: str | None, label: str, options: list[str], **more: Any) -> Any:
    return remembered(
        cell.selectbox, f"effect.{name}", default, label, options=options, index=None, placeholder="Choose", **more
    )


def _column(cell: Any, table: Table, role: str, default: str | None, label: str) -> Any:
    return _pick(cell, role, default, label, list(table.kinds))


def _ask_two(cells: Any, name: str, levels: list[str], order: list[str] | None) -> tuple[Any, Any]:
    """`name` has a place for "before" or "after". Without an order, nothing is proposed."""
    about = "The primary visit, at which the verdicts are given."
    return (
        _pick(cells, name.replace("{}", "before", 1), starting_visit(order) if order else None, "Before", levels),
        _pick(cells, name.replace("{}", "after", 1), order[-1] if order else None, "After", levels, help=about),
    )


def _ask_long(cells: Any, table: Table, group: str | None, patient: str | None, visit: str | None) -> Answers:
    patient = _column(cells, table, "patient", patient, "Patient column")
    visit = _column(cells, table, "visit", visit, "Visit column")
    if not (patient and visit):
        return "Choose the patient and visit columns above."
    known = proposals.visit_order(table, group, visit)
    levels = known or sorted(proposals.visit_levels(table, group, visit))
    if not 2 <= len(levels) <= _MOST_VISITS:
        count = plural(len(levels), "different value")
        raise InputError(f"{visit} has {count}; choose the column that names the visit.")
    order = known
    if len(levels) > 2:
        label, about = "Visits, earliest first", "To change their order, remove them and add them again."
        options = {"options": levels, "help": about, "placeholder": "Add them in the order in which they took place"}
        listed = remembered(st.multiselect, f"effect.visits.{visit}", known or [], label, **options)
        order = listed if len(listed) > 1 else known
    before, after = _ask_two(cells, f"{{}}.{visit}", order or levels, order)
    others = [name for name in table.kinds if name not in (group, patient, visit)]
    about = "Every other number, yes/no or ordered answer is a measure. Each one more makes a verdict harder to reach."
    ignore = remembered(
        st.multiselect, "effect.ignore", [], "Leave out", options=others, help=about, placeholder="None"
    )
    if not (before and after):
        return _WHICH_FIRST
    visits = () if order == known else tuple(order or ())
    return {
        "patient": patient,
        "visit": visit,
        "before": before,
        "after": after,
        "visits": visits,
        "ignore": tuple(ignore),
    }


def _ask_wide(cells: Any, table: Table, layout: proposals.WideLayout) -> Answers:
    visits = _ask_two(cells, "wide.{}", layout.visits, layout.order) if layout.visits else None
    courses, scope = layout.courses(visits), "pairs." + ".".join(map(str, visits or ()))
    if len(courses) > _MOST_BOXES:
        st.caption(f"{len(courses):,} measures are paired by their names.")
    else:
        courses = _ask_courses(table, scope, courses)
    if not courses and visits and not all(visits):
        return _WHICH_FIRST
    if not (courses and all(later[-1] for later in courses.values())):
        return "Choose the columns of the first visit above, and pair each with its later column."
    pairs = tuple((first, column) for first, later in courses.items() for column in later)
    about = "A measure, or a column that is wrongly taken for clusters."
    options = {"options": list(table.kinds), "help": about, "placeholder": "None"}
    ignore = tuple(remembered(st.multiselect, "effect.wide.ignore", [], "Leave out", **options))
    return {"pairs": pairs, "ignore": ignore, "after": visits[1] if visits and len(pairs) > len(courses) else None}


def _ask_courses(table: Table, scope: str, proposed: dict[str, list[str]]) -> dict[str, list[str]]:
    label = "Columns of the first visit; each is paired below"
    firsts = remembered(st.multiselect, f"effect.{scope}", list(proposed), label, options=list(table.kinds))
    boxes, courses = st.grid(min_column_width=220), {}
    for first in firsts:
        later = proposed.get(first, [])
        default = later[-1] if later else None
        chosen = _column(boxes, table, f"{scope}/{first}", default, plain(f"{first}, later"))
        courses[first] = later if later and chosen == default else [chosen]
    return courses


def _ask_arms(table: Table, group: str | None, visit: str | None) -> Answers:
    levels = sorted(proposals.arms_of_rows(table, group, visit).dropna().unique()) if group else []
    if len(levels) > proposals.MOST_ARMS:
        raise InputError(f"{group} has {len(levels):,} different values; choose the column that names the arm.")

    def ask(role: str, label: str, options: list[Any], default: str | None = None) -> Any:
        style = {"index": None, "horizontal": True, "format_func": lambda option: _CHOICES.get(option) or plain(option)}
        return remembered(st.radio, f"effect.{role}.{group}", default, label, options=options, **style)

    more = [_SEVERAL, _POOLED] if len(levels) > 2 else [_POOLED]
    treated = ask("treated", "**Which arm had the programme?**", [*levels, *more])
    if treated is None:
        return "Check the columns and visits above, then say which arm had the programme."
    if treated == _POOLED:
        return {}
    others = [level for level in levels if level != treated]
    options = others if treated == _SEVERAL else [*others, _ALONE]
    control = ask("control", "**Compared with**", options, others[0] if len(others) == 1 else None)
    if control is None:
        return "Say which arm is the control."
    if control == _ALONE:
        return {"group": group, "treated": treated, "alone": True}
    if treated == _SEVERAL:
        rest = [level for level in levels if level != control]
        treated = tuple(
            remembered(st.multiselect, f"effect.arms.{group}.{control}", rest, "Treated arms", options=rest)
        )
    return {"group": group, "treated": treated or None, "control": control}
