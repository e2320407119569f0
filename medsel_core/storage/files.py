"""Write a file whole or not at all, and never over an input."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

from medsel_core.errors import InputError


def check_destination(path: Path, inputs: Iterable[Path]) -> None:
    """Call this before long work, so that a wrong name costs nothing."""
    if any(
        path.resolve() == each.resolve() or (path.exists() and each.exists() and path.samefile(each)) for each in inputs
    ):
        raise InputError(f"{path} is already used by this command and would be overwritten; choose another name.")
    if not path.parent.is_dir() or (path.exists() and not path.is_file()):
        raise InputError(f"{path} cannot be written; name a file in a folder that exists.")


def check_destinations(paths: Iterable[Path | None], inputs: Iterable[Path]) -> None:
    """No output may be an input, or another output."""
    taken = list(inputs)
    for path in filter(None, paths):
        check_destination(path, taken)
        taken.append(path)


def write_new(path: Path, content: bytes, inputs: Iterable[Path] = ()) -> None:
    check_destination(path, inputs)
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".medsel-") as folder:
            draft = Path(folder) / path.name
            draft.write_bytes(content)
            draft.replace(path)
    except OSError as error:
        raise InputError(f"{path} cannot be written ({error.strerror}); close it, or choose another place.") from None
