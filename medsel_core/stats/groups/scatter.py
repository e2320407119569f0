"""How far apart two groups lie: J, for one measure and for subsets, under many labellings at once."""

from dataclasses import dataclass

import numpy as np

from medsel_core.arrays import Bools, Floats, Ints

_NOISE = 1e-12  # of a variance, this share is rounding error
_RIDGE = 1e-9  # lets a subset hold two measures that say the same


@dataclass(frozen=True, eq=False)
class Scatter:
    """Labellings by measures, with variances of divisor n."""

    gap: Floats  # the square root of B, with the sign of the first group's mean minus the second's
    within: Floats  # W

    @classmethod
    def of(cls, values: Floats, first: Floats, second: Floats) -> Scatter:
        """`first` and `second` are labellings by patients: how often each counts in that group. NaN is passed over."""
        return cls.of_powers(powers_of(values), first, second)

    @classmethod
    def of_powers(cls, powers: Floats, first: Floats, second: Floats) -> Scatter:
        (n1, sum1, squares1), (n2, sum2, squares2) = (np.hsplit(group @ powers, 3) for group in (first, second))
        mean1, mean2, n = sum1 / n1.clip(1), sum2 / n2.clip(1), (n1 + n2).clip(1)
        squares = (squares1 + squares2) / n
        gap, within = np.sqrt(n1 * n2) / n * (mean1 - mean2), squares - (sum1 * mean1 + sum2 * mean2) / n
        return cls(np.where(gap**2 > _NOISE**2 * squares, gap, 0), np.where(within > _NOISE * squares, within, 0))

    def moved(self, by: Floats | float) -> Scatter:
        """The same total scatter, with the groups further apart."""
        gap = self.gap + by
        return Scatter(gap, np.maximum(self.within + (self.gap**2 - gap**2), 0))

    @property
    def j(self) -> Floats:
        """Infinite where the groups separate perfectly, and NaN for a constant."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return 1 + self.gap**2 / self.within


def powers_of(values: Floats) -> Floats:
    """Each value to the power 0, 1 and 2, side by side: all that any labelling needs."""
    powers = np.zeros((len(values), 3 * values.shape[1]))
    counted, shifted, squared = np.hsplit(powers, 3)
    counted[:] = known = ~np.isnan(values)
    # Measured from a value that occurs, a constant is exactly zero.
    np.subtract(values, values[known.argmax(axis=0), np.arange(values.shape[1])], out=shifted, where=known)
    np.square(shifted, out=squared)
    return powers


class TraceCriterion:
    """J = 1 + sum B / sum W."""

    def __init__(self, between: Floats, within: Floats) -> None:
        self._parts = np.stack([between + within, np.maximum(within, _NOISE * between)])

    def of(self, members: Bools) -> Floats:
        """J of one subset for each labelling."""
        total, within = np.vecdot(self._parts, members)
        return total / within

    def neighbours(self, members: Bools, move: int) -> Floats:
        sums = np.vecdot(self._parts, members)[..., None]
        moved = sums + self._parts if move > 0 else sums - self._parts
        return moved[0] / moved[1]


class CorrelatedCriterion:
    """J = 1 + tr(Sw^-1 Sb), on values without gaps.

    With two groups this is 1 / (1 - R^2) of the group regressed on the subset. That needs only the total scatter,
    which is the same under every labelling.
    """

    def __init__(self, values: Floats, scatter: Scatter) -> None:
        spread = values.std(axis=0)
        self._standard = (values - values.mean(axis=0)) / (spread * np.sqrt(len(values)))
        self._with_group = scatter.gap / spread
        self._rows: dict[int, Floats] = {}

    def of(self, members: Bools) -> Floats:
        _, inner, with_group = self._inside(members)
        return _j(np.vecdot(with_group, np.linalg.solve(inner, with_group[..., None])[..., 0]))

    def neighbours(self, members: Bools, move: int) -> Floats:
        columns, inner, with_group = self._inside(members)
        inverse = np.linalg.inv(inner)
        slopes = np.vecdot(inverse, with_group[:, None])
        explained = np.vecdot(slopes, with_group)[..., None]
        if move < 0:
            lost = np.zeros(members.shape)
            lost[members] = (slopes**2 / inverse.diagonal(axis1=1, axis2=2)).ravel()
            return _j(explained - lost)
        rows, places = self._correlations(columns)
        across = rows[places]
        fresh = 1 + _RIDGE - np.einsum("sij,sij->sj", inverse @ across, across)  # variance that the subset leaves
        partial = self._with_group - (slopes[:, None] @ across)[:, 0]
        return _j(explained + np.where(fresh > 1e-6, partial**2 / fresh, 0))

    def _inside(self, members: Bools) -> tuple[Ints, Floats, Floats]:
        columns = members.nonzero()[1].reshape(len(members), -1)
        rows, places = self._correlations(columns)
        inner = rows[places[:, :, None], columns[:, None]]
        return columns, inner, self._with_group[members].reshape(columns.shape)

    def _correlations(self, columns: Ints) -> tuple[Floats, Ints]:
        """The rows of the correlation matrix that `columns` need, and where each is. The whole can be gigabytes."""
        is_needed = np.bincount(columns.ravel(), minlength=self._standard.shape[1]) > 0
        needed = np.flatnonzero(is_needed).tolist()
        for column in needed:
            if column not in self._rows:
                self._rows[column] = self._standard[:, column] @ self._standard
                self._rows[column][column] += _RIDGE
        rows = np.array([self._rows[column] for column in needed]).reshape(-1, len(is_needed))
        return rows, (is_needed.cumsum() - 1)[columns]


def _j(explained: Floats) -> Floats:
    return 1 / np.maximum(1 - explained, _NOISE)
