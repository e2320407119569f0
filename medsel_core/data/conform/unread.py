"""Cells that hold something and give no value. Each is quoted; where that could change an answer, it is asked about."""

import re
from collections.abc import Sequence

import numpy as np

from medsel_core.arrays import Bools, Floats
from medsel_core.data.cells.words import NO_RESULT, folded
from medsel_core.data.conform.column import Column
from medsel_core.data.conform.notations import unmarked
from medsel_core.data.conform.written import Written, as_numbers
from medsel_core.data.dictionary.kinds import naming
from medsel_core.data.findings import Answer, Wording

# A NaN like any other, but for its last bits. So a cell stays marked however its frame is sliced, sorted or joined.
_MARK = np.uint64(0x7FF8_0000_0000_0BAD)
_MOST_QUOTED, _MOST_OFFERED = 10, 3
AN_EXTREME = naming(
    r"none|nil|no|zero|never|neg(ativ[eo]?)?|pos(itiv[eo]?)?|trace|normal|absent|high|low|max\w*|min\w*|above|below"
    r"|over|under|too|tntc|many|(un|im)?measurable|unrecordable|range|limit|palp\w*|unable|hi|lo"
    r"|kein\w*|aucune?|ningun[oa]|nenhuma?|nessun[oa]?|geen|brak|yok|нет"
)
_NOT_DONE_OR_DETECTED = re.compile(r"n[./]?d\.?", re.I)
_PERSONAL = re.compile(r"\d{6}|@|\b[A-ZÀ-ÞА-Я][a-zß-ÿа-я]*[.,]? [A-ZÀ-ÞА-Я][a-zß-ÿа-я]|.{41}")
_LOST = "{column}: {n:value} with no plain {wanted} ({quoted})"
_NO_RESULT = Wording("no_result", f"{_LOST} set to missing, in {{rows}}.")
_STRAY = Wording("stray", f"{_LOST} set to missing, in {{rows}}.", "caution")
UNREAD = Wording("unread", f"{_LOST}, in {{rows}}, could change the answer; say what each means.", "question")
_UNREAD_IN_NEW = Wording(
    UNREAD.code,
    "{column}: {n:value} with words or another unit ({quoted}), in {rows}; write the number alone, or say what each "
    "means.",
    "question",
)
_MARKED = Wording(UNREAD.code, "{column}: {n:value} held something that gave no number, in {rows}.", "question")
_FRACTIONS = Wording(
    UNREAD.code,
    "{column}: {n:value} below 1 among percentages, in {rows}, may be fractions; correct them, or keep them as real.",
    "question",
)
CODES = _STRAY.code, UNREAD.code


def report_texts(column: Column, texts: Sequence[str], values: Floats | None, offered: Sequence[Answer] = ()) -> None:
    """`texts` became gaps among these `values`, or among the levels of a scale."""
    wanted = "level" if values is None else "number"
    harmless = [text for text in texts if NO_RESULT.fullmatch(text) and not _NOT_DONE_OR_DETECTED.fullmatch(text)]
    if harmless:
        rows = column.rows_of(harmless)
        column.report(_NO_RESULT, rows, n=len(rows), wanted=wanted, quoted=quoted([*map(folded, harmless)], "{}"))
    doubtful = [text for text in texts if text not in harmless]
    if not doubtful:
        return
    rows, said = column.rows_of(doubtful), list(map(unmarked, doubtful))
    if column.known:  # in a new patient, any such cell may be the finding that matters
        wording = _UNREAD_IN_NEW
    elif len(rows) > few_cells(column) or any(_may_be_extreme(text, values) for text in said):
        wording = UNREAD
    else:
        wording = _STRAY
    answers = [*offered, *_answers(column, said, values)]
    column.report(wording, rows, answers, n=len(rows), wanted=wanted, quoted=quoted(said))


def few_cells(column: Column) -> int:
    """So many can be misread without changing an answer."""
    filled = len(column.rows) - column.cells.null_count
    return max(1, min(3, filled // 10), filled // 100)


def _may_be_extreme(text: str, values: Floats | None) -> bool:
    """Whether leaving it out could take the illest or the healthiest patients with it."""
    if AN_EXTREME.search(text) or re.search(r"[<>≤≥+↑↓]", text):
        return True
    numbers = as_numbers(re.findall(r"\d+(?:[.,]\d+)?", text)[:1])
    if not numbers or values is None or np.isnan(values).all():
        return bool(numbers)
    return not np.nanmin(values) < numbers[0] < np.nanmax(values)


def quoted(texts: Sequence[str], form: str = "“{}”") -> list[str]:
    """The ledger goes into reports, so what may be a name, a record number or a remark is only pointed to."""
    distinct = list(dict.fromkeys(texts))
    shown = [text for text in distinct if not _PERSONAL.search(text)][:_MOST_QUOTED]
    listed = [form.format(text) for text in shown]
    return listed if len(shown) == len(distinct) else [*listed, "other text"]


def _answers(column: Column, texts: list[str], values: Floats | None) -> list[Answer]:
    answers = []
    units = {Written.of(text).unit for text in texts}
    if column.known and not column.known.unit and len(units) == 1 and (unit := units.pop()):
        answers.append(column.answer(f"The model's unit is {unit}", "units", unit))
    if len(texts) <= _MOST_OFFERED:
        words = [text for text in texts if not re.search(r"\d", text)]
        if values is not None:
            answers += [column.answer(f"“{word}” is 0", "meanings", {word: "0"}) for word in words]
        if len(texts) > 1:
            answers += [column.answer(f"“{text}” is missing", "missing", [text]) for text in texts]
    answers.append(column.answer("Declare missing", "missing", texts))
    if not (column.known or column.entry.part):
        answers.append(column.answer("Read as a category", "kinds", "category"))
    return answers


def report_fractions(column: Column, values: Floats, is_bare: Bools) -> None:
    """A bare 0.55 beside 28% may be 55%."""
    bare, signed = values[is_bare], values[~is_bare & ~np.isnan(values)]
    fractions = is_bare & (values > 0) & (values < 1) & ~np.isin(values, as_numbers(column.edits.real))
    if fractions.any() and len(signed) and signed.min() > 1 and np.median(bare) < 1:
        real = column.answer("Keep as real", "real", list(map(str, np.unique(values[fractions]))))
        column.report(_FRACTIONS, column.rows[fractions], [real], n=fractions.sum())


def marked(values: Floats, is_unread: Bools) -> Floats:
    """For a frame that leaves without its ledger: its gaps remember which of them held something."""
    bits = values.view(np.uint64)
    return np.where(is_unread & np.isnan(values), _MARK, bits).view(float)


def report_marked(column: Column, values: Floats) -> None:
    if column.known and len(rows := column.rows[values.view(np.uint64) == _MARK]):
        column.report(_MARKED, rows, n=len(rows))
