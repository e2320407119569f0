"""Colours, dashes, markers and hatches. Whatever differs only in colour on the screen also differs in grey."""

import re
from collections.abc import Hashable, Sequence
from typing import Any

from matplotlib.colors import to_rgba

from medsel_core.views.theme import SERIES

POINTS = 0.55  # in print, for a pixel on the screen
TYPE_SIZE = 7
Colour = tuple[float, float, float, float]

_DASHES = {
    "solid": "-",
    "dash": (0, (4, 2)),
    "dashdot": (0, (4, 1.3, 1, 1.3)),
    "dot": (0, (1, 1.5)),
    "longdash": (0, (8, 2)),
    "longdashdot": (0, (8, 1.3, 1, 1.3)),
    "dashdotdot": (0, (4, 1.2, 1, 1.2, 1, 1.2)),
    "short": (0, (2, 1)),
    "sparse": (0, (2, 4)),
    "dashdashdot": (0, (3, 1, 3, 1, 1, 1)),
}
_SYMBOLS = {
    "circle": "o",
    "square": "s",
    "triangle-up": "^",
    "diamond": "D",
    "triangle-down": "v",
    "cross": "P",
    "x": "X",
    "star": "*",
    "hexagon": "h",
    "pentagon": "p",
    "triangle-left": "<",
    "triangle-right": ">",
    "line-ns": "|",
    "line-ew": "_",
}
_FILLS = ("full", "none", "left", "bottom", "right", "top")
_HATCHES = {"": "", "/": "////", ".": "....", "x": "xxxx", "\\": "\\\\\\\\", "-": "----", "|": "||||", "+": "++++"}


def rgba(colour: str) -> Colour:
    if not colour.startswith("rgb"):
        return to_rgba(colour)
    red, green, blue, opacity = [*map(float, re.findall(r"[\d.]+", colour)), 1.0][:4]
    return red / 255, green / 255, blue / 255, opacity


class Inks:
    """Of one figure. A style goes to the first colour that asks for it; another colour gets the next that is free."""

    def __init__(self) -> None:
        self._given: dict[str, dict[Hashable, str]] = {}
        self._unnamed = 0

    def colour(self, named: str | None) -> Colour:
        if named is None:
            named = SERIES[self._unnamed % len(SERIES)]
            self._unnamed += 1
        return rgba(named)

    def dash(self, colour: Colour, wanted: str, is_series: bool = True) -> Any:
        return _DASHES[self._own("dash", colour, wanted, list(_DASHES)) if is_series else wanted]

    def hatch(self, colour: Colour, wanted: str = "") -> str:
        return _HATCHES[self._own("hatch", colour, wanted, list(_HATCHES))]

    def marker(self, colour: Colour, wanted: str, has_meaning: bool) -> dict[str, str]:
        """Where the shape has a meaning of its own, the filling tells the colours apart."""
        shape = wanted.removesuffix("-open")
        if shape != wanted:
            return {"marker": _SYMBOLS[shape], "fillstyle": "none"}
        if has_meaning:
            return {"marker": _SYMBOLS[shape], "fillstyle": self._own("fill", colour, "full", _FILLS)}
        return {"marker": _SYMBOLS[self._own("symbol", colour, shape, list(_SYMBOLS))]}

    def _own(self, kind: str, colour: Colour, wanted: str, styles: Sequence[str]) -> str:
        given = self._given.setdefault(kind, {})
        free = (style for style in (wanted, *styles) if style not in given.values())
        return given.setdefault((colour[:3], wanted), next(free, wanted))
