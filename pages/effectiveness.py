"""Did the programme work?"""

from functools import partial

import streamlit as st

from medsel_core.methods.effectiveness import Effect
from medsel_core.methods.effectiveness.verdicts import Verdict
from medsel_core.render.reports.effect import effect_report
from medsel_core.ui.effect.design import remembered_design
from medsel_core.ui.effect.settings import chosen_effect
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.display import (
    offer_report,
    show_answer,
    show_cautions,
    show_figure,
    show_table,
    show_title,
    title_row,
)
from medsel_core.ui.widgets.remembered import open_tab
from medsel_core.ui.widgets.text import plain
from medsel_core.views.effect import figures, statements, tables


def show_selection(result: Effect, most: int = figures.MOST_DRAWN) -> None:
    if note := figures.selection_note(result, most):
        st.caption(f"{note} The table holds them all.")


def show_verdicts(result: Effect) -> None:
    show_figure(figures.e_figure(result), "Effectiveness E")
    show_selection(result)
    st.caption(
        plain(f"Triangles point the way of the adjusted difference; lines are 95% intervals. {statements.ABOUT_E}")
    )
    show_table(tables.verdicts_table(result), "Verdicts")
    if any(finding.verdict in (Verdict.LOWER, Verdict.HIGHER) for finding in result.findings):
        st.caption("To read these as better or worse, say in the settings which direction is better.")


def show_differences(result: Effect) -> None:
    show_figure(figures.forest_figure(result), "Forest plot")
    show_selection(result)
    st.caption(
        "Squares: the difference at the second visit between patients who started alike (ANCOVA). Circles: how much "
        "more the treated arm changed. Each 95% interval stands alone; p-values allow for the number of measures."
    )
    show_table(tables.differences_table(result), "Differences")


def show_means(result: Effect) -> None:
    show_figure(figures.means_figure(result), "Group means")
    show_selection(result, figures.MOST_PANELS)
    st.caption("Means with 95% intervals, among the patients who have the measure at both visits.")
    show_table(tables.means_table(result), "Group means")


def show_separation(result: Effect) -> None:
    show_figure(figures.j_figure(result), "J before against J after")
    show_selection(result)
    st.caption("Above the dotted line, the arms moved apart. Far to the right, they already differed at the start.")
    show_table(tables.e_table(result), "J and E")


def show_subsets(result: Effect) -> None:
    st.markdown(plain(statements.search_sentence(result)))
    if result.search:
        show_figure(figures.size_figure(result.search), "E by subset size")
        st.caption("The search adds two measures and removes one, by J at the second visit. A winner's E is flattered.")
        show_table(tables.subsets_table(result), "Best subsets")
        with st.expander("Every step of the search"):
            show_table(tables.path_table(result), "Search path")


def show_patients(result: Effect) -> None:
    show_figure(figures.attendance_figure(result), "Who was analysed")
    show_table(tables.attendance_table(result), "Patients by arm")
    st.caption("Each measure uses the patients who have it at both visits.")
    show_table(tables.completeness_table(result), "Patients by measure")


VIEWS = {
    "Verdicts": show_verdicts,
    "Differences": show_differences,
    "Group means": show_means,
    "J before and after": show_separation,
    "Subsets": show_subsets,
    "Dropouts": show_patients,
}


def show_effect(result: Effect) -> None:
    show_answer(statements.headline(result))
    st.caption(plain(statements.basis(result)))
    show_cautions(statements.cautions(result))
    with title_row():
        offer_report(partial(effect_report, result), "effectiveness")
    VIEWS[open_tab("effect", list(VIEWS))](result)
    for note in result.notes:
        st.caption(f":material/info: {plain(note)}")


show_title("Effectiveness")
if (table := study().table) is None:
    st.info("Open a table of two arms, each seen twice, or the stroke school example. It needs no outcome column.")
    st.page_link("pages/data.py", label="Go to Data", icon=":material/arrow_forward:")
elif (design := remembered_design(table)) is None:
    st.info("Check the columns and visits above, then say which arm had the programme.")
elif effect := chosen_effect(table, design):
    show_effect(effect)
