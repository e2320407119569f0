"""Figures of a comparison. A method has one colour in all of them."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.stats.calibration import net_benefit
from medsel_core.validation.crossvalidation import mean_roc
from medsel_core.views.blocks import Chart
from medsel_core.views.compare.statements import selection_shares, validated
from medsel_core.views.frames import (
    THRESHOLDS,
    decision_frame,
)
from medsel_core.views.model.figures import calibration_figure, roc_axes
from medsel_core.views.theme import (
    APPARENT,
    SERIES,
    VALIDATED,
    add_line,
    label,
    new_figure,
    with_intervals,
)
from medsel_core.workflows.catalogue import EVERY_METHOD, METHODS, REGRESSION
from medsel_core.workflows.compare import PUBLISHED, Comparison, PermutationTest, entrant

_TITLES = [entrant(name).title for name in (*METHODS, PUBLISHED, REGRESSION.name)]
_COLOURS = dict(zip(_TITLES, cycle(SERIES)))
_SYMBOLS = dict(
    zip(_TITLES, cycle(["circle", "square", "cross", "diamond", "triangle-up", "star", "x", "hexagon", "pentagon"]))
)
for _styles in (_COLOURS, _SYMBOLS):  # every outcome's yardstick looks the same
    _styles |= {
        method.title: _styles[METHODS["logistic"].title]
        for method in EVERY_METHOD.values()
        if method.title not in _TITLES
    }


def size_figure(comparison: Comparison) -> Chart:
    places = {name: comparison.size(name) or 0.5 for name in comparison.results}  # a log axis has no zero
    sizes = sorted(set(places.values()))
    axis = {
        "type": "log",
        "tickvals": sizes,
        "ticktext": list(map(int, sizes)),
        "range": [np.log10(sizes[0]) - 0.1, np.log10(sizes[-1]) + 0.1],
    }
    figure = new_figure("Measurements needed", "Validated AUC, with its 95% interval", 380, xaxis=axis)
    for name, result in comparison.results.items():
        title, area = result.method.title, comparison.auc(name)
        twins = [other for other in comparison.results if places[other] == places[name]]
        x = places[name] * 1.025 ** (twins.index(name) - (len(twins) - 1) / 2)  # equal sizes stand side by side
        marker = {"color": _COLOURS[title], "symbol": _SYMBOLS[title], "size": 14}
        figure.add_scatter(
            x=[x],
            **with_intervals("y", [area], _COLOURS[title]),
            mode="markers",
            marker=marker,
            name=title,
            hoverinfo="name+y",
        )
    return figure


def roc_figure(comparison: Comparison) -> Chart:
    figure = roc_axes()
    for result in comparison.results.values():
        assert result.validation
        title = result.method.title
        add_line(figure, *mean_roc(result.validation, comparison.cohort.outcomes), title, _COLOURS[title])
    return figure


def calibration_curves_figure(comparison: Comparison) -> Chart:
    risks = {title: performance.assessment for title, performance in validated(comparison).items()}
    return calibration_figure(risks, comparison.cohort.outcomes, [_COLOURS[title] for title in risks])


def decision_figure(comparison: Comparison) -> Chart:
    risks = {title: performance.assessment.risk for title, performance in validated(comparison).items()}
    return net_benefit_figure(risks, comparison.cohort.outcomes)


def net_benefit_figure(risks: Mapping[str, Floats], outcomes: YesNo) -> Chart:
    figure = decision_frame(outcomes)
    for title, risk in risks.items():
        add_line(figure, THRESHOLDS, net_benefit(risk, outcomes, THRESHOLDS), title, _COLOURS.get(title, VALIDATED))
    return figure


def selection_figure(comparison: Comparison) -> Chart:
    shares = selection_shares(comparison)
    rows = {
        "tickvals": np.arange(len(shares)),
        "ticktext": list(map(label, shares.index)),
        "autorange": "reversed",
        "showgrid": False,
    }
    figure = new_figure("", "", 110 + 26 * len(shares), xaxis_side="top", yaxis=rows)
    scale = {
        "colorscale": [[0, "#EEF8F4"], [1, "#4DBF9B"]],
        "zmin": 0,
        "zmax": 1,
        "showscale": False,
    }
    cells = {"texttemplate": "%{z:.0%}", "hoverinfo": "skip", "xgap": 2, "ygap": 2, "hoverongaps": False}
    return figure.add_heatmap(z=shares.where(shares > 0).to_numpy(), x=list(shares.columns), **scale, **cells)


def permutation_figure(test: PermutationTest) -> Chart:
    figure = new_figure("Best validated AUC of any method", "Shuffles", 300, showlegend=True)
    figure.add_histogram(x=test.by_chance, marker_color=APPARENT, name="Outcomes shuffled", xbins_size=0.01)
    return figure.add_vline(test.observed, line={"color": VALIDATED, "width": 3}, name="Real outcomes", showlegend=True)
