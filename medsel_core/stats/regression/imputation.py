"""Multiple imputation by chained equations, with predictive mean matching (van Buuren, 2018, section 3.4).

A gap takes a donor's whole block of columns, so a category stays one real level and a spline one real value.
statsmodels' `MICEData` imputes one column at a time, and would take the codes of a category for amounts.
"""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from medsel_core.arrays import Bools, Floats
from medsel_core.progress import raise_if_stopped
from medsel_core.stats.regression.fitting import standardised

_CYCLES, _DONORS = 8, 5


def imputed(blocks: Sequence[Floats], outcome: Floats, tables: int, seed: int) -> list[list[Floats]]:
    """Completed copies of the blocks. Without the `outcome` among the predictors, ratios would shrink towards 1."""
    rng = np.random.default_rng(seed)
    gaps = {j: np.isnan(block[:, 0]) for j, block in enumerate(blocks) if np.isnan(block).any()}
    copies = []
    for _ in range(tables):
        raise_if_stopped()
        filled = [block.copy() for block in blocks]
        for j, gap in gaps.items():
            filled[j][gap] = rng.choice(blocks[j][~gap], gap.sum())
        for _ in range(_CYCLES if len(gaps) > 1 else 1):
            for j, gap in gaps.items():
                others = standardised(np.hstack([outcome, *filled[:j], *filled[j + 1 :]]))[0]
                filled[j][gap] = _donated(blocks[j][~gap], np.column_stack([np.ones(len(gap)), others]), gap, rng)
        copies.append(filled)
    return copies


def _donated(known: Floats, predictors: Floats, gap: Bools, rng: np.random.Generator) -> Floats:
    """Each table has its own bootstrap sample of donors, which carries the uncertainty of the imputation model."""
    drawn = rng.integers(len(known), size=len(known))
    donors, seen = known[drawn], predictors[~gap][drawn]
    ridge = 1e-5 * len(seen) * np.eye(seen.shape[1])
    weights = np.linalg.solve(seen.T @ seen + ridge, seen.T @ standardised(donors)[0])
    # Many patients may be predicted alike. The jitter shares out their turns, or a few would give every value.
    offered, wanted = (rows @ weights for rows in (seen, predictors[gap]))
    offered, wanted = (each + rng.normal(0, 1e-7, each.shape) for each in (offered, wanted))
    turn = rng.integers(min(_DONORS, len(donors)), size=len(wanted))
    nearest = KDTree(offered).query(wanted, k=list(range(1, _DONORS + 1)))[1]
    return donors[nearest[np.arange(len(wanted)), turn]]
