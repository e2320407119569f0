"""Choose beta, find the rules, and turn their points into risks."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.data.sample import Sample
from medsel_core.methods.estimator import estimator
from medsel_core.methods.roughset.class_rules import ClassRules, GradeRules, class_totals
from medsel_core.methods.roughset.class_votes import CLEAR_LEAD
from medsel_core.methods.roughset.finding import Found, find_for_classes, find_rules
from medsel_core.methods.roughset.rules import Rule, RulePredictor, cut_at_zero, total_points
from medsel_core.methods.roughset.settings import USUAL_BETA, RuleSettings
from medsel_core.methods.roughset.table import whole_weights
from medsel_core.methods.several.cuts import Bands, Leader
from medsel_core.outcomes.classes import Classes
from medsel_core.progress import Monitor, report, stop_requested, watched_by
from medsel_core.stats.calibration import Calibration, Link
from medsel_core.stats.classes.calibration import Cumulative, Softmax
from medsel_core.stats.roc import auc
from medsel_core.validation.folds import held_out_scores, inner_folds
from medsel_core.validation.optimism import shrinkage
from medsel_core.wording import listing

_BETAS_TO_TRY = (0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4)
_INNER_FOLDS = 5
_LUCK_OF_A_CONDITION = 10  # in chi-squared: about 2 ln 150, since each is the best of so many


@estimator
class RoughSetClassifier(RuleSettings):
    """A few IF-THEN rules that vote with printed points, and answer undecided where none holds.

    Parameters
    ----------
    {settings}

    Attributes
    ----------
    {attributes}
    rules_ : tuple of Rule
        Each with its conditions, points and counts.
    beta_ : float
        The beta that was given or chosen.
    attributes_ : list of Attribute
        Each measurement's bins.
    reduct_ : list of str
        The measurements that the rules were made from.
    gamma_, gamma_of_all_ : float
        The share of the table that the reduct classifies, and that all attributes do.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> X, benign = load_breast_cancer(return_X_y=True, as_frame=True)
    >>> RoughSetClassifier(beta=0.1).fit(X, 1 - benign).decide(X[:2]).tolist()
    [1, 1]
    """

    predictor_type = RulePredictor
    several_types = (ClassRules, GradeRules)
    yes_no_settings = ("least_decided", "search", "forced")

    @property
    def rules_(self) -> tuple[Rule, ...]:
        assert isinstance(self.predictor_, RulePredictor | ClassRules | GradeRules)
        return self.predictor_.rules

    def measures(self) -> dict[str, float]:
        return {
            "gamma": self.gamma_,
            "gamma_of_all": self.gamma_of_all_,
            "reduct": len(self.reduct_),
            "rules": len(self.rules_),
            "conditions": sum(len(rule.conditions) for rule in self.rules_),
        }

    def _learn(self, sample: Sample, seed: int) -> RulePredictor:
        outcomes = sample.outcomes
        self.beta_, held_out = self._best_beta(sample, seed) if self.beta == "auto" else (float(self.beta), None)
        found = find_rules(self, sample, self.beta_, seed)
        total, scale = _training_points(found, sample)
        if held_out is None and found.rules:
            kept = self._shrinkage(found, total, sample)
            held_out = total / scale / kept if kept else self._held_out(sample, self.beta_, seed)
        self._keep(found)
        self.notes_ += found.notes
        unused = sorted(set(self.forced) - {feature.name for feature in found.features})
        if unused:
            self.notes_.append(f"No rule could be made with {listing(unused)}, though it was always to be included.")

        if found.rules and np.average(total == 0, weights=outcomes.weights) > 0.5:
            self.notes_.append("These rules leave most patients undecided; a higher beta may decide more of them.")
        calibration = Calibration.learn(total, outcomes, held_out, Link(scale=scale))
        weights = whole_weights(outcomes, self.balance) * (total == 0)
        leans_ill = bool(weights @ outcomes.ill > weights @ ~outcomes.ill)
        return RulePredictor(found.features, calibration, cut_at_zero(leans_ill), found.rules, found.why_no_rule)

    def _learn_classes(self, sample: Sample[Classes], seed: int) -> ClassRules | GradeRules:
        outcomes = sample.outcomes
        self.beta_ = USUAL_BETA if self.beta == "auto" else float(self.beta)
        if self.beta == "auto":
            self.notes_.append(f"Beta is chosen only for a yes/no outcome, so it is {USUAL_BETA}.")
        found = find_for_classes(self, sample, self.beta_)
        self._keep(found)

        def totals(rules: Sequence[Any], values: Floats) -> Floats:
            if outcomes.ordered:
                return total_points(rules, sample.features, values).astype(float)
            return class_totals(rules, outcomes.classes, sample.features, values)

        def scorer(seen: Sample[Classes]) -> Callable[[Floats], Floats]:
            return partial(totals, find_for_classes(self, seen, self.beta_).rules)

        rules: Any = found.rules
        total = totals(rules, sample.values)
        with watched_by(Monitor()):
            kept = self._shrinkage(found, total, sample)
            held_out = total / kept if kept else held_out_scores(scorer, sample, 3, seed)
        if outcomes.ordered:
            curves = Cumulative.learn(total, outcomes, held_out)
            return GradeRules(found.features, curves, Bands.learn(total, outcomes), rules)
        leader = Leader.by(CLEAR_LEAD if self.prune else 1, outcomes)
        return ClassRules(found.features, Softmax.learn(total, outcomes, held_out), leader, rules)

    def _keep(self, found: Found) -> None:
        self.attributes_, self.gamma_, self.gamma_of_all_ = found.attributes, found.gamma, found.gamma_of_all
        self.reduct_ = [found.attributes[a].feature.name for a in found.reduct]

    def _best_beta(self, sample: Sample, seed: int) -> tuple[float, Floats | None]:
        """The beta whose rules best rank patients they were not made from, with those patients' scores."""
        tried: dict[float, Floats] = {}
        for beta in _BETAS_TO_TRY:
            if tried and stop_requested():
                break
            scores = self._held_out(sample, beta, seed)
            if scores is None:
                break
            tried[beta] = scores
            report(len(tried) / len(_BETAS_TO_TRY))
        if not tried:
            self.notes_.append(f"There are too few patients to choose beta, so it is {USUAL_BETA}.")
            return USUAL_BETA, None
        tests = [test for _, test in inner_folds(sample.outcomes, _INNER_FOLDS, seed)]

        def merit(beta: float) -> float:
            """Fold by fold, since the totals of different rule sets cannot be ranked against each other."""
            return round(float(np.nanmean([auc(tried[beta][test], sample.outcomes.take(test)) for test in tests])), 9)

        best = max(tried, key=merit)
        self.notes_.append(
            f"Beta {best:g} was chosen on inner folds; validation makes that choice afresh in each fold."
        )
        return best, tried[best]

    def _shrinkage(self, found: Found, total: Floats, sample: Sample[Any]) -> float | None:
        conditions = sum(len(rule.conditions) for rule in found.rules)
        return shrinkage(total, sample, _LUCK_OF_A_CONDITION * conditions) if self.prune else None

    def _held_out(self, sample: Sample, beta: float, seed: int) -> Floats | None:
        with watched_by(Monitor()):  # these short searches must not move the progress bar
            return held_out_scores(partial(self._scorer, beta, seed), sample, _INNER_FOLDS, seed)

    def _scorer(self, beta: float, seed: int, sample: Sample) -> Callable[[Floats], Floats]:
        found = find_rules(self, sample, beta, seed, may_enumerate=False)
        scale = _training_points(found, sample)[1]
        return lambda values: total_points(found.rules, sample.features, values) / scale


def _training_points(found: Found, sample: Sample) -> tuple[Floats, float]:
    """Each row's total, and the size of a typical one."""
    total = total_points(found.rules, found.features, sample.values_for(found.features))
    return total, float(np.sqrt(np.average(total**2.0, weights=sample.outcomes.weights))) or 1.0
