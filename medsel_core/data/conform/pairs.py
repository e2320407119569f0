"""Two numbers in one cell, such as 140/90."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsel_core.data.cells.arrow import matching, plain_numbers

_PAIR = r"^(?P<first>\d{1,3}(?:[.,]\d{1,2})?) ?[/\\] ?(?P<second>\d{1,3}(?:[.,]\d{1,2})?) ?(?i:mm ?hg)?$"


def pair_parts(name: str, cells: pa.Array) -> tuple[str, ...]:
    """Names for the halves of cells such as 140/90. Titres, visual acuities and other fractions have none."""
    sample = cells.drop_null().slice(0, 500)
    if not len(sample) or (is_pair := matching(sample, _PAIR)).mean() < 0.5:
        return ()
    first, second = (plain_numbers(pc.replace_substring(half, ",", ".")) for half in halves(sample.filter(is_pair)))
    assert first is not None and second is not None
    if 70 <= np.median(first) <= 260 and 30 <= np.median(second) <= np.median(first) - 20:
        return "systolic", "diastolic"
    return ("first", "second") if min(len(set(first)), len(set(second))) > 12 else ()


def halves(cells: pa.Array) -> list[pa.Array]:
    """A cell that is no pair stays whole in both halves, marked so that it cannot pass for a number."""
    pairs = pc.extract_regex(cells, _PAIR)
    whole = pc.replace_substring_regex(cells, r"^(.*\d.*)$", r"[\1]")
    return [pc.coalesce(half, whole) for half in pairs.flatten()]


def unmarked(half: str) -> str:
    """Such a cell as the file has it."""
    return half.removeprefix("[").removesuffix("]")
