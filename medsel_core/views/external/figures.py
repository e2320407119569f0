"""The calibration curve and the decision curve of new patients."""

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.stats.calibration import calibration_points, net_benefit
from medsel_core.stats.risk_accuracy import net_benefit_band, smooth_curve
from medsel_core.views.blocks import Chart
from medsel_core.views.theme import APPARENT, VALIDATED, add_band, add_guide, add_line, new_figure


def calibration_figure(risk: Floats, outcomes: YesNo) -> Chart:
    shares = {"range": [-0.02, 1.02], "tickformat": ".0%"}
    figure = new_figure("Predicted risk", "Observed risk", 440, xaxis=shares, yaxis=shares)
    add_guide(figure, [0, 1], [0, 1], "Perfect")
    curve = smooth_curve(risk, outcomes)
    if curve:
        grid, observed, low, high = curve
        add_band(figure, grid, low, high, "95% band", VALIDATED)
        add_line(figure, grid, observed, "Smooth curve", VALIDATED)
    predicted, observed, _ = calibration_points(risk, outcomes)
    return figure.add_scatter(
        x=predicted, y=observed, mode="markers", marker={"color": APPARENT, "size": 9}, name="Groups of like risk"
    )


def decision_figure(risk: Floats, outcomes: YesNo) -> Chart:
    thresholds, share = np.arange(1, 91) / 100, outcomes.prevalence
    axes = {"xaxis_tickformat": ".0%", "yaxis_range": [-0.15 * share, 1.15 * share]}
    figure = new_figure("Risk at which you would act", "Net benefit", 440, **axes)
    add_guide(figure, thresholds[[0, -1]], [0, 0], "Act for nobody")
    everyone = net_benefit(np.ones(len(risk)), outcomes, thresholds)
    add_line(figure, thresholds, everyone, "Act for everyone", APPARENT, "dash")
    benefit, low, high = net_benefit_band(risk, outcomes, thresholds)
    add_band(figure, thresholds, low, high, "95% band", VALIDATED)
    add_line(figure, thresholds, benefit, "The model", VALIDATED)
    return figure
