"""Refine a partition one attribute at a time. A pure block stays pure, so only the rows of mixed blocks are kept.

A partition is `mixed`, whose two lines hold those rows and their blocks, with the counts of both.
`problem` is a table's codes, levels, classes, weights and class count, then beta's numerator and denominator.
"""

import numpy as np

from medsel_core.arrays import Bools, Floats, Ints, kernel

Problem = tuple[Ints, Ints, Ints, Ints, int, int, int]


@kernel
def refine(
    problem: Problem, attribute: int, mixed: Ints, rows: int, blocks: int, refined: Ints, keep: bool | np.bool_
) -> tuple[int, float, int, int]:
    """The weight of the boundary, the Gini impurity, and the mixed rows and blocks, which `keep` puts in `refined`."""
    codes, levels, classes, weights, class_count, allowed, out_of = problem
    code, width = codes[attribute], levels[attribute]
    tally = np.zeros((blocks * width, class_count), np.int64)
    for i in range(rows):
        row = np.uint32(mixed[0, i])  # unsigned indexes spare a test for negative ones
        tally[np.uint64(mixed[1, i] * width + code[row]), np.uint64(classes[row])] += weights[row]
    boundary, impurity, mixed_rows, mixed_blocks = 0, 0.0, 0, 0
    for cell in range(len(tally)):
        size, most, squares = 0, 0, 0.0
        for c in range(class_count):
            size += tally[cell, c]
            most = max(most, tally[cell, c])
            squares += float(tally[cell, c]) ** 2
        boundary += size * ((size - most) * out_of > size * allowed)
        impurity += size - squares / max(size, 1)
        tally[cell, 0] = mixed_blocks if most < size else -1  # from here on, the cell's new number
        mixed_blocks += most < size
    for i in range(rows if keep else 0):
        row = np.uint32(mixed[0, i])
        block = tally[np.uint64(mixed[1, i] * width + code[row]), 0]
        refined[0, mixed_rows], refined[1, mixed_rows] = row, block
        mixed_rows += block >= 0
    return boundary, impurity, mixed_rows, mixed_blocks


@kernel
def impurities(problem: Problem, attributes: Ints, mixed: Ints, rows: int, blocks: int) -> Floats:
    """What would be left after adding each of the attributes."""
    left, keep = np.empty(len(attributes)), np.bool_(False)  # a literal would compile `refine` a second time
    for i in range(len(attributes)):
        left[i] = refine(problem, attributes[i], mixed, rows, blocks, mixed, keep)[1]
    return left


@kernel
def mark_subsets(
    problem: Problem, attributes: Ints, stack: Ints, rows: int, blocks: int, least: int, most: int, marks: Bools
) -> None:
    """Refine `stack[0]` by each subset, a bit mask, and mark it if its boundary weighs from `least` to `most`.

    Counting up visits a mask after its parent, the mask without its lowest bit. A marked one's children are skipped.
    """
    sizes = np.empty((len(stack), 2), np.int64)
    sizes[0, 0], sizes[0, 1] = rows, blocks
    mask = 1
    while mask < len(marks):
        depth, lowest = 0, 0
        for bit in range(len(attributes) - 1, -1, -1):
            if mask >> bit & 1:
                depth, lowest = depth + 1, bit
        rows, blocks = sizes[depth - 1, 0], sizes[depth - 1, 1]
        found = refine(problem, attributes[lowest], stack[depth - 1], rows, blocks, stack[depth], lowest > 0)
        sizes[depth, 0], sizes[depth, 1] = found[2], found[3]
        marks[mask] = least <= found[0] <= most
        mask += 1 << lowest if marks[mask] else 1
