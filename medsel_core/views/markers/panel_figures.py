"""The cumulative-parameter curve."""

import numpy as np
import plotly.graph_objects as go

from medsel_core.outcomes.yes_no import Labels
from medsel_core.views.theme import ILL, WELL, add_guide, add_line, label, new_figure
from medsel_core.workflows.panels import CumulativeCurve


def cumulative_figure(curve: CumulativeCurve, labels: Labels) -> go.Figure:
    sizes = np.arange(1, len(curve.markers) + 1)
    names = [f"{size}. {label(name)}" for size, name in enumerate(curve.markers, 1)]
    ticks = {"tickvals": sizes, "ticktext": names, "autotickangles": [0, -45], "ticklabeloverflow": "allow"}
    figure = new_figure(
        "Markers, added in order of their t-test", "Classed rightly", 500, xaxis=ticks, yaxis_tickformat=".0%"
    )
    add_guide(figure, [1, len(sizes)], [0.8, 0.8], "Useful from 80% (the paper)")
    for kind, rates, dash in (("validated", curve.validated, "solid"), ("apparent", curve.apparent, "dot")):
        if rates is not None:
            add_line(figure, sizes, rates[:, 0], f"{labels.ill}, {kind}", ILL, dash, mode="lines+markers")
            add_line(figure, sizes, rates[:, 1], f"{labels.well}, {kind}", WELL, dash, mode="lines+markers")
    return figure
