"""Widgets made from the declaration of a setting."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from medsel_core.data.cohort.building import Cohort
from medsel_core.settings import PRESETS, Setting, declared, resolve, switches
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.remembered import remembered
from medsel_core.ui.widgets.text import plain
from medsel_core.views.sample_size import enough_patients
from medsel_core.wording import listing
from medsel_core.workflows.catalogue import Method


def control(setting: Setting, name: str, default: Any, columns: Sequence[str] = (), idle: str = "") -> Any:
    """`idle` says why the setting would do nothing now; its widget is then disabled."""
    value = _widget(setting, name, default, columns, disabled=bool(idle))
    if idle:
        st.caption(plain(idle))
    return value


def _widget(setting: Setting, name: str, default: Any, columns: Sequence[str], disabled: bool) -> Any:
    def draw(widget: Any, default: Any = default, /, **options: Any) -> Any:
        about = plain(setting.help)
        return remembered(widget, name, default, plain(setting.label), help=about, disabled=disabled, **options)

    if setting.columns and setting.is_list:
        return tuple(draw(st.multiselect, list(default), options=columns, placeholder="None"))
    if setting.columns:
        return draw(st.selectbox, options=columns, index=None, placeholder="Pick the best for me")
    if setting.low is not None:
        for value, label in setting.choices.items():
            if remembered(st.checkbox, f"{name}.{value}", default == value, plain(label), disabled=disabled):
                return value
        kind = int if setting.is_whole else float
        step = kind(setting.step or (1 if setting.is_whole else 0.01))
        high = setting.high or 0 if setting.below is None else round(setting.below - step, 10)
        limits = {"min_value": kind(setting.low), "max_value": kind(high), "step": step, "format": "%g"}
        if default is None:
            return draw(st.number_input, value=None, placeholder="Not set", **limits)
        return draw(st.slider, kind(setting.low if isinstance(default, str) else default), **limits)
    if setting.choices:
        return draw(st.selectbox, options=list(setting.choices), format_func=setting.choices.get)
    return draw(st.toggle)


def settings_panel(
    method: Method, cohort: Cohort, visible: Sequence[str], elsewhere: Sequence[str] = ()
) -> tuple[dict[str, Any], int]:
    """Settings and seed, from the sidebar. Those not `visible` fold away; the page itself draws those `elsewhere`."""
    settings = declared(method.estimator)
    if study().replaced.get(method.name):
        st.button("Back to my earlier settings", icon=":material/undo:", on_click=_go_back, args=(method.name,))
    with st.sidebar:
        st.header("Settings")
        preset = "recommended"
        if any(setting.default != setting.published for setting in settings.values()):
            options = {"options": list(PRESETS), "format_func": PRESETS.get, "required": True}
            preset = remembered(st.segmented_control, f"{method.name}.preset", preset, "Preset", **options)
        values = resolve(method.estimator, preset=preset)

        def draw(name: str) -> None:
            setting, key = settings[name], choice_name(method, name)
            if name in method.estimator.idle_settings(cohort.outcomes.form):
                values[name] = setting.default
            elif setting.in_force is None or setting.in_force(values):
                idle = study().idle.get(f"{method.name}.{name}", "")
                values[name] = control(setting, key, values[name], list(cohort.X), idle)
            else:
                control(setting, key, values[name], list(cohort.X), _how_to_switch_on(method, name, values))

        for name in visible:
            draw(name)
        with st.expander("More settings"):
            for name in (name for name in settings if name not in (*visible, *elsewhere)):
                draw(name)
            seed = seed_control()
        if "forced" in settings:  # it searches
            st.caption(plain(enough_patients(cohort)))
    return values, seed


def _go_back(method: str) -> None:
    current = study()
    earlier = current.replaced.get(method)
    if earlier:
        current.forget(f"{method}.")
        current.choices |= earlier.pop()


def _how_to_switch_on(method: Method, name: str, values: dict[str, Any]) -> str:
    ways = [
        f"“{other.noun if value is True else other.show(value)}”"
        for other, value in switches(method.estimator, name, values)
    ]
    return f"Used only with {listing(ways, last='or')}." if ways else "Not used with these settings."


def set_idle(method: Method, names: Sequence[str], reason: str) -> None:
    """Disable settings that the fit has shown to do nothing; with no `reason`, enable them again."""
    idle = {f"{method.name}.{name}": reason for name in names}
    if any(study().idle.get(name, "") != reason for name in idle):
        study().idle.update(idle)
        st.rerun()


def choice_name(method: Method, setting: str) -> str:
    """Where the study keeps a setting. Each preset has its own values."""
    return f"{method.name}.{study().choices.get(f'{method.name}.preset', 'recommended')}.{setting}"


def seed_control() -> int:
    about = "Fixes the folds and every random step, so that a result can be repeated."
    return remembered(st.number_input, "seed", 0, "Seed", min_value=0, max_value=2**31 - 1, step=1, help=about)
