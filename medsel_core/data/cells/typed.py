"""Formats whose columns already have names and types: SPSS, Stata, SAS, Parquet, ARFF and frames."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from medsel_core.data.cells import limits
from medsel_core.data.cells.binary.apart import Unreadable, run_apart
from medsel_core.data.cells.binary.statistical import WITHOUT_ENCODING, read_variables
from medsel_core.data.cells.ledger import Ledger
from medsel_core.data.cells.raw import RawColumn, RawTable, distinct_names
from medsel_core.data.cells.text import decode, tell_encoding
from medsel_core.data.cells.words import tidy
from medsel_core.data.overrides import ReadOptions
from medsel_core.data.table import Layout
from medsel_core.errors import InputError
from medsel_core.wording import as_text

_ARFF_PADDING = re.compile(r"""('[^']*'|"[^"]*")|(?<![ \t])[ \t]*+(,)[ \t]*""")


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
    from medsel_core.data.cells.binary.parquet import read_parquet

    frame = run_apart(read_parquet, content).to_pandas()
    return frame_columns(_not_empty(frame.reset_index(drop=not any(frame.index.names))), ledger)


def arff_columns(content: bytes, options: ReadOptions, ledger: Ledger) -> RawTable:
    from scipy.io.arff import ArffError, loadarff

    text, encoding = decode(content, options, ledger)
    limits.check_shape(rows=text.count("\n"), cells=text.count(","), margin=limits.MARGIN)
    lines = _ArffLines(text)
    try:
        frame = pd.DataFrame(loadarff(lines)[0])
    except UnicodeError:
        raise Unreadable("its levels have letters outside ASCII") from None
    except NotImplementedError:
        raise Unreadable("it has string attributes") from None
    except ArffError, ValueError, IndexError, StopIteration:
        raise Unreadable(f"line {lines.number} does not fit the attributes that the file declares") from None
    for name in frame.select_dtypes(object, exclude="str"):
        frame[name] = frame[name].str.decode("ascii").astype("category")
    table = frame_columns(_not_empty(frame.rename(columns=lambda name: name.strip("'\""))), ledger)
    return replace(table, layout=Layout(encoding=encoding))


class _ArffLines(Iterator[str]):
    """A file for SciPy: without the padding that it takes for part of a value, and aware of the line it is at."""

    def __init__(self, text: str) -> None:
        self.lines, self.number = iter(text.splitlines()), 0

    def __next__(self) -> str:
        line = next(self.lines)
        self.number += 1
        return _ARFF_PADDING.sub(r"\1\2", line.strip()) + "\n"

    read = __next__  # by which SciPy tells a file from a path


def statistical_columns(extension: str, content: bytes, options: ReadOptions, ledger: Ledger) -> RawTable:
    variables, encoding = run_apart(read_variables, extension, content, options.encoding)
    encoding = encoding or "utf-8"
    if extension in WITHOUT_ENCODING or options.encoding:
        tell_encoding(encoding, ledger)
    table = frame_columns(_not_empty(pd.DataFrame({each.name: each.values for each in variables}, copy=False)), ledger)
    columns = []
    for column, variable in zip(table.columns, variables, strict=True):
        ledger.count(column.name, variable.declared_missing, "that the file itself declares missing set to missing")
        declared = replace(
            column,
            labels={as_text(code): tidy(label) for code, label in _by_code(variable.value_labels)},
            ordered=variable.measure == "ordinal",
            missing=tuple(map(as_text, variable.missing_codes)),
            label=tidy(variable.label),
            measure=variable.measure,
        )
        columns.append(declared)
    return replace(table, columns=columns, layout=Layout(encoding=encoding))


def _by_code(labels: dict[Any, str]) -> list[tuple[Any, str]]:
    return sorted(labels.items(), key=lambda pair: (isinstance(pair[0], str), pair[0]))
