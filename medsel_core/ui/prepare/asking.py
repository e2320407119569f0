"""What the forms of all steps share."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from medsel_core.ui.widgets.remembered import remembered

FORM = "prepare.form."


def ask(widget: Callable[..., Any], label: str, default: Any, /, name: str = "", **options: Any) -> Any:
    """A widget that starts afresh with each new step. `name` parts widgets that share a label."""
    return remembered(widget, f"{FORM}{label}/{name}", default, label, **options)


def ask_one(label: str, default: str | None, choices: list[str], placeholder: str, **options: Any) -> str | None:
    start = default if default in choices else None
    return ask(st.selectbox, label, start, options=choices, index=None, placeholder=placeholder, **options)


def ask_formula(label: str, default: str, placeholder: str) -> str:
    return ask(st.text_input, label, default, placeholder=placeholder, live=True, autocomplete="off").strip()
