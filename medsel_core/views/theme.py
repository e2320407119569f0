"""One look for every figure. Text and background colours come from the page, so light and dark both work."""

import html
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from medsel_core.stats.estimate import Estimate
from medsel_core.views.blocks import Chart

# After Okabe and Ito's colour-blind safe set. Each colour means the same on every page.
ILL, WELL, UNDECIDED = "#D55E00", "#2386C8", "#E6B400"
VALIDATED, APPARENT = "#009E73", "#8A8F98"
SERIES = ["#009E73", "#CC79A7", "#56B4E9", "#E69F00", "#7B6FD6", "#8A8F98", "#A6761D"]
_MOST_POINTS = 600


def label(text: object) -> str:
    """Users' text for a title, legend, tick or hover: Plotly would read tags and `%{...}` in it."""
    return html.escape(str(text), quote=False).replace("%{", "&#37;{").replace("$", "&#36;")


def wrapped(text: str, width: int) -> str:
    """A `label` over several lines."""
    return "<br>".join(map(label, textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)))


def level_ticks(levels: Sequence[str]) -> dict[str, Any]:
    """For levels at 0, 1, 2... in a small panel. They lean away from the next panel if they must lean."""
    ticks = [wrapped(level, 10) for level in levels]
    return {"tickvals": np.arange(len(ticks)), "ticktext": ticks, "autotickangles": [0, -45]}


def translucent(colour: str, opacity: float = 0.18) -> str:
    return f"rgba({', '.join(str(part) for part in bytes.fromhex(colour[1:]))}, {opacity})"


def new_figure(x_title: str = "", y_title: str = "", height: int = 400, /, **layout: Any) -> Chart:
    """The titles are escaped here. `layout` is Plotly's, such as `yaxis_range`."""
    from plotly.graph_objects import Figure

    base = {
        "template": {"layout": {"colorway": SERIES}},
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 40, "b": 10},
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        "xaxis": {"title": {"text": label(x_title)}, "automargin": True, "zeroline": False},
        "yaxis": {"title": {"text": label(y_title)}, "automargin": True, "zeroline": False},
    }
    figure = Figure(layout=base)
    return figure.update_layout(layout) if layout else figure


def add_line(
    figure: Chart, x: ArrayLike, y: ArrayLike, name: str, colour: str, dash: str = "solid", /, **more: Any
) -> None:
    """A long curve is thinned, so that the page stays light. The name is escaped here."""
    x, y = np.asarray(x), np.asarray(y)
    kept = np.linspace(0, len(x) - 1, min(len(x), _MOST_POINTS)).round().astype(int)
    style = {"mode": "lines", "line": {"color": colour, "dash": dash, "width": 2.5}}
    figure.add_scatter(x=x[kept], y=y[kept], name=label(name), **(style | more))


def add_band(figure: Chart, x: ArrayLike, low: ArrayLike, high: ArrayLike, name: str, colour: str, **more: Any) -> None:
    outline = {"x": np.append(x, np.flip(x)), "y": np.append(high, np.flip(low)), "mode": "none", "fill": "toself"}
    figure.add_scatter(**outline, fillcolor=translucent(colour), name=label(name), hoverinfo="skip", **more)


def add_guide(figure: Chart, x: ArrayLike, y: ArrayLike, name: str = "") -> None:
    """A thin reference line, such as chance. It joins the legend only if it is named."""
    style = {"color": APPARENT, "dash": "dot", "width": 1}
    figure.add_scatter(x=x, y=y, mode="lines", line=style, name=label(name), showlegend=bool(name), hoverinfo="skip")


def with_intervals(axis: str, estimates: Sequence[Estimate], colour: str) -> dict[str, Any]:
    """The part of a scatter trace that puts estimates along the axis "x" or "y", each with its interval."""
    value, low, high = np.array([(each.value, each.low, each.high) for each in estimates], dtype=float).T
    return {
        axis: value,
        f"error_{axis}": {"array": high - value, "arrayminus": value - low, "color": colour, "width": 0},
    }
