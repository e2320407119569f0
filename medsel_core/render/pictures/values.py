"""The numbers that a figure shows, as one table."""

import numpy as np
import pandas as pd

from medsel_core.arrays import Floats
from medsel_core.render.pictures.parts import Axis, Part, Parts, as_plain, errors
from medsel_core.views.blocks import Chart

_OF_AN_AXIS = ("", "_name", "_low", "_high")
_COLUMNS = [
    "panel",
    "series",
    *(axis + part for axis in "xy" for part in _OF_AN_AXIS),
    "value",
    "text",
    "x_axis",
    "y_axis",
]


def figure_values(chart: Chart) -> pd.DataFrame:
    """A row for each point, cell or box. Where an axis shows words, `x_name` or `y_name` holds them."""
    parts = Parts(chart)
    tables = [_of_trace(trace, parts) for trace in parts.traces]
    for shape in parts.shapes:
        letters = [letter for letter in "xy" if shape.get(f"{letter}ref", letter) in parts.home(shape)]
        ends = {letter: [shape.get(f"{letter}0"), shape.get(f"{letter}1")] for letter in letters}
        tables.append(pd.DataFrame(ends).assign(series=shape.text("name")))
    tables.append(pd.DataFrame({"text": [each.text("text") for each in parts.annotations if each.get("text")]}))
    table = pd.concat(tables, ignore_index=True).reindex(columns=_COLUMNS).dropna(axis="columns", how="all")
    return table.drop(columns="panel") if "panel" in table and table["panel"].nunique() == 1 else table


def _of_trace(trace: Part, parts: Parts) -> pd.DataFrame:
    home = parts.home(trace)
    if trace.kind == "histogram":
        table = pd.DataFrame({"x": trace.get("x")})
    elif trace.get("z") is not None:
        (x, y), z = parts.points(trace), np.asarray(trace.get("z"), float)
        x, y = np.meshgrid(x[: z.shape[1]], y[: z.shape[0]])
        table = pd.DataFrame({"x": x.ravel(), "y": y.ravel(), "value": z.ravel()})
    else:
        table = pd.DataFrame(dict(zip("xy", parts.points(trace), strict=True)))
        if "text" in trace.get("mode", ""):
            table["text"] = list(map(as_plain, trace.each("text", len(table), "")))
    for letter, name in zip(table.columns.intersection(["x", "y"]), home, strict=False):
        table[f"{letter}_name"] = _names(parts.axis(name), table[letter].to_numpy())
        table[f"{letter}_axis"] = parts.axis(name).text("title.text") or None
        lengths = errors(trace, letter)
        if lengths is not None:
            table[f"{letter}_low"], table[f"{letter}_high"] = table[letter] - lengths[0], table[letter] + lengths[1]
    table = table.dropna(subset=table.columns.intersection(["x", "y"]), how="all")
    return table.assign(panel=max(int(name[1:] or 1) for name in home), series=trace.text("name"))


def _names(axis: Axis, places: Floats) -> list[str | None] | None:
    """Only where ticks are words at whole places; points stand a little to the side of theirs."""
    named = axis.named_ticks()
    if list(named) != list(range(len(named))) or not named:
        return None
    return [named[place].replace("\n", " ") if place in named else None for place in places.round()]
