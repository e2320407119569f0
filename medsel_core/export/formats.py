"""What the two stored formats share: a header, and clear refusals."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from medsel_core import __version__
from medsel_core.errors import InputError


@dataclass(frozen=True)
class Format:
    kind: str
    version: int

    @property
    def header(self) -> dict[str, Any]:
        return {"format": f"medsel {self.kind}", "version": self.version, "written_by": f"medsel {__version__}"}

    def foreign(self, name: str) -> InputError:
        return InputError(f"{name} is damaged, or is not a medsel {self.kind} file; choose one that medsel saved.")

    def opened(self, name: str, content: bytes) -> dict[str, Any]:
        document = json.loads(content)
        if document["format"] != self.header["format"]:
            raise self.foreign(name)
        if document["version"] > self.version:
            raise InputError(f"{name} was saved by a newer medsel; update medsel to open it.")
        return document

    @contextmanager
    def refusing(self, name: str) -> Iterator[None]:
        """Whatever goes wrong with a file from outside, the user gets one sentence."""
        try:
            yield
        except InputError:
            raise
        except Exception:
            raise self.foreign(name) from None
