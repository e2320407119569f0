"""A file's columns before they are cleaned."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from medsel_core.arrays import Ints
from medsel_core.data.cells.ledger import Ledger
from medsel_core.data.cells.words import tidy
from medsel_core.data.findings import Wording
from medsel_core.data.table import Layout

_RENAMED = Wording("columns_renamed", "Named here, as the file's name is blank or repeated: {names}.")


@dataclass(frozen=True)
class RawColumn:
    name: str
    values: np.ndarray | pa.Array  # floats or dates in NumPy; text in Arrow, with null for an empty cell
    labels: dict[str, str] = field(default_factory=dict)  # code -> level, in the file's own order
    ordered: bool = False
    missing: tuple[str, ...] = ()  # codes that the file declares, and that are already gaps in `values`
    label: str = ""  # the column's description, from the file's metadata or from a row of labels
    measure: str = ""  # "nominal", "ordinal" or "scale", where the file declares it
    place: int = 0  # among the columns of a sheet or a text file, from 0


@dataclass(frozen=True)
class RawTable:
    """Every row of the file, down to its last filled one, is in `rows` or in `left_out`."""

    columns: list[RawColumn]
    rows: Ints  # their numbers in the file
    layout: Layout = field(default_factory=Layout)
    left_out: dict[str, Ints] = field(default_factory=dict)  # a reason -> the numbers of its rows


def distinct_names(given: Sequence[str], ledger: Ledger) -> list[str]:
    names: dict[str, None] = {}
    seen: Counter[str] = Counter()
    renamed = []
    for place, text in enumerate(map(tidy, given), 1):
        name = stem = text or f"column {place}"
        while name in names:
            seen[stem] += 1
            name = f"{stem} #{seen[stem] + 1}"
        names[name] = None
        if name != text:
            renamed.append(name)
    if renamed:
        ledger.add(_RENAMED(names=renamed))
    return list(names)
