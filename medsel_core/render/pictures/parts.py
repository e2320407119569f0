"""A Plotly figure as plain properties. Each part notes what was read of it, so a test can name what is not drawn."""

import html
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.views.blocks import Chart


class Part:
    """A trace, an axis, a shape or the layout. Properties go by dotted names, such as `line.dash`."""

    def __init__(self, kind: str, properties: Mapping[str, Any]) -> None:
        self.kind, self.properties = kind, dict(_flattened(properties))
        self.unread = set(self.properties)

    def get(self, name: str, default: Any = None) -> Any:
        self.unread.discard(name)
        return self.properties.get(name, default)

    def text(self, name: str) -> str:
        return as_plain(self.get(name, ""))

    def each(self, name: str, count: int, default: Any = None) -> list[Any]:
        """A property that is given either once or for each point."""
        value = self.get(name, default)
        return list(value) if np.ndim(value) else [value] * count


class Axis(Part):
    """Words stand at 0, 1, 2... in the order in which they are met."""

    def __init__(self, properties: Mapping[str, Any]) -> None:
        super().__init__("axis", properties)
        self.is_log = self.get("type") == "log"
        self.words = {str(word): place for place, word in enumerate(self.get("categoryarray", ()))}

    def places(self, values: Any) -> Floats:
        values = np.asarray(values)
        if self.get("type") == "category" or any(isinstance(value, str) for value in values[:1]):
            return np.array([self.words.setdefault(str(value), len(self.words)) for value in values], float)
        return values.astype(float)

    def place(self, value: Any) -> float:
        """Of a shape or an annotation, for which a number is always a position."""
        return float(self.places([value])[0] if isinstance(value, str) else value)

    def named_ticks(self) -> dict[float, str]:
        if self.get("ticktext") is None:
            return {place: as_plain(word) for word, place in self.words.items()}
        return dict(zip(self.places(self.get("tickvals")), map(as_plain, self.get("ticktext")), strict=False))


class Parts:
    def __init__(self, chart: Chart) -> None:
        layout = chart.layout.to_plotly_json()
        self.traces = [Part(trace.type, trace.to_plotly_json()) for trace in chart.data]
        self.shapes = [Part("shape", each) for each in layout.pop("shapes", ())]
        self.annotations = [Part("annotation", each) for each in layout.pop("annotations", ())]
        names = [name for name in layout if re.fullmatch(r"[xy]axis\d*", name)]
        self.axes = {name.replace("axis", ""): Axis(layout.pop(name)) for name in names}
        self.layout = Part("layout", layout)

    def axis(self, name: str) -> Axis:
        return self.axes.setdefault(name, Axis({}))

    def home(self, part: Part) -> tuple[str, str]:
        """The two axes that a trace, shape or annotation belongs to. One that refers to the paper takes the other's."""
        ending = "ref" if part.kind in ("shape", "annotation") else "axis"
        x, y = (part.get(f"{letter}{ending}", letter).removesuffix(" domain") for letter in "xy")
        if x == "paper":
            x = "x" if y == "paper" else self.axis(y).get("anchor", "x")
        return x, self.axis(x).get("anchor", "y") if y == "paper" else y

    def points(self, trace: Part) -> tuple[Floats, Floats]:
        """Where a coordinate is not given, the points stand a step apart."""
        counts = {letter: len(trace.get(letter, ())) for letter in "xy"}
        lacking = np.shape(trace.get("z"))[::-1] or [max(counts.values())] * 2
        x, y = (
            self.axis(name).places(trace.get(letter))
            if counts[letter]
            else trace.get(f"{letter}0", 0) + trace.get(f"d{letter}", 1) * np.arange(count, dtype=float)
            for letter, name, count in zip("xy", self.home(trace), lacking, strict=True)
        )
        return x, y

    def unread(self) -> set[str]:
        parts = [*self.traces, *self.shapes, *self.annotations, *self.axes.values(), self.layout]
        return {f"{part.kind}.{name}" for part in parts for name in part.unread}


def errors(trace: Part, letter: str) -> Floats | None:
    """The lengths of the error bars below and above each point."""
    above = trace.get(f"error_{letter}.array")
    return None if above is None else np.array([trace.get(f"error_{letter}.arrayminus", above), above], float)


def as_plain(text: object) -> str:
    """Undoes `theme.label`. Tags go first, since users' own angle brackets are still escaped then."""
    bare = html.unescape(re.sub(r"<[^>]*>", "", str(text).replace("<br>", "\n")))
    return re.sub(r"[\x00-\x09\x0b-\x1f\ufffe\uffff]", " ", bare)


def formatted(value: float, d3_format: str) -> str:
    return format(value + 0.0, d3_format.replace("~", "").replace("d", ".0f")).replace("-", "−")


def _flattened(properties: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in properties.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{name}.")
        elif value is not None:
            yield f"{prefix}{name}", value
