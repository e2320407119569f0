"""One set of markers for several classes: a formula for each class, or one for all grades."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from medsel_core.arrays import Bools, Floats
from medsel_core.data.design import Design
from medsel_core.data.features import Feature
from medsel_core.data.sample import Sample
from medsel_core.methods.panel.formula import Formula, Term
from medsel_core.methods.predictor import Reason
from medsel_core.methods.several.cuts import TWICE_AS_LIKELY, Bands, Leader
from medsel_core.methods.several.predictors import ClassPredictor, GradePredictor
from medsel_core.outcomes.classes import Classes
from medsel_core.outcomes.outcome import Labels
from medsel_core.progress import raise_if_stopped
from medsel_core.stats.classes.calibration import Cumulative, Softmax
from medsel_core.stats.classes.models import ClassModel
from medsel_core.stats.regression.ridge import row_span
from medsel_core.wording import exact, held_within, listing, plural, signed

_RIDGE = 1.0
_RIDGES = np.logspace(3.5, -1, 10)


def _size(features: Sequence[Feature]) -> str:
    return f"{plural(len(features), 'measurement')} ({listing((each.name for each in features), most=4)})"


@dataclass(frozen=True)
class ClassFormulas(ClassPredictor):
    formulas: tuple[Formula, ...]  # they hold and fill each number alike

    def score(self, values: Floats) -> Floats:
        return np.array([formula(values) for formula in self.formulas])

    def summary(self, labels: Labels) -> str:
        return f"{_size(self.features)} give each of {len(self.formulas)} classes a score, and the highest wins."

    def limit_lines(self) -> list[str]:
        """Numbers on one scale share a line."""
        alike: dict[str, list[str]] = {}
        for term, name in zip(self.formulas[0].terms, self.names, strict=True):
            if term.points is None:
                alike.setdefault(held_within(term.low, term.high, term.if_missing), []).append(name)
        return [f"{listing(names)}:  {limits}" for limits, names in alike.items()]

    def score_lines(self, labels: Labels) -> list[str]:
        lines = self.limit_lines()
        for k, formula in enumerate(self.formulas):
            terms = (_short(term, feature) for term, feature in zip(formula.terms, self.features, strict=True))
            lines.append(f"score of {labels.of_class(k)} = {exact(formula.constant)} {' '.join(terms)}")
        return lines

    def explain(self, row: Floats, labels: Labels) -> list[Reason]:
        """Each push is towards the leading class and away from the next."""
        second, first = np.argsort(self.score(row[None])[:, 0], kind="stable")[-2:]
        pushes = np.subtract(self.formulas[first].pushes(row), self.formulas[second].pushes(row)).tolist()
        lead = f"{self.place(row, 'score').text}: {labels.of_class(first)} before {labels.of_class(second)}"
        return [Reason(lead), *map(Reason, self.names, pushes, strict=True)]


def _short(term: Term, feature: Feature) -> str:
    return f"{signed(term.weight)} × {feature.name}" if term.points is None else f"+ ({term.text(feature)[2:]})"


@dataclass(frozen=True)
class GradeFormula(GradePredictor):
    formula: Formula

    def score(self, values: Floats) -> Floats:
        return self.formula(values)

    def summary(self, labels: Labels) -> str:
        return f"One score of {_size(self.features)}: {self.bands_sentence('score', labels)}"

    def score_lines(self, labels: Labels) -> list[str]:
        return self.formula.lines(self.score_name, self.features)

    def explain(self, row: Floats, labels: Labels) -> list[Reason]:
        return [self.place(row, "The score {}"), *map(Reason, self.names, self.formula.pushes(row), strict=True)]


@dataclass(frozen=True, eq=False)
class Fit:
    """A ridge multinomial or proportional-odds model on some of a sample's features."""

    sample: Sample[Classes]
    design: Design  # of all the features
    positions: tuple[int, ...]
    slopes: Floats  # scores by the prepared columns of those features
    intercepts: Floats

    def scores(self, values: Floats) -> Floats:
        """For grades, one."""
        scores = self.slopes @ self.design.select(self.positions).apply(values[:, self.positions]).T
        return scores[0] if self.sample.outcomes.ordered else scores

    def risk(self, values: Floats) -> Floats:
        """Of unordered classes, before any calibration."""
        return Softmax(tuple(self.intercepts)).risk(self.scores(values))

    def predictor(self, held_out: Floats | None) -> ClassFormulas | GradeFormula:
        """`held_out` holds the `scores` of patients by models that were made without them."""
        chosen, outcomes = self.sample.select(self.positions), self.sample.outcomes
        design = self.design.select(self.positions)

        def formula(slopes: Floats) -> Formula:
            return Formula.of(chosen.features, design, slopes, np.zeros(len(slopes)))

        if outcomes.ordered:
            size = float(self.scores(self.sample.values).std()) or 1.0  # points of unit spread survive rounding
            one = formula(self.slopes[0] / size)
            score = one(chosen.values)
            if held_out is None:
                curves = Cumulative.with_slope(size, score, outcomes)
            else:
                curves = Cumulative.learn(score, outcomes, held_out / size)
            return GradeFormula(chosen.features, curves, Bands.learn(score, outcomes), one)
        # The calibration goes into the formulas, so that the highest score is the highest risk.
        softmax = Softmax.learn(self.scores(self.sample.values), outcomes, held_out, 1 if held_out is None else None)
        formulas = tuple(
            replace(each, constant=round(each.constant + intercept, 2))
            for each, intercept in zip(map(formula, softmax.slope * self.slopes), softmax.intercepts, strict=True)
        )
        return ClassFormulas(
            chosen.features, Softmax((0.0,) * len(formulas)), Leader.by(TWICE_AS_LIKELY, outcomes), formulas
        )


class ForwardSearch:
    """Add the marker that most raises the likelihood. Steps are remembered, so that several walks share them."""

    def __init__(self, sample: Sample[Classes], clip: float, tried: int = 2) -> None:
        """So many of the best score tests are `tried` by a fit, as they mislead once some classes are well apart."""
        self.sample, self._design, self._tried = sample, Design.learn(sample, clip), tried
        self._columns = np.ascontiguousarray(self._design.apply(sample.values).T)
        self._widths = np.bincount(self._design.feature)
        self._models: dict[tuple[int, ...], ClassModel] = {(): ClassModel.empty(sample.outcomes, _RIDGE)}

    def fit(self, positions: Sequence[int]) -> Fit:
        model = self._model(tuple(positions))
        return Fit(self.sample, self._design, tuple(positions), model.slopes, model.intercepts)

    def walk(
        self,
        most: int,
        penalty: float,
        forced: Sequence[int] = (),
        is_open: Callable[[tuple[int, ...]], Bools] | None = None,
        prices: Floats | None = None,
    ) -> Fit:
        """Only the first marker need not earn its place. `is_open` says which may follow those already chosen.

        With `prices`, the order is by gain for the price.
        """
        freedoms = 1 if self.sample.outcomes.ordered else self.sample.outcomes.classes - 1
        # The more candidates there are, the more the best of them gains by luck.
        costs = penalty * (np.log(len(self._widths)) * self._widths + 2 * (freedoms - 1) * self._widths)
        chosen = tuple(forced)
        while len(chosen) < most:
            raise_if_stopped()
            model = self._model(chosen)
            gains = np.bincount(self._design.feature, model.score_tests(self._columns)) - costs
            gains[list(chosen)] = -np.inf
            if is_open:
                gains[~is_open(chosen)] = -np.inf
            if prices is not None and np.ptp(prices):
                gains[gains / prices.clip(1e-9) < (gains / prices.clip(1e-9)).max()] = -np.inf
            best = np.argsort(-gains.round(6), kind="stable")[: self._tried].tolist()
            tried = [j for j in best if gains[j] > -np.inf]
            earned = {j: round(2 * (self._model((*chosen, j)).merit - model.merit) - costs[j], 6) for j in tried}
            if not earned or (chosen and penalty and max(earned.values()) <= 0):
                break
            chosen = (*chosen, max(earned, key=earned.__getitem__))
        return self.fit(chosen)

    def _model(self, positions: tuple[int, ...]) -> ClassModel:
        if positions not in self._models:
            columns = self._columns[self._design.columns_of(positions[-1:])]
            self._models[positions] = self._model(positions[:-1]).adding(columns)
        return self._models[positions]


def ridge_on_all(sample: Sample[Classes]) -> Fit:
    """Loosen the ridge step by step, each fit starting from the last, until the marginal likelihood turns."""
    design = Design.learn(sample)
    columns = design.apply(sample.values).T
    span = row_span(columns.T)
    basis = np.eye(len(columns)) if span is None else span
    best = ClassModel.empty(sample.outcomes, _RIDGES[0]).adding(basis.T @ columns).fitted(1e-6)
    for ridge in _RIDGES[1:]:
        raise_if_stopped()
        looser = replace(best, ridge=ridge).fitted()
        if looser.evidence < best.evidence:
            break
        best = looser
    return Fit(sample, design, tuple(range(len(sample.features))), best.slopes @ basis.T, best.intercepts)
