"""One measure's two columns as numbers on one scale."""

from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

import numpy as np
import pandas as pd

from medsel_core.arrays import Floats
from medsel_core.data.cohort.roles import YES_NO
from medsel_core.wording import as_text


@dataclass(frozen=True, eq=False)
class Scored:
    before: Floats
    after: Floats
    levels: tuple[str, ...] = ()  # of an answer, scored 0, 1, 2...


def score(before: pd.Series, after: pd.Series) -> Scored | str:
    """The values, or why the measure has to be left out."""
    if not (before.notna() & after.notna()).any():
        return "was not measured at both visits in anyone"
    if all(map(pd.api.types.is_float_dtype, (before, after))):
        return Scored(before.to_numpy(), after.to_numpy())
    if not all(isinstance(column.dtype, pd.CategoricalDtype) for column in (before, after)):
        return "is not a number or an answer at both visits"
    if not (levels := _order(before, after)):
        return "is a category with no known order"
    positions = ([levels.index(as_text(level)) for level in column.cat.categories] for column in (before, after))
    first, second = (np.append(each, np.nan)[c.cat.codes] for each, c in zip(positions, (before, after), strict=True))
    return Scored(first, second, levels)


def _order(*columns: pd.Series) -> tuple[str, ...]:
    """Empty unless the columns settle it. Each visit's column may have seen only some of the answers."""
    lists = [[as_text(level) for level in column.cat.categories] for column in columns]
    levels = {level for each in lists for level in each}
    for yes, no in YES_NO:
        if len(levels) == 2 and {level.casefold() for level in levels} == {yes, no}:
            return tuple(sorted(levels, key=lambda level: level.casefold() == yes))
    steps = {step for each, c in zip(lists, columns, strict=True) if c.cat.ordered for step in pairwise(each)}
    lower = {level: [low for low, high in steps if high == level] for level in levels}
    try:
        order = tuple(TopologicalSorter(lower).static_order())
    except CycleError:
        return ()
    return order if steps.issuperset(pairwise(order)) else ()
