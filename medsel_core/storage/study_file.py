"""The study file: a zip of the table, its roles, the settings and the run history. It holds patient data."""

import io
import json
import zipfile
from dataclasses import dataclass
from typing import Any

import pandas as pd
from pyarrow.parquet import ParquetFile
from pydantic import BaseModel

from medsel_core.data.cells import limits
from medsel_core.data.cohort.roles import Roles
from medsel_core.data.findings import Finding
from medsel_core.data.overrides import Kind
from medsel_core.data.reading import Cleaning, ReadOptions
from medsel_core.data.table import Layout, Suspect, Table
from medsel_core.errors import InputError
from medsel_core.storage.formats import Format
from medsel_core.storage.migrations import STUDY_1_TO_2
from medsel_core.workflows.catalogue import find_method
from medsel_core.workflows.history import Trial

FORMAT = Format("study", [STUDY_1_TO_2])
_LARGEST_UNPACKED = 1_000_000_000  # bytes


@dataclass(frozen=True, eq=False)
class SavedStudy:
    table: Table
    roles: Roles | None
    choices: dict[str, Any]  # widgets' values
    history: list[Trial]


class _StoredTable(BaseModel):
    name: str
    kinds: dict[str, Kind]
    findings: tuple[Finding, ...]
    credit: str
    suspects: tuple[Suspect, ...]
    layout: Layout
    options: ReadOptions
    cleaning: Cleaning


class _Stored(BaseModel):
    table: _StoredTable
    roles: Roles | None
    choices: dict[str, Any]
    history: list[Trial]


def study_bytes(study: SavedStudy) -> bytes:
    """The cleaned table is stored beside its source, so that a later reader cannot change an old study's values."""
    table = study.table
    about = _StoredTable.model_validate(table, from_attributes=True)
    stored = _Stored(table=about, roles=study.roles, choices=study.choices, history=study.history)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(
            "study.json", json.dumps(FORMAT.header | stored.model_dump(mode="json"), indent=1, ensure_ascii=False)
        )
        archive.writestr("table.parquet", table.frame.to_parquet(index=False))
        if table.source is not None:
            archive.writestr("source", table.source)
        if table.original is not None:
            archive.writestr("original.parquet", table.original.to_parquet(index=False))
    return content.getvalue()


def read_study(name: str, content: bytes) -> SavedStudy:
    with FORMAT.refusing(name), zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > _LARGEST_UNPACKED:
            raise InputError(f"{name} unpacks to more than 1 GB, which no study does; choose a file that medsel saved.")
        stored = _Stored.model_validate(FORMAT.migrated(FORMAT.opened(name, archive.read("study.json"))))
        members = archive.namelist()
        table = Table(
            frame=_frame(archive.read("table.parquet")),
            source=archive.read("source") if "source" in members else None,
            original=_frame(archive.read("original.parquet")) if "original.parquet" in members else None,
            **dict(stored.table),
        )
        if list(table.frame) != list(table.kinds):
            raise FORMAT.foreign(name)
        for trial in stored.history:
            find_method(trial.method)
        return SavedStudy(table, stored.roles, stored.choices, stored.history)


def _frame(parquet: bytes) -> pd.DataFrame:
    shape = ParquetFile(io.BytesIO(parquet)).metadata
    limits.check_shape(shape.num_rows, shape.num_columns)
    return pd.read_parquet(io.BytesIO(parquet))
