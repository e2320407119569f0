"""Take settings that were seen elsewhere to their method's page."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from medsel_core.settings import declared
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.controls import choice_name
from medsel_core.workflows.catalogue import Method

_NOT_CARRIED = ("cutoff", "zone_low", "zone_high", "own_cuts")  # their controls belong to one fitted model


def offer_to_open(label: str, method: Method, settings: Mapping[str, Any], seed: int, key: str | None = None) -> None:
    """A button that opens the method's page with exactly these settings, whatever was chosen there before."""
    if method.page is None:
        return
    by_hand = any(settings.get(name) not in (None, ()) for name in _NOT_CARRIED)
    about = "Limits that were set by hand must be set again on the method's page." if by_hand else None
    if not st.button(label, key=key, icon=":material/arrow_forward:", disabled=by_hand, help=about):
        return
    current = study()
    current.forget(f"{method.name}.")
    current.choices["seed"] = seed
    for name, setting in declared(method.estimator).items():
        value, place = settings[name], choice_name(method, name)
        if value == setting.default:
            continue
        if setting.low is not None:  # a number's named values, such as "auto", are tick boxes
            current.choices |= {f"{place}.{word}": value == word for word in setting.choices}
        if setting.low is None or value not in setting.choices:
            current.choices[place] = list(value) if setting.is_list else value
    st.switch_page(f"pages/{method.page}.py")
