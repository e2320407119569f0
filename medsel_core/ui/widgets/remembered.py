"""Widgets whose values belong to the study, and so outlive a change of page and a refresh."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from medsel_core.ui.state.workspace import study

_CONTINUOUS = ("slider", "number_input", "text_input", "text_area")


def remembered(widget: Callable[..., Any], name: str, default: Any, label: str, /, **options: Any) -> Any:
    """Draw a Streamlit widget. Two widgets with one `name` move together."""
    current = study()
    key = f"{current.identity}/{name}/{widget.__name__}"
    value = _still_valid(current.choices.get(name, default), default, options)
    if describe := options.get("format_func"):  # Streamlit keeps it, and a page's function holds the page's data
        options["format_func"] = partial(_label, {option: describe(option) for option in options["options"]})
    # A value set through the state is sent once, and is lost if a rerun overtakes it. So it is either sent on every
    # run or, where that would interrupt typing or dragging, made the widget's own default.
    is_continuous = widget.__name__ in _CONTINUOUS and "value" not in options
    if is_continuous:
        options["value"] = value
    if not is_continuous or st.session_state.get(key, value) != value:
        st.session_state[key] = value
    return widget(label, key=key, on_change=_keep, args=(name, key), **options)


def _label(labels: dict[Any, str], option: Any) -> str:
    return labels.get(option, str(option))


def _keep(name: str, key: str) -> None:
    # The study is looked up afresh: a callback that held it would keep its data alive after "Clear data".
    if key.startswith(study().identity):
        study().choices[name] = st.session_state[key]


def _still_valid(value: Any, default: Any, options: dict[str, Any]) -> Any:
    if "options" in options:
        offered = set(options["options"])
        if isinstance(value, list | tuple):
            return [each for each in value if each in offered]
        return value if value in offered else default
    if isinstance(value, int | float):
        return min(max(value, options.get("min_value", value)), options.get("max_value", value))
    return value


def open_tab(name: str, labels: list[str]) -> str:
    """Tabs of which only the open one is drawn."""
    options = {"options": labels, "required": True, "label_visibility": "collapsed"}
    return remembered(st.segmented_control, f"{name}.view", labels[0], "View", **options)
