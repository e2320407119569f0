"""Multiple imputation by chained equations, with predictive mean matching (van Buuren, 2018, section 3.4).

A gap takes a donor's whole block of columns, so a category stays one real level and a spline one real value.
statsmodels' `MICEData` imputes one column at a time, and would take the codes of a category for amounts.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.spatial import KDTree

from medsel_core.arrays import Bools, Floats, Ints
from medsel_core.progress import each, raise_if_stopped
from medsel_core.stats.regression.fitting import standardised

_CYCLES, _DONORS = 8, 5


def imputed(blocks: Sequence[Floats], outcome: Floats, tables: int, seed: int) -> list[list[Floats]]:
    """Completed copies of the blocks. Without the `outcome` among the predictors, ratios would shrink towards 1."""
    return each(partial(_completed, blocks, standardised(outcome)[0]), np.random.default_rng(seed).spawn(tables))


def _completed(blocks: Sequence[Floats], outcome: Floats, rng: np.random.Generator) -> list[Floats]:
    gaps = {j: np.isnan(block[:, 0]) for j, block in enumerate(blocks) if np.isnan(block).any()}
    sources = [np.arange(len(outcome)) for _ in blocks]  # the row from which each row takes its values
    for j, gap in gaps.items():
        sources[j][gap] = rng.choice(np.flatnonzero(~gap), gap.sum())
    filled = [standardised(block[rows])[0] for block, rows in zip(blocks, sources, strict=True)]
    for _ in range(_CYCLES if len(gaps) > 1 else 1):
        raise_if_stopped()
        for j, gap in gaps.items():
            predictors = np.column_stack([np.ones(len(gap)), outcome, *filled[:j], *filled[j + 1 :]])
            sources[j][gap] = donors = _donors(filled[j], predictors, gap, rng)
            filled[j][gap] = filled[j][donors]
    return [block[rows] for block, rows in zip(blocks, sources, strict=True)]


def _donors(block: Floats, predictors: Floats, gap: Bools, rng: np.random.Generator) -> Ints:
    """Each table has its own bootstrap sample of donors, which carries the uncertainty of the imputation model."""
    donors = rng.choice(np.flatnonzero(~gap), np.count_nonzero(~gap))
    seen = predictors[donors]
    ridge = 1e-5 * len(seen) * np.eye(seen.shape[1])
    weights = np.linalg.solve(seen.T @ seen + ridge, seen.T @ block[donors])
    # Many patients may be predicted alike. The jitter shares out their turns, or a few would give every value.
    offered, wanted = (rows @ weights for rows in (seen, predictors[gap]))
    offered, wanted = (rows + rng.uniform(-1e-7, 1e-7, rows.shape) for rows in (offered, wanted))
    turn = rng.integers(min(_DONORS, len(donors)), size=len(wanted))
    tree = KDTree(offered, leafsize=64, balanced_tree=False, compact_nodes=False)  # quick to build, as few ask it
    nearest = tree.query(wanted, k=list(range(1, _DONORS + 1)))[1]
    return donors[nearest[np.arange(len(wanted)), turn]]
