"""The views of the Rules page."""

import re
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any

import streamlit as st

from medsel_core.analysis.history import trials_of
from medsel_core.analysis.result import Result
from medsel_core.analysis.rules import Evidence, evidence, model_of, patients_of
from medsel_core.analysis.rules_sets import NamedReducts, Regions, attribute_names, beta_sweep, modes_table
from medsel_core.data.cohort import Cohort
from medsel_core.figures.rules import beta_figures, confidence_figure, reducts_figure, regions_figure
from medsel_core.methods.roughset import RoughSetClassifier
from medsel_core.settings import find
from medsel_core.ui.background import computed
from medsel_core.ui.display import show_figure, show_table
from medsel_core.ui.remembered import remembered
from medsel_core.ui.results import key_of
from medsel_core.ui.text import plain
from medsel_core.ui.workspace import study
from medsel_core.wording import plural

_RULES_AT_ONCE, _MOST_ROWS, _MOST_REDUCTS = 15, 1000, 200
View = Callable[[Result], None]


def own_cuts(cohort: Cohort) -> tuple[str, ...]:
    """The user's limits, as the setting takes them."""
    numbers = [feature.name for feature in cohort.sample.features if feature.levels is None]
    title, about = (
        find(RoughSetClassifier, "own_cuts").label,
        "Limits that you know to matter replace the learned cuts.",
    )
    cuts = []
    for name in remembered(st.multiselect, "rules.cut", [], title, options=numbers, placeholder="None", help=about):
        typed = remembered(st.text_input, f"rules.cut.{name}", "", plain(f"Cut {name} at"), placeholder="140; 160")
        cuts += [f"{name}={limit}" for limit in re.split(r";|,?\s", typed) if limit]
    return tuple(cuts)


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
    shown = evidence(result, numbers)
    st.caption(plain(f"{' '.join(result.predictor.lines(labels)[len(rules) :])} Click a rule to see its patients."))
    with st.container(key="rules", gap="xsmall"):
        for each in shown:
            _show_rule(result, each)
    show_figure(confidence_figure(shown), "How often each rule is right")
    st.caption(
        "Brackets and bars are 95% intervals. A rule is found again when a fold arrives at the same measurements, "
        "directions and conclusion, with its own cuts. Its held-out figure comes only from those folds: "
        "for the rules as a whole, trust the validated figures above."
    )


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
            _say_if_cut_short(_MOST_ROWS, len(patients), "row")


def _say_if_cut_short(most: int, count: int, noun: str) -> None:
    if count > most:
        st.caption(f"The first {most:,} of {plural(count, noun)}.")


def _needs_attributes(view: View) -> View:
    @wraps(view)
    def guarded(result: Result) -> None:
        if model_of(result).attributes_:
            view(result)
        else:
            st.caption("No measurement could be cut into bins, so there are no blocks and no reducts.")

    return guarded


def _key_without(result: Result, *ignored: str) -> Hashable:
    """So that moving a setting does not repeat work that never reads it."""
    return key_of({name: value for name, value in result.settings.items() if name not in ignored}, result.seed)


@_needs_attributes
def show_regions(result: Result) -> None:
    sets = {"All attributes": attribute_names(result), "The reduct": model_of(result).reduct_, "My choice": []}
    chosen = remembered(st.radio, "rules.blocks", "All attributes", "Blocks of", options=list(sets), horizontal=True)
    names = sets[chosen] or remembered(
        st.multiselect, "rules.blocks.own", sets["The reduct"][:2], "Attributes", options=sets["All attributes"]
    )
    regions = Regions.of(result, names)
    st.markdown(plain(regions.sentence()))
    show_figure(regions_figure(result, names), "Positive and boundary regions")
    st.caption(
        "A block is a group of rows that are alike in every attribute. It joins the positive region when the share "
        "that disagrees with its majority, its error, is at most beta. Gamma is that region's share of the table."
    )
    show_table(regions.rows(_MOST_ROWS), "Blocks and relabelled outcome")
    _say_if_cut_short(_MOST_ROWS, len(result.cohort.X), "row")


@_needs_attributes
def show_reducts(result: Result) -> None:
    def so_far(snapshot: Any) -> None:
        st.caption(f"Heuristic search: {plural(snapshot[0], 'reduct')} so far; the smallest has {snapshot[1]}.")

    st.caption(
        plain(
            "A reduct is a set of attributes that classifies as well as all of them, with none to spare. "
            f"The rules were made from this one: {', '.join(model_of(result).reduct_)}."
        )
    )
    key = model_of(result).beta_, _key_without(result, "min_support", "prune", "max_rules", "condition_cost", "search")
    found = computed("rules/reducts", key, lambda: NamedReducts.of(result), "Searching for reducts", 0.3, so_far)
    if found:
        st.markdown(plain(found.sentence()))
        show_figure(reducts_figure(found), "Attributes in reducts")
        show_table(found.table(_MOST_REDUCTS), "Reducts")
        _say_if_cut_short(_MOST_REDUCTS, len(found.reducts.found), "reduct")


def show_beta(result: Result) -> None:
    cohort, settings, seed = result.cohort, result.settings, result.seed
    swept = computed(
        "rules/beta", _key_without(result, "beta"), lambda: beta_sweep(cohort, settings, seed), "Varying beta"
    )
    if swept:
        study().record_all(() if cohort.too_few else trials_of(swept))
        st.caption(
            "From one fit at each beta, on all the rows."
            if cohort.too_few
            else "Means over one round of 5 folds. A beta picked from these curves is flattered by having won: "
            "“Choose beta for me” repeats the choice in every fold."
        )
        cells = st.grid(2, min_column_width=320)
        for title, figure in beta_figures(swept).items():
            with cells.container():
                show_figure(figure, f"{title}, against beta")


def show_modes(result: Result) -> None:
    cohort, settings, seed = result.cohort, result.settings, result.seed
    st.caption(plain(find(RoughSetClassifier, "mode").help))
    table = computed(
        "rules/modes", _key_without(result, "mode"), lambda: modes_table(cohort, settings, seed), "Comparing"
    )
    if table is not None:
        show_table(table, "The three modes")
