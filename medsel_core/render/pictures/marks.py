"""Shapes and annotations."""

from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.transforms import Bbox, blended_transform_factory

from medsel_core.render.pictures.inks import POINTS, Inks, rgba
from medsel_core.render.pictures.parts import Part, Parts
from medsel_core.render.pictures.traces import font


def _in_data(part: Part, letter: str) -> bool:
    reference = part.get(f"{letter}ref", letter)
    return reference != "paper" and not reference.endswith("domain")


def shape(axes: Axes, part: Part, parts: Parts, inks: Inks) -> list[Artist]:
    x, y = (
        [parts.axis(name).place(part.get(f"{letter}{end}")) for end in "01"]
        for letter, name in zip("xy", parts.home(part), strict=True)
    )
    scales = [axes.transData if _in_data(part, letter) else axes.transAxes for letter in "xy"]
    colour = rgba(part.get("line.color", "#444"))
    style: dict[str, Any] = {
        "transform": blended_transform_factory(*scales),
        "linewidth": part.get("line.width", 2) * POINTS,
        "linestyle": inks.dash(colour, part.get("line.dash", "solid"), is_series=bool(part.get("name"))),
        "zorder": 0.8 if part.get("layer") == "below" else 2.5,
        "alpha": part.get("opacity"),
    }
    if {"line": True, "rect": False}[part.get("type")]:
        return [axes.add_line(Line2D(x, y, color=colour, **style))]
    fill = rgba(part.get("fillcolor", "none"))
    style |= {"facecolor": fill, "edgecolor": colour, "hatchcolor": (*fill[:3], 0.5)}
    hatch = inks.hatch(fill) if part.get("name") else ""
    return [axes.add_patch(Rectangle((x[0], y[0]), x[1] - x[0], y[1] - y[0], hatch=hatch, **style))]


def annotation(axes: Axes, part: Part, parts: Parts) -> None:
    def paper(renderer: object) -> Bbox:
        return Bbox.union([each.bbox for each in axes.figure.axes])

    def position(letter: str, prefix: str = "") -> float:
        axis = parts.axis(parts.home(part)[letter == "y"])
        place = axis.place(part.get(f"{prefix}{letter}"))
        return 10**place if axis.is_log and _in_data(part, letter) else place

    def system(letter: str) -> Any:
        if _in_data(part, letter):
            return "data"
        return paper if part.get(f"{letter}ref") == "paper" else "axes fraction"

    text, point = part.get("text", ""), (position("x"), position("y"))
    is_box = part.get("bordercolor") or part.get("bgcolor")
    style: dict[str, Any] = {
        "xycoords": (system("x"), system("y")),
        "textcoords": "offset points",
        "xytext": (part.get("xshift", 0) * POINTS, part.get("yshift", 0) * POINTS),
        "ha": part.get("xanchor", "center").replace("auto", "center"),
        "va": part.get("yanchor", "middle").replace("middle", "center").replace("auto", "center"),
        "multialignment": part.get("align", "center"),
        "rotation": -part.get("textangle", 0),
        "fontweight": "bold" if text.startswith("<b>") and text.endswith("</b>") and not is_box else "normal",
        **font(part, "font"),
    }
    if is_box:
        padding = part.get("borderpad", 1) * POINTS
        colours = {"edgecolor": rgba(part.get("bordercolor", "none")), "facecolor": rgba(part.get("bgcolor", "none"))}
        style["bbox"] = {"pad": padding, "linewidth": 0.6, **colours}
    if part.get("showarrow", True):
        if part.get("axref", "pixel") == "pixel":
            style["xytext"] = part.get("ax", -10) * POINTS, -part.get("ay", -30) * POINTS
        else:
            style |= {"xytext": (position("x", "a"), position("y", "a")), "textcoords": "data"}
        style["arrowprops"] = {
            "arrowstyle": "-|>" if part.get("arrowhead", 1) else "-",
            "color": rgba(part.get("arrowcolor", "#444")),
            "linewidth": part.get("arrowwidth", 1) * POINTS,
            "shrinkA": 0,
        }
    axes.annotate(part.text("text"), point, annotation_clip=False, **style)
