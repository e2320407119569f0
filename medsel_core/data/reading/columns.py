"""Give each raw column its kind and clean it: by the user's word, else as an earlier file was, else by its looks."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from medsel_core.arrays import Floats
from medsel_core.data.cleaning import Cleaning, ColumnCleaning
from medsel_core.data.kinds import kind_of_numbers, kind_of_words
from medsel_core.data.overrides import EVERY_COLUMN, Kind, ReadOptions
from medsel_core.data.reading import dates
from medsel_core.data.reading.ledger import Ledger
from medsel_core.data.reading.levels import spellings, usual_order
from medsel_core.data.reading.numbers import Marks, TypedNumbers, halves, matching, pair_parts, plain_numbers
from medsel_core.data.reading.raw import RawColumn, RawTable, distinct_names
from medsel_core.data.reading.suspects import suspect_values
from medsel_core.data.reading.words import BLANKS, UNIT, as_typed, folded, tidy
from medsel_core.data.table import Suspect, Table
from medsel_core.errors import InputError
from medsel_core.wording import as_text, exact, listing, plural

_BLANKS = pa.array(BLANKS)
_HALF = {"systolic": 0, "diastolic": 1, "first": 0, "second": 1}
_FORM_STATUS = {"0": "Incomplete", "1": "Unverified", "2": "Complete"}
Cleaned = tuple[Any, ColumnCleaning]  # a column's values, and how they came about


def clean(name: str, raw: RawTable, options: ReadOptions, like: Cleaning | None, ledger: Ledger) -> Table:
    cleaner = _Cleaner(raw, options, like or Cleaning(), ledger)
    cleaned = [each for column in cleaner.columns for each in cleaner.clean(column)]
    if unknown := options.columns - {name for _, how in cleaned for name in (how.source, how.plain_name)}:
        raise InputError(
            f"There is no column {min(unknown)}; the columns are {listing(h.plain_name for _, h in cleaned)}."
        )
    names = distinct_names([how.name for _, how in cleaned], ledger)
    hows = tuple(
        how if how.name == new else replace(how, name=new) for new, (_, how) in zip(names, cleaned, strict=True)
    )
    return Table(
        name,
        pd.DataFrame(dict(zip(names, (values for values, _ in cleaned), strict=True))),
        {how.name: how.kind for how in hows},
        notes=(*(suspect.note for suspect in cleaner.suspects), *ledger.notes()),
        suspects=tuple(cleaner.suspects),
        cautions=tuple(ledger.cautions),
        layout=raw.layout,
        options=options,
        cleaning=Cleaning(hows),
    )


class _Cleaner:
    def __init__(self, raw: RawTable, options: ReadOptions, like: Cleaning, ledger: Ledger) -> None:
        self.rows, self.options, self.ledger = raw.rows, options, ledger
        self.suspects: list[Suspect] = []
        self.names = {column.name for column in raw.columns}
        self.is_redcap = bool(self.names & {"record_id", "redcap_event_name"})
        self.earlier = {folded(name): how for how in like.columns for name in (how.plain_name, how.name)}
        self.earlier_pairs = {folded(how.source): how.part for how in like.columns if how.part}
        self.plain: dict[str, Floats | None] = {}
        self.columns = [self._without_blanks(column) for column in raw.columns]
        texts = {column.name: column.values for column in self.columns if isinstance(column.values, pa.Array)}
        unusual = [cells for name, cells in texts.items() if self.plain[name] is None]
        self.marks = Marks(options.decimal, list(texts.values()), unusual, raw.layout.separator == "semicolon")

    def _without_blanks(self, column: RawColumn) -> RawColumn:
        if not isinstance(cells := column.values, pa.Array):
            return column
        self.plain[column.name] = plain_numbers(cells)
        if self.plain[column.name] is None and (blank := pc.is_in(cells, _BLANKS)).true_count:
            marks = listing(sorted(cells.filter(blank).unique().to_pylist()), last="or")
            self.ledger.count(column.name, blank.true_count, f"marked {marks} set to missing")
            column = replace(column, values=pc.if_else(blank, None, cells))
            self.plain[column.name] = plain_numbers(column.values)
        return column

    def clean(self, column: RawColumn) -> Iterator[Cleaned]:
        if not (parts := self._parts(column)):
            yield self._clean(column, column.name, "")
            return
        names = [f"{column.name} {part}" for part in parts]
        self.ledger.count(column.name, len(column.values) - column.values.null_count, f"split into {listing(names)}")
        for name, part, cells in zip(names, parts, halves(column.values), strict=True):
            yield self._clean(RawColumn(name, cells), column.name, part)

    def _parts(self, column: RawColumn) -> tuple[str, ...]:
        if self.options.kinds.get(column.name, "number") != "number" or not isinstance(column.values, pa.Array):
            return ()
        if part := self.earlier_pairs.get(folded(column.name)):
            return ("first", "second") if part in ("first", "second") else ("systolic", "diastolic")
        is_settled = self.plain[column.name] is not None or folded(column.name) in self.earlier
        return () if is_settled else pair_parts(column.name, column.values)

    def _clean(self, column: RawColumn, source: str, part: str) -> Cleaned:
        name, options = column.name, self.options
        how = ColumnCleaning(name, source, "number", part)
        kind: Kind | None = options.kinds.get(name) or ("category" if name in options.orders else None)
        if earlier := self.earlier.get(folded(name)):
            how, kind = replace(earlier, source=source, part=part), kind or earlier.kind
        if name in options.kinds:
            self.ledger.sentences.append(f"{name}: read as {options.kinds[name]}, as you chose.")
        if options.missing:
            declared = (
                code for key in dict.fromkeys((EVERY_COLUMN, source, name)) for code in options.missing.get(key, ())
            )
            how = replace(how, missing=tuple(dict.fromkeys([*how.missing, *map(as_text, declared)])))
        if self.is_redcap and name.endswith("_complete") and not column.labels:
            column = replace(column, labels=_FORM_STATUS)

        values, how = self._typed(self._without_declared(column, how), how, kind or ("number" if part else None))
        if unit := options.units.get(name, options.units.get(source)):
            how = replace(how, unit=tidy(unit))
            self.ledger.sentences.append(f"{name}: labelled with the unit {how.unit}; the values are unchanged.")
        if how.unit and (unit or not earlier):
            how = replace(how, name=_with_unit(name, how.unit))
        return values, how

    def _without_declared(self, column: RawColumn, how: ColumnCleaning) -> RawColumn:
        """Numeric codes are matched again once the column is read as numbers, so that 999 also finds 999.0."""
        if not how.missing or not isinstance(cells := column.values, pa.Array):
            return column
        codes = {folded(code) for code in how.missing}
        found = [text for text in cells.drop_null().unique().to_pylist() if folded(as_typed(text)) in codes]
        declared = pc.is_in(cells, pa.array(found, pa.string()))
        self._count_declared(column.name, declared.true_count, how)
        cells = pc.if_else(declared, None, cells)
        self.plain[column.name] = plain_numbers(cells)
        return replace(column, values=cells)

    def _count_declared(self, name: str, values: int, how: ColumnCleaning) -> None:
        self.ledger.count(name, values, f"declared missing ({listing(how.missing, last='or')}) set to missing")

    def _typed(self, column: RawColumn, how: ColumnCleaning, kind: Kind | None) -> Cleaned:
        name, values = column.name, column.values
        if isinstance(values, np.ndarray) and values.dtype.kind == "M" and kind in (None, "date"):
            return values, replace(how, kind="date")
        if column.labels and kind is None and self._is_labelled(column, how):
            kind = "category"
        if kind in (None, "number", "date") and (found := self._numbers(column, how, kind)):
            numbers, how = found
            known = numbers[~np.isnan(numbers)]
            kind = kind or ("date" if dates.are_serial_dates(name, known) else kind_of_numbers(name, known))
            if kind == "date":
                return dates.from_serial(name, numbers, self.ledger), replace(how, kind=kind)
            if kind == "number":
                self._raise_suspects(name, known)
                return numbers, how if how.kind == kind else replace(how, kind=kind)
            if kind == "identifier" and not (
                isinstance(values, pa.Array) and matching(values, r"^0\d|\d{16}|[^\d.]").any()
            ):
                return numbers, replace(how, kind=kind)
            if kind == "category":
                self.ledger.count(name, len(known), "taken as codes for categories, not as amounts")
                column = replace(column, values=numbers)
        cells = _as_cells(column.values)
        if kind == "date" or (kind is None and dates.are_dates(cells)):
            return dates.read_dates(name, cells, self.options.dates, self.rows, self.ledger), replace(how, kind="date")
        return self._words(column, cells, how, kind)

    def _is_labelled(self, column: RawColumn, how: ColumnCleaning) -> bool:
        """A score with only its ends labelled stays a number."""
        codes = set(_as_cells(column.values).drop_null().unique().to_pylist()) - set(how.missing)
        is_word_list = all(code == label for code, label in column.labels.items())
        if is_word_list and codes and kind_of_words(column.name, sorted(codes), len(self.rows)) == "identifier":
            return False
        return is_word_list or (bool(codes) and codes <= set(column.labels))

    def _numbers(
        self, column: RawColumn, how: ColumnCleaning, kind: Kind | None
    ) -> tuple[Floats, ColumnCleaning] | None:
        name, cells = column.name, column.values
        if isinstance(cells, np.ndarray) and cells.dtype.kind == "f":
            numbers = cells
        elif (plain := self.plain.get(name)) is not None and self.marks.points_are_plain:
            numbers = plain
        else:
            typed = TypedNumbers(name, _as_cells(cells))
            is_personal = kind is None and plain is None and kind_of_words(name, ["a", "b", "c"], 3) == "identifier"
            if kind != "number" and plain is None and (is_personal or kind == "date" or not typed.are_numbers()):
                return None
            unit = how.unit or ("" if folded(name) in self.earlier else typed.common_unit())
            numbers, undetected = typed.values(
                self.options.units.get(name, unit), how.undetected, self.marks, self.rows, self.ledger
            )
            how = replace(how, unit=unit, undetected=undetected)
        if not np.isfinite(numbers).all():
            gaps = cells.null_count if isinstance(cells, pa.Array) and self.plain.get(name) is not None else None
            self.ledger.count(name, 0 if gaps is None else np.isnan(numbers).sum() - gaps, "marked NaN set to missing")
            self.ledger.count(name, np.isinf(numbers).sum(), "of infinite size set to missing")
            numbers = np.where(np.isfinite(numbers), numbers, np.nan)
        if how.missing:
            declared = np.isin(
                numbers, pd.to_numeric([code.replace(",", ".") for code in how.missing], errors="coerce")
            )
            self._count_declared(name, declared.sum(), how)
            numbers = np.where(declared, np.nan, numbers)
        return numbers, how

    def _raise_suspects(self, name: str, known: Floats) -> None:
        for values, why in suspect_values(name, known):
            texts = tuple(map(exact, values))
            found, n = f"of {listing(texts, last='or')}", int(np.isin(known, values).sum())
            if set(texts) <= set(map(as_text, self.options.real.get(name, ()))):
                self.ledger.count(name, n, f"{found} confirmed as real")
            else:
                note = f"{name}: {plural(n, 'value')} {found}, {why}; used as {'they stand' if n > 1 else 'it stands'}."
                self.suspects.append(Suspect(name, texts, note))

    def _words(self, column: RawColumn, cells: pa.Array, how: ColumnCleaning, kind: Kind | None) -> Cleaned:
        name, coded = column.name, cells.dictionary_encode()
        texts = [tidy(as_typed(text)) for text in coded.dictionary.to_pylist()]
        codes = coded.indices.fill_null(len(texts)).to_numpy()
        kind = kind or kind_of_words(name, list(dict.fromkeys(map(str.casefold, texts))), len(cells) - cells.null_count)
        if kind != "category":
            return pd.array(pa.array(texts, pa.string()).take(coded.indices), dtype="str"), replace(how, kind=kind)

        sizes = np.bincount(codes, minlength=len(texts) + 1)[:-1].tolist()
        labels = {code: label for code, label in (column.labels or dict(how.labels)).items() if code != label}
        declared = {folded(code) for code in how.missing}
        words: list[str | None] = [labels.get(text, text) for text in texts]
        counts: Counter[str] = Counter()
        for i, (text, n) in enumerate(zip(texts, sizes, strict=True)):
            if not text or {folded(text), folded(labels.get(text, text))} & declared:
                words[i] = None
                self._count_declared(name, n * bool(text), how)
            else:
                counts[labels.get(text, text)] += n
                self.ledger.count(name, n * (text in labels), "shown by the labels of their codes")
        level_of = spellings(counts, how.levels)
        for word, level in level_of.items():
            self.ledger.count(name, counts[word] * (word != level), f"in another spelling joined to “{level}”")

        levels, ordered = self._order(column, how, set(level_of.values()))
        place = {level: i for i, level in enumerate(levels)}
        positions = np.array([*(place[level_of[word]] if word else -1 for word in words), -1])[codes]
        how = replace(how, kind="category", levels=tuple(levels), ordered=ordered, labels=tuple(labels.items()))
        return pd.Categorical.from_codes(positions, pd.Index(levels, dtype="str"), ordered), how

    def _order(self, column: RawColumn, how: ColumnCleaning, present: set[str]) -> tuple[list[str], bool]:
        name = column.name
        if name in self.options.orders:
            spelt = spellings({as_text(level): 1 for level in self.options.orders[name]}, sorted(present))
            if lacking := present - set(spelt.values()):
                raise InputError(
                    f"The order for {name} lacks {listing(sorted(lacking))}; list every level, or declare it missing."
                )
            levels, ordered = [level for level in dict.fromkeys(spelt.values()) if level in present], True
        elif how.levels:
            return [*how.levels, *sorted(present - set(how.levels))], how.ordered
        else:
            listed = [label for label in dict.fromkeys(column.labels.values()) if label in present]
            usual = None if column.ordered else usual_order(sorted(present))
            levels = usual or [*listed, *sorted(present - set(listed), key=_naturally)]
            ordered = bool(usual) or column.ordered
        if ordered:
            self.ledger.sentences.append(f"{name}: levels ordered as {' < '.join(levels)}.")
        return levels, ordered


def _naturally(level: str) -> tuple[int, str]:
    return len(level) if level.isdigit() else 99, level


def _as_cells(values: np.ndarray | pa.Array) -> pa.Array:
    if isinstance(values, pa.Array):
        return values
    codes, distinct = pd.factorize(values)
    texts = (
        np.datetime_as_string(distinct, "auto").tolist() if values.dtype.kind == "M" else list(map(as_text, distinct))
    )
    return pa.array(texts, pa.string()).take(pa.array(codes, mask=codes < 0))


def _with_unit(name: str, unit: str) -> str:
    stated = re.fullmatch(r"(.+?) ?[(\[](.+)[)\]]", name)
    return f"{stated[1] if stated and (stated[2] == unit or UNIT.fullmatch(stated[2])) else name} ({unit})"
