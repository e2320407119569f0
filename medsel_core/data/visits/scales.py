"""One measure's columns, one for each visit, as numbers on one scale."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

import numpy as np
import pandas as pd

from medsel_core.arrays import Floats
from medsel_core.wording import as_text

ZERO_OR_ONE = ("0", "1")
_YES = re.compile(r"yes|y|true|1|\+|pos\w*|pr[eé]sente?|ja|oui|s[iíì]|sim|tak|да|так|есть|evet|var|vorhanden|有|是")
_NO = re.compile(
    r"(no|not|non|without|kein\w?|nicht|ohne|sans|sin|не|без)([ _-].*)?|n|none|nil|never|false|0|n[eé]g(ati\w+)?"
    r"|absent|ausente|assente|normal|nein|nee|nej|não|nie|нет|ні|hayır|yok|无|否"
)
_UNSURE = re.compile(r"unknown|unsure|other|not (known|done|sure|tested|recorded|assessed|applicable)")


@dataclass(frozen=True, eq=False)
class Scored:
    values: Floats  # patients by visits
    levels: tuple[str, ...] = ()  # of an answer, scored 0, 1, 2...


def score(columns: Sequence[pd.Series], rows: Sequence[np.ndarray]) -> Scored | str:
    """The values, or why the measure has to be left out. `rows` says where each patient is in each column, or -1."""
    answers = [column for column in columns if isinstance(column.dtype, pd.CategoricalDtype)]
    levels = _order(answers) if answers else ()
    if answers and not levels:
        return "is a category with no known order"
    numbers = []
    for column, places in zip(columns, rows, strict=True):
        if isinstance(column.dtype, pd.CategoricalDtype):
            positions = [levels.index(as_text(level)) for level in column.cat.categories]
            values = np.append(positions, np.nan)[column.cat.codes]
        elif column.dtype.kind == "f" and (not answers or column.isna().all()):
            values = column.to_numpy()
        else:
            return "is not a number or an answer at both visits"
        numbers.append(np.where(places < 0, np.nan, values[places]))
    scored = np.column_stack(numbers)
    is_zero, is_one = scored == 0, scored == 1
    if not levels and is_zero.any() and is_one.any() and (is_zero | is_one | np.isnan(scored)).all():
        levels = ZERO_OR_ONE
    return Scored(scored, levels)


def _order(columns: list[pd.Series]) -> tuple[str, ...]:
    """Empty unless the columns settle it. Each visit's column may have seen only some of the answers."""
    lists = [[as_text(level) for level in column.cat.categories] for column in columns]
    levels = {level for each in lists for level in each}
    steps = {step for each, c in zip(lists, columns, strict=True) if c.cat.ordered for step in pairwise(each)}
    if len(levels) == 2 and (answers := _no_then_yes(*levels)):
        return answers
    lower = {level: [low for low, high in steps if high == level] for level in levels}
    try:
        order = tuple(TopologicalSorter(lower).static_order())
    except CycleError:
        return ()
    return order if steps.issuperset(pairwise(order)) else ()


def _no_then_yes(*answers: str) -> tuple[str, ...]:
    """Of two answers, one that plainly says no, or yes, tells what the other says."""
    words = [answer.casefold() for answer in answers]
    first, second = (bool(_YES.fullmatch(word)) - bool(_NO.fullmatch(word)) for word in words)
    if first == second or any(map(_UNSURE.fullmatch, words)):
        return ()
    return answers if first < second else answers[::-1]
