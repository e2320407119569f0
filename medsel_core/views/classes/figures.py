"""Curves with a line for each class. A class keeps its colour in all of them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.outcomes.classes import Classes
from medsel_core.outcomes.outcome import Labels
from medsel_core.stats.calibration import calibration_points
from medsel_core.stats.roc import roc_points
from medsel_core.validation.class_performance import ClassPerformance
from medsel_core.validation.crossvalidation import Validation, for_one_class, mean_roc
from medsel_core.views.blocks import Chart
from medsel_core.views.frames import (
    FALSE_ALARMS,
    SHARES,
    unit_square,
)
from medsel_core.views.theme import SERIES, VALIDATED, add_guide, add_line, label, new_figure
from medsel_core.wording import percent, two_places

_BELOW = {"orientation": "h", "y": -0.2, "yanchor": "top"}  # many long names would cover the curves


def _look(k: int) -> tuple[str, str]:
    return SERIES[k % len(SERIES)], "solid" if k < len(SERIES) else "dash"


def roc_figure(
    performance: ClassPerformance, outcomes: Classes, labels: Labels, validation: Validation[Any] | None = None
) -> Chart:
    """With a `validation`, each curve is the mean over its folds."""
    figure = unit_square(FALSE_ALARMS, "Sensitivity", height=520, legend=_BELOW)
    for k, (risk, question) in enumerate(outcomes.questions(performance.assessment.risk)):
        if question.has_both:
            curve = mean_roc(for_one_class(validation, k), question) if validation else roc_points(risk, question)
            add_line(
                figure, *curve, f"{labels.of_class(k)}: AUC {performance.aucs[k].alone.text(two_places)}", *_look(k)
            )
    return figure


def calibration_figure(performance: ClassPerformance, outcomes: Classes, labels: Labels) -> Chart:
    figure = unit_square("Predicted risk", "Observed share", height=520, legend=_BELOW)
    assessment = performance.assessment
    for k, question in enumerate(outcomes.questions(assessment.risk)):
        predicted, observed, _ = calibration_points(*question, assessment.fold)
        add_line(figure, predicted, observed, labels.of_class(k), *_look(k), mode="lines+markers")
    return figure


def integral_figure(name: str, score: Floats, outcomes: Classes, labels: Labels, cuts: Sequence[float] = ()) -> Chart:
    figure = new_figure(name, "Share of the class at or below", 420, yaxis=SHARES)
    for k, members in enumerate(outcomes.members & ~np.isnan(score)):
        if members.any():
            values, position = np.unique(score[members], return_inverse=True)
            below = np.bincount(position, outcomes.weights[members]).cumsum()
            x, y = np.append(values[0], values), np.append(0, below / below[-1])
            add_line(figure, x, y, labels.of_class(k), *_look(k), line_shape="hv")
    for place, cut in enumerate(cuts):
        add_guide(figure, [cut, cut], [0, 1], "" if place else "Cuts between grades")
    return figure


def risks_figure(risks: Floats, labels: Labels) -> Chart:
    """One patient's risk of each class."""
    rows = np.arange(len(risks))
    ticks = {"tickvals": rows, "ticktext": [label(labels.of_class(k)) for k in rows.tolist()], "autorange": "reversed"}
    figure = new_figure("Risk", "", 120 + 30 * len(rows), xaxis=SHARES | {"range": [0, 1.1]}, yaxis=ticks)
    shown = {"text": list(map(percent, risks)), "textposition": "outside", "hoverinfo": "skip"}
    return figure.add_bar(y=rows, x=risks, orientation="h", marker_color=VALIDATED, **shown)
