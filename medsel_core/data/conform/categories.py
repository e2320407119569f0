"""Make a category of a column: labels for codes, one spelling for each level, and their order."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import permutations

import numpy as np
import pandas as pd

from medsel_core.arrays import Ints
from medsel_core.data.cells.words import NO_RESULT, TICK, as_typed, folded, is_a_visit, tidy
from medsel_core.data.conform import unread
from medsel_core.data.conform.codes import as_known, is_code
from medsel_core.data.conform.column import Column
from medsel_core.data.conform.levels import spellings, strays_beside_a_pair
from medsel_core.data.conform.missing import as_declared
from medsel_core.data.conform.scales import scale_among, usual_order
from medsel_core.data.conform.written import Written, as_numbers
from medsel_core.data.dictionary.kinds import MOST_LEVELS, kind_of_words
from medsel_core.data.findings import Answer, Wording
from medsel_core.data.overrides import AS_MISSING
from medsel_core.errors import InputError
from medsel_core.wording import as_text, listing

_FEW_CODES = 12
_MOST_STRAYS = 3
_OF_A_TEST = re.compile(r"^\d ?\+$|\+\+|^1 ?: ?\d")  # pluses and titres
_ORDERED = Wording("ordered", "{column}: levels ordered as {order}.")
_IDLE = Wording("idle_meaning", "{column}: the file has no level {texts:or} to match.")
_STRAY_ANSWER = Wording(
    "stray_answer",
    "{column}: “{text}” ({n:value}) is neither {pair:nor}, and counts as a level of its own until you say otherwise.",
    "caution",
)
_UNDECLARED = Wording(
    "undeclared_level",
    "{column}: the dictionary has no level {quoted:or} ({n:value}); each counts as a level of its own until you say "
    "otherwise.",
    "caution",
)


def names_levels(column: Column) -> bool:
    """Whether the user has given words for its codes."""
    return any(meaning and not Written.of(meaning).digits for meaning in column.edits.meanings.values())


def declares_levels(column: Column) -> bool:
    """By the file's labels and measurement level, or by the user's. A score with only its ends labelled has none."""
    labels, measure = column.raw.labels, column.raw.measure
    if names_levels(column):
        return True
    if not (labels or measure == "nominal"):
        return False
    codes = set(column.texts()) - set(column.edits.missing)
    if labels and all(code == label for code, label in labels.items()):
        return not codes or kind_of_words(column.name, sorted(codes), len(column.rows)) != "identifier"
    if not codes or codes <= labels.keys():
        return bool(codes)
    if measure not in ("nominal", "ordinal") or not all(map(is_code, codes)):
        return False
    if not labels:  # SPSS calls any short column nominal, so this needs codes that repeat
        return 2 < len(codes) <= min(_FEW_CODES, len(column.rows) / 2)
    return len(codes) <= MOST_LEVELS and (measure == "nominal" or len(codes & labels.keys()) > len(codes) / 2)


def read_levels(column: Column, texts: list[str], codes: Ints) -> pd.Categorical:
    """`codes` index `texts`, with one past the end for a gap."""
    counts: Counter[str] = Counter()
    for text, n in zip(texts, np.bincount(codes, minlength=len(texts)).tolist(), strict=False):
        counts[text] += n
    labels = column.raw.labels if any(code != label for code, label in column.raw.labels.items()) else {}
    word_of = _words(column, counts, labels)
    found = _regrouped(counts, word_of)
    said = _said(column, found, {code: word_of[code] for code in word_of if code in labels})

    def rows_of(words: set[str]) -> Ints:
        return column.rows[np.array([*(word_of.get(text) in words for text in texts), False])[codes]]

    if column.known and column.known.levels:
        level_of = as_known(column, found, said, labels, rows_of)
        levels, ordered = list(column.known.levels), column.known.ordered
    else:
        level_of = {word: word for word in found} | said
        for word, level in said.items():
            column.count(found[word], f"of “{word}” read as {level or 'missing'}, as declared")
        sizes = _regrouped(found, level_of)
        levels, ordered = _proposed_levels(column, sizes)
        lost = [text for text in column.texts() if _is_lost(text, word_of, said, levels)]
        unread.report_texts(column, lost, None, _places(column, sizes, levels) if lost else ())
        _ask_about_strays(column, {level: sizes[level] for level in levels})
        meant = {text: level_of[word] for text, word in word_of.items() if level_of[word] != text}
        column.describe(spellings=tuple((labels | column.edits.meanings | meant).items()))

    column.describe(levels=tuple(levels), ordered=ordered)
    place = {level: i for i, level in enumerate(levels)}
    positions = [place.get(level_of[word_of[text]], -1) if text in word_of else -1 for text in texts]
    return pd.Categorical.from_codes(np.array([*positions, -1])[codes], pd.Index(levels, dtype="str"), ordered)


def _is_lost(cell: str, word_of: Mapping[str, str], said: Mapping[str, str], levels: list[str]) -> bool:
    word = word_of.get(tidy(as_typed(cell)))
    return word is not None and said.get(word, word) not in (*levels, AS_MISSING)


def _regrouped(counts: Mapping[str, int], group_of: Mapping[str, str]) -> Counter[str]:
    sizes: Counter[str] = Counter()
    for text, group in group_of.items():
        if group:
            sizes[group] += counts[text]
    return sizes


def _words(column: Column, counts: Counter[str], labels: Mapping[str, str]) -> dict[str, str]:
    """Each text that is not missing -> its label, if it has one, in the spelling that its level will have."""
    known = column.known.levels if column.known else ()
    codes = column.edits.missing if known else column.entry.missing
    declared = set(map(folded, codes))
    label_of = {}
    for text, n in counts.items():
        label = labels.get(text, text)
        if {folded(text), folded(label)} & declared:
            column.count(n, as_declared(codes))
        elif text:
            label_of[text] = label
            if label != text:
                column.count(n, "shown by the labels of their codes")
    sizes = _regrouped(counts, label_of)
    known = known or tuple(dict.fromkeys(column.declared.choices.values()))
    spelt = spellings(sizes, known, with_digits=not (labels or any(map(is_code, known))))
    spelt |= {word: word for word in sizes if word in column.edits.meanings}  # the user's word outranks a likeness
    for word, level in spelt.items():
        if word != level:
            column.count(sizes[word], f"in another spelling joined to “{level}”")
    return {text: spelt[label] for text, label in label_of.items()}


def _said(column: Column, found: Mapping[str, int], labelled: Mapping[str, str]) -> dict[str, str]:
    """The user's meanings, by the file's own words. A code stands for its label."""
    meanings = {text if text in found else labelled.get(text, text): new for text, new in column.edits.meanings.items()}
    if not column.known:  # a text that means itself is only kept apart from those like it
        meanings = {text: new for text, new in meanings.items() if text != new}
    if not meanings:
        return {}
    spelt = {word: text for word, text in spellings(found, meanings).items() if text in meanings}
    idle = sorted(meanings.keys() - spelt.values())
    if idle and column.known:
        column.report(_IDLE, texts=idle)
    levels = [word for word in found if word not in spelt]
    level_of = spellings(dict.fromkeys(filter(None, meanings.values()), 1), () if column.known else levels)
    return {word: level_of.get(meanings[text], AS_MISSING) for word, text in spelt.items()}


def _proposed_levels(column: Column, sizes: Counter[str]) -> tuple[list[str], bool]:
    """And whether they are ordered. A stray word in a scale is left out, as it would be among numbers."""
    raw, declared = column.raw, column.declared
    if column.edits.order:
        levels = _chosen_order(column, set(sizes))
    elif column.edits.order is not None or declared.ordered is False:
        levels = []
    elif declared.ordered and declared.choices:
        levels = _as_listed(column, _declared_among(column, sizes))
    elif raw.ordered or (raw.measure == "ordinal" and len(sizes) > 2 and raw.labels):
        levels = _as_listed(column, set(sizes))
    else:
        levels = usual_order(sizes) or _scale_with_strays(column, sizes)
    if not levels:
        return _as_listed(column, set(sizes)), False
    column.report(_ORDERED, order=" < ".join(levels))
    return levels, True


def _scale_with_strays(column: Column, sizes: Counter[str]) -> list[str]:
    if column.edits.kind or column.raw.labels or len(sizes) > MOST_LEVELS:
        return []
    scale = scale_among(sizes) or usual_order([level for level in sizes if not NO_RESULT.fullmatch(level)]) or []
    strays = [level for level in sizes if level not in scale]
    if len(strays) > _MOST_STRAYS or any(level in column.edits.real or is_a_visit(level) for level in strays):
        return []
    if any(map(_OF_A_TEST.search, scale)):  # surely a scale, so its other words are asked about, however many
        return scale
    answers = [level for level in strays if TICK.fullmatch(level) or not NO_RESULT.fullmatch(level)]
    return scale if sum(sizes[level] for level in answers) <= 0.15 * sizes.total() else []


def _places(column: Column, sizes: Counter[str], scale: list[str]) -> list[Answer]:
    """An unknown word for negative or trace stands below the first grade."""
    strays = [level for level in sizes if level not in scale]
    first = next((place for place, level in enumerate(scale) if "+" in level or ":" in level), None)
    if first is None or len(strays) > 2 or unread.quoted(strays, "{}") != strays:
        return []
    orders = ([*scale[:first], *each, *scale[first:]] for each in permutations(strays))
    return [column.answer(" < ".join(order), "orders", order) for order in orders]


def _chosen_order(column: Column, present: set[str]) -> list[str]:
    spelt = spellings({as_text(level): 1 for level in column.edits.order or ()}, sorted(present))
    lacking = sorted(present - set(spelt.values()))
    if lacking:
        raise InputError(
            f"The order for {column.name} lacks {listing(lacking)}; list every level, or declare it missing."
        )
    return [level for level in dict.fromkeys(spelt.values()) if level in present]


def _as_listed(column: Column, present: set[str]) -> list[str]:
    """In the order of the file's labels, and of their codes where only some have one."""
    labels = column.raw.labels | column.edits.meanings
    unlabelled = sorted(present - set(labels.values()), key=lambda text: (len(text) if text.isdigit() else 99, text))
    listed = [*labels.items(), *((text, text) for text in unlabelled)]
    if unlabelled and len(as_numbers(code for code, _ in listed)) == len(listed):
        listed.sort(key=lambda each: as_numbers(each[:1]))
    return [level for level in dict.fromkeys(level for _, level in listed) if level in present]


def _declared_among(column: Column, levels: Iterable[str]) -> set[str]:
    return {*column.declared.choices.values(), *column.edits.meanings.values()}.intersection(levels)


def _ask_about_undeclared(column: Column, sizes: Mapping[str, int]) -> None:
    accepted = {*_declared_among(column, sizes), *column.edits.real, *(column.edits.order or ())}
    strays = [level for level in sizes if level not in accepted]
    if strays:
        answers = [
            column.answer("Declare missing", "missing", strays),
            column.answer("Keep as a level", "real", strays),
        ]
        n = sum(sizes[level] for level in strays)
        column.report(_UNDECLARED, column.rows_of(strays), answers, quoted=unread.quoted(strays), n=n)


def _ask_about_strays(column: Column, sizes: Mapping[str, int]) -> None:
    if column.declared.choices:
        _ask_about_undeclared(column, sizes)
    if column.raw.labels:
        return
    pair, strays = strays_beside_a_pair(sizes)
    for text in strays[:_MOST_STRAYS]:
        if text not in column.edits.real:
            answers = [
                column.answer("Declare missing", "missing", [text]),
                *(column.answer(f"It means {level}", "meanings", {text: level}) for level in pair),
                column.answer("Keep as a level", "real", [text]),
            ]
            column.report(_STRAY_ANSWER, column.rows_of([text]), answers, text=text, n=sizes[text], pair=pair)
