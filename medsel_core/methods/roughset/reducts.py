"""Reducts: the least sets of attributes that classify as well as all of them do."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from medsel_core.arrays import Bools, Ints
from medsel_core.methods.roughset.partitions import impurities, mark_subsets, refine
from medsel_core.methods.roughset.table import DecisionTable, as_ratio
from medsel_core.progress import report, stop_requested

MODES = {"flexible": "Flexible", "relabel": "Relabel", "ziarko": "Ziarko"}
ALWAYS_EXACT = 16  # attributes
_RESTARTS = 200
# Work is counted as subsets times rows.
_WORK_TO_ENUMERATE, _WORK_TO_PROVE, _WORK_BETWEEN_REPORTS = 2**27, 2**21, 2**23

Subset = tuple[int, ...]


@dataclass(frozen=True)
class Reducts:
    found: tuple[Subset, ...]  # smallest first
    core: Subset  # the attributes that are in every reduct
    is_exact: bool  # these are all the reducts; otherwise the search was heuristic, or was stopped

    def shares(self, attributes: int) -> list[float]:
        """For each attribute, the share of the reducts that hold it."""
        return (np.bincount(np.concatenate(self.found), minlength=attributes) / len(self.found)).tolist()


class _Partition(NamedTuple):
    mixed: Ints
    rows: int
    blocks: int
    qualifies: bool


class ReductSearch:
    """Each mode asks that the boundary's weight lie in a range; `relabel` asks it of the relabelled table at beta 0."""

    def __init__(self, table: DecisionTable, beta: float, mode: str) -> None:
        if mode == "relabel":
            table, beta = table.relabelled(beta), 0
        self.attributes, self._rows = table.codes.shape
        self._is_monotone = beta == 0  # otherwise a finer partition can have the larger boundary
        self._most = table.finest.boundary_weight(beta)
        self._least = self._most if mode == "ziarko" else 0
        self._problem = (table.codes, table.levels, table.classes, table.weights, table.class_count, *as_ratio(beta))
        everyone = np.array([np.arange(self._rows), np.zeros(self._rows)], dtype=np.int32)
        self._whole = _Partition(everyone, self._rows, 1, False)  # a reduct is never empty

    def all(self, seed: int = 0) -> Reducts:
        """Every reduct where that is quick; otherwise, or after Stop, those that were found."""
        if self.attributes <= ALWAYS_EXACT or self._rows << self.attributes <= _WORK_TO_ENUMERATE:
            found, is_exact = self._enumerate(range(self.attributes))
            found = found or [self.greedy()]
        else:
            found, is_exact = self._restarts(np.random.default_rng(seed)), False
        core = set.intersection(*map(set, found))
        if self._is_monotone and not is_exact:
            core = {a for a in core if not self._by(b for b in range(self.attributes) if b != a).qualifies}
        return Reducts(tuple(sorted(found, key=lambda subset: (len(subset), subset))), tuple(sorted(core)), is_exact)

    def greedy(self, rng: np.random.Generator | None = None, forced: Sequence[int] = ()) -> Subset:
        """Add the most telling attribute until the set qualifies, then drop what it can spare.

        With `rng`, each step chooses among a random third of the attributes. Those `forced` come first, and stay.
        """
        chosen = list(forced)
        partition, rest = self._by(chosen), np.delete(np.arange(self.attributes), chosen)
        while not partition.qualifies:
            offered = rest if rng is None else rng.permutation(rest)[: len(rest) // 3 + 1]
            left = impurities(self._problem, offered, *partition[:3])
            chosen.append(int(offered[(left <= left.min() * (1 + 1e-9)).argmax()]))
            partition, rest = self._by(chosen[-1:], partition), rest[rest != chosen[-1]]
        if forced:
            return tuple(sorted(self._without_spares(chosen, forced)))
        while len(fewer := self._without_spares(chosen)) < len(chosen) and not self._is_monotone:
            chosen = fewer
        if not self._is_monotone and self.can_prove(fewer):
            fewer = list(min(self._enumerate(fewer)[0], key=len, default=fewer))
        return tuple(sorted(fewer))

    def can_prove(self, subset: Sequence[int]) -> bool:
        """Whether `greedy` makes sure that no smaller part of such a set qualifies, beyond trying single removals."""
        return self._is_monotone or self._rows << len(subset) <= _WORK_TO_PROVE

    def _by(self, attributes: Iterable[int], partition: _Partition | None = None) -> _Partition:
        mixed, rows, blocks, qualifies = partition or self._whole
        refined = np.empty((2, rows), np.int32)
        for attribute in attributes:
            boundary, _, rows, blocks = refine(self._problem, attribute, mixed, rows, blocks, refined, True)
            mixed, qualifies = refined, self._least <= boundary <= self._most
        return _Partition(mixed, rows, blocks, qualifies)

    def _without_spares(self, chosen: list[int], forced: Sequence[int] = ()) -> list[int]:
        """The latest additions go first, since they told least."""
        prefixes = [self._whole]
        for attribute in chosen[:-1]:
            prefixes.append(self._by([attribute], prefixes[-1]))
        needed: list[int] = []
        for attribute, prefix in zip(chosen[::-1], prefixes[::-1], strict=True):
            if attribute in forced or not self._by(needed, prefix).qualifies:
                needed.insert(0, attribute)
        return needed

    def _restarts(self, rng: np.random.Generator) -> list[Subset]:
        found = {self.greedy()}
        for done in range(_RESTARTS):
            report(done / _RESTARTS, (len(found), min(map(len, found))))
            if stop_requested():
                break
            found.add(self.greedy(rng))
        return list(found)

    def _enumerate(self, attributes: Sequence[int]) -> tuple[list[Subset], bool]:
        """The reducts among these attributes, and whether the search ran to its end.

        A kernel runs through the subsets of the first few, once for each subset of the others.
        """
        split = min(len(attributes), max((_WORK_BETWEEN_REPORTS // self._rows).bit_length() - 1, 1))
        inner, outer = np.array(attributes[:split]), attributes[split:]
        marks = np.zeros((1 << len(outer), 1 << split), dtype=bool)
        stack = np.empty((split + 1, 2, self._rows), np.int32)
        for mask, line in enumerate(marks):
            if mask:
                report(mask / len(marks))
                if stop_requested():
                    return _minimal(marks.ravel(), attributes), False
            mixed, rows, blocks, line[0] = self._by(_members(mask, outer))
            if not line[0]:
                stack[0, :, :rows] = mixed[:, :rows]
                mark_subsets(self._problem, inner, stack, rows, blocks, self._least, self._most, line)
        return _minimal(marks.ravel(), attributes), True


def _members(mask: int, attributes: Sequence[int]) -> Subset:
    return tuple(attribute for bit, attribute in enumerate(attributes) if mask >> bit & 1)


def _minimal(marks: Bools, attributes: Sequence[int]) -> list[Subset]:
    """The marked subsets that have no marked proper subset."""
    has_part = np.zeros_like(marks)
    for bit in range(len(attributes)):
        marked, above = (flags.reshape(-1, 2, 1 << bit) for flags in (marks, has_part))
        above[:, 1] |= above[:, 0] | marked[:, 0]
    return [_members(mask, attributes) for mask in np.flatnonzero(marks & ~has_part).tolist()]
