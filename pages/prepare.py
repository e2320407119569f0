"""Choose the patients, derive columns, and bring several rows or files together."""

import streamlit as st

from medsel_core.data.prepare.flow import flow
from medsel_core.data.prepare.prepared import steps_of, unprepared
from medsel_core.data.table import Table
from medsel_core.ui.prepare.editing import patient_of, show_form, show_steps
from medsel_core.ui.prepare.gaps import show_gaps
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.blocks import show_blocks
from medsel_core.ui.widgets.display import offer_table, show_answer, show_figure, show_title
from medsel_core.ui.widgets.remembered import open_tab
from medsel_core.views.prepare.flow import flow_diagram, flow_table, outline, step_notes

PREVIEW_ROWS, PREVIEW_COLUMNS = 200, 100


def show_rows(table: Table, title: str) -> None:
    """Of a wide table the last columns, since new ones are added there."""
    st.dataframe(table.frame.iloc[:PREVIEW_ROWS, -PREVIEW_COLUMNS:], hide_index=True, alt=title)
    offer_table(table.frame, title)


def show_preparation(table: Table) -> None:
    cohort = study().cohort
    counts = cohort.flow if cohort else flow(table, patient_of(table))
    show_answer(outline(table, counts))
    form, done = st.columns([3, 2], gap="large")
    with form:
        show_form(table)
    with done:
        st.subheader("Steps", anchor=False)
        if steps_of(table):
            show_steps(table)
            show_figure(flow_diagram(counts), "Flow diagram")
        else:
            st.caption("None yet. The uploaded table is never changed: the steps are replayed on it.")
        if not cohort:
            st.page_link("pages/data.py", label="Then choose the outcome", icon=":material/arrow_forward:")
    st.divider()
    view = open_tab("prepared", ["First rows", "Gaps", "Counts and notes", "As it came"])
    if view == "First rows":
        show_rows(table, "Prepared table")
    elif view == "As it came":
        show_rows(unprepared(table), "Table")  # named as a report's command expects it
    elif view == "Gaps":
        show_gaps(table)
    else:
        show_blocks([flow_table(counts), *step_notes(table)])


def show_page() -> None:
    show_title("Prepare")
    table = study().table
    if table:
        show_preparation(table)
    else:
        st.info("Open a table first.")
        st.page_link("pages/data.py", label="Go to Data", icon=":material/arrow_forward:")


show_page()
