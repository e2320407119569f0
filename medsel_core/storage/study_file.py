"""The study file: a zip of the table, its steps and roles, the settings and the run history. It holds patient data."""

import io
import json
import zipfile
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from pydantic import BaseModel, FailFast

from medsel_core.data.cells.binary.apart import run_apart
from medsel_core.data.cells.binary.parquet import read_parquet
from medsel_core.data.cohort.roles import Roles
from medsel_core.data.findings import Finding
from medsel_core.data.overrides import Kind
from medsel_core.data.prepare.prepared import others_of, prepare, steps_of, unprepared
from medsel_core.data.prepare.steps import Step
from medsel_core.data.reading import Dictionary, ReadOptions
from medsel_core.data.table import Layout, Table
from medsel_core.data.visits.design import VisitDesign
from medsel_core.errors import InputError, no_such_file
from medsel_core.settings import resolve
from medsel_core.storage.chosen import EFFECT, ChosenSettings
from medsel_core.storage.formats import Format
from medsel_core.storage.migrations import STUDY_1_TO_2
from medsel_core.storage.pins import Pin
from medsel_core.workflows.catalogue import find_method
from medsel_core.workflows.history import Trial

FORMAT = Format("study", [STUDY_1_TO_2])
_LARGEST_UNPACKED, _LARGEST_JSON = 500_000_000, 40_000_000  # bytes
_MOST_VALUES = 1_500_000  # in the JSON, where each takes far more memory than text


@dataclass(frozen=True, eq=False)
class SavedStudy:
    table: Table  # prepared, if it has steps
    roles: Roles | None = None  # as far as they were chosen
    seed: int = 0
    settings: dict[str, ChosenSettings] = field(default_factory=dict)  # by method
    history: list[Trial] = field(default_factory=list)
    page: dict[str, Any] = field(default_factory=dict)  # open tabs and the like, which a later version may ignore
    design: VisitDesign | None = None
    pins: list[Pin] = field(default_factory=list)


class _StoredTable(BaseModel):
    name: str
    kinds: dict[str, Kind]
    findings: tuple[Finding, ...]
    credit: str
    layout: Layout
    options: ReadOptions
    dictionary: Dictionary


class _Stored(BaseModel):
    table: _StoredTable
    roles: Roles | None
    seed: int
    settings: dict[str, ChosenSettings]
    history: Annotated[list[Trial], FailFast()]
    page: dict[str, Any]
    design: VisitDesign | None
    pins: Annotated[list[Pin], FailFast()] = []
    steps: Annotated[tuple[Step, ...], FailFast()] = ()
    others: dict[str, _StoredTable] = {}  # the files that the steps name


def study_bytes(study: SavedStudy) -> bytes:
    """The cleaned table is stored beside its source, so that a later reader cannot change an old study's values."""
    table, others = unprepared(study.table), others_of(study.table)
    parts = vars(study) | {"table": table, "steps": steps_of(study.table), "others": others}
    stored = _Stored.model_validate(parts, from_attributes=True)
    about = json.dumps(FORMAT.header | stored.model_dump(mode="json"), ensure_ascii=False).encode()
    if _is_too_long(about):
        raise InputError("This study is too large to be opened again; save the table and the reports instead.")
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("study.json", about)
        archive.writestr("table.parquet", table.frame.to_parquet(index=False))
        if table.source is not None:
            archive.writestr("source", table.source)
        if table.original is not None:
            archive.writestr("original.parquet", table.original.to_parquet(index=False))
        for place, other in enumerate(others.values()):
            archive.writestr(f"other-{place}.parquet", other.frame.to_parquet(index=False))
            if other.source is not None:
                archive.writestr(f"other-{place}", other.source)
    return content.getvalue()


def read_study(name: str, content: bytes) -> SavedStudy:
    with FORMAT.refusing(name), zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > _LARGEST_UNPACKED:
            raise _too_large(name)
        about = _member(archive, "study.json", _LARGEST_JSON + 1)
        if _is_too_long(about):
            raise _too_large(name)
        stored = _Stored.model_validate(FORMAT.migrated(FORMAT.opened(name, about)))
        members = archive.namelist()
        table = Table(
            frame=_frame(_member(archive, "table.parquet")),
            source=_member(archive, "source") if "source" in members else None,
            original=_frame(_member(archive, "original.parquet")) if "original.parquet" in members else None,
            **dict(stored.table),
        )
        others = {
            file: Table(
                frame=_frame(_member(archive, f"other-{place}.parquet")),
                source=_member(archive, f"other-{place}") if f"other-{place}" in members else None,
                **dict(other),
            )
            for place, (file, other) in enumerate(stored.others.items())
        }
        if any(list(each.frame) != list(each.kinds) for each in (table, *others.values())):
            raise FORMAT.foreign(name)
        for trial in stored.history:
            find_method(trial.method)
        for method, chosen in stored.settings.items():
            for preset, changes in chosen.changes.items():
                if changes and method != EFFECT:
                    resolve(find_method(method).estimator, changes, preset)
        parts = {each.name: getattr(stored, each.name) for each in fields(SavedStudy)}
        parts["table"] = prepare(table, stored.steps, others)
        return SavedStudy(**parts)


def open_study(path: Path) -> SavedStudy:
    if not path.is_file():
        raise no_such_file(path)
    if path.stat().st_size > _LARGEST_UNPACKED:
        raise _too_large(path.name)
    with FORMAT.refusing(path.name):
        return read_study(path.name, path.read_bytes())


def _member(archive: zipfile.ZipFile, name: str, most: int = _LARGEST_UNPACKED) -> bytes:
    """No more than the archive declares, whatever it holds."""
    with archive.open(name) as member:
        return member.read(min(most, archive.getinfo(name).file_size + 1))


def _is_too_long(about: bytes) -> bool:
    return len(about) > _LARGEST_JSON or sum(map(about.count, (b",", b"[", b"{"))) > _MOST_VALUES


def _too_large(name: str) -> InputError:
    return InputError(f"{name} unpacks to more than any study does; choose a file that medsel saved.")


def _frame(parquet: bytes) -> pd.DataFrame:
    return run_apart(read_parquet, parquet).to_pandas()
