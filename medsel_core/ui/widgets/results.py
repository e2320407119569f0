"""The parts that every classifier's page shares."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

import streamlit as st

from medsel_core.data.cohort.building import Cohort
from medsel_core.stats.bootstrap import roc_band
from medsel_core.ui.state.workspace import study
from medsel_core.ui.widgets.background import NotYet, computed
from medsel_core.ui.widgets.display import halves, show_answer, show_cautions, show_figure, show_table, title_row
from medsel_core.ui.widgets.remembered import remembered
from medsel_core.ui.widgets.saving import offer_result
from medsel_core.ui.widgets.text import plain
from medsel_core.views.model import statements
from medsel_core.views.model.figures import result_calibration_figure, roc_figure, stability_figure
from medsel_core.wording import percent, two_places
from medsel_core.workflows.catalogue import Method
from medsel_core.workflows.history import trial_of
from medsel_core.workflows.result import Result, fit, move_limits, validate

_MEANINGS = {
    "AUC": "How often an ill patient is ranked above a well one: 0.5 is chance and 1 is perfect.",
    "Sensitivity": "The share of the ill that it finds, when forced to say yes or no.",
    "Specificity": "The share of the well that it clears, when forced to say yes or no.",
    "Decided": "The share of patients who get an answer other than undecided.",
}


def require_cohort() -> Cohort:
    """The study's cohort. Without one, the page ends here with the way to get one."""
    cohort = study().cohort
    if cohort is None:
        st.info("Open a table and confirm its outcome first.")
        st.page_link("pages/data.py", label="Go to Data", icon=":material/arrow_forward:")
        raise NotYet
    return cohort


def key_of(settings: Mapping[str, Any], seed: int) -> Hashable:
    return tuple(settings.items()), seed


def fitted(
    method: Method,
    cohort: Cohort,
    settings: Mapping[str, Any],
    seed: int,
    live: Callable[[Any], None] | None = None,
    slot: str = "fit",
) -> Result:
    """Until the fit is there, the page ends here with its progress."""
    settings = dict(settings)
    key, jobs, slot = key_of(settings, seed), study().jobs, f"{method.name}/{slot}"
    if (before := jobs.current(slot)) and before.key != key:
        jobs.vacate(f"{method.name}/validation")  # frees the cores for the new fit
    result = computed(slot, key, lambda: fit(method, cohort, settings, seed), "Fitting", live=live)
    if result is None:
        raise NotYet
    return result


def validated_behind(result: Result) -> Result:
    """The result with its validation once that is there; until then as it is, with progress in view."""
    if result.validation or result.cohort.too_few or result.was_stopped:
        return result
    if result.moved_from:  # one validation serves every position of the limits
        return move_limits(validated_behind(result.moved_from), result.limits)
    key = key_of(result.settings, result.seed)
    return computed(f"{result.method.name}/validation", key, lambda: validate(result), "Validating", 0) or result


def show_result(result: Result) -> Result:
    """The answer, then how far to trust it. Returns the result with its validation, once that is there."""
    answer, trust = st.container(), st.container()
    with trust:
        result = validated_behind(result)
        if result.validated:
            st.markdown(plain(statements.trust(result.validated, result.cohort.labels)))
    with answer:
        show_answer(statements.headline(result))
    show_cautions([*filter(None, [result.cohort.too_few]), *result.cautions])
    _show_metrics(result)
    study().results[result.method.name] = result
    study().choices["model"] = result.method.name  # Predict opens with the one last seen
    study().record(trial_of(result))
    with title_row():
        offer_result(result)
    return result


def _show_metrics(result: Result) -> None:
    def figures(performance: Any) -> list[Any]:
        forced = performance.forced
        return [performance.auc, forced.sensitivity, forced.specificity, performance.answers.coverage]

    kind = "held out" if result.set_by_hand else "validated"
    validated = figures(result.validated) if result.validated else [None] * len(_MEANINGS)
    sides = st.grid(2, min_column_width=370)  # four abreast or two by two, never three and one
    pairs = [sides.grid(2, min_column_width=150) for _ in range(2)]
    for i, ((name, meaning), apparent, held_out) in enumerate(
        zip(_MEANINGS.items(), figures(result.apparent), validated, strict=True)
    ):
        style = two_places if name == "AUC" else percent
        pairs[i // 2].metric(
            f"{name}, {kind}",
            plain(style(held_out.value)) if held_out and held_out.value is not None else "–",
            delta_description=plain(f"apparent {apparent.alone.text(style)}"),
            help=meaning,
            border=True,
        )


def show_performance(result: Result) -> None:
    """The 3x2 table and every figure, with PPV and NPV at the user's own prevalence."""
    columns, labels = statements.performances(result), result.cohort.labels
    for label, performance in columns.items():
        st.markdown(f"**Answers against the truth: {label[0].lower() + label[1:]}**")
        show_table(statements.answers_table(performance, labels), f"Answers, {label}")
    st.markdown("**When forced to say yes or no**")
    about = "PPV and NPV depend on how common the outcome is where the test is used."
    options = {"min_value": 0.01, "max_value": 99.99, "step": 1.0, "format": "%g", "help": about, "width": 280}
    prevalence = remembered(st.number_input, "prevalence", 10.0, "Prevalence in your clinic (%)", **options)
    show_table(statements.performance_table(columns, prevalence / 100), "Performance")
    st.caption(plain(statements.basis(result.cohort.outcomes)))


def show_roc(result: Result) -> None:
    risk, outcomes = result.apparent.assessment.risk, result.cohort.outcomes
    key = key_of(result.settings, result.seed)
    band = computed(
        f"{result.method.name}/band", key, lambda: roc_band(risk, outcomes, seed=result.seed), "Resampling", 0.2
    )
    left, right = halves()
    with left:
        show_figure(roc_figure(result, band), "ROC curve")
    with right:
        show_figure(result_calibration_figure(result), "Calibration")


def show_stability(result: Result) -> None:
    if result.validation:
        st.caption("A measurement that few folds choose owes its place partly to luck.")
        show_figure(stability_figure(result), "Choices across folds")
    else:
        st.caption("This needs the validation.")
