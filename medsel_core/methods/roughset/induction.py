"""From each positive block, a rule: a few of the block's conditions that stay within beta, none of them spare."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from medsel_core.arrays import Bools, Ints, for_kernel, kernel
from medsel_core.methods.roughset.table import Blocks, as_ratio

Step = tuple[int, set[int]]  # an attribute, and the codes that it may have
_MOST_SEEDS = 300  # of each class in a sketch; a rule that is worth keeping grows from many
_SKETCH, _LEAST_IN_SKETCH = 3000, 75  # draws, and how many of them the smallest rule must cover


@dataclass(frozen=True, eq=False)
class Candidate:
    steps: tuple[int, ...]
    of_class: int
    right: int  # the weight that it covers in its own class
    wrong: int


def step_matrix(steps: Sequence[Step], codes: Ints) -> Bools:
    """Steps by rows: whether the row meets the step. `codes` are attributes by rows."""
    holds = np.empty((len(steps), codes.shape[1]), dtype=bool)
    for line, (attribute, accepted) in zip(holds, steps, strict=True):
        accepts = np.zeros(256, dtype=bool)
        accepts[list(accepted)] = True
        accepts.take(codes[attribute], out=line)
    return holds


def induce(blocks: Blocks, holds: Bools, beta: float, least_support: float) -> list[Candidate]:
    """`holds` is steps by blocks; a rule covers at least the share `least_support` of the table's weight."""
    labels, (allowed, out_of) = blocks.labels(beta), as_ratio(beta)
    sizes, sketch = blocks.weights.sum(axis=1), _sketch(blocks.weights, least_support)
    seen = np.flatnonzero(sketch.any(axis=1))
    by_block, sketch = for_kernel(holds.T[seen], bool), sketch[seen]
    least, least_seen = (int(np.ceil(least_support * each.sum() * (1 - 1e-12))) for each in (sizes, sketch))
    found: dict[tuple[int, ...], Candidate] = {}
    for of_class in range(blocks.weights.shape[1]):
        right, right_seen = (for_kernel(each[:, of_class], np.int64) for each in (blocks.weights, sketch))
        wrong, seeds = sizes - right, np.flatnonzero(labels[seen] == of_class)
        if len(seen) < len(sizes):
            seeds = seeds[:: len(seeds) // _MOST_SEEDS + 1].copy()
        for grown in _grow(by_block, right_seen, sketch.sum(axis=1) - right_seen, seeds, allowed, out_of, least_seen):
            count, for_it, against = _shorten(holds, right, wrong, grown, allowed, out_of)
            if against * out_of <= (for_it + against) * allowed and for_it + against >= least:
                steps = tuple(sorted(grown[:count].tolist()))
                found[steps] = Candidate(steps, of_class, for_it, against)
    return list(found.values())


def _sketch(weights: Ints, least_support: float) -> Ints:
    """Of a large table, a systematic sample by weight. Rules are proposed on it, and judged on the whole."""
    if len(weights) <= _SKETCH or least_support * _SKETCH < _LEAST_IN_SKETCH:
        return weights
    return np.diff(weights.cumsum(axis=0) // (weights.sum() // _SKETCH), axis=0, prepend=0)


@kernel
def _part(by_block: Bools, step: int, blocks: Ints) -> tuple[Ints, Ints]:
    """The blocks that meet a step, and the others."""
    meet, others, met = np.empty(len(blocks), np.int64), np.empty(len(blocks), np.int64), 0
    for i in range(len(blocks)):
        meet[met] = others[i - met] = blocks[i]
        met += by_block[blocks[i], step]
    return meet[:met], others[: len(blocks) - met]


@kernel
def _grow(by_block: Bools, right: Ints, wrong: Ints, seeds: Ints, allowed: int, out_of: int, least: int) -> list[Ints]:
    """Give each seed block its most telling steps, one by one, until they are within beta.

    Seeds that have taken the same steps so far are handled together, which makes the search a tree.
    """
    steps = by_block.shape[1]
    grown, stack = [], [(np.arange(len(right)), seeds, np.empty(0, np.int64))]
    while stack:
        covered, seeds, taken = stack.pop()
        rights, wrongs, all_right, all_wrong = np.zeros(steps, np.int64), np.zeros(steps, np.int64), 0, 0
        for block in covered:
            line, for_it, against = by_block[block], right[block], wrong[block]
            all_right, all_wrong = all_right + for_it, all_wrong + against
            for k in range(steps):
                rights[k] += for_it * line[k]
                wrongs[k] += against * line[k]
        merits = np.empty(steps)
        for k in range(steps):
            size = rights[k] + wrongs[k]
            helps = rights[k] > 0 and (wrongs[k] < all_wrong or len(taken) == 0) and size >= least
            # FOIL's information gain (Quinlan, 1990).
            merits[k] = rights[k] * np.log(rights[k] / size / all_right * (all_right + all_wrong)) if helps else -np.inf
        while len(seeds):
            best = int(np.int64(0))  # a literal would compile `_part` a second time
            for k in range(steps):
                best = k if merits[k] > merits[best] else best
            if merits[best] == -np.inf:
                break
            merits[best] = -np.inf
            takers, seeds = _part(by_block, best, seeds)
            if len(takers):
                longer = np.empty(len(taken) + 1, np.int64)
                for i in range(len(longer)):
                    longer[i] = taken[i] if i < len(taken) else best
                if wrongs[best] * out_of <= (rights[best] + wrongs[best]) * allowed:
                    grown.append(longer)
                else:
                    stack.append((_part(by_block, best, covered)[0], takers, longer))
    return grown


@kernel
def _shorten(holds: Bools, right: Ints, wrong: Ints, steps: Ints, allowed: int, out_of: int) -> tuple[int, int, int]:
    """Drop steps while the error stays within beta. Returns how many remain, at the front, and what they cover."""
    count, misses = len(steps), np.zeros(len(right), np.uint8)
    for step in steps:
        line = holds[step]
        for b in range(len(right)):
            misses[b] += not line[b]
    while True:
        spare, most_right = -1, -1
        for i in range(count if count > 1 else 0):
            line, for_it, against = holds[steps[i]], 0, 0
            for b in range(len(right)):
                is_covered = misses[b] + line[b] == 1
                for_it, against = for_it + right[b] * is_covered, against + wrong[b] * is_covered
            if against * out_of <= (for_it + against) * allowed and for_it > most_right:
                spare, most_right = i, for_it
        if spare < 0:
            break
        line = holds[steps[spare]]
        for b in range(len(right)):
            misses[b] -= not line[b]
        count -= 1
        steps[spare] = steps[count]
    for_it, against = 0, 0
    for b in range(len(right)):
        for_it, against = for_it + right[b] * (misses[b] == 0), against + wrong[b] * (misses[b] == 0)
    return count, for_it, against
