"""A result in sentences and tables, worded once for the page, the terminal and the report."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.methods.cut import answer_names
from medsel_core.outcomes.outcome import Labels, Outcome
from medsel_core.scoring.frozen import Derivation
from medsel_core.stats.diagnostic import UNDECIDED
from medsel_core.stats.estimate import Estimate
from medsel_core.validation.class_performance import ClassFigures
from medsel_core.validation.crossvalidation import FOLDS, REPEATS
from medsel_core.validation.performance import Assessment, Figures, Performance
from medsel_core.wording import listing, percent, plural
from medsel_core.workflows.result import Result

APPARENT = "Apparent (same patients)"
NEEDS_VALIDATION = "This needs the validation."
_MOST_PAIRS = 2


def validated_label(result: Result) -> str:
    return "Held out (your choice fixed)" if result.set_by_hand else "Validated"


def headline(result: Result) -> str:
    summary = result.predictor.summary(result.cohort.labels)
    figures: Any = result.validated or result.apparent
    if isinstance(figures, ClassFigures):
        where = "" if result.validated else "On the patients that it was made from: "
        summary = f"{where}{confusion_sentence(figures, result.cohort.labels)} {summary}"
    if result.validated and not result.validated.beats_chance:
        return f"Not shown to be better than chance, so do not rely on it. {summary}"
    return summary


def confusion_sentence(figures: ClassFigures, labels: Labels) -> str:
    """The pairs that are confused at least half as often as the worst."""
    pairs = figures.forced.confused()[:_MOST_PAIRS]
    if not pairs:
        return "No two classes were confused."
    named = [
        f"{labels.of_class(a)} with {labels.of_class(b)} ({percent(share)}{'' if k else ' of their patients'})"
        for k, (a, b, share) in enumerate(pairs)
        if share >= pairs[0][2] / 2
    ]
    return f"The model most often confuses {listing(named)}."


def weighting(outcomes: Outcome) -> list[str]:
    """Sentences, where figures are not plain shares of rows."""
    sentences = []
    if outcomes.is_repeated:
        rows = f"{len(outcomes.patient):,} rows of {plural(outcomes.patients, 'patient')}"
        sentences.append(f"Figures are per row ({rows}), weighted so that each patient counts once.")
    if not outcomes.emphasis.all():
        sentences.append(
            "Patients who were followed long enough are weighted to speak for those censored before the horizon "
            "(inverse probability of censoring). This assumes that leaving early says nothing about risk."
        )
    return sentences


def basis(outcomes: Outcome) -> str:
    """What the figures rest on."""
    return (
        f"{plural(outcomes.patients, 'patient')}; brackets hold 95% intervals. Validation repeats the whole analysis "
        f"in {FOLDS} folds, {REPEATS} times, with each patient in one fold, and averages the counts."
    )


def key_of(result: Result, *unread: str) -> Hashable:
    """For slow work on a result. Moving a setting that the work leaves `unread` does not repeat it."""
    return tuple((name, value) for name, value in result.settings.items() if name not in unread), result.seed


def performances(result: Result) -> dict[str, Performance]:
    """Validated first, once it exists."""
    return ({validated_label(result): result.validated} if result.validated else {}) | {APPARENT: result.apparent}


def patient_sentence(assessment: Assessment, labels: Labels) -> str:
    if np.isnan(assessment.risk).any():
        return "Undecided: too little is known about this patient."
    if len(labels.levels) > 2:
        return _class_sentence(int(assessment.verdict[0]), assessment.risk[:, 0], labels)
    verdict, risk = int(assessment.verdict[0]), percent(assessment.risk[0])
    answer = "Undecided" if verdict == UNDECIDED else f"The model says: {answer_names(labels)[verdict]}"
    return f"{answer}. Among patients like those it was made from, the risk of {labels.ill} would be {risk}."


def _class_sentence(verdict: int, risks: Floats, labels: Labels) -> str:
    answer = "Undecided" if verdict == UNDECIDED else f"The model says: {labels.of_class(verdict)}"
    shares = listing(f"{percent(risk)} for {labels.of_class(k)}" for k, risk in enumerate(risks))
    return f"{answer}. Among patients like those it was made from, the risk would be {shares}."


def share_text(estimate: Estimate) -> str:
    return estimate.brief(percent, "an undefined share")


def holding_back(coverage: Estimate, accuracy: Estimate, ever_does: bool) -> str:
    """What a trust sentence adds about the undecided."""
    if accuracy.value is None:
        return " Allowed to hold back, it decided nobody."
    undecided, right = percent(1 - (coverage.value or 0)), percent(accuracy.value)
    return f" Allowed to leave {undecided} undecided, it was right in {right} of the rest." if ever_does else ""


def with_doubt(sentence: str, figures: Figures | ClassFigures) -> str:
    return sentence if figures.beats_chance else f"{sentence} That is not shown to be better than chance."


def answers_title(origin: Derivation) -> str:
    kind = "Held out, with choices set by hand" if origin.was_set_by_hand else "Cross-validated"
    return f"{kind}: patients by answer, averaged over the repeats"
