"""Why one patient got their answer. These need only the model, not the patients behind it."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from medsel_core.methods.predictor import Predictor, Reason
from medsel_core.outcomes.yes_no import Labels
from medsel_core.views.theme import APPARENT, ILL, UNDECIDED, WELL, add_line, label, new_figure, translucent
from medsel_core.wording import number


def zone_figure(predictor: Predictor, score: float, labels: Labels) -> go.Figure:
    """Risk along the score, over the three ranges, with the patient marked."""
    cut = predictor.cut
    low, high = cut.zone or (cut.cutoff or 0.0,) * 2
    if cut.zone and cut.is_whole:  # a zone of one value needs a width
        low, high = low - 0.5, high + 0.5
    margin = max(high - low, 0.3 * abs(score - low)) * 1.5 or 1.0
    start, end = min(low, score) - margin, max(high, score) + margin
    axes = {"xaxis_range": [start, end], "yaxis_range": [-0.05, 1.05], "yaxis_tickformat": ".0%"}
    figure = new_figure(predictor.score_name, "Risk", 300, **axes)
    below, above = [(labels.well, WELL), (labels.ill, ILL)][:: cut.sign]
    for x0, x1, (name, colour) in (
        (start, low, below),
        (low, high, ("too close to call", UNDECIDED)),
        (high, end, above),
    ):
        if x1 > x0:
            style = {"fillcolor": translucent(colour), "line_width": 0, "layer": "below", "showlegend": True}
            figure.add_shape(type="rect", x0=x0, x1=x1, yref="paper", y0=0, y1=1, name=label(name), **style)
    x = np.linspace(start, end, 200)
    add_line(figure, x, predictor.risk(x), "Risk", APPARENT, showlegend=False)
    marker = {"size": 16, "symbol": "diamond", "color": "#fff", "line": {"width": 3, "color": "#111"}}
    name = f"This patient: {number(score, 4)}"
    return figure.add_scatter(
        x=[score], y=predictor.risk(np.array([score])), mode="markers", marker=marker, name=name, showlegend=True
    )


def pushes_figure(reasons: Sequence[Reason], labels: Labels, most: int = 15) -> go.Figure:
    strongest = sorted(reasons, key=lambda reason: abs(reason.push or 0))[-most:]
    pushes, rows = np.array([reason.push for reason in strongest], dtype=float), np.arange(len(strongest))
    ticks = {"tickvals": rows, "ticktext": [label(reason.text) for reason in strongest]}
    figure = new_figure(
        "What each part adds for this patient",
        "",
        130 + 28 * len(rows),
        yaxis=ticks,
        barmode="overlay",
        showlegend=True,
    )
    for chosen, name, colour in ((pushes > 0, labels.ill, ILL), (pushes <= 0, labels.well, WELL)):
        figure.add_bar(
            y=rows[chosen],
            x=pushes[chosen],
            orientation="h",
            name=label(f"Towards {name}"),
            marker_color=colour,
            hoverinfo="x",
        )
    return figure
