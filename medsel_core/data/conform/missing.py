"""Turn marks and declared codes into gaps."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsel_core.arrays import Floats
from medsel_core.data.cells.ledger import Ledger
from medsel_core.data.cells.words import BLANKS, as_typed, folded
from medsel_core.data.conform.pairs import unmarked
from medsel_core.data.conform.written import SIMPLE
from medsel_core.wording import listing

_BLANKS = pa.array(BLANKS)


def without_blanks(name: str, cells: pa.Array, ledger: Ledger) -> pa.Array:
    blank = pc.is_in(cells, _BLANKS)
    marks = listing(sorted(cells.filter(blank).unique().to_pylist()), last="or")
    ledger.count(name, blank.true_count, f"marked {marks} set to missing")
    return pc.if_else(blank, None, cells)


def without_codes(name: str, cells: pa.Array, codes: Sequence[str], ledger: Ledger) -> pa.Array:
    wanted = set(map(folded, codes))
    texts = cells.drop_null().unique().to_pylist()
    found = [text for text in texts if {folded(as_typed(text)), folded(unmarked(text))} & wanted]
    declared = pc.is_in(cells, pa.array(found, pa.string()))
    count_declared(name, declared.true_count, codes, ledger)
    return pc.if_else(declared, None, cells)


def without_numbers(name: str, numbers: Floats, codes: Sequence[str], ledger: Ledger) -> Floats:
    """Codes are matched again once a column is read as numbers, so that 999 also finds 999.0."""
    if not codes:
        return numbers
    declared = np.isin(
        numbers, [float(code) for code in (c.replace(",", ".") for c in codes) if re.match(SIMPLE, code)]
    )
    count_declared(name, declared.sum(), codes, ledger)
    return np.where(declared, np.nan, numbers)


def count_declared(name: str, values: int, codes: Sequence[str], ledger: Ledger) -> None:
    ledger.count(name, values, f"of {listing(codes, last='or')} set to missing, as declared")
