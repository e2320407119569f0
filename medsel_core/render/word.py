"""A document as a Word file, with Word's own headings, captions and tables, so that it can be edited."""

import io
import re
from collections import Counter
from typing import Any

import docx
import numpy as np
import pandas as pd
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor

from medsel_core.render.figures import chart_files
from medsel_core.render.html import NOT_A_DEVICE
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

_TEXT_WIDTH, _TALLEST_PICTURE = Mm(170), Mm(220)
_MOST_ROWS, _MOST_COLUMNS = 500, 9  # a wider table goes on below, with its first column again
_ROWS_KEPT_TOGETHER = 20
_FONT, _LETTER = "Times New Roman", Pt(4.3)  # every system has it, or one of the same widths
_STYLES = {  # points, points after
    "Lead": (12, 8),
    "Note": (9, 8),
    "Caution": (11, 8),
    "Code": (8.5, 8),
    "Cell": (9, 2),
    "Heading Cell": (9, 2),
    "Picture": (11, 0),
    "Gap": (3, 0),  # two tables that touch would be one
}
_RULE = 'w:val="single" w:sz="6" w:color="000000"'
# As journals set a table: rules above and below, and under the headings. Hairlines keep wrapped rows apart.
_TABLE_STYLE = f"""<w:style {nsdecls("w")} w:type="table" w:customStyle="1" w:styleId="Journal">
    <w:name w:val="Journal"/><w:basedOn w:val="TableNormal"/>
    <w:tblPr>
        <w:tblBorders>
            <w:top {_RULE}/><w:bottom {_RULE}/><w:insideH w:val="single" w:sz="2" w:color="D0D0D0"/>
        </w:tblBorders>
        <w:tblCellMar>
            <w:top w:w="25" w:type="dxa"/><w:left w:w="0" w:type="dxa"/><w:right w:w="120" w:type="dxa"/>
        </w:tblCellMar>
    </w:tblPr>
    <w:tblStylePr w:type="firstRow">
        <w:tcPr><w:tcBorders><w:bottom {_RULE}/></w:tcBorders><w:vAlign w:val="bottom"/></w:tcPr>
    </w:tblStylePr>
</w:style>"""


def word_bytes(document: Document) -> bytes:
    file = _WordFile(document.title)
    if document.title:
        file.paragraph(document.title, "Title")
    for block in unfolded(document.blocks, answers=document.answers):
        file.add(block)
    content = io.BytesIO()
    file.word.save(content)
    return content.getvalue()


class _WordFile:
    def __init__(self, title: str) -> None:
        self.word = docx.Document()
        self.numbers: Counter[str] = Counter()
        about = self.word.core_properties
        about.title, about.author, about.comments = _storable(title)[:255], "", ""
        page = self.word.sections[0]
        page.page_width, page.page_height = Mm(210), Mm(297)
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(20)
        page.footer.paragraphs[0].text = f"{NOT_A_DEVICE}  Page "
        _add_field(page.footer.paragraphs[0], "PAGE", "1")
        _set_styles(self.word.styles)

    def add(self, block: Plain | Heading) -> None:
        match block:
            case str(text):
                self.paragraph(text)
            case Lead(text) | Note(text) | Caution(text):
                self.paragraph(text, type(block).__name__)
            case Heading(text, depth):
                self.paragraph(text, f"Heading {min(depth, 9)}")
            case Bullets(points):
                for point in points:
                    self.paragraph(point, "List Bullet")
            case Printed(lines):
                signed = (line if " --" in f" {line}" else _with_minus_signs(line) for line in lines)  # not a command
                self.paragraph("\n".join(signed).replace("− ", "−\u00a0"), "Code")
            case Table(title, rows, note):
                cut = f" (the first {_MOST_ROWS} of {len(rows):,} lines)" if len(rows) > _MOST_ROWS else ""
                self.caption("Table", title + cut)
                for start in range(1, max(rows.shape[1], 2), _MOST_COLUMNS):
                    self.table(rows.iloc[:_MOST_ROWS, [0, *range(start, min(start + _MOST_COLUMNS, rows.shape[1]))]])
                    gap = self.paragraph("", "Gap")
                gap.paragraph_format.keep_with_next = bool(note)
            case Figure(title, draw, note=note):
                self.picture(chart_files(draw(), ["png"])["png"], title)
                self.caption("Figure", title).paragraph_format.keep_with_next = bool(note)

    def paragraph(self, text: str, style: str | None = None) -> Any:
        return self.word.add_paragraph(_storable(text if style == "Code" else _with_minus_signs(text)), style)

    def caption(self, kind: str, title: str) -> Any:
        """The number is a field, which Word renumbers when tables are moved. A supplement counts on its own."""
        in_supplement = title.startswith(f"{kind} S{self.numbers[f'{kind} S'] + 1}. ")
        label = f"{kind} S" if in_supplement else f"{kind} "
        self.numbers[label] += 1
        paragraph = self.paragraph(label, "Caption")
        _add_field(paragraph, f"SEQ {label.replace(' ', '')} \\* ARABIC", str(self.numbers[label]))
        paragraph.add_run(f". {_storable(title.removeprefix(f'{label}{self.numbers[label]}. '))}")
        return paragraph

    def picture(self, png: bytes, title: str) -> None:
        picture = self.paragraph("", "Picture").add_run().add_picture(io.BytesIO(png))
        if picture.height > _TALLEST_PICTURE:
            picture.width, picture.height = picture.width * _TALLEST_PICTURE // picture.height, _TALLEST_PICTURE
        picture._inline.attrib.update({"distL": "0", "distR": "0"})  # or LibreOffice pushes it into the margin
        picture._inline.docPr.set("descr", _storable(title))

    def table(self, rows: pd.DataFrame) -> None:
        texts = [[_cell_text(cell) for cell in row] for row in (rows.columns, *rows.itertuples(index=False))]
        table = self.word.add_table(0, rows.shape[1], "Journal")
        table.autofit = False
        for column, width in zip(table.columns, _widths(texts), strict=True):
            column.width = width
        head, body = (self.word.styles[name].style_id for name in ("Heading Cell", "Cell"))
        for place, line in enumerate(texts):
            row = table.add_row()
            row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit" if place else "w:tblHeader"))
            for cell, text in zip(row.cells, line, strict=True):
                paragraph = cell.paragraphs[0]
                paragraph._p.style = body if place else head  # by name, each cell would search all the styles
                paragraph.add_run(text)
                if len(texts) <= _ROWS_KEPT_TOGETHER or place < 2:
                    paragraph.paragraph_format.keep_with_next = True


def _set_styles(styles: Any) -> None:
    styles.element.append(parse_xml(_TABLE_STYLE))
    for from_theme in styles.element.xpath("w:style//w:rFonts | w:style//w:pBdr"):
        from_theme.getparent().remove(from_theme)
    styles["Normal"].font.name, styles["Normal"].font.size = _FONT, Pt(11)
    styles["Normal"].paragraph_format.space_after = Pt(6)
    for name, (points, after) in _STYLES.items():
        style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style, style.font.size = styles["Normal"], Pt(points)
        style.paragraph_format.space_after, style.paragraph_format.line_spacing = Pt(after), 1
    styles["Code"].font.name = "Courier New"
    styles["Lead"].font.bold = styles["Heading Cell"].font.bold = styles["Caution"].font.italic = True
    for name, points in {"Title": 18, "Heading 2": 12, "Caption": 10, "Footer": 8}.items():
        styles[name].font.size = Pt(points)
    caption, picture = styles["Caption"].paragraph_format, styles["Picture"].paragraph_format
    caption.keep_with_next, caption.space_before, caption.space_after = True, Pt(8), Pt(4)
    picture.keep_with_next, picture.space_before, picture.alignment = True, Pt(10), WD_ALIGN_PARAGRAPH.CENTER
    for name in ("Title", "Caption", *(f"Heading {depth}" for depth in range(1, 5))):
        styles[name].font.color.rgb = RGBColor(0, 0, 0)


def _add_field(paragraph: Any, instruction: str, shown: str) -> None:
    for kind in ("begin", "instruction", "separate", "shown", "end"):
        run = paragraph.add_run(shown if kind == "shown" else "")
        if kind == "instruction":
            run._r.append(OxmlElement("w:instrText"))
            run._r[-1].text = instruction
        elif kind != "shown":
            run._r.append(OxmlElement("w:fldChar", {qn("w:fldCharType"): kind}))


def _widths(texts: list[list[str]]) -> list[Any]:
    """Each column has room for its longest word; what is left goes to those that would wrap most."""
    columns = list(zip(*texts, strict=True))
    least = np.array([min(max(map(len, " ".join(column).split(" ")), default=1), 20) + 2.5 for column in columns])
    whole = np.array([min(max([len(column[0]) / 2, *map(len, column[1:])]), 70) + 2.5 for column in columns])
    wanted = np.maximum(whole - least, 0) + 1
    letters = least + wanted * np.clip((_TEXT_WIDTH / _LETTER - least.sum()) / wanted.sum(), 0, 1)
    return [int(share * _TEXT_WIDTH) for share in letters / letters.sum()]


def _cell_text(cell: Any) -> str:
    """A line may break before an interval, but not within it, nor after a sign such as <."""
    text = "" if pd.isna(cell) is True else _storable(_with_minus_signs(str(cell)))
    return re.sub(r"\((n = \S+|\S+ to \S+)\)|[<>≤≥] (?=[−\d])", lambda found: found[0].replace(" ", "\u00a0"), text)


def _with_minus_signs(text: str) -> str:
    """A hyphen could be left behind at the end of a line, and its number be read as positive."""
    return re.sub(r"(?<![^\s(\[])-(?=\d)", "−", text)


def _storable(text: str) -> str:
    """Without the characters that XML cannot hold."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", " ", text)
