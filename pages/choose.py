"""One card for each question that medsel can answer. Those that do not suit the table fold away."""

from typing import NamedTuple

import streamlit as st

from medsel_core.data.visits.proposals import WideLayout, proposed_long
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.display import emphasis, show_title
from medsel_core.ui.widgets.text import plain
from medsel_core.views.sample_size import enough_patients
from medsel_core.workflows.catalogue import EVERY_METHOD


class Card(NamedTuple):
    question: str
    needs: str
    page: str
    title: str
    obstacle: str  # why it does not suit the table; empty if it does


def obstacle_to_model(fewest_columns: int) -> str:
    cohort = study().cohort
    if cohort is None:
        return "Open a table and confirm its outcome first."
    if cohort.too_few:
        return cohort.too_few
    return "Your table has only one measurement." if len(cohort.X.columns) < fewest_columns else ""


def obstacle_to_programme() -> str:
    table = study().table
    if table is None:
        return "Open a table first."
    if all(proposed_long(table)) or WideLayout(table).measures:
        return ""
    return "No second visit was found in your table; you can name the columns yourself."


def every_card() -> list[Card]:
    needs = "An outcome and several measurements. You get the simplest model that does about as well as any."
    compare = Card("Not sure which method to use?", needs, "compare", "Compare them all", obstacle_to_model(2))
    needs = "Patients seen twice or more, in one arm or several; no outcome column. You get a verdict on each measure."
    programme = Card("Did our programme work?", needs, "effectiveness", "Before and after", obstacle_to_programme())
    methods = [
        Card(each.question, each.needs, each.page, each.title, obstacle_to_model(each.fewest_columns))
        for each in EVERY_METHOD.values()
        if each.page
    ]
    return [compare, *methods, programme]


def show_cards(cards: list[Card]) -> None:
    grid = st.grid(min_column_width=300)
    for card in cards:
        with grid.container(border=True, height="stretch"):
            st.header(card.question, anchor=False)
            st.markdown(f"**Needs:** {card.needs}")
            if card.obstacle:
                st.caption(f":material/info: {plain(card.obstacle)}")
            st.space("stretch")
            is_first_choice = card is cards[0] and not card.obstacle
            if st.button(
                card.title, type=emphasis() if is_first_choice else "secondary", icon=":material/arrow_forward:"
            ):
                st.switch_page(f"pages/{card.page}.py")


show_title("What do you want to know?")
in_hand = study().cohort
if in_hand:
    st.caption(plain(enough_patients(in_hand)))
cards = every_card()
suitable = [card for card in cards if not card.obstacle]
show_cards(suitable or cards)
if suitable and len(suitable) < len(cards):
    with st.expander("Questions that do not suit your table as it stands"):
        show_cards([card for card in cards if card.obstacle])
