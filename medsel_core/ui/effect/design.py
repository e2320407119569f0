"""The form in which the user says how a before-and-after table is laid out, and which arm was treated."""

from typing import Any

import streamlit as st

from medsel_core.data.table import Table
from medsel_core.data.visits import design as layout
from medsel_core.data.visits.design import VisitDesign
from medsel_core.errors import InputError
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.remembered import remembered
from medsel_core.ui.widgets.text import plain
from medsel_core.wording import plural

_FORMS = {"long": "One visit of a patient", "wide": "One patient, with a column for each visit"}
_MOST_VISITS = 100


def remembered_design(table: Table) -> VisitDesign | None:
    """Draw the form. None until it is complete; which arm was treated is never guessed."""
    patient, visit = layout.proposed_long(table)
    pairs = layout.proposed_pairs(table)
    group = layout.proposed_group(table, visit)
    is_settled = _arms_are_chosen(table, group, visit) and (visit or pairs)
    with st.expander("Arms, visits and measures", expanded=not is_settled):
        options = {"options": list(_FORMS), "format_func": _FORMS.get, "horizontal": True}
        form = remembered(st.radio, "effect.form", "wide" if pairs and not visit else "long", "Each row is", **options)
        cells = st.grid(5, min_column_width=170)
        group = _column(cells, table, "group", group, "Arm column")
        named = _ask_long(cells, table, group, patient, visit) if form == "long" else _ask_wide(cells, table)
        arms = group and _ask_arms(table, group, named.get("visit"))
    if not (arms and (named.get("pairs") or named.get("after"))):
        return None
    return VisitDesign(group, *arms, **named)


def _arms_are_chosen(table: Table, proposed: str | None, visit: str | None) -> bool:
    choices = study().choices
    group = choices.get("effect.group", proposed)
    if not choices.get(f"effect.treated.{group}"):
        return False
    return group == visit or table.frame[group].nunique() == 2 or bool(choices.get(f"effect.control.{group}"))


def _pick(cell: Any, name: str, default: str | None, label: str, options: list[str]) -> Any:
    return remembered(
        cell.selectbox, f"effect.{name}", default, label, options=options, index=None, placeholder="Choose"
    )


def _column(cell: Any, table: Table, role: str, default: str | None, label: str) -> Any:
    return _pick(cell, role, default, label, list(table.kinds))


def _ask_long(cells: Any, table: Table, group: str | None, patient: str | None, visit: str | None) -> dict[str, Any]:
    patient = _column(cells, table, "patient", patient, "Patient column")
    visit = _column(cells, table, "visit", visit, "Visit column")
    if not (group and patient and visit):
        return {}
    levels = layout.visit_levels(table, group, visit)
    if not 2 <= len(levels) <= _MOST_VISITS:
        raise InputError(
            f"{visit} has {plural(len(levels), 'different value')}; choose the column that names the visit."
        )
    before = _pick(cells, f"before.{visit}", levels[0], "Before", levels)
    after = _pick(cells, f"after.{visit}", levels[-1], "After", levels)
    others = [name for name in table.kinds if name not in (group, patient, visit)]
    about = "Every other number, yes/no or ordered answer is a measure. Each one more makes a verdict harder to reach."
    ignore = remembered(
        st.multiselect, "effect.ignore", [], "Leave out", options=others, help=about, placeholder="None"
    )
    return {"patient": patient, "visit": visit, "before": before, "after": before and after, "ignore": tuple(ignore)}


def _ask_wide(cells: Any, table: Table) -> dict[str, Any]:
    visits = None
    if levels := layout.wide_visits(table):
        visits = (
            _pick(cells, "wide.before", levels[0], "Before", levels),
            _pick(cells, "wide.after", levels[-1], "After", levels),
        )
    proposed, scope = layout.proposed_pairs(table, visits), "pairs." + ".".join(map(str, visits or ()))
    label = "Columns of the first visit; each is paired below"
    firsts = remembered(st.multiselect, f"effect.{scope}", list(proposed), label, options=list(table.kinds))
    boxes = st.grid(min_column_width=220)
    seconds = [_column(boxes, table, f"{scope}/{name}", proposed.get(name), plain(f"{name}, later")) for name in firsts]
    return {"pairs": tuple(zip(firsts, seconds, strict=True)) if all(seconds) else ()}


def _ask_arms(table: Table, group: str, visit: str | None) -> tuple[str, str | None] | None:
    levels = sorted(layout.arms_and_visits(table, group, visit)[0].dropna().unique())
    if len(levels) > layout.MOST_ARMS:
        raise InputError(f"{group} has {len(levels):,} different values; choose the column that names the arm.")

    def ask(role: str, label: str, options: list[str]) -> str | None:
        style = {"index": None, "horizontal": True, "format_func": plain}
        return remembered(st.radio, f"effect.{role}.{group}", None, label, options=options, **style)

    treated = ask("treated", "**Which arm had the programme?**", levels)
    if treated is None or len(levels) <= 2:
        return None if treated is None else (treated, None)
    control = ask("control", "**Compared with**", [level for level in levels if level != treated])
    return None if control is None else (treated, control)
