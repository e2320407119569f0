"""The result of a programme, from the widgets that define it."""

from dataclasses import replace
from typing import Any

import streamlit as st

from medsel_core.data.table import Table
from medsel_core.data.visits.design import VisitDesign
from medsel_core.data.visits.names import pair_names
from medsel_core.methods.effectiveness import Effect, EffectSettings, analyse
from medsel_core.settings import declared
from medsel_core.ui.state.chosen_settings import DESIGN
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.background import computed
from medsel_core.ui.widgets.controls import control, seed_control
from medsel_core.ui.widgets.remembered import remembered
from medsel_core.ui.widgets.text import plain


def chosen_effect(table: Table, design: VisitDesign) -> Effect | None:
    """None while it is being computed. Saying how to read the numbers needs no new computation."""
    has_control = bool(design.group) and not design.alone
    chosen = {}
    with st.sidebar:
        st.header("Settings")
        if has_control:
            chosen["randomised"] = _control("randomised")
        reading = st.container()
        with st.expander("For a trial report"):
            design = _with_plan(table, design, has_control)
            margins = st.container()
        if has_control:
            chosen["criterion"] = _control("criterion")
        with st.expander("More settings"):
            if has_control:
                chosen |= {name: _control(name) for name in ("scaling", "max_measures", "resamples", "permutations")}
            seed = seed_control()
    study().choices[DESIGN] = design
    settings = EffectSettings(**chosen)
    result = computed(
        "effect", (design, settings, seed), lambda: analyse(table, design, settings, seed), "Resampling and shuffling"
    )
    if result is None:
        return None
    names = [pair.name for pair in result.programme.judged]
    with reading:
        lower = _control("lower_is_better", names)
        higher = _control("higher_is_better", [name for name in names if name not in lower])
    with margins:
        smallest = study().choices["effect.smallest_change"] = _smallest_changes(names)
    return result.read_with(replace(settings, lower_is_better=lower, higher_is_better=higher, smallest_change=smallest))


def _control(name: str, measures: list[str] | None = None) -> Any:
    setting = declared(EffectSettings)[name]
    return control(setting, f"effect.{name}", setting.default, measures or ())


def _several(name: str, label: str, about: str, options: list[str], **more: Any) -> tuple[str, ...]:
    return tuple(
        remembered(st.multiselect, f"effect.{name}", [], label, options=options, help=about, placeholder="None", **more)
    )


def _with_plan(table: Table, design: VisitDesign, has_control: bool) -> VisitDesign:
    placed = {design.group, design.patient, design.visit, *(later for _, later in design.pairs)}
    columns = [name for name, kind in table.kinds.items() if kind in ("number", "category") and name not in placed]
    # A wide table's measure goes by its first column, which outlives a change of the primary visit.
    last = dict(pair for pair in design.pairs if set(pair).isdisjoint(design.ignore))
    names = dict(zip(last, pair_names(last.items()), strict=True)) or {c: c for c in columns if c not in design.ignore}
    measures = list(names)
    about = "Named before the data were seen. It is tested first, by itself; the others get verdicts only if it does."
    options = {"options": measures, "index": None, "placeholder": "None", "help": about, "format_func": names.get}
    primary = remembered(st.selectbox, "effect.primary", None, "Primary measure", **options)
    log = _several(
        "log",
        "On a log scale",
        "For skewed measures above 0; differences become ratios.",
        measures,
        format_func=names.get,
    )
    about = "Such as the centre, or age. Its value at the first visit is used."
    covariates = _several("covariates", "Adjust for", about, columns) if has_control else ()
    return replace(design, primary=primary, log=log, covariates=covariates)


def _smallest_changes(measures: list[str]) -> tuple[str, ...]:
    label = declared(EffectSettings)["smallest_change"].label
    about = "Tells “no effect shown” from “shown to be too small to matter”."
    units = "In its units: percentage points for a yes/no answer, and percent on a log scale."
    options = {"value": None, "min_value": 0.0, "help": units, "placeholder": "Not set"}
    sizes = {
        name: remembered(st.number_input, f"effect.smallest_change/{name}", None, plain(f"Size for {name}"), **options)
        for name in _several("smallest_change.measures", f"{label}, for", about, measures)
    }
    return tuple(f"{name}={size:.12g}" for name, size in sizes.items() if size)
