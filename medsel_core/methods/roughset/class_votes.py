"""Keep the few rules for several classes that earn their conditions, and give each its points."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import softmax

from medsel_core.arrays import Bools, Floats, Ints
from medsel_core.data.sample import Sample
from medsel_core.methods.roughset.class_rules import ClassRule
from medsel_core.methods.roughset.cover import POINTS_PER_LOG_ODDS
from medsel_core.methods.roughset.rules import all_hold, by_name
from medsel_core.methods.several.cuts import TWICE_AS_LIKELY
from medsel_core.outcomes.classes import Classes
from medsel_core.stats.classes.models import ClassModel

CLEAR_LEAD = int(TWICE_AS_LIKELY * POINTS_PER_LOG_ODDS)  # with less, the rules that hold contradict each other
_DEARER = 3  # than for yes or no: with a list for each class or cut, more rules are on offer, and a card must hold them
_MOST_OVERLAP = 0.9  # Jaccard index
_RIDGE = 1.0
_NEWTON_STEPS = 3
_SMALL_STUDY = 300  # patients; beyond, a condition's cost grows with the study, so that the list stays short


def _firing_and_costs(rules: Sequence[ClassRule], sample: Sample[Classes], cost: float) -> tuple[Floats, Floats]:
    columns = by_name(sample.features, np.asfortranarray(sample.values))
    firing = np.array([all_hold(rule.conditions, columns) for rule in rules], dtype=float)
    sizes = np.array([len(rule.conditions) for rule in rules])
    return firing, _DEARER * cost * max(sample.outcomes.patients / _SMALL_STUDY, 1) * sizes


def _with_points(rules: Sequence[ClassRule], votes: Floats) -> list[ClassRule]:
    """A rule whose points would speak against its own conclusion is dropped."""
    points = np.rint(votes * POINTS_PER_LOG_ODDS).astype(int).tolist()
    return [
        replace(rule, points=earned) for rule, earned in zip(rules, points, strict=True) if earned * rule.points > 0
    ]


def _restating(firing: Floats, of_class: Ints, chosen: Ints) -> Bools:
    """The rules that say the same of nearly the same rows as one that is chosen."""
    both, sizes = firing[chosen] @ firing.T, firing.sum(axis=1)
    is_alike = both > _MOST_OVERLAP * (sizes[chosen, None] + sizes - both)
    return (is_alike & (of_class[chosen, None] == of_class)).any(axis=0)


def class_cover(
    rules: Sequence[ClassRule], sample: Sample[Classes], weights: Floats, cost: float, most: int
) -> list[ClassRule]:
    """As `cover`, by the multinomial likelihood. Each class's first firm rule need not repay its cost."""
    firing, costs = _firing_and_costs(rules, sample, cost)
    targets = sample.outcomes.members * weights
    of_class, is_firm = np.array([rule.of_class for rule in rules]), np.array([rule.is_firm for rule in rules])
    own, chosen, votes = (np.arange(len(rules)), of_class), np.empty(0, int), np.empty(0)

    def risks() -> Floats:
        return softmax(((of_class[chosen] == np.arange(len(targets))[:, None]) * votes) @ firing[chosen], axis=0)

    while len(chosen) < most:
        risk = risks()
        pull, spread = (firing @ (targets - weights * risk).T)[own], (firing @ (weights * risk * (1 - risk)).T)[own]
        gains = pull.clip(0) ** 2 / (2 * (spread + _RIDGE))
        gains[_restating(firing, of_class, chosen)] = 0
        is_first = ~np.isin(of_class, of_class[chosen])
        is_open = gains > np.where(is_first & is_firm, 0, costs)
        if not is_open.any():
            break
        chosen = np.append(chosen, np.where(is_open, gains - costs, -np.inf).round(9).argmax())
        votes, fires, classes = np.append(votes, 0), firing[chosen], of_class[chosen]
        for _ in range(_NEWTON_STEPS):
            expected = fires * risks()[classes]
            curvature = (expected * weights) @ fires.T * (classes == classes[:, None]) - (
                expected * weights
            ) @ expected.T
            gradient = (fires * targets[classes] - expected * weights).sum(axis=1) - _RIDGE * votes
            votes = votes + np.linalg.solve(curvature + _RIDGE * np.eye(len(votes)), gradient).clip(-2, 2)
    return _with_points([rules[i] for i in chosen], votes)


def grade_cover(rules: Sequence[ClassRule], sample: Sample[Classes], cost: float, most: int) -> list[ClassRule]:
    """By the score test of a proportional-odds model."""
    firing, costs = _firing_and_costs(rules, sample, cost)
    signs = np.sign([rule.points for rule in rules])
    model, chosen, is_open = ClassModel.empty(sample.outcomes, 2 * _RIDGE), list[int](), np.ones(len(rules), bool)
    while len(chosen) < most:
        gains = np.where(is_open, model.score_tests(firing) / 2 - costs, -np.inf).round(9)
        best = int(gains.argmax())
        if gains[best] <= 0:
            break
        is_open[best], wider = False, model.adding(firing[[best]])
        if (wider.slopes[0] * signs[[*chosen, best]] > 0).all():
            model, chosen = wider, [*chosen, best]
    return _with_points([rules[i] for i in chosen], model.slopes[0])
