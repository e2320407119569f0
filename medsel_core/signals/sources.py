"""Sort files into recordings. A WFDB recording is several files; any other is one."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePath

from medsel_core.errors import no_such_file

_RECORDINGS = (".edf", ".hea", ".csv", ".tsv", ".txt")


@dataclass(frozen=True, eq=False)
class Source:
    name: str  # unique in its batch
    find: Callable[[str], bytes | None]  # the content of a file beside it

    @property
    def content(self) -> bytes:
        content = self.find(PurePath(self.name).name)
        if content is None:
            raise no_such_file(self.name)
        return content

    @property
    def patient(self) -> str:
        return self.name.removesuffix(PurePath(self.name).suffix)


def uploaded(files: Mapping[str, bytes]) -> list[Source]:
    names = (_main_file(Path(name), lambda header: header.name in files).name for name in files)
    return [Source(name, files.get) for name in dict.fromkeys(names)]


def on_disk(paths: Iterable[str | Path]) -> list[Source]:
    """Each is named by its path below the folder that they share."""
    files = list(dict.fromkeys(_main_file(Path(path).absolute(), Path.is_file) for path in paths))
    shared = os.path.commonpath([file.parent for file in files])
    return [Source(file.relative_to(shared).as_posix(), _finder(file.parent)) for file in files]


def _main_file(path: Path, exists: Callable[[Path], bool]) -> Path:
    """The header stands for a WFDB record's name, its signal file and its annotation files."""
    header = path.parent / f"{path.stem}.hea"
    return header if path.suffix.lower() not in _RECORDINGS and exists(header) else path


def _finder(folder: Path) -> Callable[[str], bytes | None]:
    return lambda name: (folder / name).read_bytes() if (folder / name).is_file() else None
