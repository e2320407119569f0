"""Cut the measurements, find a reduct, and keep a few of its rules."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from typing import Any, Literal

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.data.features import Feature
from medsel_core.data.sample import Sample
from medsel_core.methods.classifier import Classifier, estimator
from medsel_core.methods.forced import forced_positions, forced_setting
from medsel_core.methods.roughset.attributes import Attribute, coded, learn_attributes
from medsel_core.methods.roughset.class_rules import ClassRule, ClassRules, GradeRules, class_totals
from medsel_core.methods.roughset.class_votes import CLEAR_LEAD, class_cover, grade_cover
from medsel_core.methods.roughset.drafting import Draft
from medsel_core.methods.roughset.reducts import MODES, ReductSearch
from medsel_core.methods.roughset.rules import Rule, RulePredictor, cut_at_zero, total_points
from medsel_core.methods.roughset.table import DecisionTable, whole_weights
from medsel_core.methods.several.cuts import Bands, Leader
from medsel_core.methods.typed_numbers import typed_cuts
from medsel_core.outcomes.classes import Classes
from medsel_core.progress import Monitor, report, stop_requested, watched_by
from medsel_core.settings import setting
from medsel_core.stats.calibration import Calibration, Link
from medsel_core.stats.classes.calibration import Cumulative, Softmax
from medsel_core.stats.roc import auc
from medsel_core.validation.folds import held_out_scores, inner_folds
from medsel_core.validation.optimism import shrinkage
from medsel_core.wording import listing, percent, plural

CUTS = {"supervised": "Where the outcome changes", "quantile": "Into equal groups"}
SEARCHES = {"greedy": "Most telling attributes first", "smallest": "Smallest of all reducts"}
_BETAS_TO_TRY = (0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4)
_USUAL_BETA = 0.2
_LOOSER_BETAS = (0.3, 0.4, 0.45)
_INNER_FOLDS = 5
_LUCK_OF_A_CONDITION = 10  # in chi-squared: about 2 ln 150, since each is the best of so many


@dataclass(frozen=True, eq=False)
class _Found:
    """What one pass over a sample gives."""

    attributes: list[Attribute]
    reduct: tuple[int, ...] = ()
    rules: tuple[Rule, ...] = ()
    gamma: float = 0.0
    gamma_of_all: float = 0.0
    notes: tuple[str, ...] = ()
    why_no_rule: str = ""

    @property
    def features(self) -> tuple[Feature, ...]:
        used = {condition.name for rule in self.rules for condition in rule.conditions}
        return tuple(each.feature for each in self.attributes if each.feature.name in used)


def _may_add_weaker(chosen: Mapping[str, Any]) -> bool:
    """A beta below the usual one is a demand for near certainty."""
    return chosen["prune"] and chosen["beta"] != "auto" and chosen["beta"] >= _USUAL_BETA


def _decided(rules: Sequence[Rule], sample: Sample) -> float:
    total = total_points(rules, sample.features, sample.values)
    return float(np.average(total != 0, weights=sample.outcomes.weights))


@estimator
class RoughSetClassifier(Classifier):
    """A few IF-THEN rules that vote with printed points, and answer undecided where none holds.

    Parameters
    ----------
    {settings}

    Attributes
    ----------
    selected_features_ : list of str
        The columns that a patient must have measured.
    notes_ : list of str
        Cautions about this fit.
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

    beta: float | Literal["auto"] = setting(
        _USUAL_BETA,
        "Beta: errors allowed",
        "The share of a rule's patients that may contradict it; higher gives shorter, less certain rules.",
        low=0,
        below=0.5,
        step=0.01,
        choices={"auto": "Choose beta for me"},
    )
    least_decided: float = setting(
        0.85,
        "Least share decided",
        "Weaker rules, which only raise or lower the risk, are offered until this share of the patients is decided.",
        published=0.0,
        low=0,
        high=1,
        step=0.05,
        in_force=_may_add_weaker,
    )
    mode: str = setting(
        "flexible",
        "Mode",
        "What a smaller set of measurements must keep: as many patients classified or more (flexible), "
        "every patient's label (relabel), or exactly as many classified (Ziarko).",
        choices=MODES,
    )
    cuts: str = setting("supervised", "Cuts", "How a number is cut into bins.", published="quantile", choices=CUTS)
    bins: int = setting(3, "Most bins", "A number is cut into no more ranges than this.", low=2, high=8)
    own_cuts: tuple[str, ...] = setting(
        (), "Your own cuts", "Limits that you know to matter, each written as COLUMN=NUMBER.", by_hand=True
    )
    balance: bool = setting(
        True,
        "Weigh both groups equally",
        "Stops a rare outcome from being ignored by rules that call everyone well.",
        published=False,
    )
    min_support: float = setting(
        0.03,
        "Least support",
        "The share of the patients that a rule must cover.",
        published=0.0,
        low=0,
        high=0.5,
        step=0.01,
    )
    prune: bool = setting(
        True, "Keep only a few rules", "Keeps the rules that add most; otherwise every rule votes.", published=False
    )
    max_rules: int = setting(
        8,
        "Most rules",
        "When only a few rules are kept, no more than this; with several classes, two more for each further one.",
        low=1,
        high=30,
        in_force=itemgetter("prune"),
    )
    condition_cost: float = setting(
        0.5,
        "Cost of a condition",
        "How much each condition must add to earn its place; higher gives fewer, shorter rules.",
        low=0,
        high=5,
        step=0.1,
        in_force=itemgetter("prune"),
    )
    search: str = setting(
        "greedy", "Reduct", "Which reduct the rules are made from.", published="smallest", choices=SEARCHES
    )
    forced: tuple[str, ...] = forced_setting()
    max_attributes: int = setting(
        40,
        "Most measurements searched",
        "In a wide table, only this many of the most telling measurements enter the search.",
        published=200,
        low=1,
        high=200,
    )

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

    def decision_table(self, attributes: Sequence[Attribute], sample: Sample[Any]) -> DecisionTable:
        """The sample in bins, weighted as the settings say. Class 1 is the outcome."""
        outcomes = sample.outcomes
        return DecisionTable.of(
            coded(attributes, sample), outcomes.truth.clip(0), whole_weights(outcomes, self.balance)
        )

    def _learn(self, sample: Sample, seed: int) -> RulePredictor:
        outcomes = sample.outcomes
        self.beta_, held_out = self._best_beta(sample, seed) if self.beta == "auto" else (float(self.beta), None)
        found = self._find(sample, self.beta_, seed)
        total, scale = _training_points(found, sample)
        if held_out is None and found.rules:
            kept = self._shrinkage(found, total, sample)
            held_out = total / scale / kept if kept else self._held_out(sample, self.beta_, seed)
        self.attributes_, self.gamma_, self.gamma_of_all_ = found.attributes, found.gamma, found.gamma_of_all
        self.reduct_ = [found.attributes[a].feature.name for a in found.reduct]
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
        self.beta_ = _USUAL_BETA if self.beta == "auto" else float(self.beta)
        if self.beta == "auto":
            self.notes_.append(f"Beta is chosen only for a yes/no outcome, so it is {_USUAL_BETA}.")
        found = self._find_several(sample)
        self.attributes_, self.gamma_, self.gamma_of_all_ = found.attributes, found.gamma, found.gamma_of_all
        self.reduct_ = [found.attributes[a].feature.name for a in found.reduct]

        def totals(rules: Sequence[Any], values: Floats) -> Floats:
            if outcomes.ordered:
                return total_points(rules, sample.features, values).astype(float)
            return class_totals(rules, outcomes.classes, sample.features, values)

        def scorer(seen: Sample[Classes]) -> Callable[[Floats], Floats]:
            return partial(totals, self._find_several(seen).rules)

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

    def _find_several(self, sample: Sample[Classes]) -> _Found:
        """Unordered classes share one decision table. Grades have one for each cut, on the same attributes."""
        outcomes, beta, own = sample.outcomes, self.beta_, typed_cuts(self.own_cuts, sample)
        attributes = learn_attributes(sample, self.bins, self.cuts == "supervised", own, self.max_attributes)[0]
        if not attributes:
            return _Found(attributes)
        looser = _LOOSER_BETAS[-2:-1] if self.prune and _USUAL_BETA <= beta < _LOOSER_BETAS[-2] else ()
        # A rule stops growing once it is within beta, yet a class that stands clear deserves a purer one.
        others = (beta / 4, *looser) if self.prune and not outcomes.ordered else looser
        offered: list[ClassRule] = []
        searched: set[int] = set()
        for grade, asked in enumerate(outcomes.contrasts if outcomes.ordered else [outcomes], 1):
            table = self.decision_table(attributes, Sample(sample.features, sample.values, asked))
            reduct = sorted({a for each in (beta, *others) for a in ReductSearch(table, each, self.mode).greedy()})
            searched.update(reduct)
            rules = Draft(attributes, table, asked, reduct, beta, self.min_support, others).class_rules()
            offered += [rule.about_grade(grade) for rule in rules] if outcomes.ordered else rules
        most = self.max_rules + 2 * (outcomes.classes - 2)
        if offered and self.prune and outcomes.ordered:
            offered = grade_cover(offered, sample, self.condition_cost, most)
        elif offered and self.prune:
            weights = whole_weights(outcomes, self.balance)
            offered = class_cover(
                offered, sample, weights * (outcomes.patients / weights.sum()), self.condition_cost, most
            )
        offered.sort(key=lambda rule: (rule.is_grade and rule.says_ill, rule.of_class, -abs(rule.points)))
        table = self.decision_table(attributes, sample)
        gammas = (float(blocks.gamma(beta)) for blocks in (table.blocks(searched), table.finest))
        return _Found(attributes, tuple(sorted(searched)), tuple(offered), next(gammas), next(gammas))

    def _find(self, sample: Sample, beta: float, seed: int, may_enumerate: bool = True) -> _Found:
        own = typed_cuts(self.own_cuts, sample)
        kept = forced_positions(self.forced, sample, self.max_rules, "max_rules")
        is_supervised = self.cuts == "supervised"
        attributes, others = learn_attributes(sample, self.bins, is_supervised, own, self.max_attributes, kept)
        forced = self._forced_among(attributes)
        if not attributes:
            why = "no measurement has a cut that tells the groups apart; add measurements, or give your own cuts"
            return _Found(attributes, why_no_rule=f"There is no rule, as {why}.")
        notes = []
        if others:
            notes.append(f"Only the {plural(len(attributes), 'most telling measurement')} entered the search.")
        table = self.decision_table(attributes, sample)
        search = ReductSearch(table, beta, self.mode)
        if self.search == "smallest" and may_enumerate and not forced:
            reducts = search.all(seed)
            smallest = (each for each in reducts.found if len(each) == len(reducts.found[0]))
            reduct, is_exact = min(smallest, key=lambda each: _coarseness(table, each, beta)), reducts.is_exact
        else:
            reduct = search.greedy(forced=forced)
            is_exact = not forced and search.can_prove(reduct)
        if not is_exact:
            notes.append("The reduct comes from a heuristic search, so a smaller one may exist.")

        draft = Draft(attributes, table, sample.outcomes, reduct, beta, self.min_support)
        rules = draft.few_rules(self.condition_cost, self.max_rules, forced) if self.prune else draft.every_rule()
        if _may_add_weaker(vars(self)) and _decided(rules, sample) < self.least_decided:
            rules = self._with_weaker(rules, attributes, table, sample, reduct, beta)
        rules.sort(key=lambda rule: (not rule.says_ill, -abs(rule.points), -rule.right))
        gamma = float(draft.blocks.gamma(beta))
        why = "" if rules else f"There is no rule, as {self._obstacle(draft, gamma, beta)}."
        return _Found(attributes, reduct, tuple(rules), gamma, float(table.finest.gamma(beta)), tuple(notes), why)

    def _forced_among(self, attributes: Sequence[Attribute]) -> list[int]:
        return [place for place, each in enumerate(attributes) if each.feature.name in self.forced]

    def _with_weaker(
        self,
        rules: list[Rule],
        attributes: Sequence[Attribute],
        table: DecisionTable,
        sample: Sample,
        reduct: Sequence[int],
        beta: float,
    ) -> list[Rule]:
        """Let the rules of looser betas, from their own reducts too, compete until enough patients are decided."""
        offers, searched = [rules], set(reduct)
        looser = [each for each in _LOOSER_BETAS if each > beta]
        for count, loosest in enumerate(looser, 1):
            searched |= set(ReductSearch(table, loosest, self.mode).greedy())
            draft = Draft(attributes, table, sample.outcomes, sorted(searched), beta, self.min_support, looser[:count])
            offers.append(draft.few_rules(self.condition_cost, self.max_rules, self._forced_among(attributes)))
            if _decided(offers[-1], sample) >= self.least_decided:
                break
        return max(offers, key=lambda offer: round(_decided(offer, sample), 9))

    def _obstacle(self, draft: Draft, gamma: float, beta: float) -> str:
        if not gamma:
            return f"alike patients differ in outcome more than beta {beta:g} allows; raise beta, or add measurements"
        if not draft.candidates:
            return (
                f"none stays within beta {beta:g} and covers {percent(self.min_support)} of the patients; "
                "raise beta, or lower the least support"
            )
        return "none rests on enough patients to earn a point; add patients, or keep every rule"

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
            self.notes_.append(f"There are too few patients to choose beta, so it is {RoughSetClassifier.beta}.")
            return float(RoughSetClassifier.beta), None
        tests = [test for _, test in inner_folds(sample.outcomes, _INNER_FOLDS, seed)]

        def merit(beta: float) -> float:
            """Fold by fold, since the totals of different rule sets cannot be ranked against each other."""
            return round(float(np.nanmean([auc(tried[beta][test], sample.outcomes.take(test)) for test in tests])), 9)

        best = max(tried, key=merit)
        self.notes_.append(
            f"Beta {best:g} was chosen on inner folds; validation makes that choice afresh in each fold."
        )
        return best, tried[best]

    def _shrinkage(self, found: _Found, total: Floats, sample: Sample[Any]) -> float | None:
        conditions = sum(len(rule.conditions) for rule in found.rules)
        return shrinkage(total, sample, _LUCK_OF_A_CONDITION * conditions) if self.prune else None

    def _held_out(self, sample: Sample, beta: float, seed: int) -> Floats | None:
        with watched_by(Monitor()):  # these short searches must not move the progress bar
            return held_out_scores(partial(self._scorer, beta, seed), sample, _INNER_FOLDS, seed)

    def _scorer(self, beta: float, seed: int, sample: Sample) -> Callable[[Floats], Floats]:
        found = self._find(sample, beta, seed, may_enumerate=False)
        scale = _training_points(found, sample)[1]
        return lambda values: total_points(found.rules, sample.features, values) / scale


def _training_points(found: _Found, sample: Sample) -> tuple[Floats, float]:
    """Each row's total, and the size of a typical one."""
    total = total_points(found.rules, found.features, sample.values_for(found.features))
    return total, float(np.sqrt(np.average(total**2.0, weights=sample.outcomes.weights))) or 1.0


def _coarseness(table: DecisionTable, reduct: Sequence[int], beta: float) -> tuple[int, int]:
    """Among reducts of one size, prefer the least boundary, then the fewest blocks."""
    blocks = table.blocks(reduct)
    return blocks.boundary_weight(beta), len(blocks.weights)
