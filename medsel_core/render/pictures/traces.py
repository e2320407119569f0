"""Plotly's traces on matplotlib's axes. Each function returns what stands for its trace in the legend."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from medsel_core.arrays import Floats
from medsel_core.render.pictures.inks import POINTS, TYPE_SIZE, Colour, Inks, rgba
from medsel_core.render.pictures.parts import Part, Parts, as_plain, errors, formatted
from medsel_core.views.theme import SERIES

_STEPS = {"linear": "default", "hv": "steps-post", "vh": "steps-pre", "hvh": "steps-mid"}
_BESIDE = {"left": ("right", -1), "center": ("center", 0), "right": ("left", 1)}
_ABOVE = {"bottom": ("top", -1), "middle": ("center", 0), "top": ("bottom", 1)}
_MOST_VECTOR_CELLS = 2000


def scatter(axes: Axes, trace: Part, parts: Parts, inks: Inks) -> list[Artist]:
    x, y = parts.points(trace)
    mode = trace.get("mode", "lines+markers" if len(x) < 20 else "lines")
    line_colour, marker_colour = trace.get("line.color"), trace.get("marker.color")
    colour = inks.colour(line_colour or (marker_colour if isinstance(marker_colour, str) else None))
    keys: list[Artist] = []
    fill = trace.get("fill")
    if fill:
        shade = rgba(trace.get("fillcolor")) if trace.get("fillcolor") else (*colour[:3], 0.5)
        fills: dict[str, Callable[..., Any]] = {"toself": axes.fill, "tozeroy": axes.fill_between}
        fills[fill](x, y, linewidth=0, facecolor=shade)
        keys.append(Patch(linewidth=0, facecolor=shade))
    width, dash, steps = trace.get("line.width", 2), trace.get("line.dash", "solid"), trace.get("line.shape", "linear")
    if "lines" in mode:
        is_guide = width <= 1 and dash == "dot"
        style = inks.dash(colour, dash, is_series=bool(trace.get("name")) and not is_guide)
        keys += axes.plot(x, y, color=colour, linewidth=width * POINTS, linestyle=style, drawstyle=_STEPS[steps])
    for letter in "xy":
        lengths = errors(trace, letter)
        if lengths is not None:
            bars: dict[str, Any] = {
                f"{letter}err": np.abs(lengths),
                "ecolor": rgba(trace.get(f"error_{letter}.color") or "#555"),
                "elinewidth": trace.get(f"error_{letter}.thickness", 2) * POINTS * 0.8,
                "capsize": trace.get(f"error_{letter}.width", 4) * POINTS,
            }
            axes.errorbar(x, y, fmt="none", **bars)
    if "markers" in mode:
        keys += _markers(axes, trace, x, y, colour, inks)[:1]
    if "text" in mode:
        _texts(axes, trace, x, y)
    return keys


def _markers(axes: Axes, trace: Part, x: Floats, y: Floats, colour: Colour, inks: Inks) -> list[Line2D]:
    defaults = {"symbol": "circle", "size": 6, "color": None}
    looks = list(zip(*(trace.each(f"marker.{name}", len(x), value) for name, value in defaults.items()), strict=True))
    keeps_shape = not isinstance(trace.get("marker.symbol", ""), str)
    edge, drawn = trace.get("marker.line.color"), []
    for look in dict.fromkeys(looks):
        symbol, size, own = look
        ink, chosen = rgba(own) if own else colour, [each == look for each in looks]
        style: dict[str, Any] = {
            **inks.marker(ink, symbol, keeps_shape),
            "markersize": size * POINTS * 0.8,
            "markeredgecolor": rgba(edge) if edge else ink,
            "markeredgewidth": trace.get("marker.line.width", 1) * POINTS,
            "markerfacecoloralt": "white",
        }
        drawn += axes.plot(x[chosen], y[chosen], linestyle="none", color=ink, zorder=3, **style)
    return drawn


def _texts(axes: Axes, trace: Part, x: Floats, y: Floats) -> None:
    texts, positions = trace.each("text", len(x), ""), trace.each("textposition", len(x), "middle center")
    for text, position, *point in zip(texts, positions, x, y, strict=True):
        vertical, horizontal = position.split()
        (ha, right), (va, up) = _BESIDE[horizontal], _ABOVE[vertical]
        place: dict[str, Any] = {"textcoords": "offset points", "ha": ha, "va": va, **font(trace, "textfont")}
        axes.annotate(as_plain(text), (point[0], point[1]), (4 * right, 3 * up), annotation_clip=False, **place)


def font(part: Part, name: str) -> dict[str, Any]:
    size = min(part.get(f"{name}.size", 12) / 12, 1.3) * TYPE_SIZE
    return {"color": rgba(part.get(f"{name}.color", "black")), "fontsize": max(size, TYPE_SIZE - 1)}


def bar(axes: Axes, trace: Part, parts: Parts, inks: Inks) -> list[Artist]:
    x, y = parts.points(trace)
    if not len(x):
        return []
    is_flat = trace.get("orientation") == "h"
    places, lengths = (y, x) if is_flat else (x, y)
    beside = [each for each in parts.traces if each.kind == "bar" and parts.home(each) == parts.home(trace)]
    everywhere = np.concatenate([parts.points(each)[is_flat] for each in beside])
    room, base = 0.8 * min(np.diff(np.unique(everywhere)), default=1), np.zeros(len(x)) + trace.get("base", 0)
    mode = parts.layout.get("barmode", "group")
    if mode == "group":
        room /= len(beside)
        places = places + room * (beside.index(trace) - (len(beside) - 1) / 2)
    elif mode != "overlay":
        for earlier in beside[: beside.index(trace)]:
            its_places, its_lengths = parts.points(earlier)[:: -1 if is_flat else 1]
            base += (places[:, None] == its_places) @ np.nan_to_num(its_lengths)
    style = _filling(trace, inks)
    bars = (axes.barh if is_flat else axes.bar)(places, lengths, trace.get("width", room), base, **style)
    if trace.get("text") is not None and trace.get("textposition") != "none":
        texts = list(map(as_plain, trace.each("text", len(x))))
        axes.bar_label(bars, texts, label_type="edge" if trace.get("textposition") == "outside" else "center")
    return [Patch(**style)]


def histogram(axes: Axes, trace: Part, parts: Parts, inks: Inks) -> list[Artist]:
    values, size = np.asarray(trace.get("x"), float), trace.get("xbins.size")
    edges = size * np.arange(values.min() // size, values.max() // size + 2) if size else "auto"
    style = _filling(trace, inks)
    axes.hist(values, edges, **style)
    return [Patch(**style)]


def _filling(trace: Part, inks: Inks) -> dict[str, Any]:
    colour = inks.colour(trace.get("marker.color"))
    return {
        "facecolor": colour,
        "edgecolor": rgba(trace.get("marker.line.color", "white")),
        "linewidth": trace.get("marker.line.width", 0) * POINTS,
        "hatch": inks.hatch(colour, trace.get("marker.pattern.shape", "")),
        "hatchcolor": "white",
    }


def heatmap(axes: Axes, trace: Part, parts: Parts, inks: Inks) -> list[Artist]:
    (x, y), z = parts.points(trace), np.asarray(trace.get("z"), float)
    stops = [(place, rgba(colour)) for place, colour in trace.get("colorscale", [(0, "white"), (1, SERIES[4])])]
    mesh = axes.pcolormesh(
        _edges(x, z.shape[1]),
        _edges(y, z.shape[0]),
        z,
        cmap=LinearSegmentedColormap.from_list("", stops),
        vmin=trace.get("zmin"),
        vmax=trace.get("zmax"),
        edgecolors="white" if max(trace.get("xgap", 0), trace.get("ygap", 0)) else "none",
        linewidth=0.4,
        rasterized=z.size > _MOST_VECTOR_CELLS,
    )
    if trace.get("showscale", True):
        d3_format = trace.get("colorbar.tickformat", "g")
        scale = axes.figure.colorbar(mesh, ax=axes, label=trace.text("colorbar.title.text"), aspect=30)
        scale.ax.yaxis.set_major_formatter(lambda value, _: formatted(value, d3_format))
    greys = np.diff([_lightness(colour) for _, colour in stops])
    template = trace.get("texttemplate")
    if template:
        texts = np.broadcast_to(np.array(trace.get("text", ""), object), z.shape)
        for row, column in np.argwhere(~np.isnan(z)):
            ink = "black" if _lightness(mesh.to_rgba(z[row, column])) > 0.5 else "white"  # type: ignore[arg-type]
            text = _filled(template, {"z": z[row, column], "text": texts[row, column]})
            axes.text(x[column], y[row], text, ha="center", va="center", color=ink)
    elif greys.min() < 0 < greys.max() and min(z.shape) > 1:  # in grey, both ends of the scale look alike
        lines = axes.contour(x, y, z, 4, colors="#333", linewidths=0.3)
        axes.clabel(lines, fmt=lambda value: formatted(value, trace.get("colorbar.tickformat", "g")), fontsize=6)
    return []


def _edges(places: Floats, cells: int) -> Floats:
    if len(places) > cells:
        return places
    if cells == 1:
        return places[0] + np.array([-0.5, 0.5])
    middles = [(left + right) / 2 for left, right in pairwise(places)]
    return np.array([2 * places[0] - middles[0], *middles, 2 * places[-1] - middles[-1]])


def _lightness(colour: Colour) -> float:
    """On white paper."""
    return 1 - colour[3] * (1 - float(np.dot(colour[:3], (0.3, 0.59, 0.11))))


def _filled(template: str, values: dict[str, Any]) -> str:
    def written(field: re.Match[str]) -> str:
        return formatted(values[field[1]], field[2]) if field[2] else str(values[field[1]])

    return as_plain(re.sub(r"%\{(\w+):?([^}]*)\}", written, template))


def contour(axes: Axes, trace: Part, parts: Parts, inks: Inks) -> list[Artist]:
    start, end, size = (trace.get(f"contours.{name}") for name in ("start", "end", "size"))
    colour = inks.colour(trace.get("line.color"))
    width, dash = trace.get("line.width", 1) * POINTS, inks.dash(colour, trace.get("line.dash", "solid"))
    draw = {"none": axes.contour, "lines": axes.contour}[trace.get("contours.coloring")]
    levels = np.arange(start, end + size / 2, size)
    draw(*parts.points(trace), trace.get("z"), levels, colors=[colour], linewidths=width, linestyles=[dash])
    return [Line2D([], [], color=colour, linewidth=width, linestyle=dash)]


TRACES = {"scatter": scatter, "bar": bar, "histogram": histogram, "heatmap": heatmap, "contour": contour}
