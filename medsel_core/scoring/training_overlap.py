"""Recognise a model's own patients when they are offered as new ones, without keeping any of them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import chdtr

from medsel_core.arrays import Bools, Floats, Ints
from medsel_core.data.features import encode, features_of
from medsel_core.data.findings import SUSPECT
from medsel_core.data.table import Table
from medsel_core.scoring.population import Doubted, Population

_TOO_CLOSE = 5e-4  # the share of other samples from the same population that come as close
_SAME_COUNTS = 0.05  # a generous chance that another sample has exactly as many rows, and as many ill
_FALSE_MATCHES = 0.01  # expected in a whole table
_MOST_COMPARED = 40  # columns


def doubted_values(table: Table, names: Sequence[str]) -> Doubted:
    suspects = [(name, finding) for name, finding in table.findings_about(names) if finding.code == SUSPECT]
    return tuple((name, float(value)) for name, suspect in suspects for value in suspect.values)


def shared_rows(old: pd.DataFrame, new: pd.DataFrame) -> Bools:
    """The rows of `new` whose measurements agree with a row of `old` beyond chance. `old` holds no identifier.

    One measurement may differ, as after a correction, where the others are too rare to agree by luck.
    """
    names = [name for name in old if name in new and not pd.api.types.is_datetime64_any_dtype(new[name])]
    features = features_of(old[names[:_MOST_COMPARED]])
    if not features:
        return np.zeros(len(new), bool)
    values = np.vstack([encode(old, features), encode(new, features)])
    codes = np.array([pd.factorize(column)[0] for column in values.T])  # -1 for a gap
    hashes = np.array([pd.util.hash_array(row * len(codes) + j) for j, row in enumerate(codes)])
    # To agree in a gap is no evidence.
    rarity = np.array([np.where(row < 0, 0, np.log(np.bincount(row + 1)[row + 1] / len(row))) for row in codes])
    whole, whole_rarity, n = hashes.sum(axis=0), rarity.sum(axis=0), len(old)

    shared = np.isin(whole[n:], whole[:n])
    if shared.sum() <= 2 + 4 * len(new) * _share_repeated(whole[:n]):
        shared[:] = False
    rare_enough = np.log(_FALSE_MATCHES / (n * len(new) * len(codes)))
    for one, its_rarity in zip(hashes, rarity, strict=True):
        others, is_rare = whole - one, whole_rarity - its_rarity < rare_enough
        # Measurements that go together agree more often than their rarity says, within the old table too.
        if len(np.unique(others[:n][is_rare[:n]])) == len(np.unique(whole[:n][is_rare[:n]])):
            shared |= np.isin(others[n:], others[:n]) & is_rare[n:]
    return shared


def _share_repeated(hashes: Ints) -> float:
    """Rows that repeat within one table show how often two different patients look alike."""
    return 1 - len(np.unique(hashes)) / len(hashes)


def rows_like(population: Population, values: Floats, ill: Bools) -> range:
    """The rows whose totals are too close to the population's to be another sample of it; empty if none are.

    They are a stretch, as in a register that has since grown, or else all the rows.
    """
    terms, n = _standardised_terms(population, values, ill), population.rows
    rows, freedom = terms.shape
    if not freedom:
        return range(0)

    def chance(means: Floats, size: int) -> Floats:
        distance = np.square(means).sum(axis=-1) / (1 / size + 1 / n)
        return chdtr(freedom, distance + 0.1 * freedom / min(size, n))  # counts are whole, and can agree exactly

    has_same_counts = (rows, ill.sum()) == (n, population.ill_rows)
    of_all = chance(terms.mean(axis=0), rows) * (_SAME_COUNTS if has_same_counts else 1)
    if rows > n:
        totals = np.vstack([np.zeros(freedom), terms.cumsum(axis=0)])
        places = np.full(rows - n + 1, rows - n + 1)
        places[[0, -1]] = 2  # a register grows at an end, so chance has fewer tries there
        of_stretches = chance((totals[n:] - totals[:-n]) / n, n)
        start = int(of_stretches.argmin())
        if of_stretches[start] * places[start] < min(_TOO_CLOSE / 2, of_all):
            return range(start, start + n)
    return range(rows if of_all < _TOO_CLOSE else 0)


def _standardised_terms(population: Population, values: Floats, ill: Bools) -> Floats:
    """Rows by uncorrelated terms of unit size, each of which has a mean of 0 in the population's own rows."""
    terms = [np.zeros(len(values))]
    for summary, x in list(zip(population.measurements, values.T, strict=True))[:_MOST_COMPARED]:
        if summary.mean is None or not summary.sd:
            continue
        z = (x - summary.mean) / summary.sd
        if summary.shares:
            terms += [np.where(np.isnan(x), 0, (x == k) - share) for k, share in enumerate(summary.shares)]
        else:
            terms += [z, z**2 - 1]
        if summary.mean_when_ill is not None:
            terms.append(ill * (x - summary.mean_when_ill) / summary.sd)
    stacked = np.nan_to_num(np.array(terms).T).clip(-1e6, 1e6)
    sizes, directions = np.linalg.eigh(stacked.T @ stacked / len(stacked))
    kept = sizes > 1e-6
    return stacked @ directions[:, kept] / np.sqrt(sizes[kept])
