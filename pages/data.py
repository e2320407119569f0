"""Open a table, and say what its columns mean."""

import streamlit as st

from medsel_core.data.cohort.building import Cohort
from medsel_core.data.prepare.prepared import steps_of, unprepared
from medsel_core.data.table import Table
from medsel_core.ui.data.follow_up import show_observed_risk
from medsel_core.ui.data.ledger import show_reading
from medsel_core.ui.data.opening import offer_clearing, show_earlier, show_examples, show_upload
from medsel_core.ui.data.roles import choose_cohort, show_left_out
from medsel_core.ui.data.studies import offer_study
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.background import computed
from medsel_core.ui.widgets.blocks import show_blocks
from medsel_core.ui.widgets.display import emphasis, offer_table, show_answer, show_cautions
from medsel_core.ui.widgets.remembered import open_tab, remembered
from medsel_core.ui.widgets.text import plain
from medsel_core.views.table_one import cohort_table_one, group_columns
from medsel_core.wording import listing, plural

PREVIEW_ROWS, PREVIEW_COLUMNS = 200, 100


def show_welcome() -> None:
    st.title("medsel", anchor=False)
    st.markdown(
        "Learn which few measurements matter, what rule to use, and how far to trust it. "
        "Your table stays in the memory of the computer that runs medsel, and is sent nowhere else."
    )
    if study().footprint or study().model_file:
        offer_clearing()
    show_upload()
    st.header("Or open an example", anchor=False)
    show_examples()


def show_cohort(cohort: Cohort) -> None:
    outcomes = cohort.outcomes
    groups = f"{outcomes.counts[1]:,} of them with {cohort.labels.ill}"
    if outcomes.classes > 2:
        groups = listing(f"{patients:,} with {name}" for patients, name in cohort.groups)
    show_answer(
        f"{plural(outcomes.patients, 'patient')}, {groups}, "
        f"and {plural(len(cohort.X.columns), 'measurement')} to choose from."
    )
    show_observed_risk(cohort)
    show_cautions([*filter(None, [cohort.too_few]), *outcomes.cautions, *cohort.notes])
    show_left_out(study(), cohort)
    figures = {
        "Patients": outcomes.patients,
        "Rows": len(cohort.X),
        "Measurements": len(cohort.X.columns),
        "Missing values": int(cohort.X.isna().to_numpy().sum()),
    }
    cells = st.grid(len(figures), min_column_width=130)
    for name, value in figures.items():
        cells.metric(name, f"{value:,}", border=True)
    if st.button("Choose a method", type=emphasis(), icon=":material/arrow_forward:"):
        st.switch_page("pages/choose.py")


def show_details(table: Table, cohort: Cohort | None) -> None:
    view = open_tab("data", [*(["Table 1"] if cohort else []), "First rows"])
    if cohort and view == "Table 1":
        columns = {"options": group_columns(cohort), "index": None, "placeholder": "The outcome", "width": 320}
        by = remembered(st.selectbox, "manuscript.by", None, "Divided by", **columns)
        described = computed("table one", by, lambda: cohort_table_one(cohort, by), "Describing")
        if described:
            show_blocks([described])
    else:
        first = table.frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
        st.dataframe(first, hide_index=True, placeholder="", alt="First rows")  # "None" may be a level
        offer_table(table.frame, "Table")  # whole, and named as a report's command expects it


def show_roles(table: Table) -> Cohort | None:
    cohort = choose_cohort(study(), table)
    if cohort:
        show_cohort(cohort)
    else:
        drafted = study().drafted_roles
        if drafted and drafted.is_timed:
            return None
        st.info("Choose the outcome, and confirm which level means ill.")
        label = "No diagnosis, but measurements before and after treatment? Open Effectiveness"
        st.page_link("pages/effectiveness.py", label=label, icon=":material/compare_arrows:")
    return cohort


def show_study(table: Table) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(plain(table.name), anchor=False)
        offer_study(study())
        offer_clearing()
    st.caption(plain(f"{plural(len(table.frame), 'row')} and {plural(len(table.kinds), 'column')}. {table.credit}"))
    steps = len(steps_of(table))
    label = f"Prepared in {plural(steps, 'step')}" if steps else "Prepare: choose patients, derive columns, join files"
    st.page_link("pages/prepare.py", label=label, icon=":material/filter_alt:")
    show_earlier()
    with st.expander("Open another table", key=f"another/{study().identity}"):  # a new table closes it
        show_upload()
        show_examples()
    doubts = st.container()
    with st.container():
        cohort = show_roles(table)
    show_reading(unprepared(table), doubts)
    show_details(table, cohort)


def show_page() -> None:
    """In a function, since Streamlit keeps a page's globals with its widgets, and they would outlive "Clear data"."""
    table = study().table
    if table:
        show_study(table)
    else:
        show_welcome()


show_page()
