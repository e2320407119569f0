"""Choose and fit smoothly, then band."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from medsel_core.arrays import Floats
from medsel_core.data.sample import Sample
from medsel_core.errors import InputError
from medsel_core.methods.estimator import estimator
from medsel_core.methods.forced import forced_positions, forced_setting
from medsel_core.methods.points.banding import banded
from medsel_core.methods.points.predictors import GradePoints, PointsPredictor
from medsel_core.methods.points.search import Search
from medsel_core.methods.points.table import PointsTable
from medsel_core.methods.points.typed import typed_items
from medsel_core.methods.several.against_rest import AgainstTheRest
from medsel_core.methods.several.cuts import Bands
from medsel_core.methods.thresholds import ThresholdClassifier
from medsel_core.methods.typed_numbers import typed_costs, typed_cuts
from medsel_core.outcomes.classes import Classes
from medsel_core.settings import setting
from medsel_core.stats.calibration import Calibration, Link
from medsel_core.stats.classes.calibration import Cumulative
from medsel_core.validation.folds import held_out_scores
from medsel_core.validation.optimism import shrinkage
from medsel_core.wording import listing

_INNER_FOLDS = 3


def _is_searched(chosen: Mapping[str, Any]) -> bool:
    return not chosen["table"]


@estimator
class PointsClassifier(ThresholdClassifier):
    """A bedside score: a few measurements, each cut into bands at round numbers that are worth whole points.

    Parameters
    ----------
    {settings}

    Attributes
    ----------
    {attributes}
    points_ : pandas.DataFrame
        The columns `measurement`, `band` and `points`. Each measurement has a band for a missing value.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    >>> list(PointsClassifier(max_measurements=3, positive=0).fit(X, y).points_)
    ['measurement', 'band', 'points']
    """

    predictor_type = PointsPredictor
    several_types = (GradePoints,)

    max_measurements: int = setting(
        5, "Most measurements", "The score never needs more than this.", low=1, high=12, in_force=_is_searched
    )
    max_bands: int = setting(
        5, "Most bands", "A number is cut into no more ranges than this.", low=2, high=8, in_force=_is_searched
    )
    max_points: int = setting(
        9, "Most points", "The strongest band is worth this many points.", low=1, high=20, in_force=_is_searched
    )
    penalty: float = setting(
        0.7,
        "Cost of a measurement",
        "How much a measurement must add to earn its place; higher gives a shorter score.",
        low=0,
        high=5,
        step=0.1,
        in_force=_is_searched,
    )
    forced: tuple[str, ...] = forced_setting()
    excluded: tuple[str, ...] = setting(
        (), "Never include", "The search passes over these.", columns=True, by_hand=True
    )
    band_limits: tuple[str, ...] = setting(
        (), "Your own limits", "Customary limits of the bands, each written as COLUMN=NUMBER.", by_hand=True
    )
    own_points: tuple[str, ...] = setting(
        (),
        "Your own points",
        "They replace the bands and points of a measurement that the search chose; each is written as age >= 65: 1.",
        by_hand=True,
    )
    costs: tuple[str, ...] = setting(
        (), "Costs", "What each measurement costs, written as COLUMN=NUMBER; one that is not named costs 1."
    )
    budget: float | None = setting(
        None,
        "Budget",
        "The score takes the best measurements that fit within this cost, whether or not they earn their place.",
        by_hand=True,
    )
    table: tuple[str, ...] = setting(
        (),
        "Published score",
        "Use exactly this score, with no search; each condition is written as age >= 65: 1.",
        by_hand=True,
    )

    @property
    def points_(self) -> pd.DataFrame:
        if isinstance(self.predictor_, AgainstTheRest):
            tables = dict(zip(self.labels_.levels, (part.table.frame() for part in self.predictor_.parts), strict=True))
            return pd.concat(tables, names=["class"]).reset_index("class").reset_index(drop=True)
        assert isinstance(self.predictor_, PointsPredictor | GradePoints)
        return self.predictor_.table.frame()

    def least_gain(self, sample: Sample) -> float:
        """The more candidates there are, the more the best of them gains by luck."""
        return self.penalty * np.log(len(sample.features))

    def search_table(self, search: Search) -> PointsTable:
        """The table that these settings give. Several classifiers may share one `search`."""
        sample = search.sample
        forced = forced_positions(self.forced, sample, self.max_measurements, "max_measurements")
        costs = typed_costs(self.costs, sample)
        both = set(self.forced) & set(self.excluded)
        if both:
            raise InputError(f"{listing(sorted(both))} cannot be both always and never included; choose one.")
        costs[sample.positions(self.excluded)] = np.inf
        if self.budget is None:
            model = search.walk(self.max_measurements, self.least_gain(sample), costs, forced=forced)
        else:
            model = search.walk(self.max_measurements, -np.inf, costs, self.budget, forced)
        learned = banded(model, sample, self.max_bands, self.max_points, typed_cuts(self.band_limits, sample))
        own = {item.feature: item for item in typed_items(self.own_points, sample)[0]}
        items = (own.get(item.feature, item) for item in learned)
        return PointsTable(tuple(item for item in items if any(item.points) or item.feature.name in self.forced))

    def _learn(self, sample: Sample, seed: int) -> PointsPredictor:
        table, total, held_out = self._totals(sample, seed)
        calibration = Calibration.learn(total, sample.outcomes, held_out, _standardising(total))
        return PointsPredictor(table.features, calibration, self._cut(total, sample.outcomes), table)

    def _learn_grades(self, sample: Sample[Classes], seed: int) -> GradePoints:
        table, total, held_out = self._totals(sample, seed)
        calibration = Cumulative.learn(total, sample.outcomes, held_out, _standardising(total))
        return GradePoints(table.features, calibration, Bands.learn(total, sample.outcomes), table)

    def _totals(self, sample: Sample[Any], seed: int) -> tuple[PointsTable, Floats, Floats | None]:
        """The table, each row's total, and its standardised total by a table that was made without it."""
        items, cautions = typed_items(self.table or self.own_points, sample)
        self.notes_ += cautions
        table = PointsTable(tuple(items)) if self.table else self.search_table(Search(sample))
        total = table(sample.values_for(table.features))
        if self.table:
            return table, total, None
        kept = shrinkage(total, sample, self.max_bands * len(table.features))
        if kept:
            return table, total, _standardising(total)(total) / kept
        return table, total, held_out_scores(self._scorer, sample, _INNER_FOLDS, seed)

    def _scorer(self, sample: Sample) -> Callable[[Floats], Floats]:
        table = self.search_table(Search(sample))
        positions = sample.positions(feature.name for feature in table.features)
        link = _standardising(table(sample.values[:, positions]))
        return lambda values: link(table(values[:, positions]))


def _standardising(total: Floats) -> Link:
    return Link("line", float(total.mean()), float(total.std()) or 1.0)
