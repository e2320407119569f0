"""Work a formula out for every row at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from medsel_core.arrays import Bools, Floats
from medsel_core.data.prepare.formulas import values
from medsel_core.data.prepare.formulas.syntax import column_named, parse

if TYPE_CHECKING:
    from medsel_core.data.prepare.formulas.evaluator import Evaluator


@dataclass(frozen=True, eq=False)
class Computed:
    column: pd.Series
    impossible: Bools  # the gaps that the sum itself made, as by a division by zero


def compute(text: str, frame: pd.DataFrame, checks_levels: bool = True) -> Computed:
    """A formula's value in each row. New patients need not show every level that it names: see `checks_levels`."""
    evaluator = _evaluator(text, frame, checks_levels)
    column = pd.Series(evaluator.result(partial(values.to_column, rows=len(frame))), frame.index)
    return Computed(column, evaluator.impossible & column.isna().to_numpy())


def holds(text: str, frame: pd.DataFrame, checks_levels: bool = True) -> Floats:
    """1 in the rows that meet a condition, 0 in those that do not, and NaN where a gap leaves it open."""
    return np.broadcast_to(_evaluator(text, frame, checks_levels).result(values.truth), len(frame))


def columns_used(text: str, columns: Iterable[str]) -> tuple[str, ...]:
    known = list(columns)
    found = (column_named(name, known) for name in parse(text).names)
    return tuple(dict.fromkeys(name for name in found if name is not None))


def _evaluator(text: str, frame: pd.DataFrame, checks_levels: bool) -> Evaluator:
    """Most studies have no formula, and need not load what works one out."""
    from medsel_core.data.prepare.formulas.evaluator import Evaluator

    return Evaluator(parse(text), frame, checks_levels)
