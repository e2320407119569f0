"""Ways to get a table: upload one, or open an example."""

import streamlit as st

from medsel_core.data.examples import EXAMPLES
from medsel_core.data.reading import open_bytes
from medsel_core.errors import InputError
from medsel_core.ui.text import plain
from medsel_core.ui.uploads import take_upload
from medsel_core.ui.workspace import workspace


def show_upload() -> None:
    if upload := take_upload(
        "Your patient table: CSV or Excel, one row for each patient or visit", "table", ["csv", "xlsx"]
    ):
        try:
            workspace().open(open_bytes(*upload))
        except InputError as error:
            st.error(plain(error))
        else:
            st.rerun()


def show_examples() -> None:
    cards = st.grid(min_column_width=280)
    for example in EXAMPLES.values():
        with cards.container(border=True, height="stretch"):
            if st.button(example.title, icon=":material/table:", key=f"example/{example.name}"):
                workspace().open(example.load(), example.roles)
                st.rerun()
            st.markdown(plain(example.about))
            st.caption(plain(example.credit))
