"""A Parquet file as an Arrow table."""

import pyarrow as pa
from pyarrow.parquet import ParquetFile

from medsel_core.data.cells import limits


def read_parquet(content: bytes) -> pa.Table:
    file = ParquetFile(pa.BufferReader(content))
    about = file.metadata
    limits.check_shape(about.num_rows, about.num_columns)
    limits.check_unpacked(sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups)))
    table = file.read(use_threads=False)
    for place, column in enumerate(table.columns):
        if pa.types.is_nested(column.type):
            texts = [None if value is None else str(value) for value in column.to_pylist()]
            table = table.set_column(place, table.field(place).name, pa.array(texts, pa.string()))
    limits.check_text(sum(map(_text_bytes, table.columns)))
    return table


def _text_bytes(column: pa.ChunkedArray) -> int:
    """As if every cell held its own copy, as it will."""
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    return 0 if pa.types.is_primitive(column.type) else column.nbytes
