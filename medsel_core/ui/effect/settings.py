"""A before-and-after result, from the widgets that define it."""

from dataclasses import replace
from typing import Any

import streamlit as st

from medsel_core.data.table import Table
from medsel_core.data.visits.design import VisitDesign
from medsel_core.methods.effectiveness import Effect, EffectSettings, analyse
from medsel_core.settings import declared
from medsel_core.ui.widgets.background import computed
from medsel_core.ui.widgets.controls import control, seed_control


def chosen_effect(table: Table, design: VisitDesign) -> Effect | None:
    """None while it is being computed. Saying which direction is better needs no new computation."""
    with st.sidebar:
        st.header("Settings")
        chosen = {"randomised": _control("randomised")}
        reading = st.container()
        chosen["criterion"] = _control("criterion")
        with st.expander("More settings"):
            chosen |= {name: _control(name) for name in ("scaling", "max_measures", "resamples", "permutations")}
            seed = seed_control()
    settings = EffectSettings(**chosen)
    result = computed(
        "effect", (design, settings, seed), lambda: analyse(table, design, settings, seed), "Resampling and shuffling"
    )
    if result is None:
        return None
    with reading:
        names = [measure.name for measure in result.measures]
        lower = _control("lower_is_better", names)
        higher = _control("higher_is_better", [name for name in names if name not in lower])
    return result.read_with(replace(settings, lower_is_better=lower, higher_is_better=higher))


def _control(name: str, measures: list[str] | None = None) -> Any:
    setting = declared(EffectSettings)[name]
    return control(setting, f"effect.{name}", setting.default, measures or ())
