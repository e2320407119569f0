"""A self-contained HTML document made of plain blocks. Every text in it is escaped."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs
from plotly.utils import PlotlyJSONEncoder

NOT_A_DEVICE = "For research and decision support. Not a medical device."
_PRINT_WIDTH = 680  # pixels; fits both A4 and US Letter
_MOST_ROWS = 150


@dataclass(frozen=True)
class Lead:
    text: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Code:
    lines: Sequence[str]


@dataclass(frozen=True, eq=False)
class Grid:
    caption: str
    frame: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Picture:
    caption: str
    figure: go.Figure

    @property
    def spec(self) -> dict[str, Any]:
        """Sized for paper, and with its own colours, since no page theme supplies them here."""
        spec = self.figure.to_plotly_json()
        axis = {"gridcolor": "#e4e6ea", "linecolor": "#888", "automargin": True, "title": {"standoff": 8}}
        look = {
            "font": {"family": "sans-serif", "color": "#1b1f24"},
            "plot_bgcolor": "#fff",
            "xaxis": axis,
            "yaxis": axis,
        }
        spec["layout"]["template"] = {"layout": spec["layout"].get("template", {}).get("layout", {}) | look}
        spec["layout"]["width"] = _PRINT_WIDTH
        return spec


Block = str | Lead | Bullets | Code | Grid | Picture
Sections = dict[str, list[Block]]


def pictures(figures: dict[str, go.Figure]) -> list[Block]:
    return [Picture(caption, figure) for caption, figure in figures.items()]


def render(template: str, **values: Any) -> bytes:
    return _environment().get_template(template).render(**values).encode()


def document(title: str, sections: Sections) -> bytes:
    return render("report.html", title=title, sections=sections, plotly=get_plotlyjs())


@cache
def _environment() -> Environment:
    environment = Environment(loader=PackageLoader("medsel_core.render"), autoescape=True, undefined=StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"cls": PlotlyJSONEncoder}
    environment.globals |= {"not_a_device": NOT_A_DEVICE, "most_rows": _MOST_ROWS}
    return environment
