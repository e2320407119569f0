"""The dictionary as rows of text: what the Data page edits, and what medsel's own dictionary file holds."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, get_args

from medsel_core.data.dictionary.entries import Entry
from medsel_core.data.overrides import (
    EVERY_COLUMN,
    KINDS,
    DateOrder,
    Decimal,
    Declared,
    ReadOptions,
    range_text,
    typed_range,
)
from medsel_core.errors import InputError
from medsel_core.settings import split_list, typed
from medsel_core.wording import listing

NAME, LABEL, KIND, UNIT, LEVELS, ORDERED = "Name", "Label", "Kind", "Unit", "Levels", "Ordered"
SPELLINGS, MISSING, VALID, REAL, FORMAT = "Spellings", "Codes for missing", "Valid range", "Real values", "Format"
HEADINGS = (NAME, LABEL, KIND, UNIT, LEVELS, ORDERED, SPELLINGS, MISSING, VALID, REAL, FORMAT)
MARKS, DATE_ORDERS = get_args(Decimal), get_args(DateOrder)
YES, NO = "yes", "no"
_CHOICES = {KIND: KINDS, ORDERED: (YES, NO), FORMAT: (*MARKS, *DATE_ORDERS)}

Row = Mapping[str, str]


def row_of(entry: Entry, options: ReadOptions) -> dict[str, str]:
    edits = options.edits(entry.plain_name, entry.source)
    row = dict.fromkeys(HEADINGS, "") | {NAME: entry.plain_name, LABEL: entry.label, KIND: entry.kind}
    if edits.unit or entry.name != entry.plain_name:  # one that the cells imply, as 38+2 does, must rename nothing
        row[UNIT] = entry.unit
    if entry.levels:
        row |= {LEVELS: _listed(entry.levels), ORDERED: YES if entry.ordered else NO}
    if entry.valid:
        row[VALID] = range_text(entry.valid)
    if entry.kind in ("number", "date"):
        row[FORMAT] = (edits.mark if entry.kind == "number" else edits.dates) or ""
    spellings = (_pair(text, meaning) for text, meaning in entry.spellings if text != meaning)
    return row | {SPELLINGS: _listed(spellings), MISSING: _listed(entry.missing), REAL: _listed(edits.real)}


def declared_in(row: Row) -> Declared:
    """A row of a dictionary file. Levels, or words for codes, make a category of what was saved as a number."""
    kind, ordered, form = (_chosen(row, heading) for heading in (KIND, ORDERED, FORMAT))
    levels, spellings = split_list(row[LEVELS]), _pairs(row[SPELLINGS])
    meanings = {text: meaning for text, meaning in spellings.items() if meaning}
    if kind in (None, "number") and (levels or any(meaning[0].isalpha() for meaning in meanings.values())):
        kind = "category"
    declared = Declared(
        kind,
        missing=(*split_list(row[MISSING]), *(text for text in spellings if text not in meanings)),
        real=tuple(split_list(row[REAL])),
        unit=row[UNIT],
        valid=typed_range(row[VALID]) if row[VALID] else None,
        label=row[LABEL],
        mark=form if form in MARKS else None,
        dates=form if form in DATE_ORDERS else None,
    )
    if kind != "category" or not levels:
        return replace(declared, meanings=meanings)
    place = {level: i for i, level in enumerate(levels)}
    choices = {level: level for level in levels if level not in meanings.values()} | meanings
    in_order = dict(sorted(choices.items(), key=lambda choice: place.get(choice[1], len(place))))
    return replace(declared, choices=in_order, ordered=ordered and ordered == YES)


def edited(options: ReadOptions, before: Row, after: Row) -> ReadOptions:
    """The options that say what the user has changed in one row. An emptied cell returns to the proposal."""
    name, changed = before[NAME], {heading for heading in after if after[heading] != before[heading]}
    changes: dict[str, Any] = {}
    for heading, option in ((LABEL, "labels"), (KIND, "kinds"), (UNIT, "units")):
        if heading in changed:
            changes[option] = after[heading].strip()
    if VALID in changed:
        changes["valid"] = typed_range(after[VALID]) if after[VALID].strip() else None
    if SPELLINGS in changed:
        changes["meanings"] = _meanings(options.meanings.get(name, {}), before, after)
    if changed & {MISSING, REAL}:
        changes |= _codes(options, before, after)
    if changed & {LEVELS, ORDERED}:
        changes["orders"] = tuple(split_list(after[LEVELS]))
    elif after[KIND] not in (before[KIND], "category"):
        changes["orders"] = None
    options = options.with_column(name, **changes)
    if ORDERED in changed and after[ORDERED] == NO:
        return replace(options, orders=options.orders | {name: ()})
    return options


def _meanings(said: Mapping[str, str], before: Row, after: Row) -> dict[str, str]:
    """Deleting a pair takes back the user's own, and parts two spellings that medsel had joined."""
    old, new = _pairs(before[SPELLINGS]), _pairs(after[SPELLINGS])
    kept = {text: meaning for text, meaning in said.items() if text in new or text not in old}
    parted = {text: text for text in old if text not in new and text not in said and after[KIND] == "category"}
    return kept | parted | {text: meaning for text, meaning in new.items() if old.get(text) != meaning}


def _codes(options: ReadOptions, before: Row, after: Row) -> dict[str, tuple[str, ...]]:
    """Deleting a code that a dictionary file declares makes it a real value."""
    name, old, new = before[NAME], split_list(before[MISSING]), split_list(after[MISSING])
    own, everywhere = options.missing.get(name, ()), options.missing.get(EVERY_COLUMN, ())
    revoked = [code for code in old if code not in (*new, *own, *everywhere)]
    return {
        "missing": tuple(code for code in new if code in own or code not in old),
        "real": tuple(code for code in (*split_list(after[REAL]), *revoked) if code not in new),
    }


def _chosen(row: Row, heading: str) -> Any:
    word, choices = row[heading].lower(), _CHOICES[heading]
    if word and word not in choices:
        raise InputError(f"{row[heading]} is not a choice under {heading}; write {listing(choices, last='or')}.")
    return word or None


def _listed(items: Iterable[str]) -> str:
    """With a space after each comma, or a spreadsheet would take 99,999 for one number."""
    return ", ".join(typed([item]) for item in items)


def _pair(text: str, meaning: str) -> str:
    return f"{text} {'→' if '=' in text else '='} {meaning}"


def _pairs(cell: str) -> dict[str, str]:
    pairs = {}
    for item in split_list(cell):
        text, sign, meaning = item.partition("→" if "→" in item else "=")
        if not (sign and text.strip()):
            raise InputError(f"“{item}” does not say what a text means; write it as none = 0, or as M = male.")
        pairs[text.strip()] = meaning.strip()
    return pairs
