"""One card for each question that medsel can answer."""

import streamlit as st

from medsel_core.analysis.catalogue import METHODS
from medsel_core.ui.text import plain
from medsel_core.ui.workspace import study
from medsel_core.wording import plural


def show_card(question: str, needs: str, page: str, title: str, obstacle: str | None, fits: str) -> None:
    with cards.container(border=True, height="stretch"):
        st.subheader(question, anchor=False)
        st.markdown(f"**Needs:** {needs}")
        st.caption(f":material/info: {plain(obstacle)}" if obstacle else f":material/check_circle: {plain(fits)}")
        if st.button(title, type="secondary" if obstacle else "primary", icon=":material/arrow_forward:"):
            st.switch_page(f"pages/{page}.py")


st.title("What do you want to know?", anchor=False)
cohort = study().cohort
cards = st.grid(min_column_width=320)
obstacle: str | None
for method in METHODS.values():
    if cohort is None:
        obstacle, fits = "Open a table and confirm its outcome first.", ""
    else:
        columns = len(cohort.X.columns)
        obstacle = cohort.too_few or (
            "Your table has only one measurement." if columns < method.fewest_columns else None
        )
        fits = f"Your data fit: {plural(cohort.outcomes.patients, 'patient')} and {plural(columns, 'measurement')}."
    show_card(method.question, method.needs, method.page, method.title, obstacle, fits)
