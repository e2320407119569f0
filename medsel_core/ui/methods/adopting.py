"""Take settings that were seen elsewhere to their method's page."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from medsel_core.settings import resolve
from medsel_core.storage.chosen import ChosenSettings
from medsel_core.ui.state.chosen_settings import as_choices
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.scores import OWN_LIMITS
from medsel_core.workflows.catalogue import Method


def offer_to_open(label: str, method: Method, settings: Mapping[str, Any], seed: int, key: str | None = None) -> None:
    """A button that opens the method's page with exactly these settings. That page offers the way back."""
    if method.page is None:
        return
    by_hand = any(settings.get(name) is not None for name in OWN_LIMITS)  # they belong to one fitted score
    about = "Limits that were set by hand must be set again on the method's page." if by_hand else None
    if st.button(label, key=key, icon=":material/arrow_forward:", disabled=by_hand, help=about):
        open_method(method, settings, seed)


def open_method(method: Method, settings: Mapping[str, Any], seed: int) -> None:
    current = study()
    earlier = {name: value for name, value in current.choices.items() if name.startswith(f"{method.name}.")}
    current.forget(f"{method.name}.")
    defaults = resolve(method.estimator)
    changes = {name: value for name, value in settings.items() if value != defaults[name]}
    if any(not name.endswith(".view") for name in earlier):
        current.replaced.setdefault(method.name, []).append(earlier)
    current.choices |= as_choices(method.name, ChosenSettings(changes={"recommended": changes})) | {"seed": seed}
    st.switch_page(f"pages/{method.page}.py")
