"""What the two stored formats share: a header, a schema for each version, migrations, and clear refusals."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from medsel_core import __version__
from medsel_core.errors import InputError

Document = dict[str, Any]
Migration = Callable[[Document], None]  # changes a document in place
_LONGEST_LIST = 100_000


def _within_bounds(part: Document) -> Document:
    """Only numbers come in longer lists. Anything else would take seconds and gigabytes to check."""
    for value in part.values():
        if isinstance(value, list) and len(value) > _LONGEST_LIST and not set(map(type, value)) <= {int, float}:
            raise ValueError("too long a list")
    return part


@dataclass(frozen=True)
class Format:
    kind: str
    migrations: Sequence[Sequence[Migration]]  # the steps from version 1 to 2, then from 2 to 3...

    @property
    def version(self) -> int:
        return len(self.migrations) + 1

    def schema(self, version: int) -> Document:
        return json.loads((files(__package__) / "schemas" / f"{self.kind}-{version}.json").read_bytes())

    @property
    def header(self) -> Document:
        return {"format": f"medsel {self.kind}", "version": self.version, "written_by": f"medsel {__version__}"}

    def foreign(self, name: str) -> InputError:
        return InputError(f"{name} is damaged, or is not a medsel {self.kind} file; choose one that medsel saved.")

    def opened(self, name: str, content: bytes) -> Document:
        document = json.loads(content, object_hook=_within_bounds)
        if document["format"] != self.header["format"]:
            raise self.foreign(name)
        if document["version"] > self.version:
            raise InputError(f"{name} was saved by a newer medsel; update medsel to open it.")
        return document

    def migrated(self, document: Document) -> Document:
        """As today's medsel would have written it. A migration may rely on the schema of the version that it reads."""
        for version in range(document["version"], self.version):
            from jsonschema import Draft202012Validator

            Draft202012Validator(self.schema(version)).validate(document)
            for step in self.migrations[version - 1]:
                step(document)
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
