"""The file argument that every command takes, with the options that say how to read it."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

if TYPE_CHECKING:
    from medsel_core.data.cleaning import Cleaning
    from medsel_core.data.table import Table


@dataclass
class FileOptions:
    file: Annotated[Path, Argument(help="The patient table.")]

    def table(self, like: "Cleaning | None" = None) -> "Table":
        from medsel_core.data.reading import open_file

        return open_file(self.file, like=like)
