"""From a reduct to voting rules in the original units."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from medsel_core.arrays import Bools
from medsel_core.methods.roughset.attributes import Attribute
from medsel_core.methods.roughset.class_rules import ClassRule
from medsel_core.methods.roughset.cover import cover
from medsel_core.methods.roughset.induction import Candidate, induce, step_matrix
from medsel_core.methods.roughset.rules import Rule
from medsel_core.methods.roughset.table import DecisionTable, as_ratio, whole_weights

_MOST_CANDIDATES = 200  # of each class, for the cover
_MOST_OF_SEVERAL = 30
_SMALL_STUDY = 300  # patients; beyond, a condition's cost grows with the study, so that the list stays short


class Draft:
    """All the rules of one reduct, before any is chosen. Those of `other` betas are offered too; looser is not firm."""

    def __init__(
        self,
        attributes: Sequence[Attribute],
        table: DecisionTable,
        outcomes: Any,
        reduct: Sequence[int],
        beta: float,
        least_support: float,
        other: Sequence[float] = (),
    ) -> None:
        self._attributes, self._outcomes, self._ratio = attributes, outcomes, as_ratio(beta)
        self._patient_weights = whole_weights(outcomes, balanced=False)
        self.blocks = table.blocks(reduct)
        self._steps = [(a, bins) for a in reduct for bins in attributes[a].steps()]
        self._holds = step_matrix(self._steps, table.codes[:, self.blocks.first_rows])
        induced = (rule for each in (beta, *other) for rule in induce(self.blocks, self._holds, each, least_support))
        found = {rule.steps: rule for rule in induced}.values()
        self.candidates = sorted(found, key=lambda rule: rule.wrong**0.5 - rule.right**0.5)  # strongest first

    def every_rule(self) -> list[Rule]:
        """Each votes with its support, in patients' worth of weight."""
        per_patient = self.blocks.weights.sum() / self._outcomes.patients
        rules = (self._rule(each, max(round(each.right / per_patient), 1)) for each in self.candidates)
        return list({rule.conditions: rule for rule in rules}.values())

    def few_rules(self, cost: float, most: int, forced: Sequence[int] = ()) -> list[Rule]:
        """Each `forced` attribute is in at least one, if only in a weak rule of its own."""
        by_class = ([each for each in self.candidates if each.of_class == c][:_MOST_CANDIDATES] for c in (0, 1))
        offered = [each for members in by_class for each in members]
        offered += self._single_conditions(forced)
        if not offered:
            return []
        # Two unequal groups inform like a smaller study of equal ones.
        patients = 4 * self._outcomes.patients * self._outcomes.prevalence * (1 - self._outcomes.prevalence)
        well, ill = self.blocks.weights.T * (patients / self.blocks.weights.sum())
        costs = cost * max(patients / _SMALL_STUDY, 1) * np.array([len(self._bins(each)) for each in offered])
        signs = np.array([2 * each.of_class - 1 for each in offered])
        allowed, out_of = self._ratio
        is_weak = np.array([each.wrong * out_of > (each.right + each.wrong) * allowed for each in offered])
        needed = [np.array([attribute in self._bins(each) for each in offered]) for attribute in forced]
        fires = [np.flatnonzero(self._fires(each)) for each in offered]
        points = cover(fires, signs, costs, is_weak, well, ill, most, needed)
        return [self._rule(offered[i], earned) for i, earned in points.items()]

    def _single_conditions(self, attributes: Sequence[int]) -> list[Candidate]:
        steps = [step for step, (attribute, _) in enumerate(self._steps) if attribute in attributes]
        covered = {step: self.blocks.weights[self._holds[step]].sum(axis=0) for step in steps}
        return [
            Candidate((step,), int(weights.argmax()), int(weights.max()), int(weights.sum() - weights.max()))
            for step, weights in covered.items()
            if weights.any()
        ]

    def class_rules(self) -> list[ClassRule]:
        """The strongest candidates of each of several classes, each voting with its support."""
        per_patient, rules = self.blocks.weights.sum() / self._outcomes.patients, {}
        for k in range(self._outcomes.classes):
            for each in [each for each in self.candidates if each.of_class == k][:_MOST_OF_SEVERAL]:
                rule, points = self._rule(each, 1), max(round(each.right / per_patient), 1)
                rules[rule.conditions] = ClassRule(**vars(replace(rule, points=points)), of_class=k)
        return list(rules.values())

    def _fires(self, candidate: Candidate) -> Bools:
        return np.logical_and.reduce(self._holds[list(candidate.steps)])

    def _bins(self, candidate: Candidate) -> dict[int, set[int]]:
        """The steps on one attribute make one condition."""
        bins: dict[int, set[int]] = {}
        for attribute, accepted in (self._steps[step] for step in candidate.steps):
            bins[attribute] = bins.get(attribute, accepted) & accepted
        return bins

    def _rule(self, candidate: Candidate, points: int) -> Rule:
        conditions = tuple(self._attributes[a].condition(bins) for a, bins in self._bins(candidate).items())
        rows = np.flatnonzero(self._fires(candidate)[self.blocks.of_row])
        is_wrong, (allowed, out_of) = self._outcomes.truth[rows] != candidate.of_class, self._ratio
        is_firm = all(  # both as its printed rows count, and with each patient weighing the same
            weights[is_wrong].sum() * out_of <= weights.sum() * allowed
            for weights in (np.ones_like(rows), self._patient_weights[rows])
        )
        patients = int(np.count_nonzero(np.bincount(self._outcomes.patient[rows])))
        signed = points if candidate.of_class else -points
        return Rule(conditions, signed, int((~is_wrong).sum()), len(rows), patients, is_firm)
