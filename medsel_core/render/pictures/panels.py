"""Where the panels of a figure stand, and their axes."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, MultipleLocator, NullFormatter

from medsel_core.render.pictures.inks import TYPE_SIZE
from medsel_core.render.pictures.parts import Axis, Parts, formatted

LETTER = 0.58 * TYPE_SIZE  # the usual width of one, in points
Home = tuple[str, str]


def homes(parts: Parts) -> list[Home]:
    """The pairs of axes that hold something."""
    return list(dict.fromkeys(map(parts.home, [*parts.traces, *parts.shapes, *parts.annotations]))) or [("x", "y")]


def add_panels(figure: Figure, parts: Parts) -> dict[Home, Axes]:
    """Plotly's domains become cells of a grid, so that matplotlib finds the room that the labels need."""
    domains = {home: _domains(parts, home) for home in homes(parts)}
    columns, rows = (dict(sorted({each[side] for each in domains.values()}, reverse=True)) for side in (0, 1))
    lefts, bottoms = sorted(columns), sorted(rows, reverse=True)
    grid = figure.add_gridspec(
        len(rows),
        len(columns),
        width_ratios=[columns[left] - left for left in lefts],
        height_ratios=[rows[bottom] - bottom for bottom in bottoms],
    )
    panels = {}
    first_with: dict[str, Axes] = {}
    for home, ((left, _), (bottom, _)) in domains.items():
        x, y = (parts.axis(name).get("matches", name) for name in home)
        cell = grid[bottoms.index(bottom), lefts.index(left)]
        panels[home] = figure.add_subplot(cell, sharex=first_with.get(x), sharey=first_with.get(y))
        first_with = {x: panels[home], y: panels[home]} | first_with
        for name, set_scale in zip(home, (panels[home].set_xscale, panels[home].set_yscale), strict=True):
            if parts.axis(name).is_log:
                set_scale("log")
    return panels


def _domains(parts: Parts, home: Home) -> tuple[Any, ...]:
    across = parts.layout.get("grid.columns")
    if across:
        row, column = divmod(int(home[0][1:] or 1) - 1, across)
        return (column, column + 1), (-row, 1 - row)
    return tuple(tuple(parts.axis(name).get("domain", (0, 1))) for name in home)


def finish_axes(axes: Axes, parts: Parts, home: Home) -> None:
    """After the traces, since they decide the words on an axis and its range."""
    room = np.multiply(axes.get_position().size, axes.figure.bbox.size) * 72 / axes.figure.dpi
    for letter, name, other, length in zip("xy", home, home[::-1], room, strict=True):
        axis, drawn = parts.axis(name), getattr(axes, f"{letter}axis")
        view = drawn.get_view_interval().copy()
        _ticks(drawn, axis, length)
        if axis.is_log:  # ticks are offered for any range of ratios, and must not stretch this one
            drawn.set_view_interval(*view, ignore=True)
        _limits(axes, letter, axis)
        side = axis.get("side", "bottom" if letter == "x" else "left")
        drawn.set_ticks_position(side)
        drawn.set_label_position(side)
        drawn.set_label_text(textwrap.fill(axis.text("title.text"), max(int(length / LETTER), 20)))
        is_elsewhere = axis.get("anchor", other) != other and (name, axis.get("anchor")) in _either_way(parts)
        is_shown = axis.get("visible", True) and not is_elsewhere
        drawn.set_visible(is_shown)
        has_labels = axis.get("showticklabels", True)
        if not has_labels:
            drawn.set_tick_params(which="both", length=0, label1On=False, label2On=False)
        axes.spines[side].set_visible(is_shown and has_labels)
        if is_shown and axis.get("showgrid", False):
            drawn.grid(color="#e4e6ea", linewidth=0.4)
        if axis.get("zeroline", False):
            (axes.axvline if letter == "x" else axes.axhline)(0, color="#888", linewidth=0.5)


def _either_way(parts: Parts) -> list[Home]:
    return [pair for home in homes(parts) for pair in (home, home[::-1])]


def _ticks(drawn: Any, axis: Axis, length: float) -> None:
    d3_format, suffix, step = axis.get("tickformat"), axis.get("ticksuffix", ""), axis.get("dtick")
    most = axis.get("nticks", 6)
    if axis.is_log:
        low, high = drawn.get_data_interval()
        is_narrow = 0 < high < 4 * low
        steps = (1, 2, 5) if high < 300 * low else (1,)
        drawn.set_major_locator(MaxNLocator(4) if is_narrow else LogLocator(subs=steps))
        drawn.set_minor_formatter(NullFormatter())
    else:
        drawn.set_major_locator(MaxNLocator(most, steps=[1, 2, 5, 10]))
        if step:  # a column is narrower than the screen
            drawn.set_major_locator(MultipleLocator(step * (1 + np.ptp(drawn.get_view_interval()) / step // 15)))
    if d3_format or suffix or axis.is_log:
        drawn.set_major_formatter(lambda value, _: formatted(value, d3_format or "g") + suffix)
    named = axis.named_ticks()
    if named:
        longest = max(len(line) for text in named.values() for line in text.split("\n"))
        is_crowded = drawn.axis_name == "x" and longest * LETTER * len(named) > length
        lean = {"rotation": 40, "ha": "left" if axis.get("side") == "top" else "right", "rotation_mode": "anchor"}
        texts = [textwrap.fill(text, 60) if "\n" not in text else text for text in named.values()]
        drawn.set_ticks(list(named), texts, **(lean if is_crowded and longest > 3 else {}))
        drawn.set_minor_locator(LogLocator(subs=()) if axis.is_log else drawn.get_minor_locator())
    elif axis.get("tickvals") is not None:
        drawn.set_ticks(axis.places(axis.get("tickvals")))


def _limits(axes: Axes, letter: str, axis: Axis) -> None:
    set_limits = getattr(axes, f"set_{letter}lim")
    ends = axis.get("range")
    if ends is not None:
        set_limits([10**end if axis.is_log and end is not None else end for end in ends])
    if axis.get("rangemode") in ("tozero", "nonnegative"):
        set_limits(0, None)
    if axis.get("autorange") == "reversed":
        getattr(axes, f"{letter}axis").set_inverted(True)
