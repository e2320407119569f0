"""Make a category of a column: labels for codes, one spelling for each level, and their order."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from medsel_core.arrays import Ints
from medsel_core.data.cells.ledger import Ledger
from medsel_core.data.cells.raw import RawColumn
from medsel_core.data.cells.words import folded
from medsel_core.data.conform.levels import spellings, usual_order
from medsel_core.data.conform.missing import count_declared
from medsel_core.data.dictionary.cleaning import ColumnCleaning
from medsel_core.errors import InputError
from medsel_core.wording import as_text, listing


def categories(
    column: RawColumn, texts: list[str], codes: Ints, how: ColumnCleaning, chosen: Sequence[str] | None, ledger: Ledger
) -> tuple[pd.Categorical, ColumnCleaning]:
    """`codes` index `texts`, with one past the end for a gap. `chosen` is the user's order of levels."""
    name = column.name
    sizes = np.bincount(codes, minlength=len(texts) + 1)[:-1].tolist()
    declared = {folded(code) for code in how.missing}
    labels = column.labels if any(code != label for code, label in column.labels.items()) else {}
    words: list[str | None] = [labels.get(text, text) for text in texts]
    counts: Counter[str] = Counter()
    for i, (text, n) in enumerate(zip(texts, sizes, strict=True)):
        label = labels.get(text, text)
        if not text or {folded(text), folded(label)} & declared:
            words[i] = None
            count_declared(name, n * bool(text), how.missing, ledger)
        else:
            counts[label] += n
            ledger.count(name, n * (label != text), "shown by the labels of their codes")
    level_of = spellings(counts, how.levels)
    for word, level in level_of.items():
        ledger.count(name, counts[word] * (word != level), f"in another spelling joined to “{level}”")

    levels, ordered = _order(column, how, set(level_of.values()), chosen)
    if ordered and not (how.levels and chosen is None):
        ledger.sentences.append(f"{name}: levels ordered as {' < '.join(levels)}.")
    place = {level: i for i, level in enumerate(levels)}
    positions = np.array([*(place[level_of[word]] if word else -1 for word in words), -1])[codes]
    how = replace(how, kind="category", levels=tuple(levels), ordered=ordered, labels=tuple(labels.items()))
    return pd.Categorical.from_codes(positions, pd.Index(levels, dtype="str"), ordered), how


def _order(
    column: RawColumn, how: ColumnCleaning, present: set[str], chosen: Sequence[str] | None
) -> tuple[list[str], bool]:
    if chosen is not None:
        spelt = spellings({as_text(level): 1 for level in chosen}, sorted(present))
        if lacking := sorted(present - set(spelt.values())):
            raise InputError(
                f"The order for {column.name} lacks {listing(lacking)}; list every level, or declare it missing."
            )
        return [level for level in dict.fromkeys(spelt.values()) if level in present], True
    if how.levels:
        return [*how.levels, *sorted(present - set(how.levels))], how.ordered
    if not column.ordered and (usual := usual_order(sorted(present))):
        return usual, True
    listed = [label for label in dict.fromkeys(column.labels.values()) if label in present]
    return [*listed, *sorted(present - set(listed), key=_naturally)], column.ordered


def _naturally(level: str) -> tuple[int, str]:
    return len(level) if level.isdigit() else 99, level
