"""A whole figure, as wide as one column of a journal or two, and its files."""

import io
import textwrap
import threading
import warnings
from collections.abc import Sequence
from functools import cache
from math import ceil
from typing import Any

import matplotlib.style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names

from medsel_core.render.pictures import marks
from medsel_core.render.pictures.inks import POINTS, TYPE_SIZE, Inks
from medsel_core.render.pictures.panels import LETTER, add_panels, finish_axes, homes
from medsel_core.render.pictures.parts import Parts
from medsel_core.render.pictures.traces import TRACES
from medsel_core.views.blocks import Chart

DPI = 300
ONE_COLUMN, TWO_COLUMNS = 85 / 25.4 * 72, 170 / 25.4 * 72  # in points
_KEY_WIDTH, _KEY_HEIGHT = 34, 1.5 * TYPE_SIZE
_FOR_JOURNALS = ("Arial", "Liberation Sans")
# For the letters that matplotlib's own font lacks, such as Chinese.
_OTHER_SCRIPTS = ("Noto Sans CJK", "Microsoft YaHei", "Malgun", "Nirmala", "Arial Unicode", "WenQuanYi", "Droid Sans F")
_STYLE = {
    "font.size": TYPE_SIZE,
    "text.parse_math": False,  # users' text may hold $
    "svg.fonttype": "none",
    "svg.hashsalt": "medsel",
    "pdf.fonttype": 42,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "hatch.linewidth": 0.5,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
}
_drawing = threading.Lock()  # matplotlib's settings belong to the whole process


def pictures(chart: Chart, formats: Sequence[str]) -> list[bytes]:
    """The chart in each of the formats: svg, pdf or png."""
    files = []
    with _drawing, matplotlib.style.context(["default", _STYLE, {"font.family": _fonts()}]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # it would quote users' text, letter by letter
        figure = drawn(Parts(chart))
        figure.get_layout_engine().execute(figure)  # type: ignore[union-attr]
        figure.set_layout_engine(None)  # laid out once for all formats
        for ending in formats:
            content = io.BytesIO()
            figure.savefig(content, format=ending, dpi=DPI)
            files.append(content.getvalue())
    return files


def drawn(parts: Parts) -> Figure:
    width = TWO_COLUMNS if _is_wide(parts) else ONE_COLUMN
    height = parts.layout.get("height", 450) * POINTS
    figure = Figure((width / 72, height / 72), DPI, layout="constrained")
    FigureCanvasAgg(figure)
    panels, inks, keys = add_panels(figure, parts), Inks(), []
    for part in [*parts.traces, *parts.shapes]:
        part.get("type")
        draw = marks.shape if part.kind == "shape" else TRACES[part.kind]
        key, name = draw(panels[parts.home(part)], part, parts, inks), part.text("name")
        if part.get("showlegend", part.kind != "shape") and key and name:
            keys.append((tuple(key), name))
    for part in parts.annotations:
        marks.annotation(panels[parts.home(part)], part, parts)
    for home, axes in panels.items():
        axes.autoscale_view()
        finish_axes(axes, parts, home)
    if parts.layout.get("showlegend", len(parts.traces) + len(parts.shapes) > 1) and keys:
        _add_legend(figure, keys, width, height)
    return figure


def _is_wide(parts: Parts) -> bool:
    """Panels side by side, a diagram, and long names on an axis do not fit one column."""
    across = {(x, tuple(parts.axis(x).get("domain", ()))) for x, _ in homes(parts)}
    is_diagram = not all(axis.get("visible", True) for axis in parts.axes.values())
    for trace in parts.traces:
        if trace.kind != "histogram":
            parts.points(trace)  # meets the words on each axis
    x_names, y_names = (list(parts.axis(letter).named_ticks().values()) for letter in "xy")
    has_long_names = max(map(len, y_names), default=0) > 20 or sum(map(len, x_names)) > 50
    return len({domain or x for x, domain in across}) > 1 or is_diagram or has_long_names


def _add_legend(figure: Figure, keys: list[tuple[Any, str]], width: float, height: float) -> None:
    """Below the figure, where it hides nothing."""
    names = [textwrap.fill(name, int((width - _KEY_WIDTH) / LETTER)) for _, name in keys]
    across = max(int(width / (max(map(len, names)) * LETTER + _KEY_WIDTH)), 1)
    lines = ceil(len(names) / across) + sum(name.count("\n") for name in names)
    figure.set_figheight((height + (lines - 2) * _KEY_HEIGHT) / 72)
    looks = {"frameon": False, "handlelength": 3, "columnspacing": 1, "borderpad": 0}
    legend = figure.legend(
        [key for key, _ in keys], ["."] * len(keys), loc="outside lower center", ncols=across, **looks
    )
    for text, name in zip(legend.get_texts(), names, strict=True):  # given at once, _name would be left out
        text.set_text(name)


@cache
def _fonts() -> list[str]:
    others = sorted(name for name in get_font_names() if name.startswith(_OTHER_SCRIPTS))
    usual = [name for name in _FOR_JOURNALS if name in get_font_names()]
    return [*usual[:1], "DejaVu Sans", *others[:3], "sans-serif"]
