"""A document as a file. The ending of its name picks the renderer."""

from pathlib import Path, PurePath
from pkgutil import resolve_name

from medsel_core.storage.files import write_new
from medsel_core.views.blocks import Document

RENDERERS = {".html": "html:html_bytes"}  # by name, so that each loads its libraries only when used


def document_bytes(document: Document, file_name: str = "") -> bytes:
    """HTML, unless the name ends as another format does."""
    renderer = RENDERERS.get(PurePath(file_name).suffix.lower(), RENDERERS[".html"])
    return resolve_name(f"medsel_core.render.{renderer}")(document)


def write_document(path: Path, document: Document) -> None:
    write_new(path, document_bytes(document, path.name))
