"""The calibration curve and the decision curve of new patients."""

from medsel_core.arrays import Floats
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.stats.calibration import calibration_points
from medsel_core.stats.risk_accuracy import net_benefit_band, smooth_curve
from medsel_core.views.blocks import Chart
from medsel_core.views.frames import THRESHOLDS, decision_frame, unit_square
from medsel_core.views.theme import APPARENT, VALIDATED, add_band, add_line


def calibration_figure(risk: Floats, outcomes: YesNo) -> Chart:
    figure = unit_square("Predicted risk", "Observed risk", "Perfect")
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
    figure = decision_frame(outcomes)
    benefit, low, high = net_benefit_band(risk, outcomes, THRESHOLDS)
    add_band(figure, THRESHOLDS, low, high, "95% band", VALIDATED)
    add_line(figure, THRESHOLDS, benefit, "The model", VALIDATED)
    return figure
