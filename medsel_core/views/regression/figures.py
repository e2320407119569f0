"""Forest plots and a spline's curve."""

from collections.abc import Mapping, Sequence

import numpy as np

from medsel_core.stats.estimate import Estimate
from medsel_core.views.blocks import Chart
from medsel_core.views.frames import (
    forest_frame,
)
from medsel_core.views.regression.statements import ratio_text
from medsel_core.views.theme import (
    APPARENT,
    SERIES,
    add_band,
    add_guide,
    add_line,
    label,
    new_figure,
    with_intervals,
    wrapped,
)
from medsel_core.workflows.regress.ratios import Curve

_ADJUSTED = SERIES[4]
_LOOKS = ((_ADJUSTED, "square"), (APPARENT, "circle-open"))


def forest(names: Sequence[str], series: Mapping[str, Sequence[Estimate]], ratio: str) -> Chart:
    """A row for each name. The first series is the chief one, and its figures stand under the names."""
    chief = next(iter(series.values()))
    ticks = [f"{wrapped(name, 44)}<br>{ratio_text(each)}" for name, each in zip(names, chief, strict=True)]
    title = f"{ratio.capitalize()} (95% interval)"
    figure = forest_frame(title, ticks, 1, 130 + 46 * len(names), showlegend=len(series) > 1)
    rows = np.arange(len(names))
    for place, ((name, estimates), (colour, symbol)) in enumerate(zip(series.items(), _LOOKS, strict=False)):
        figure.add_scatter(
            **with_intervals("x", estimates, colour),
            y=rows + 0.25 * place,
            mode="markers",
            marker={"color": colour, "symbol": symbol, "size": 9},
            name=label(name),
            hovertext=list(map(ratio_text, estimates)),
            hoverinfo="text+name",
        )
    return figure.update_xaxes(_log_axis([each for estimates in series.values() for each in estimates]))


def curve_figure(curve: Curve, ratio: str) -> Chart:
    figure = new_figure(curve.term.feature.name, f"Adjusted {ratio}", 360, showlegend=False)
    value, low, high = np.array([(each.value, each.low, each.high) for each in curve.ratios], dtype=float).T
    known = ~np.isnan(low)
    add_band(figure, curve.values[known], low[known], high[known], "95% interval", _ADJUSTED)
    add_line(figure, curve.values, value, ratio, _ADJUSTED)
    add_guide(figure, curve.values[[0, -1]], [1, 1])
    return figure.update_yaxes(_log_axis(curve.ratios))


def _log_axis(estimates: Sequence[Estimate]) -> dict[str, object]:
    """With round ticks written in full."""
    limits = [1.0, *(limit for each in estimates for limit in (each.low, each.high) if limit)]
    low, high = np.log10([min(limits), max(limits)])
    if high - low < 0.8:
        return {"type": "log"}
    steps = (1, 2, 5) if high - low < 3.5 else (1,)
    powers = range(int(low) - 1, int(high) + 1, int(high - low) // 10 + 1)
    ticks = [step * 10.0**power for power in powers for step in steps]
    return {"type": "log", "tickvals": ticks, "ticktext": [f"{tick:g}" for tick in ticks]}
