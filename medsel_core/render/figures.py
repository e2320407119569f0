"""Figures as files for a journal: vector, 300 dpi, and their numbers."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence

from medsel_core.views.blocks import Chart, Document, Figure, unfolded

FORMATS = ("svg", "pdf", "png", "csv")
_LONGEST_NAME = 60


def file_stem(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower()).strip("-")


def chart_files(chart: Chart, formats: Sequence[str] = FORMATS) -> dict[str, bytes]:
    from medsel_core.render.pictures.drawing import pictures
    from medsel_core.render.pictures.values import figure_values
    from medsel_core.render.tables import csv_bytes

    drawn = [ending for ending in formats if ending != "csv"]
    files = dict(zip(drawn, pictures(chart, drawn), strict=True)) if drawn else {}
    if "csv" in formats:
        files["csv"] = csv_bytes(figure_values(chart))
    return files


def figure_files(document: Document) -> Iterator[tuple[str, bytes]]:
    """Names and contents. The figures are numbered as in the Word file."""
    figures = [block for block in unfolded(document.blocks, answers=document.answers) if isinstance(block, Figure)]
    for number, figure in enumerate(figures, 1):
        stem = file_stem(figure.title.removeprefix(f"Figure {number}. "))[:_LONGEST_NAME]
        for ending, content in chart_files(figure.draw()).items():
            yield f"figure-{number:02}-{stem}.{ending}", content


def figures_zip(document: Document) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, file in figure_files(document):
            archive.writestr(name, file)
    return content.getvalue()
