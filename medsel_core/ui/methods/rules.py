"""The list of rules, and the user's own cuts."""

import streamlit as st

from medsel_core.data.cohort.building import Cohort
from medsel_core.methods.roughset import RoughSetClassifier
from medsel_core.settings import find
from medsel_core.ui.state.chosen_settings import typed_cuts
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.blocks import show_blocks
from medsel_core.ui.widgets.display import say_if_cut_short
from medsel_core.ui.widgets.numbers import without_commas
from medsel_core.ui.widgets.pins import note_shown, offer_item_pin
from medsel_core.ui.widgets.remembered import remembered
from medsel_core.ui.widgets.text import plain
from medsel_core.views.blocks import Printed
from medsel_core.views.rules.evidence import Evidence, evidence, model_of, patients_of
from medsel_core.views.rules.view import confidence
from medsel_core.workflows.result import Result

_RULES_AT_ONCE, _MOST_ROWS = 15, 1000


def own_cuts(cohort: Cohort) -> tuple[str, ...]:
    """The user's limits, as the setting takes them."""
    numbers = [feature.name for feature in cohort.sample.features if feature.levels is None]
    title = find(RoughSetClassifier, "own_cuts").label
    about = "Limits that you know to matter replace the learned cuts."
    names = remembered(st.multiselect, "rules.cut", [], title, options=numbers, placeholder="None", help=about)
    choices = study().choices
    for name in names:
        place = f"rules.cut.{name}"
        try:  # the box then shows how its commas were read
            choices[place] = without_commas(choices.get(place, ""), cohort.X[name].dropna())
        finally:
            remembered(st.text_input, place, "", plain(f"Cut {name} at"), placeholder="140; 160")
    return typed_cuts(choices, names)


def show_rules(result: Result) -> None:
    rules, labels = model_of(result).rules_, result.cohort.labels
    if not rules:
        st.caption("There is no rule to show. “Against beta” shows whether another beta gives any.")
        return
    numbers = range(1, len(rules) + 1)
    if len(rules) > _RULES_AT_ONCE:
        starts = {n: f"{n} to {min(n + _RULES_AT_ONCE - 1, len(rules))}" for n in numbers[::_RULES_AT_ONCE]}
        options = {"options": list(starts), "format_func": starts.get, "width": 200}
        first = remembered(st.selectbox, "rules.from", 1, f"Of {len(rules):,} rules, show", **options)
        numbers = numbers[first - 1 :][:_RULES_AT_ONCE]
    shown, lines = evidence(result, numbers), result.predictor.lines(labels)
    st.caption(plain(f"{' '.join(lines[len(rules) :])} Click a rule to see its patients."))
    with st.container(key="rules", gap="xsmall"):
        for each in shown:
            _show_rule(result, each)
    with st.container(horizontal=True, horizontal_alignment="right"):
        offer_item_pin(note_shown(Printed(lines)))
    show_blocks([confidence(shown)])


def _show_rule(result: Result, each: Evidence) -> None:
    rule, labels = each.rule, result.cohort.labels
    colour = "orange" if rule.says_ill else "blue"
    sentence = (
        f"{each.number}\\. IF {' AND '.join(f'**{plain(condition)}**' for condition in rule.conditions)} "
        f"THEN :{colour}[**{plain(rule.conclusion(labels))}**]\\: {plain(rule.counts(labels))} "
        f":{colour}-badge[{rule.vote}]  \n:gray[{plain(each.text())}]"
    )
    box = st.expander(sentence, key=f"rule/{each.number}", on_change="rerun")
    if box.open:
        with box:
            patients = patients_of(result, rule)
            st.dataframe(patients.head(_MOST_ROWS), height=280, alt=f"Patients of rule {each.number}")
            say_if_cut_short(_MOST_ROWS, len(patients), "row")
