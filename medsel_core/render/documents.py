"""A document as a file. The ending of its name picks the renderer."""

from dataclasses import replace
from pathlib import Path, PurePath
from pkgutil import resolve_name

from medsel_core.render.figures import figure_files
from medsel_core.storage.files import ReportFiles, make_folder, write_new
from medsel_core.views.blocks import Document, settled

# By name, so that each loads its libraries only when used.
RENDERERS = {".html": "html:html_bytes", ".docx": "word:word_bytes"}


def document_bytes(document: Document, file_name: str = "") -> bytes:
    """HTML, unless the name ends as another format does."""
    renderer = RENDERERS.get(PurePath(file_name).suffix.lower(), RENDERERS[".html"])
    return resolve_name(f"medsel_core.render.{renderer}")(document)


def write_document(destination: Path | ReportFiles, document: Document) -> None:
    files = ReportFiles(destination) if isinstance(destination, Path) else destination
    if files.report and files.figures:  # so that slow work is done once
        document = replace(document, blocks=settled(document.blocks, document.answers))
    if files.report:
        write_new(files.report, document_bytes(document, files.report.name))
    if files.figures:
        make_folder(files.figures)
        for name, content in figure_files(document):
            write_new(files.figures / name, content)
