"""Views of one score along its own axis, each with the cut-off and the zone."""

import numpy as np

from medsel_core.arrays import Floats, for_kernel
from medsel_core.stats.markers.density import density
from medsel_core.views.blocks import Chart
from medsel_core.views.theme import APPARENT, ILL, UNDECIDED, WELL, add_line, new_figure, translucent
from medsel_core.wording import exact
from medsel_core.workflows.score_scale import ScoreView

_SHARE_AXIS = {"yaxis_range": [-0.02, 1.02], "yaxis_tickformat": ".0%"}


def _along(view: ScoreView, y_title: str, **layout: object) -> tuple[Chart, Floats]:
    figure = new_figure(view.name, y_title, xaxis_range=view.span, hovermode="x unified", **layout)
    full_height = {"yref": "paper", "y0": 0, "y1": 1, "showlegend": True}
    if view.cut.zone:
        low, high = view.cut.zone
        name = f"Too close to call: {exact(low)} to {exact(high)}"
        fill = {"fillcolor": translucent(UNDECIDED, 0.25), "line_width": 0, "layer": "below"}
        figure.add_shape(type="rect", x0=low, x1=high, name=name, **fill, **full_height)
    cutoff = view.cut.cutoff or 0
    line = {"color": APPARENT, "dash": "dash", "width": 2}
    figure.add_shape(type="line", x0=cutoff, x1=cutoff, name=f"Cut-off {exact(cutoff)}", line=line, **full_height)
    return figure, np.linspace(*view.span, 400)


def integral_figure(view: ScoreView) -> Chart:
    figure, x = _along(view, "Share misread by a cut-off here", **_SHARE_AXIS)
    s, f = view.curves.at(view.cut.sign * x)
    add_line(figure, x, s, f"False alarms ({view.labels.well})", WELL)
    add_line(figure, x, f, f"Missed ({view.labels.ill})", ILL)
    return figure


def membership_figure(view: ScoreView) -> Chart:
    figure, x = _along(view, "Membership (not a risk)", yaxis_range=[-0.02, 1.02])
    memberships = view.curves.memberships(view.cut.sign * x)
    add_line(figure, x, memberships["healthy"], view.labels.well, WELL)
    add_line(figure, x, memberships["disease"], view.labels.ill, ILL)
    add_line(figure, x, memberships["risk"], "risk zone", UNDECIDED)
    add_line(figure, x, memberships["undefined"], "undefined", APPARENT, "dot")
    return figure


def density_figure(view: ScoreView) -> Chart:
    figure, _ = _along(view, "Density", yaxis_rangemode="tozero")
    values = for_kernel(view.cut.sign * view.tally.values)
    for patients, name, colour in ((view.tally.well, view.labels.well, WELL), (view.tally.ill, view.labels.ill, ILL)):
        heights = density(values, patients, *view.span)
        x = np.linspace(*view.span, len(heights))
        add_line(figure, x, heights, name, colour, fill="tozeroy", fillcolor=translucent(colour))
    return figure


def rates_figure(view: ScoreView) -> Chart:
    figure, x = _along(view, "Share classed rightly by a cut-off here", **_SHARE_AXIS)
    sensitivity, specificity = view.tally.rates()
    step = np.searchsorted(view.tally.values, view.cut.sign * x)
    add_line(figure, x, sensitivity[step], "Sensitivity", ILL)
    add_line(figure, x, specificity[step], "Specificity", WELL)
    return figure
