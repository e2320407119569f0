"""Figures that any classifier's result can be drawn as."""

from collections.abc import Mapping

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.stats.calibration import calibration_points
from medsel_core.stats.roc import roc_points
from medsel_core.validation.crossvalidation import mean_roc
from medsel_core.validation.performance import Assessment
from medsel_core.views.blocks import Chart
from medsel_core.views.frames import (
    FALSE_ALARMS,
    SHARES,
    unit_square,
)
from medsel_core.views.model.statements import performances, validated_label
from medsel_core.views.theme import (
    APPARENT,
    ILL,
    SERIES,
    UNDECIDED,
    VALIDATED,
    WELL,
    add_band,
    add_guide,
    add_line,
    label,
    new_figure,
    translucent,
)
from medsel_core.wording import two_places
from medsel_core.workflows.result import Result
from medsel_core.workflows.votes import correct_by_patient

Curve = tuple[Floats, Floats]
_CORNER_LEGEND = {"orientation": "v", "x": 0.98, "xanchor": "right", "y": 0.03, "bgcolor": "rgba(0,0,0,0)"}


def roc_axes() -> Chart:
    return unit_square(FALSE_ALARMS, "Sensitivity", legend=_CORNER_LEGEND)


def roc_figure(result: Result, band: tuple[Floats, Floats, Floats] | None = None) -> Chart:
    figure, outcomes = roc_axes(), result.cohort.outcomes
    if band:
        add_band(figure, *band, "95% band, apparent", APPARENT)
    curves = [("Apparent", APPARENT, roc_points(result.apparent.assessment.risk, outcomes), result.apparent)]
    if result.validation:
        curves.append(
            (validated_label(result), VALIDATED, mean_roc(result.validation, outcomes), result.validation.performance)
        )
    for name, colour, curve, performance in curves:
        dash = "dash" if colour == APPARENT else "solid"  # in grey, the solid curve is taken for the result
        add_line(figure, *curve, f"{name}: AUC {two_places(performance.auc.value or 0)}", colour, dash)
        point = {"x": [1 - (performance.forced.specificity.value or 0)], "y": [performance.forced.sensitivity.value]}
        figure.add_scatter(
            **point, mode="markers", marker={"color": colour, "size": 13}, name=f"{name}: at the cut-off"
        )
    return figure


def overlaid_roc_figure(curves: Mapping[str, Curve]) -> Chart:
    figure = roc_axes()
    for i, (name, curve) in enumerate(curves.items()):
        add_line(figure, *curve, name, SERIES[i % len(SERIES)])
    return figure


def calibration_figure(risks: Mapping[str, Assessment], outcomes: YesNo, colours: list[str] = SERIES) -> Chart:
    figure = unit_square("Predicted risk", "Observed share", "Perfect", legend=_CORNER_LEGEND)
    for i, (name, assessed) in enumerate(risks.items()):
        predicted, observed, _ = calibration_points(assessed.risk, outcomes, assessed.fold)
        add_line(figure, predicted, observed, name, colours[i % len(colours)], mode="lines+markers")
    return figure


def result_calibration_figure(result: Result) -> Chart:
    risks = {name: performance.assessment for name, performance in performances(result).items()}
    return calibration_figure(risks, result.cohort.outcomes, [VALIDATED, APPARENT][-len(risks) :])


def stability_figure(result: Result, most: int = 20) -> Chart:
    """How often each measurement was chosen across the folds."""
    shares, final = result.selection_shares(), result.model.selected_features_
    names = list(dict.fromkeys([*shares, *final]))
    names = [name for rank, name in enumerate(names) if rank < most or name in final]
    axes = {"xaxis": SHARES | {"range": [0, 1]}, "yaxis_autorange": "reversed", "barmode": "overlay"}
    figure = new_figure("Share of folds that chose it", "", 130 + 26 * len(names), **axes)
    for is_final, name, colour in ((True, "In the final model", VALIDATED), (False, "Not in it", APPARENT)):
        rows = [i for i, each in enumerate(names) if (each in final) == is_final]
        figure.add_bar(
            y=rows, x=[shares.get(names[i], 0) for i in rows], orientation="h", name=name, marker_color=colour
        )
    return figure.update_yaxes(tickvals=np.arange(len(names)), ticktext=[label(name) for name in names])


def patients_figure(result: Result) -> Chart:
    """Percent correct for each patient. Nobody can be identified."""
    table, labels = correct_by_patient(result), result.cohort.labels
    kind, title = ("validated", validated_label(result).lower()) if result.validated else ("apparent", "apparent")
    figure = new_figure(
        "Patients, from worst to best",
        f"Rows called rightly, {title}",
        xaxis_showticklabels=False,
        yaxis={"range": [-0.03, 1.03], "tickformat": ".0%"},
        barmode="overlay",
        showlegend=True,
    )
    share = table.ill_share.to_numpy()
    groups = (share == 1, labels.ill, ILL), (share == 0, labels.well, WELL), (share % 1 > 0, "both outcomes", UNDECIDED)
    for group, name, colour in groups:
        if group.any():
            own, x = table[group], np.flatnonzero(group) + 1
            text = [f"{right:.0%} of {rows:,} rows" for right, rows in zip(own[kind], own.rows, strict=True)]
            figure.add_bar(x=x, y=own[kind], marker_color=translucent(colour, 0.55), showlegend=False, hoverinfo="skip")
            # The dot keeps a patient with no row right in sight.
            dots = {"marker": {"color": colour, "size": 8}, "hovertext": text, "hoverinfo": "text"}
            figure.add_scatter(x=x, y=own[kind], mode="markers", name=label(name), **dots)
    add_guide(figure, [0, len(table) + 1], [0.5, 0.5], "Half of the rows")
    return figure
