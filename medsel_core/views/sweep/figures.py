"""Figures of a sweep."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from medsel_core.settings import find
from medsel_core.views.blocks import Chart, Figure
from medsel_core.views.theme import APPARENT, SERIES, VALIDATED, add_band, add_guide, add_line, label, new_figure
from medsel_core.workflows.sweep import Sweep


def _axis(sweep: Sweep, name: str) -> dict[str, Any]:
    """Values stand evenly apart, since they may be words or span decades."""
    setting, values = find(sweep.method.estimator, name), sweep.vary[name]
    ticks = [label(setting.show(value)) for value in values]
    return {"title": {"text": label(setting.label)}, "tickvals": np.arange(len(values)), "ticktext": ticks}


def bands_figure(
    sweep: Sweep, lines: Mapping[str, tuple[str, str]], y_title: str, level: tuple[str, float] | None = None
) -> Chart:
    """Against the one varied setting: the mean over seeds, and a band from lowest to highest.

    `lines` maps a column of the runs to its name and colour; `level` is a named reference line.
    """
    (name,) = sweep.vary
    figure = new_figure("", y_title, 360, xaxis=_axis(sweep, name), showlegend=True)
    mean, low, high = (sweep.summary(statistic) for statistic in ("mean", "min", "max"))
    x = np.arange(len(mean))
    for column, (title, colour) in lines.items():
        add_band(figure, x, low[column], high[column], title, colour, showlegend=False)
        add_line(figure, x, mean[column], title, colour, mode="lines+markers")
    if level:
        add_guide(figure, x[[0, -1]], [level[1]] * 2, level[0])
    return figure


def grid_figure(sweep: Sweep, column: str, title: str) -> Chart:
    """Against two varied settings: the mean over seeds."""
    (first, rows), (second, columns) = sweep.vary.items()
    means = np.full(len(rows) * len(columns), np.nan)
    finished = sweep.summary()
    means[: len(finished)] = finished[column]
    figure = new_figure("", "", 360, xaxis=_axis(sweep, second), yaxis=_axis(sweep, first))
    style = {
        "colorscale": "Viridis",
        "texttemplate": "%{z:.3~g}",
        "colorbar": {"title": {"text": label(title), "side": "right"}},
    }
    return figure.add_heatmap(z=means.reshape(len(rows), -1), hoverinfo="z", **style)


def overview_figures(sweep: Sweep) -> list[Figure]:
    """Performance and size."""
    lines = {"validated_auc": ("Validated", VALIDATED), "apparent_auc": ("Apparent", APPARENT)}
    if "shuffled_auc" in sweep.runs:
        lines["shuffled_auc"] = ("Outcomes shuffled", SERIES[1])
    drawings: dict[str, Callable[[], Chart]]
    if len(sweep.vary) == 1:
        size = {"measurements": ("Measurements needed", SERIES[4])}
        drawings = {
            "AUC": partial(bands_figure, sweep, lines, "AUC"),
            "Model size": lambda: bands_figure(sweep, size, "Measurements").update_yaxes(rangemode="tozero"),
        }
    else:
        drawings = {f"AUC: {name.lower()}": partial(grid_figure, sweep, key, "AUC") for key, (name, _) in lines.items()}
        drawings["Model size"] = partial(grid_figure, sweep, "measurements", "Measurements")
    return [Figure(title, draw, half_width=True) for title, draw in drawings.items()]
