"""The forest plot."""

from collections.abc import Sequence

from medsel_core.stats.estimate import Estimate
from medsel_core.stats.pooling import Pooled
from medsel_core.views.blocks import Chart
from medsel_core.views.frames import (
    forest_frame,
)
from medsel_core.views.theme import APPARENT, VALIDATED, label, with_intervals, wrapped
from medsel_core.wording import two_places


def forest_figure(
    rows: Sequence[tuple[str, Estimate]], pooled: Pooled | None, axis: str, guide: float, is_ratio: bool = False
) -> Chart:
    """A line for each row that has a figure, then the pooled one and the range in a new centre."""
    lines = [(name, estimate, "square", APPARENT if pooled else VALIDATED) for name, estimate in rows]
    if pooled:
        lines.append(("Pooled", pooled.mean, "diamond", VALIDATED))
        lines.append(("Range in a new centre", pooled.new_centre, "line-ns-open", VALIDATED))
    lines = [line for line in lines if line[1].value is not None]
    scale = {"type": "log", "dtick": "D2", "minorloglabels": "complete"} if is_ratio else {}
    ticks = [wrapped(name, 36) for name, *_ in lines]
    figure = forest_frame(axis, ticks, guide, 110 + 36 * len(lines), showlegend=False, xaxis=scale)
    for place, (name, estimate, symbol, colour) in enumerate(lines):
        figure.add_scatter(
            y=[place],
            **with_intervals("x", [estimate], colour),
            mode="markers",
            marker={"symbol": symbol, "color": colour, "size": 16 if symbol == "diamond" else 11},
            hovertext=label(f"{name}: {estimate.text(two_places)}"),
            hoverinfo="text",
        )
    return figure
