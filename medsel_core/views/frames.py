"""The axes and guides of the charts that several kinds of result draw: each adds its own lines or points."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from medsel_core.outcomes.yes_no import YesNo
from medsel_core.stats.calibration import net_benefit
from medsel_core.views.blocks import Chart
from medsel_core.views.theme import APPARENT, add_guide, add_line, new_figure

SHARES = {"range": [-0.02, 1.02], "tickformat": ".0%", "constrain": "domain"}
FALSE_ALARMS = "False alarms (1 − specificity)"
THRESHOLDS = np.arange(1, 91) / 100  # of a decision curve
ABOUT_DECISIONS = (
    "Find the risk at which you would test or treat. There, the highest curve does most good for least harm."
)


def unit_square(x_title: str, y_title: str, diagonal: str = "", height: int = 440, **layout: Any) -> Chart:
    """For ROC and calibration curves."""
    figure = new_figure(x_title, y_title, height, xaxis=SHARES, yaxis=SHARES, **layout)
    add_guide(figure, [0, 1], [0, 1], diagonal)
    return figure


def decision_frame(outcomes: YesNo) -> Chart:
    share = outcomes.prevalence
    axes = {"xaxis_tickformat": ".0%", "yaxis_range": [-0.15 * share, 1.15 * share]}
    figure = new_figure("Risk at which you would act", "Net benefit", 440, **axes)
    add_guide(figure, THRESHOLDS[[0, -1]], [0, 0], "Act for nobody")
    everyone = net_benefit(np.ones(len(outcomes.ill)), outcomes, THRESHOLDS)
    add_line(figure, THRESHOLDS, everyone, "Act for everyone", APPARENT, "dash")
    return figure


def forest_frame(x_title: str, ticks: Sequence[str], guide: float, height: int, **layout: Any) -> Chart:
    """Rows at 0, 1, 2... from the top, with a line down them at `guide`. The `ticks` are already escaped."""
    ends = [len(ticks) - 0.4, -0.6]
    rows = {"tickvals": np.arange(len(ticks)), "ticktext": list(ticks), "range": ends, "showgrid": False}
    figure = new_figure(x_title, "", height, yaxis=rows, **layout)
    add_guide(figure, [guide, guide], ends)
    return figure
