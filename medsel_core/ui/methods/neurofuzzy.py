"""The views of the Neuro-fuzzy page."""

import streamlit as st

from medsel_core.methods.neurofuzzy.training import Curves
from medsel_core.ui.widgets.display import halves, show_figure, show_lines, show_table
from medsel_core.ui.widgets.remembered import open_tab, remembered
from medsel_core.ui.widgets.results import show_performance, show_roc
from medsel_core.ui.widgets.text import plain
from medsel_core.views.model.figures import result_calibration_figure, roc_figure
from medsel_core.views.model.statements import vote_sentence
from medsel_core.views.neurofuzzy import figures
from medsel_core.views.neurofuzzy import network as analysis
from medsel_core.workflows.result import Result
from medsel_core.workflows.votes import by_patient, has_many_rows, patient_names, why_no_vote


def show_live(curves: Curves) -> None:
    show_figure(figures.curves_figure(curves), "Training so far")


def show_vote(result: Result) -> None:
    if (votes := by_patient(result)) and (sentence := vote_sentence(votes)):
        st.caption("The figures above are for one row at a time.")
        st.info(plain(sentence), icon=":material/how_to_vote:")


def show_rules(result: Result) -> None:
    show_figure(figures.membership_figure(result), "Membership functions")
    st.caption(
        "A membership says how well a value fits a rule; it is not a risk. Every rule has a say for every patient, "
        "the more the better they fit it. Rules that coincide mean that fewer would do."
    )
    show_table(analysis.rules_table(result), "Rules in words")
    with st.expander("The model in full"):
        show_lines(result.predictor.lines(result.cohort.labels))


def show_training(result: Result) -> None:
    left, right = halves()
    with left:
        show_figure(figures.training_figure(result), "Training and held-out error")
        st.caption(
            "The held-out curve repeats the search on two thirds of the patients and judges it on the rest, three "
            "times. If it rises while the training curve falls, the network is learning noise. With smoothing, "
            "the search may give up some fit for broader rules, so the training curve can rise too."
        )
    with right:
        show_figure(figures.migration_figure(result), "Migration curves")
        st.caption("Good networks mostly give parameters away, and poor ones mostly take them.")


def show_surface(result: Result) -> None:
    network = analysis.network_of(result)
    inputs = {network.features[j].name: j for j in analysis.surface_inputs(network)}
    if len(inputs) < 2:
        st.caption("A surface needs two inputs, and this network has one. Name two under “Your own inputs”.")
        return
    left, right = st.columns(2)
    with left:
        across = remembered(st.selectbox, "neurofuzzy.across", next(iter(inputs)), "Across", options=list(inputs))
    with right:
        others = [name for name in inputs if name != across]
        up = remembered(st.selectbox, "neurofuzzy.up", others[0], "Up", options=others)
    show_figure(figures.surface_figure(result, inputs[across], inputs[up], with_rows=True), "Decision surface")
    st.caption(
        "The colour is the risk with every other input at its typical value. The marks are up to 500 real rows, whose "
        "other inputs differ, so a mark on the wrong colour need not be a mistake."
    )


def show_patients(result: Result) -> None:
    if has_many_rows(result.cohort):
        show_figure(figures.patients_figure(result, patient_names(result.cohort)), "Percent correct for each patient")
    st.caption(
        why_no_vote(result.cohort)
        or "Each bar is a patient; point at its dot for who. Below the line, most of their rows are called wrongly."
    )


def show_accuracy(result: Result) -> None:
    votes = by_patient(result)
    if votes and open_tab("neurofuzzy.unit", ["By patient", "By row"]) == "By patient":
        st.caption("A patient gets the answer that more than half of their rows get, and is otherwise undecided.")
        result = votes
    show_performance(result)


def show_rocs(result: Result) -> None:
    votes = by_patient(result)
    if votes is None:
        show_roc(result)
        return
    left, right = halves()
    with left:
        st.markdown("**By row**")
        show_figure(roc_figure(result), "ROC curve by row")
        st.markdown("**Calibration, by row**")
        show_figure(result_calibration_figure(result), "Calibration")
    with right:
        st.markdown("**By patient**")
        show_figure(roc_figure(votes), "ROC curve by patient")
        st.caption("Patients are ranked by the mean risk of their rows. The dots are the majority vote.")
