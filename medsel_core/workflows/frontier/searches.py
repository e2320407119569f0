"""The search that a frontier follows. A plan is in the settings of the points method, whichever search it is."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from medsel_core.arrays import Bools, Floats
from medsel_core.data.sample import Sample
from medsel_core.methods.panel import PanelClassifier
from medsel_core.methods.panel.several import Fit, ForwardSearch
from medsel_core.methods.points import PointsClassifier
from medsel_core.methods.points.search import Search
from medsel_core.methods.typed_numbers import typed_costs
from medsel_core.stats.classes.calibration import Cumulative
from medsel_core.workflows.catalogue import METHODS

Plan = Mapping[str, Any]


class Scores:
    """Points scores, for a yes or no and for grades."""

    method = METHODS["points"]

    def __init__(self, sample: Sample[Any]) -> None:
        self._sample, self._search = sample, Search(sample)

    def order(self, most: int, prices: Floats) -> list[int]:
        return self._search.thrifty_order(most, PointsClassifier().least_gain(self._sample), prices)

    def features(self, plan: Plan) -> tuple[str, ...]:
        return tuple(feature.name for feature in PointsClassifier(**plan).search_table(self._search).features)

    def settings(self, plan: Plan) -> Plan:
        return plan

    def risk(self, plan: Plan, test: Sample[Any]) -> Floats:
        """Or, for a yes or no, a score that ranks patients alike."""
        table, outcomes = PointsClassifier(**plan).search_table(self._search), self._sample.outcomes
        total = table(test.values_for(table.features))
        if outcomes.form == "yes_no":
            return total
        return Cumulative.learn(table(self._sample.values_for(table.features)), outcomes).risk(total)


class Panels:
    """Unordered classes have no one score to share, so their frontier is of panels."""

    method = METHODS["panel"]

    def __init__(self, sample: Sample[Any]) -> None:
        self._sample, self._search = sample, ForwardSearch(sample, PanelClassifier.clip)

    def order(self, most: int, prices: Floats) -> list[int]:
        return list(self._search.walk(most, 0, prices=prices).positions)

    def features(self, plan: Plan) -> tuple[str, ...]:
        return tuple(self._sample.features[j].name for j in self._fit(plan).positions)

    def settings(self, plan: Plan) -> Plan:
        return {"markers": self.features(plan)} if plan else {}

    def risk(self, plan: Plan, test: Sample[Any]) -> Floats:
        return self._fit(plan).risk(test.values_for(self._sample.features))

    def _fit(self, plan: Plan) -> Fit:
        prices = typed_costs(plan.get("costs", ()), self._sample)
        prices[self._sample.positions(plan.get("excluded", ()))] = np.inf

        def is_open(chosen: tuple[int, ...]) -> Bools:
            return np.isfinite(prices) & (prices <= plan.get("budget", np.inf) - prices[list(chosen)].sum() + 1e-9)

        if "budget" in plan:
            return self._search.walk(plan["max_measurements"], 0, is_open=is_open)
        return self._search.walk(PanelClassifier.max_markers, PanelClassifier.penalty, is_open=is_open)


def search_on(sample: Sample[Any]) -> Scores | Panels:
    seen = sample.as_seen().answered()
    return Panels(seen) if sample.outcomes.form == "classes" else Scores(seen)
