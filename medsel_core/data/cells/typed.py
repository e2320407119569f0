"""Formats whose columns already have names and types: SPSS, Stata, SAS, Parquet, ARFF and frames."""

import io
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from medsel_core.data.cells import limits
from medsel_core.data.cells.ledger import Ledger
from medsel_core.data.cells.raw import RawColumn, RawTable, distinct_names
from medsel_core.data.cells.words import tidy
from medsel_core.data.overrides import ReadOptions
from medsel_core.errors import InputError
from medsel_core.wording import as_text

STATISTICAL = {
    "sav": "read_sav",
    "zsav": "read_sav",
    "dta": "read_dta",
    "sas7bdat": "read_sas7bdat",
    "xpt": "read_xport",
}
_XPORT_RECORD = 80


def frame_columns(frame: pd.DataFrame, ledger: Ledger) -> RawTable:
    names = distinct_names([str(label) for label in frame.columns], ledger)
    columns = [_raw(name, column) for name, (_, column) in zip(names, frame.items(), strict=True)]
    return RawTable(columns, np.arange(len(frame)) + 1)


def _raw(name: str, column: pd.Series) -> RawColumn:
    if column.dtype == object:
        column = column.infer_objects()
    if column.dtype.kind == "M":
        return RawColumn(name, pd.DatetimeIndex(column).tz_localize(None).as_unit("us").to_numpy())
    if column.dtype.kind == "f" or (column.dtype.kind in "iu" and not (column.abs() > 2**53).any()):
        return RawColumn(name, column.to_numpy(float, na_value=np.nan))
    codes, distinct = pd.factorize(column)
    texts = pa.array([as_text(value).strip() or None for value in distinct], pa.string())
    cells = pc.take(texts, pa.array(codes, mask=codes < 0))
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return RawColumn(name, cells)
    levels = [tidy(as_text(level)) for level in column.cat.categories]
    return RawColumn(name, cells, dict(zip(levels, levels, strict=True)), bool(column.cat.ordered))


def _not_empty(frame: pd.DataFrame) -> pd.DataFrame:
    limits.check_shape(*frame.shape)
    if frame.empty:
        raise InputError("The table is empty; open a file with a row for each patient.")
    return frame


def parquet_columns(content: bytes, ledger: Ledger) -> RawTable:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(io.BytesIO(content))
    about = file.metadata
    limits.check_shape(about.num_rows, about.num_columns)
    limits.check_unpacked(sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups)))
    frame = file.read().to_pandas()
    return frame_columns(_not_empty(frame.reset_index(drop=not any(frame.index.names))), ledger)


def arff_columns(text: str, ledger: Ledger) -> RawTable:
    from scipy.io.arff import loadarff

    frame = pd.DataFrame(loadarff(io.StringIO(text))[0])
    for name in frame.select_dtypes(object, exclude="str"):
        frame[name] = frame[name].str.decode("ascii").astype("category")
    return frame_columns(_not_empty(frame.rename(columns=lambda name: name.strip("'\""))), ledger)


def statistical_columns(extension: str, content: bytes, options: ReadOptions, ledger: Ledger) -> RawTable:
    import pyreadstat

    if extension == "xpt" and len(content) % _XPORT_RECORD:  # the format has no row count to check
        raise EOFError
    read = getattr(pyreadstat, STATISTICAL[extension])
    _, about = read(io.BytesIO(content), metadataonly=True, encoding=options.encoding)
    limits.check_shape(about.number_rows or 0, about.number_columns)
    keep_codes = {} if extension == "xpt" else {"user_missing": True}
    frame, about = read(io.BytesIO(content), encoding=options.encoding, row_limit=limits.ROWS + 1, **keep_codes)
    codes = {name: _missing_codes(frame[name], spans) for name, spans in about.missing_ranges.items()}
    for name in _not_empty(frame):
        if (declared := _declared_missing(frame[name], about)).any():
            ledger.count(name, declared.sum(), "that the file itself declares missing set to missing")
            frame[name] = frame[name].mask(declared)
        if about.readstat_variable_types[name] == "float":  # single precision: 3.7 would show as 3.70000005
            frame[name] = frame[name].to_numpy(np.float32, na_value=np.nan).astype(str).astype(float)
    table = frame_columns(frame, ledger)
    columns = [
        replace(
            column,
            labels={as_text(code): tidy(label) for code, label in _by_code(about.variable_value_labels.get(name, {}))},
            ordered=about.variable_measure.get(name) == "ordinal",
            missing=codes.get(name, ()),
            label=tidy(about.column_names_to_labels.get(name) or ""),
            measure=about.variable_measure.get(name, "").removeprefix("unknown"),
        )
        for name, column in zip(frame, table.columns, strict=True)
    ]
    return replace(table, columns=columns)


def _by_code(labels: dict[Any, str]) -> list[tuple[Any, str]]:
    return sorted(labels.items(), key=lambda pair: (isinstance(pair[0], str), pair[0]))


def _missing_codes(column: pd.Series, spans: list[dict[str, Any]]) -> tuple[str, ...]:
    """Of a range, those that occur."""
    each = (
        [span["lo"]] if span["lo"] == span["hi"] else column[column.between(span["lo"], span["hi"])].unique()
        for span in spans
    )
    return tuple(as_text(code) for codes in each for code in codes)


def _declared_missing(column: pd.Series, about: Any) -> pd.Series:
    declared = column.isin(about.missing_user_values.get(column.name, []))
    for span in about.missing_ranges.get(column.name, []):
        declared |= column.between(span["lo"], span["hi"])
    return declared
