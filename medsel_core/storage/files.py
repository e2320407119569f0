"""Write a file whole or not at all, and never over an input."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from medsel_core.errors import InputError


@dataclass
class ReportFiles:
    """Where a report goes: its document, a folder for its figures, or both."""

    report: Path | None = None
    figures: Path | None = None


def check_destination(path: Path, inputs: Iterable[Path]) -> None:
    """Call this before long work, so that a wrong name costs nothing."""
    if any(
        path.resolve() == each.resolve() or (path.exists() and each.exists() and path.samefile(each)) for each in inputs
    ):
        raise InputError(f"{path} is already used by this command and would be overwritten; choose another name.")
    if not path.parent.is_dir() or (path.exists() and not path.is_file()):
        raise InputError(f"{path} cannot be written; name a file in a folder that exists.")
    if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
        raise InputError(f"{path} is read-only; choose another name.")
    with _refusing(path), tempfile.TemporaryFile(dir=path.resolve().parent):
        pass  # only trying shows whether a folder can be written to


def check_destinations(paths: Iterable[Path | ReportFiles | None], inputs: Iterable[Path]) -> None:
    """No output may be an input, or another output."""
    taken = list(inputs)
    for each in filter(None, paths):
        files = ReportFiles(each) if isinstance(each, Path) else each
        if files.figures and files.figures.is_dir():
            check_destination(files.figures / "figure", ())
        elif files.figures:
            if files.figures.exists():
                raise InputError(f"{files.figures} is a file; name a folder for the figures.")
            check_destination(files.figures, taken)
            taken.append(files.figures)
        if files.report:
            check_destination(files.report, taken)
            taken.append(files.report)


def make_folder(path: Path) -> None:
    with _refusing(path):
        path.mkdir(exist_ok=True)


def write_new(path: Path, content: bytes, inputs: Iterable[Path] = ()) -> None:
    check_destination(path, inputs)
    target = path.resolve()  # a link stays a link
    with _refusing(path), tempfile.TemporaryDirectory(dir=target.parent, prefix=".medsel-") as folder:
        draft = Path(folder) / target.name
        draft.write_bytes(content)
        if target.exists():
            shutil.copymode(target, draft)
            _keep_group(target, draft)
        draft.replace(target)


def _keep_group(old: Path, new: Path) -> None:
    """The group's rights must not pass to another group."""
    was, now = old.stat(), new.stat()
    if was.st_gid != now.st_gid:
        os.chown(new, -1, was.st_gid)


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path} cannot be written ({error.strerror}); close it, or choose another place.") from None
