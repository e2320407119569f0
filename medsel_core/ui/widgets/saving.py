"""Take a result out: report, bedside card, calculator and model file."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from medsel_core.errors import InputError
from medsel_core.render.calculator import calculator_bytes
from medsel_core.render.documents import document_bytes
from medsel_core.scoring.external import ExternalValidation
from medsel_core.scoring.frozen import FrozenModel, freeze
from medsel_core.storage.model_file import model_bytes
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.blocks import offer_document
from medsel_core.ui.widgets.downloads import offer
from medsel_core.ui.widgets.text import plain
from medsel_core.views.blocks import Document, Section
from medsel_core.views.calculator.sums import is_a_sum
from medsel_core.views.calculator.view import calculator
from medsel_core.views.model.card import card
from medsel_core.views.model.view import model_report
from medsel_core.workflows.result import Result


def offer_result(
    result: Result,
    external: Sequence[ExternalValidation] = (),
    own: Sequence[Section] | None = None,
    in_view: Callable[[], Document] | None = None,
) -> None:
    name, tried = result.method.name, len(study().history)
    try:
        model = freeze(result)
    except InputError as error:
        st.button("Report", icon=":material/description:", disabled=True, help=plain(error))
        return
    offer_document(partial(model_report, result, tried, external, own), name, in_view)
    offer_card(model, external)
    about = "For the Predict page and `medsel predict`. It holds no patient rows."
    offer("Model file", partial(model_bytes, model), f"{name}-model.json", help=about)


def offer_card(model: FrozenModel, external: Sequence[ExternalValidation] = ()) -> None:
    """And beside it the calculator, as far as the model has them."""
    if model.derivation and model.method.has_card:
        _offer_printed(model, external)
    if model.derivation and is_a_sum(type(model.predictor)):
        _offer_calculator(model, external)


def _offer_calculator(model: FrozenModel, external: Sequence[ExternalValidation]) -> None:
    try:
        made = calculator(model, external)
    except InputError as error:
        st.button("Calculator", disabled=True, help=plain(error))
    else:
        about = "One file for a phone or a ward's computer. It needs no network, and holds no patient's data."
        name = f"{model.method.name}-calculator.html"
        offer("Calculator", partial(calculator_bytes, made), name, icon=":material/calculate:", help=about)


def _offer_printed(model: FrozenModel, external: Sequence[ExternalValidation]) -> None:
    try:
        page = document_bytes(card(model, external))
    except InputError as error:
        st.button("Bedside card", disabled=True, help=plain(error))
    else:
        offer(
            "Bedside card",
            lambda: page,
            f"{model.method.name}-card.html",
            icon=":material/print:",
            help="Open it and print it.",
        )
