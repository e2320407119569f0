"""The part of the roles form that makes an outcome timed."""

from dataclasses import replace

import streamlit as st

from medsel_core.data.cohort.building import Cohort
from medsel_core.data.cohort.outcome_rows import whole_follow_up
from medsel_core.data.cohort.roles import Roles, levels_of
from medsel_core.data.cohort.timing import DAYS_IN, MOST_ENDINGS, proposed_follow_up, unit_of
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.outcomes.timed import Timed
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.remembered import remembered
from medsel_core.ui.widgets.text import plain
from medsel_core.wording import plural

FOLLOW_UP_CHOICES = ("timed", "competing", "time", "start", "time_unit", "horizon")  # each is of one outcome
_TIMED = "Patients were followed for different lengths of time"


def asks_follow_up(table: Table, given: Roles) -> bool:
    """Whether the user says that the outcome is timed. Where the table looks so, that is proposed."""
    name = f"timed.{given.outcome}"
    if not 2 <= table.column(given.outcome).nunique() <= MOST_ENDINGS:
        return False
    if remembered(st.toggle, name, given.is_timed, _TIMED, wrap=True):
        return True
    time, start = proposed_follow_up(table, given.outcome)
    if time and name not in study().choices:
        looks = f"{start} and {time} look" if start else f"{time} looks"
        why = "A plain yes or no would count a patient who was lost early as free of the outcome."
        st.warning(plain(f"{looks} like follow-up. {why}"), icon=":material/schedule:")
        if st.button("Ask for the risk by a given time", key="follow_up/accept"):
            study().choices[name] = True
            st.rerun()
    return False


def ask_event(table: Table, given: Roles) -> Roles:
    name, levels = given.outcome, levels_of(table.column(given.outcome))

    def counted(level: str) -> str:
        return plain(f"{level} ({plural(levels[level], 'row')})")

    offered = {"options": list(levels), "index": None, "format_func": counted}
    default = given.positive if given.positive in levels else None
    event = remembered(st.radio, f"positive.{name}", default, "Which level is the event?", **offered)
    competing = []
    if event and len(levels) > 2:
        about = "After these the event cannot come, as a relapse cannot after death. Other levels count as censored."
        rest = {"options": [level for level in levels if level != event], "placeholder": "None", "help": about}
        competing = remembered(st.multiselect, f"competing.{name}", list(given.competing), "Competing events", **rest)
    return Roles(name, event or "", competing=tuple(competing))


def ask_times(table: Table, given: Roles, roles: Roles) -> Roles:
    """`roles` with the follow-up and the horizon, which is chosen beside the curve."""
    name, (time, start) = roles.outcome, proposed_follow_up(table, roles.outcome)
    usable = [column for column, kind in table.kinds.items() if kind in ("number", "date") and column != name]
    first, second, third = st.columns(3, gap="medium")
    with first:
        about = "Until the event, or else until the last contact."
        offered = {"options": usable, "index": None, "help": about}
        time = remembered(st.selectbox, f"time.{name}", given.time or time, "Follow-up time, or end date", **offered)
        if time and table.kinds[time] == "date":
            offered = {
                "options": [each for each in usable if table.kinds[each] == "date" and each != time],
                "index": None,
            }
            start = remembered(st.selectbox, f"start.{name}", given.start or start, "Start date", **offered)
        else:
            start = None
    roles = replace(roles, time=time, start=start)
    with second:
        offered = {"options": list(DAYS_IN), "index": None, "placeholder": unit_of(roles) or "Not stated"}
        unit = remembered(st.selectbox, f"time_unit.{name}", given.time_unit, "Unit of time", **offered)
    with third:
        about = "The risk is given by this time, in that unit. Choose one that many patients reach."
        horizon = remembered(st.number_input, f"horizon.{name}", given.horizon, "Horizon", value=None, help=about)
    roles = replace(roles, time_unit=unit, horizon=horizon)
    if not time:
        raise InputError("Choose the column that holds the follow-up.")
    if roles.positive:
        _show_curve(table, roles, is_open=given.horizon is None)
    return roles


def show_observed_risk(cohort: Cohort) -> None:
    if isinstance(cohort.outcomes, Timed):
        from medsel_core.views.timed.curves import observed_sentence

        st.markdown(plain(observed_sentence(cohort.outcomes, cohort.labels)))


def _show_curve(table: Table, roles: Roles, is_open: bool) -> None:
    from medsel_core.ui.widgets.blocks import show_blocks
    from medsel_core.views.timed.curves import choosing_horizon

    outcomes = whole_follow_up(table, roles)
    if roles.horizon is None:
        st.info("Type the horizon: the time by which you want the risk.", icon=":material/schedule:")
    with st.expander("Risk over time, and the numbers at risk", expanded=is_open):
        show_blocks(choosing_horizon(outcomes, roles.horizon))
