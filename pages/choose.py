"""One card for each question that medsel can answer."""

import streamlit as st

from medsel_core.data.visits.proposals import WideLayout, proposed_long
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.display import emphasis
from medsel_core.ui.widgets.text import plain
from medsel_core.views.sample_size import enough_patients
from medsel_core.wording import plural
from medsel_core.workflows.catalogue import EVERY_METHOD

Fit = tuple[bool, str]  # whether the loaded data fit, and why


def show_card(question: str, needs: str, page: str, title: str, fit: Fit) -> None:
    fits, why = fit
    with cards.container(border=True, height="stretch"):
        st.header(question, anchor=False)
        st.markdown(f"**Needs:** {needs}")
        st.caption(f":material/{'check_circle' if fits else 'info'}: {plain(why)}")
        st.space("stretch")
        if st.button(title, type=emphasis() if fits else "secondary", icon=":material/arrow_forward:"):
            st.switch_page(f"pages/{page}.py")


def cohort_fit(fewest_columns: int) -> Fit:
    cohort = study().cohort
    if cohort is None:
        return False, "Open a table and confirm its outcome first."
    columns = len(cohort.X.columns)
    if cohort.too_few or columns < fewest_columns:
        return False, cohort.too_few or "Your table has only one measurement."
    return True, f"Your data fit: {plural(cohort.outcomes.patients, 'patient')} and {plural(columns, 'measurement')}."


def visits_fit() -> Fit:
    table = study().table
    if table is None:
        return False, "Open a table first."
    if all(proposed_long(table)) or WideLayout(table).measures:
        return True, "Your table seems to hold two visits."
    return False, "No second visit was found in your table; you can name the columns yourself."


st.title("What do you want to know?", anchor=False)
if in_hand := study().cohort:
    st.caption(plain(enough_patients(in_hand)))
cards = st.grid(min_column_width=300)
for method in EVERY_METHOD.values():
    if method.page:
        show_card(method.question, method.needs, method.page, method.title, cohort_fit(method.fewest_columns))
needs = "Patients seen twice or more, in one arm or several; no outcome column. You get a verdict on each measure."
show_card("Did our programme work?", needs, "effectiveness", "Before and after", visits_fit())
needs = "An outcome and several measurements. You get the simplest model that does about as well as any."
show_card("Which method should I use?", needs, "compare", "Compare them all", cohort_fit(2))
