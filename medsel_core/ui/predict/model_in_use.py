"""The model that a page applies, and what its user must know of it."""

import streamlit as st

from medsel_core.render.html import NOT_A_DEVICE
from medsel_core.ui.predict.choosing import Chosen, choose_model
from medsel_core.ui.widgets.background import NotYet
from medsel_core.ui.widgets.display import show_cautions, show_lines
from medsel_core.ui.widgets.text import plain
from medsel_core.views.external.statements import recalibration_sentences, trust_sentence


def require_model() -> Chosen:
    """The chosen model. Without one, the page ends here with the way to get one."""
    chosen = choose_model()
    if chosen is None:
        st.info("Make a model first, or open a model file in the sidebar.")
        st.page_link("pages/choose.py", label="Choose a method", icon=":material/arrow_forward:")
        raise NotYet
    return chosen


def describe_model(chosen: Chosen) -> None:
    model = chosen.model
    st.markdown(plain(f"{chosen.title}: {model.predictor.summary(model.labels)}"))
    if model.derivation:
        st.caption(plain(f"{trust_sentence(model)} {NOT_A_DEVICE}"))
    for sentence in recalibration_sentences(model):
        st.info(plain(sentence), icon=":material/tune:")
    show_cautions(model.cautions)
    with st.expander("The model in full"):
        show_lines(model.printed)
