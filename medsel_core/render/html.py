"""A document as one self-contained HTML file. Every text in it is escaped."""

from collections.abc import Sequence
from functools import cache
from math import ceil
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs
from plotly.utils import PlotlyJSONEncoder

from medsel_core.errors import InputError
from medsel_core.views.blocks import (
    Bullets,
    Caution,
    Document,
    Figure,
    Heading,
    Lead,
    Note,
    Plain,
    Printed,
    Table,
    unfolded,
)

NOT_A_DEVICE = "For research and decision support. Not a medical device."
_PRINT_WIDTH = 680  # pixels; fits both A4 and US Letter
_PAGE_HEIGHT, _PAGE_WIDTH = 690, 500  # points that both A4 and US Letter offer
_FIXED_LINES = 7  # of a card: margins and the footer
_TITLE_SCALE = 1.7
_MOST_ROWS = 150


def html_bytes(document: Document) -> bytes:
    blocks = list(unfolded(document.blocks, answers=document.answers))
    extras: dict[str, Any]
    if document.one_page:
        template, extras = "card.html", {"points": _type_size(document.title, blocks)}
    else:
        template, extras = "report.html", {"plotly": get_plotlyjs()}
    return environment().get_template(template).render(title=document.title, blocks=blocks, **extras).encode()


def _for_paper(figure: Figure) -> dict[str, Any]:
    """Sized for paper, and with its own colours, since no page theme supplies them here."""
    spec = figure.draw().to_plotly_json()
    axis = {"gridcolor": "#e4e6ea", "linecolor": "#888", "automargin": True, "title": {"standoff": 8}}
    look = {"font": {"family": "sans-serif", "color": "#1b1f24"}, "plot_bgcolor": "#fff", "xaxis": axis, "yaxis": axis}
    spec["layout"]["template"] = {"layout": spec["layout"].get("template", {}).get("layout", {}) | look}
    spec["layout"]["width"] = _PRINT_WIDTH
    return spec


def _type_size(title: str, blocks: Sequence[Plain | Heading]) -> float:
    """The largest that keeps a card on one page."""
    for points in (11, 10, 9, 8, 7):
        letters = _PAGE_WIDTH / (0.6 * points)  # to a line
        lines = _FIXED_LINES + _TITLE_SCALE * _lines(title, letters / _TITLE_SCALE)
        lines += sum(_height(block, letters) for block in blocks)
        if lines * 1.4 * points <= _PAGE_HEIGHT:
            return points
    raise InputError("This model is too long for one readable page; make it smaller, or use the report.")


def _height(block: Plain | Heading, letters: float) -> int:
    match block:
        case str(text) | Lead(text) | Note(text) | Caution(text) | Heading(text):
            return _lines(text, letters)
        case Bullets(lines) | Printed(lines):
            return sum(_lines(line, letters) for line in lines)
        case Table(title, rows):
            cells = [rows.columns, *rows.to_numpy()]
            # A browser shares out the width by what each column holds.
            needs = [max(len(str(cell)) for cell in column) + 1 for column in zip(*cells, strict=True)]
            widths = [letters * need / sum(needs) for need in needs]
            tallest = (max(map(_lines, map(str, row), widths, strict=True)) for row in cells)
            return _lines(title, letters) + sum(tallest)
    return 0


def _lines(text: str, letters: float) -> int:
    """A wide character, as in Chinese, counts double."""
    return ceil(sum(2 if ord(letter) >= 0x2E80 else 1 for letter in text) / letters)


@cache
def environment() -> Environment:
    environment = Environment(loader=PackageLoader("medsel_core.render"), autoescape=True, undefined=StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"cls": PlotlyJSONEncoder}
    environment.globals |= {"not_a_device": NOT_A_DEVICE, "most_rows": _MOST_ROWS, "for_paper": _for_paper}
    return environment
