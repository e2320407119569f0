"""What a timed outcome adds to the views of a yes/no question, which by the horizon it is. See `by_outcome`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from medsel_core.outcomes.timed import Timed, span
from medsel_core.scoring.external import ExternalValidation
from medsel_core.scoring.frozen import FrozenModel
from medsel_core.stats.estimate import Estimate, flattened
from medsel_core.stats.survival import concordance, concordance_interval, log_rank, risk_curve
from medsel_core.validation.over_time import auc_over_time, middling_answers, validated_concordance
from medsel_core.views.blocks import Block, Figure, Note, Section, Table
from medsel_core.views.compare.figures import net_benefit_figure
from medsel_core.views.frames import (
    ABOUT_DECISIONS,
)
from medsel_core.views.model.statements import NEEDS_VALIDATION, validated_label
from medsel_core.views.timed import curves
from medsel_core.views.yes_no import view as yes_no
from medsel_core.wording import p_value, two_places
from medsel_core.workflows.compare import Comparison
from medsel_core.workflows.result import Result

_ABOUT_C = "Harrell's C is how often, of two patients, the one with the earlier event was given the higher risk."
_ABOUT_GROUPS = (
    "Each patient is grouped by the answer of a model that had not seen them (in the middling repeat of the folds). "
    "Bands hold 95% intervals. No log-rank p is given, since it would flatter limits that were searched for."
)


def __getattr__(name: str) -> Any:
    """The rest is as for yes or no."""
    return getattr(yes_no, name)


def _timed(result: Result) -> Timed:
    assert isinstance(result.cohort.outcomes, Timed)
    return result.cohort.outcomes


def _held_out_c(result: Result) -> Estimate:
    assert result.validation
    return validated_concordance(result.validation, _timed(result))


def at_a_glance(result: Result) -> list[Block]:
    return [*yes_no.at_a_glance(result), curves.observed_sentence(_timed(result), result.cohort.labels)]


def sections(result: Result) -> list[Section]:
    return [
        Section("Risk groups", partial(_risk_groups, result)),
        *yes_no.sections(result),
        Section("Over time", partial(_over_time, result)),
        Section("Decision curve", partial(_decision_curve, result), in_terminal=False),
    ]


def _risk_groups(result: Result) -> list[Block]:
    if not result.validation:
        return [Note(NEEDS_VALIDATION)]
    outcomes, labels = _timed(result), result.cohort.labels
    groups = curves.by_answer(middling_answers(result.validation), outcomes, labels)
    return [
        *curves.curve_blocks(groups, outcomes, "Held-out risk groups", _ABOUT_GROUPS),
        curves.groups_table("Held-out risk groups at the horizon", groups, outcomes, labels),
    ]


def _over_time(result: Result) -> Iterator[Block]:
    if not result.validation:
        yield Note(NEEDS_VALIDATION)
        return
    outcomes = _timed(result)
    apparent = two_places(concordance(result.apparent.assessment.risk, outcomes))
    held_out = _held_out_c(result).text(two_places)
    yield f"Over the whole follow-up, Harrell's C is {held_out} in patients it had not seen, and {apparent} apparent."
    yield Note(_ABOUT_C)
    areas = auc_over_time(result.validation, outcomes)
    about = "The risks were made for the horizon. This shows how well they rank patients for other times."
    yield Figure("AUC over time", partial(curves.auc_figure, areas, outcomes), note=about)
    rows = ({"By": span(time, outcomes.unit), "Held-out AUC": area.text(two_places)} for time, area in areas.items())
    yield Table("AUC by time", pd.DataFrame(rows))


def _decision_curve(result: Result) -> list[Block]:
    if not result.validated:
        return [Note(NEEDS_VALIDATION)]
    risks = {validated_label(result): result.validated.assessment.risk}
    return [Figure("Decision curve", partial(net_benefit_figure, risks, result.cohort.outcomes), note=ABOUT_DECISIONS)]


def external(validation: ExternalValidation, model: FrozenModel) -> list[Block]:
    outcomes, assessment = validation.outcomes, validation.performance.assessment
    assert isinstance(outcomes, Timed)
    groups = curves.by_answer(assessment.verdict, outcomes, model.labels)
    about = "Each patient is grouped by the model's answer. Bands hold 95% intervals."
    if len(groups) > 1 and not (outcomes.is_repeated or outcomes.has_competing):
        p = log_rank(outcomes, assessment.verdict)[1]
        about += (
            "" if np.isnan(p) else f" The limits were fixed beforehand, so a log-rank test is fair: p {p_value(p)}."
        )
    return [
        curves.observed_sentence(outcomes, model.labels),
        f"Over the whole follow-up, Harrell's C is {concordance_interval(assessment.risk, outcomes).text(two_places)}.",
        *yes_no.external(validation, model),
        *curves.curve_blocks(groups, outcomes, "External risk groups", about),
        curves.groups_table("External risk groups at the horizon", groups, outcomes, model.labels),
    ]


def compared(comparison: Comparison) -> tuple[list[Block], list[Section]]:
    overview, further = yes_no.compared(comparison)
    results = comparison.results.values()
    rows = ({"Method": each.method.title, "Harrell's C": _held_out_c(each).text(two_places)} for each in results)
    observed = curves.observed_sentence(_timed(comparison.results[comparison.best]), comparison.cohort.labels)
    leader = comparison.results[comparison.recommended() or comparison.best]
    return (
        [*overview, Table("Over the whole follow-up", pd.DataFrame(rows), _ABOUT_C), observed],
        [*further, Section("Risk groups", lambda: [f"{leader.method.title}:", *_risk_groups(leader)])],
    )


def own_summary(result: Result) -> dict[str, Any]:
    outcomes = _timed(result)
    summary: dict[str, Any] = flattened(observed_risk=risk_curve(outcomes).by(outcomes.horizon))
    summary |= {"horizon": outcomes.horizon, "events": outcomes.cases, "censored": outcomes.lost}
    if result.validation:
        areas = auc_over_time(result.validation, outcomes)
        summary |= flattened(harrell_c=_held_out_c(result))
        summary["auc_over_time"] = [{"time": time, **flattened(auc=area)} for time, area in areas.items()]
    return summary
