"""The steps that bring in other files: one below another, or side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from medsel_core.arrays import Ints
from medsel_core.data.cells import limits
from medsel_core.data.conform.levels import spellings
from medsel_core.data.findings import REMARK, WARNING, Finding, Wording
from medsel_core.data.overrides import Kind
from medsel_core.data.prepare.draft import Draft, existing
from medsel_core.data.prepare.formulas import values
from medsel_core.data.prepare.formulas.syntax import column_named
from medsel_core.data.prepare.steps import Join, Stack
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.wording import as_text, plural

_NOT_IN_ALL = Wording("not_in_every_file", "Not in every file, so missing in the rows of the others: {names}.")
_SHARED_KEYS = Wording(
    "shared_identifiers",
    "{column}: {n:value} found in more than one file. If these are different patients, number them apart.",
    "caution",
)
_MATCHES = Wording("joined", "{text}")


def stack(draft: Draft, step: Stack, others: Mapping[str, Table], own_name: str) -> None:
    frames, kinds = {own_name: draft.frame}, [draft.kinds.copy()]
    for file in step.files:
        if file in frames:
            raise InputError(f"{file} is already in the table; choose another file.")
        table = others[file]
        spelt = {name.casefold(): name for name in draft.kinds if name not in table.kinds}
        names = {name: name if name in draft.kinds else spelt.pop(name.casefold(), name) for name in table.kinds}
        frames[file] = table.frame.rename(columns=names)
        kinds.append({names[name]: kind for name, kind in table.kinds.items()})
        draft.kinds |= {name: kind for name, kind in kinds[-1].items() if name not in draft.kinds}
        draft.findings += _ledger_of(file, table)
        draft.barred |= {names[name]: _unsettled_in(file) for name in table.waiting}
    sizes = [len(frame) for frame in frames.values()]
    limits.check_shape(sum(sizes), len(draft.kinds))
    origin = pd.Categorical.from_codes(np.repeat(np.arange(len(sizes)), sizes), list(frames))

    columns = {}
    for name in draft.kinds:
        parts = {file: frame[name] for file, frame in frames.items() if name in frame and frame[name].notna().any()}
        found = {each[name] for each, file in zip(kinds, frames, strict=True) if file in parts}
        draft.kinds[name] = _common_kind(name, found or {draft.kinds[name]}, parts)
        column = _one_below_another(list(parts.values()), draft.kinds[name])
        columns[name] = column.set_axis(np.flatnonzero(origin.isin(list(parts)))).reindex(range(sum(sizes)))
        if draft.kinds[name] == "identifier":
            files = pd.Series(origin.codes).groupby(columns[name]).nunique()
            shared = int((files > 1).sum())
            if shared:
                draft.findings.append(_SHARED_KEYS(name, n=shared))
    partial = [name for name in draft.kinds if not all(name in each for each in kinds)]
    if partial:
        draft.findings.append(_NOT_IN_ALL(names=partial))

    draft.frame = pd.DataFrame(columns)
    draft.rows = np.concatenate([draft.rows, draft.rows.max() + 1 + np.arange(sum(sizes[1:]))])
    source = draft.unused("source", "file")
    draft.add(source, origin, "category")
    draft.barred[source] = "only says which file a row came from"


def _common_kind(name: str, found: set[Kind], parts: Mapping[str, pd.Series]) -> Kind:
    are_dates = {pd.api.types.is_datetime64_dtype(part) for part in parts.values()}
    has_words = found == {"number", "category"} and not all(map(_are_codes, parts.values()))
    if len(are_dates) > 1 or has_words or found >= {"number", "text"}:
        raise InputError(f"{name} is a {' in one file and a '.join(sorted(found))} in another; write it alike in all.")
    return min(found, key=("identifier", "text", "category", "number", "date").index)


def _are_codes(part: pd.Series) -> bool:
    return bool(pd.to_numeric(part.dropna().astype(object), errors="coerce").notna().all())


def _one_below_another(parts: Sequence[pd.Series], kind: Kind) -> pd.Series:
    if not parts:
        return pd.Series([], dtype={"category": "category", "date": "datetime64[us]"}.get(kind, float))
    if len({str(part.dtype) for part in parts}) == 1 and kind != "category":
        return pd.concat(parts)
    levels = [values.from_column(part.astype("category")) for part in parts]
    if kind != "category":
        return pd.concat(pd.Series(each).astype("str") for each in levels)
    order: list[str] = []
    codes = []
    for each in levels:
        spelt = spellings(dict.fromkeys(each.categories, 1), order)
        order = list(dict.fromkeys([*order, *spelt.values()]))
        codes.append(values.recoded(each, list(spelt.values()), order))
    keeps_order = levels[0].ordered and len(order) == len(levels[0].categories)
    return pd.Series(pd.Categorical.from_codes(np.concatenate(codes), order, ordered=keeps_order))


def _unsettled_in(file: str) -> str:
    return f"has cells in {file} that could not be read for certain"


def _ledger_of(file: str, table: Table) -> list[Finding]:
    """As sentences alone: their answers are for another file than the study's."""
    doubts = set(table.cautions)
    return [(WARNING if note in doubts else REMARK)(text=f"{file}: {note}") for note in table.notes]


@dataclass(frozen=True, eq=False)
class Matches:
    """Each row's key as a number, which is -1 where it has a gap."""

    file: str
    here: Ints
    there: Ints

    @classmethod
    def of(cls, frame: pd.DataFrame, other: pd.DataFrame, file: str, on: Sequence[tuple[str, str]]) -> Matches:
        keys = [
            _comparable(frame[existing(here, list(frame))], other[existing(there, list(other), file)])
            for here, there in on
        ]
        codes = pd.DataFrame(dict(enumerate(keys))).groupby(list(range(len(keys))), sort=False).ngroup()
        numbers = codes.fillna(-1).to_numpy(np.int64)
        return cls(file, numbers[: len(frame)], numbers[len(frame) :])

    @property
    def partners(self) -> Ints:
        """How many of the other file's rows each row here meets."""
        counts = np.bincount(self.there[self.there >= 0], minlength=self.here.max() + 1)
        return np.append(counts, 0)[self.here]

    @property
    def repeated(self) -> int:
        return len(np.unique(self.here[self.partners > 1]))

    @property
    def sentence(self) -> str:
        partners = self.partners
        unused = int((~np.isin(self.there, self.here[self.here >= 0])).sum())
        keys, rows = np.unique(self.here[self.here >= 0], return_counts=True)
        return (
            f"{plural(int((partners > 0).sum()), 'row')} found a match in {self.file}, and {(partners == 0).sum():,} "
            f"found none; {plural(unused, 'row')} of {self.file} matched nothing. Repeated keys: "
            f"{len(keys[rows > 1]):,} here, and {self.repeated:,} of those matched in {self.file}."
        )


def _comparable(here: pd.Series, there: pd.Series) -> np.ndarray:
    """Letter case does not part two keys. Nor do leading zeros, where one file holds numbers and so has lost them."""
    are_numbers = [pd.api.types.is_numeric_dtype(side) for side in (here, there)]
    if all(are_numbers) or all(map(pd.api.types.is_datetime64_dtype, (here, there))):
        return np.concatenate([here, there])
    codes, distinct = pd.factorize(np.concatenate([here.astype(object), there.astype(object)]))
    texts = [as_text(key).strip().casefold() for key in distinct]
    if any(are_numbers):
        texts = [text.lstrip("0") if text.isdecimal() else text for text in texts]
    return np.array([*texts, None], object)[codes]


def join(draft: Draft, step: Join, other: Table) -> None:
    matches = Matches.of(draft.frame, other.frame, step.file, step.on)
    partners = matches.partners
    if not partners.any():
        raise InputError(f"No row finds a match in {step.file}; check that the keys are the same thing in both files.")
    if matches.repeated and step.repeats == "refuse":
        raise InputError(
            f"{matches.sentence} Taking them all would turn {plural(len(partners), 'row')} into "
            f"{np.maximum(partners, 1).sum():,}; choose which of the repeats to take: first, last or all."
        )
    theirs = pd.DataFrame({"key": matches.there, "there": np.arange(len(matches.there))})[matches.there >= 0]
    if step.repeats == "all":
        limits.check_shape(int(np.maximum(partners, 1).sum()), len(draft.kinds) + len(other.kinds))
    else:
        theirs = theirs.drop_duplicates("key", keep="last" if step.repeats == "last" else "first")
    ours = pd.DataFrame({"key": matches.here, "here": np.arange(len(partners))})
    pairs = ours.merge(theirs, on="key", how="inner" if step.matched_only else "left")

    keys = {column_named(there, other.kinds) for _, there in step.on}
    names = {name: draft.unused(name, step.file) for name in other.kinds if name not in keys}
    added = other.frame[list(names)].reindex(pairs["there"].fillna(-1).astype(int)).reset_index(drop=True)
    draft.keep(pairs["here"].to_numpy())
    draft.frame = pd.concat([draft.frame, added.rename(columns=names)], axis=1)
    draft.kinds |= {new: other.kinds[old] for old, new in names.items()}
    draft.findings += [_MATCHES(text=matches.sentence), *_ledger_of(step.file, other)]
    draft.barred |= {names[name]: _unsettled_in(step.file) for name in other.waiting if name in names}
    if step.repeats == "all" and matches.repeated:
        draft.patient = draft.patient or draft.named(step.on[0][0])
