"""Turn marks and declared codes into gaps."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from medsel_core.arrays import Floats
from medsel_core.data.cells.arrow import matching
from medsel_core.data.cells.words import BLANKS, as_typed, folded
from medsel_core.data.conform.column import Column
from medsel_core.data.conform.notations import unmarked
from medsel_core.data.conform.suspects import USUAL_CODES
from medsel_core.data.conform.written import as_numbers
from medsel_core.data.dictionary.kinds import MOST_LEVELS
from medsel_core.data.findings import Wording
from medsel_core.data.overrides import Kind, ReadOptions
from medsel_core.wording import as_text, listing

_BLANKS = pa.array(BLANKS)
_NULL_OR_LEVEL = Wording(
    "null_or_level",
    "{column}: “{word}” ({n:value}) may be an answer, as in a genotype, or may mean missing; say which.",
    "question",
)


def take_out_blanks(columns: Sequence[Column]) -> None:
    """A mark such as NA stays where it is known as a level. "null" is asked about, unless the file shows it a gap."""
    marked = {column: _marks_in(column) for column in columns if column.is_text and column.plain is None}
    nulls = {column: [mark for mark in marks if mark.lower() == "null"] for column, marks in marked.items()}
    may_be_levels = [column for column in marked if nulls[column] and _could_be_a_level(column, nulls[column][0])]
    is_the_files_gap = any(nulls[column] for column in marked if column not in may_be_levels)
    for column, marks in marked.items():
        if column in may_be_levels and not is_the_files_gap:
            marks = [mark for mark in marks if mark not in nulls[column]]
            _ask_about_null(column, nulls[column])
        column.blank(marks, f"marked {listing(marks, last='or')} set to missing")


def _marks_in(column: Column) -> list[str]:
    found = column.cells.filter(pc.is_in(column.cells, _BLANKS)).unique().to_pylist()
    edits, entry = column.edits, column.entry
    meant = {*edits.real, *edits.meanings, *(edits.order or ()), *entry.levels, *dict(entry.spellings)}
    meant |= {*column.declared.choices, *column.declared.choices.values()}
    return sorted(set(found) - meant)


def _could_be_a_level(column: Column, null: str) -> bool:
    """A database writes NULL for a gap, but then the column has other answers that differ."""
    if column.known or folded(null) in map(folded, column.edits.missing):
        return False
    others = [text for text in column.texts() if text not in BLANKS]
    are_words = 0 < len(others) <= MOST_LEVELS and not as_numbers(others)
    return are_words and (null != "NULL" or len(others) == 1)


def _ask_about_null(column: Column, words: list[str]) -> None:
    rows = column.rows_of(words)
    answers = [column.answer("Keep as a level", "real", words), column.answer("Declare missing", "missing", words)]
    column.report(_NULL_OR_LEVEL, rows, answers, word=words[0], n=len(rows))


def take_out_codes(column: Column, kind: Kind | None) -> None:
    """Among a model's levels, its own code for missing may be an answer here, so that is left to `codes`."""
    edits, inherited = column.edits, column.entry.missing
    if not (edits.missing or edits.real or inherited or column.raw.missing):
        return
    edits = column.edits = replace(edits, missing=_rejoined(column, edits.missing), real=_rejoined(column, edits.real))
    column.describe(missing=tuple(dict.fromkeys([*inherited, *edits.missing, *column.raw.missing])))
    codes = edits.missing if column.known and kind == "category" else column.entry.missing
    if codes and (column.is_text or column.plain is None):
        wanted = set(map(folded, codes))
        found = [text for text in column.texts() if {folded(as_typed(text)), folded(unmarked(text))} & wanted]
        column.blank(found, as_declared(codes))


def as_understood(options: ReadOptions, columns: Sequence[Column]) -> ReadOptions:
    """With 99,9 as one code where it was read as one, so that the answer is shown, edited and undone as one."""
    for column in columns:
        for option in ("missing", "real"):
            typed = set(map(as_text, getattr(options, option).get(column.name, ())))
            codes = getattr(column.edits, option)
            if typed - set(codes):
                own = tuple(code for code in codes if code in typed or set(code.split(",")) <= typed)
                options = options.with_column(column.name, **{option: own})
    return options


def _rejoined(column: Column, codes: Sequence[str]) -> tuple[str, ...]:
    """A list is typed with commas, and so is 99,9. The column shows which was meant."""
    joined: list[str] = []
    for code in codes:
        if joined and re.search(r"\d,\d", f"{joined[-1][-1:]},{code[:1]}") and _is_one_code(column, joined[-1], code):
            joined[-1] += f",{code}"
        else:
            joined.append(code)
    return tuple(joined)


def _is_one_code(column: Column, whole: str, fraction: str) -> bool:
    code, texts = f"{whole},{fraction}", column.texts()
    if code in texts:
        return True
    meant, held = as_numbers([code]), set(as_numbers(texts))
    if not meant or held & set(as_numbers([whole])):
        return False
    return meant[0] in held or (meant[0] in USUAL_CODES and bool(matching(column.cells, r"^\d+,\d\d?$").any()))


def without_numbers(column: Column, numbers: Floats) -> Floats:
    """Codes are matched again once a column is read as numbers, so that 999 also finds 999.0."""
    if not column.entry.missing:
        return numbers
    declared = np.isin(numbers, as_numbers(column.entry.missing))
    column.count(declared.sum(), as_declared(column.entry.missing))
    return np.where(declared, np.nan, numbers)


def as_declared(codes: Sequence[str]) -> str:
    return f"of {listing(codes, last='or')} set to missing, as declared"
