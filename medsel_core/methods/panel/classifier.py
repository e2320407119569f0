"""Choose a few markers, and join them in one linear discriminant or Cox model."""

from collections.abc import Callable
from functools import partial

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.data.sample import Sample
from medsel_core.methods.estimator import clip_setting, estimator
from medsel_core.methods.forced import forced_first, forced_positions, forced_setting
from medsel_core.methods.panel.combinations import best_combinations
from medsel_core.methods.panel.discriminant import Discriminants
from medsel_core.methods.panel.formula import Formula, PanelPredictor
from medsel_core.methods.panel.hazards import linear_models
from medsel_core.methods.panel.several import ClassFormulas, Fit, ForwardSearch, GradeFormula
from medsel_core.methods.thresholds import ThresholdClassifier
from medsel_core.outcomes.classes import Classes
from medsel_core.search.sequential import forward
from medsel_core.settings import setting
from medsel_core.stats.calibration import Calibration
from medsel_core.validation.folds import held_out_scores, inner_folds
from medsel_core.validation.optimism import shrinkage
from medsel_core.wording import listing

SEARCHES = {"forward": "Add while it helps", "exhaustive": "Try every combination"}


@estimator
class PanelClassifier(ThresholdClassifier):
    """A printed formula over a few markers, whose score has its own cut-off and risk zone.

    Parameters
    ----------
    {settings}

    Attributes
    ----------
    {attributes}

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> X, benign = load_breast_cancer(return_X_y=True, as_frame=True)
    >>> model = PanelClassifier(max_markers=3).fit(X, 1 - benign)
    >>> len(model.selected_features_), model.predict(X[:2]).tolist()
    (3, [1, 1])
    """

    predictor_type = PanelPredictor
    several_types = (ClassFormulas, GradeFormula)
    yes_no_settings = ("search", "candidates", "shrinkage")
    learns_from_follow_up = True

    max_markers: int = setting(10, "Most markers", "The panel never needs more measurements than this.", low=1, high=30)
    search: str = setting(
        "forward", "Search", "How the markers of the panel are chosen.", published="exhaustive", choices=SEARCHES
    )
    penalty: float = setting(
        0.7,
        "Cost of a marker",
        "How much a marker must add to earn its place; higher gives a smaller panel.",
        low=0,
        high=5,
        step=0.1,
        in_force=lambda chosen: chosen["search"] == "forward",
    )
    candidates: int = setting(
        10, "Markers to combine", "Every combination is tried among this many of the best markers.", low=1, high=16
    )
    shrinkage: float = setting(
        0.2,
        "Shrinkage",
        "How far correlations between markers are distrusted, which steadies a small study.",
        published=0.0,
        low=0,
        high=1,
        step=0.05,
    )
    clip: float = clip_setting()
    forced: tuple[str, ...] = forced_setting()
    markers: tuple[str, ...] = setting(
        (), "Your own panel", "Use exactly these markers, with no search.", columns=True, by_hand=True
    )

    def _learn(self, sample: Sample, seed: int) -> PanelPredictor:
        fitted, subset = self._choose(sample, seed)
        self._note_singular(fitted, subset, sample)
        chosen = sample.select(fitted.markers[i] for i in subset)
        columns = fitted.design.columns_of(subset)
        weights = fitted.weights(np.array([subset]))[0, columns]
        shifts = [fitted.log_shifts[fitted.markers[i]] for i in subset]
        formula = Formula.of(chosen.features, fitted.design.select(subset), weights, fitted.midpoint[columns], shifts)
        score = formula(chosen.values)
        kept = shrinkage(score, sample)
        scorer = partial(self._scorer, seed=seed)
        held_out = score / kept if kept else held_out_scores(scorer, sample, fitted.calibration_folds, seed)
        calibration = Calibration.learn(score, sample.outcomes, held_out)
        known = chosen.answered()
        return PanelPredictor(chosen.features, calibration, self._cut(formula(known.values), known.outcomes), formula)

    def _learn_classes(self, sample: Sample[Classes], seed: int) -> ClassFormulas | GradeFormula:
        def fitted(seen: Sample[Classes], tried: int) -> Fit:
            search, own = ForwardSearch(seen, self.clip, tried), seen.positions(dict.fromkeys(self.markers))
            forced = forced_positions(self.forced, seen, self.max_markers, "max_markers")
            return search.fit(own) if own else search.walk(self.max_markers, self.penalty, forced)

        best = fitted(sample, tried=2)
        scores = best.scores(sample.values)
        kept = shrinkage(scores, sample)
        if kept:
            return best.predictor(scores / kept)
        # The inner folds only show how far a search flatters itself, for which a hastier one will do.
        return best.predictor(held_out_scores(lambda seen: fitted(seen, tried=1).scores, sample, folds=3, seed=seed))

    def _choose(self, sample: Sample, seed: int) -> tuple[Discriminants, tuple[int, ...]]:
        own = sample.positions(dict.fromkeys(self.markers))
        forced = forced_positions(self.forced, sample, self.max_markers, "max_markers")
        fitted = linear_models(sample, self.clip, self.shrinkage, forced_first(forced, own) if own else None)
        if own:
            return fitted, tuple(range(len(fitted.markers)))
        if forced:
            fitted = linear_models(sample, self.clip, self.shrinkage, forced_first(forced, fitted.markers))
        if self.search == "forward":
            criterion = partial(fitted.criterion, penalty=self.penalty * fitted.luck(len(sample.features)))
            return fitted, forward(criterion, len(fitted.markers), self.max_markers, len(forced))[-1].subset
        splits = inner_folds(sample.outcomes, 5, seed)
        offered = fitted.markers[: len(forced) + self.candidates]
        best = best_combinations(
            sample, offered, splits, self.clip, self.shrinkage, self.max_markers, forced=len(forced)
        )
        return fitted, max(best, key=lambda scored: round(scored.merit, 12)).subset

    def _scorer(self, sample: Sample, seed: int) -> Callable[[Floats], Floats]:
        fitted, subset = self._choose(sample, seed)
        return lambda values: fitted.weights(np.array([subset]))[0] @ fitted.centred(values)

    def _note_singular(self, fitted: Discriminants, subset: tuple[int, ...], sample: Sample) -> None:
        names = [sample.features[fitted.markers[i]].name for i in fitted.design.feature]
        spread = np.sqrt(np.diag(fitted.within))
        for c in fitted.design.columns_of(subset):
            if spread[c] < 1e-9:
                if abs(fitted.difference[c]) > 1e-9:
                    self.notes_.append(
                        f"{names[c]} is constant within each group; check that it is not the outcome itself."
                    )
                continue
            alike = np.flatnonzero((abs(fitted.within[c]) > 0.9995 * spread[c] * spread) & (spread > 1e-9))
            twins = sorted({names[other] for other in alike})
            if len(twins) > 1:
                self.notes_.append(f"{listing(twins)} carry the same information; one of them is enough.")
        self.notes_ = list(dict.fromkeys(self.notes_))
