"""Widgets whose values belong to the study, and so outlive a change of page and a refresh."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import streamlit as st

from medsel_core.errors import InputError
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.numbers import number_text, typed_number
from medsel_core.ui.widgets.text import plain

_CONTINUOUS = ("slider", "select_slider", "text_input", "text_area")
_LISTS = ("selectbox", "multiselect")
_BOX_OPTIONS = ("help", "placeholder", "disabled", "on_change", "label_visibility", "width", "icon", "edition")


def remembered(widget: Callable[..., Any], name: str, default: Any, label: str, /, **options: Any) -> Any:
    """Draw a Streamlit widget. Two widgets with one `name` move together.

    `st.number_input` is drawn as a text box that takes a decimal comma too, and `st.slider` has such a box beside it.
    An `on_change` is called without arguments, once the study has the new value.
    """
    chosen = study().choices.get(name, default)
    value = _still_valid(chosen, default, options)
    if widget.__name__ == "number_input":
        return _number(name, value, default, label, options)
    if widget.__name__.endswith("slider") and isinstance(value, int | float):
        return _slider(widget, name, value, default, label, options)
    drawn = _draw(widget, name, value, label, options, _keep)
    if widget.__name__ in _LISTS and name in study().choices and _was_dropped(chosen, value):
        st.caption("An earlier choice no longer applies here.")
    return drawn


def reset_on_change(prefix: str, basis: Hashable, notice: str) -> None:
    """Forget the choices whose names begin with `prefix` once the `basis` that they were made on has changed.

    Call it before their widgets are drawn. The `notice` stays until they are chosen again, or the basis moves on.
    """
    current = study()
    in_use = any(value is not False for name, value in current.choices.items() if name.startswith(prefix))
    known, was_reset = current.bases.get(prefix, (basis, False))
    if known != basis:
        current.forget(prefix)
        was_reset = in_use
    elif in_use:
        was_reset = False
    current.bases[prefix] = basis, was_reset
    if was_reset:
        st.info(plain(notice), icon=":material/restart_alt:")


def open_tab(name: str, labels: list[str]) -> str:
    """Tabs of which only the open one is drawn."""
    options = {"options": labels, "required": True, "label_visibility": "collapsed", "wrap": True}
    return remembered(st.segmented_control, f"{name}.view", labels[0], "View", **options)


def _draw(
    widget: Callable[..., Any], name: str, value: Any, label: str, options: dict[str, Any], keep: Callable[..., None]
) -> Any:
    key = f"{study().identity}/{name}/{widget.__name__}{options.pop('edition', '')}"
    describe = options.get("format_func")
    if describe:  # Streamlit keeps it, and a page's function holds the page's data
        options["format_func"] = partial(_label, {option: describe(option) for option in options["options"]})
    # A value set through the state is sent once, and is lost if a rerun overtakes it. So it is either sent on every
    # run or, where that would interrupt typing or dragging, made the widget's own default.
    is_continuous = widget.__name__ in _CONTINUOUS and "value" not in options
    if is_continuous:
        options["value"] = value
    if not is_continuous or st.session_state.get(key, value) != value:
        st.session_state[key] = value
    after = options.pop("on_change", None)
    return widget(label, key=key, on_change=_changed, args=(keep, name, key, after), **options)


def _number(name: str, value: Any, default: Any, label: str, options: dict[str, Any]) -> Any:
    _box(name, value, default, label, options)
    _say_if_refused(name, value)
    return value


def _slider(
    widget: Callable[..., Any], name: str, value: float, default: float, label: str, options: dict[str, Any]
) -> float:
    """A typed value need not fall on one of the slider's steps."""
    steps = options.get("options")
    if steps:
        limits = {"min_value": min(steps), "max_value": max(steps)}
    else:
        limits, value = {}, type(default)(value)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, width=options.pop("width", "stretch")):
        _draw(widget, name, value, label, dict(options), _keep)
        # A new box for each value: during a drag, the browser would send the old box's text back as if it were typed.
        looks = {"label_visibility": "collapsed", "width": 72, "help": None, "edition": value}
        _box(name, value, default, label, options | limits | looks)
    _say_if_refused(name, value)
    return value


def _box(name: str, value: Any, default: Any, label: str, options: dict[str, Any]) -> None:
    low, high = options.get("min_value"), options.get("max_value")
    given = [
        each for each in (default, low, high, options.get("step"), *options.get("options", ())) if each is not None
    ]
    whole = bool(given) and all(isinstance(each, int) for each in given)
    keep = partial(_keep_number, partial(typed_number, whole=whole, low=low, high=high), value, default)
    looks = {option: options[option] for option in _BOX_OPTIONS if option in options}
    _draw(st.text_input, name, number_text(value), label, looks | {"autocomplete": "off"}, keep)


def _say_if_refused(name: str, value: Any) -> None:
    refusal, kept = study().refusals.get(name, ("", None))
    if refusal and kept == value:
        st.error(plain(refusal if value is None else f"{refusal} The value is still {number_text(value)}."))
    else:
        study().refusals.pop(name, None)


def _label(labels: dict[Any, str], option: Any) -> str:
    return labels.get(option, str(option))


def _changed(keep: Callable[[str, Any], None], name: str, key: str, after: Callable[[], None] | None) -> None:
    # The study is looked up afresh: a callback that held it would keep its data alive after "Clear data".
    if key.startswith(study().identity):
        keep(name, st.session_state[key])
        if after:
            after()


def _keep(name: str, value: Any) -> None:
    study().choices[name] = value


def _keep_number(read: Callable[[str], float], before: Any, default: Any, name: str, text: str) -> None:
    """Text that is refused leaves the box, so that the box always shows the value in use."""
    current = study()
    current.refusals.pop(name, None)
    if text == number_text(before):  # nothing was typed: a late poll has sent back a box that the slider replaced
        return
    try:
        current.choices[name] = read(text) if text.strip() else default
    except InputError as error:
        current.refusals[name] = str(error), before


def _still_valid(value: Any, default: Any, options: dict[str, Any]) -> Any:
    if "options" in options:
        offered = set(options["options"])
        if isinstance(value, list | tuple):
            return [each for each in value if each in offered or options.get("accept_new_options")]
        return value if value in offered else default
    if isinstance(value, int | float):
        low, high = options.get("min_value"), options.get("max_value")
        value = value if low is None else max(value, low)
        return value if high is None else min(value, high)
    return value


def _was_dropped(chosen: Any, value: Any) -> bool:
    if isinstance(chosen, list | tuple):
        return len(chosen) > len(value)
    return chosen is not None and chosen != value
