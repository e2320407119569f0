"""Where the gaps are: by column, by pattern, and by group."""

import numpy as np
import pandas as pd

_MOST_GROUPS = 30
_LEVEL = 0.05
_WORTH_TELLING = 0.1  # the difference between two groups' shares


def gaps_of(frame: pd.DataFrame) -> pd.DataFrame:
    """True for a gap, in the columns that have any; the emptiest first."""
    gaps = frame.isna()
    counts = gaps.sum().sort_values(ascending=False, kind="stable")
    return gaps[counts.index[counts > 0]]


def patterns(gaps: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """The distinct rows of `gaps`, the commonest first, and how many rows have each."""
    codes = pd.factorize(pd.util.hash_pandas_object(gaps, index=False))[0]
    _, first, counts = np.unique(codes, return_index=True, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    return gaps.iloc[first[order]], counts[order]


def shares_by(gaps: pd.DataFrame, groups: pd.Series) -> pd.DataFrame:
    """Each column's share of gaps, in each of the largest groups."""
    largest = groups.value_counts().index[:_MOST_GROUPS]
    return gaps.groupby(groups.where(groups.isin(largest))).mean().T


def following(gaps: pd.DataFrame, groups: pd.Series) -> list[str]:
    """The columns whose gaps differ between the groups by a tenth or more, and beyond chance; the widest first.

    The test is Pearson's chi-squared, with Bonferroni's allowance for the number of columns.
    """
    from scipy.special import chdtrc

    by_group = gaps.groupby(groups)
    shares, sizes = by_group.mean(), by_group.size()
    overall = shares.mul(sizes, axis=0).sum() / sizes.sum()
    statistic = ((shares - overall) ** 2).mul(sizes, axis=0).sum() / (overall * (1 - overall))
    spread = shares.max() - shares.min()
    is_clear = chdtrc(len(sizes) - 1, statistic) * len(gaps.columns) < _LEVEL
    return list(spread[is_clear & (spread >= _WORTH_TELLING)].sort_values(ascending=False).index)
