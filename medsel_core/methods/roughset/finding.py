"""One pass over a sample: cut the measurements, find a reduct, and keep a few of its rules."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from medsel_core.data.features import Feature
from medsel_core.data.sample import Sample
from medsel_core.methods.forced import forced_positions
from medsel_core.methods.roughset.attributes import Attribute, learn_attributes
from medsel_core.methods.roughset.class_rules import ClassRule
from medsel_core.methods.roughset.class_votes import class_cover, grade_cover
from medsel_core.methods.roughset.drafting import Draft
from medsel_core.methods.roughset.reducts import ReductSearch
from medsel_core.methods.roughset.rules import Rule, total_points
from medsel_core.methods.roughset.settings import USUAL_BETA, RuleSettings, may_add_weaker
from medsel_core.methods.roughset.table import DecisionTable, whole_weights
from medsel_core.methods.typed_numbers import typed_cuts
from medsel_core.outcomes.classes import Classes
from medsel_core.wording import percent, plural

_LOOSER_BETAS = (0.3, 0.4, 0.45)


@dataclass(frozen=True, eq=False)
class Found:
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


def find_for_classes(settings: RuleSettings, sample: Sample[Classes], beta: float) -> Found:
    """Unordered classes share one decision table. Grades have one for each cut, on the same attributes."""
    outcomes, own = sample.outcomes, typed_cuts(settings.own_cuts, sample)
    attributes = learn_attributes(sample, settings.bins, settings.cuts == "supervised", own, settings.max_attributes)[0]
    if not attributes:
        return Found(attributes)
    looser = _LOOSER_BETAS[-2:-1] if settings.prune and USUAL_BETA <= beta < _LOOSER_BETAS[-2] else ()
    # A rule stops growing once it is within beta, yet a class that stands clear deserves a purer one.
    others = (beta / 4, *looser) if settings.prune and not outcomes.ordered else looser
    offered: list[ClassRule] = []
    searched: set[int] = set()
    for grade, asked in enumerate(outcomes.contrasts if outcomes.ordered else [outcomes], 1):
        table = settings.decision_table(attributes, Sample(sample.features, sample.values, asked))
        reduct = sorted({a for each in (beta, *others) for a in ReductSearch(table, each, settings.mode).greedy()})
        searched.update(reduct)
        rules = Draft(attributes, table, asked, reduct, beta, settings.min_support, others).class_rules()
        offered += [rule.about_grade(grade) for rule in rules] if outcomes.ordered else rules
    most = settings.max_rules + 2 * (outcomes.classes - 2)
    if offered and settings.prune and outcomes.ordered:
        offered = grade_cover(offered, sample, settings.condition_cost, most)
    elif offered and settings.prune:
        weights = whole_weights(outcomes, settings.balance)
        offered = class_cover(
            offered, sample, weights * (outcomes.patients / weights.sum()), settings.condition_cost, most
        )
    offered.sort(key=lambda rule: (rule.is_grade and rule.says_ill, rule.of_class, -abs(rule.points)))
    table = settings.decision_table(attributes, sample)
    gammas = (float(blocks.gamma(beta)) for blocks in (table.blocks(searched), table.finest))
    return Found(attributes, tuple(sorted(searched)), tuple(offered), next(gammas), next(gammas))


def find_rules(settings: RuleSettings, sample: Sample, beta: float, seed: int, may_enumerate: bool = True) -> Found:
    own = typed_cuts(settings.own_cuts, sample)
    kept = forced_positions(settings.forced, sample, settings.max_rules, "max_rules")
    is_supervised = settings.cuts == "supervised"
    attributes, others = learn_attributes(sample, settings.bins, is_supervised, own, settings.max_attributes, kept)
    forced = _forced_among(settings, attributes)
    if not attributes:
        why = "no measurement has a cut that tells the groups apart; add measurements, or give your own cuts"
        return Found(attributes, why_no_rule=f"There is no rule, as {why}.")
    notes = []
    if others:
        notes.append(f"Only the {plural(len(attributes), 'most telling measurement')} entered the search.")
    table = settings.decision_table(attributes, sample)
    search = ReductSearch(table, beta, settings.mode)
    if settings.search == "smallest" and may_enumerate and not forced:
        reducts = search.all(seed)
        smallest = (each for each in reducts.found if len(each) == len(reducts.found[0]))
        reduct, is_exact = min(smallest, key=lambda each: _coarseness(table, each, beta)), reducts.is_exact
    else:
        reduct = search.greedy(forced=forced)
        is_exact = not forced and search.can_prove(reduct)
    if not is_exact:
        notes.append("The reduct comes from a heuristic search, so a smaller one may exist.")

    draft = Draft(attributes, table, sample.outcomes, reduct, beta, settings.min_support)
    rules = (
        draft.few_rules(settings.condition_cost, settings.max_rules, forced) if settings.prune else draft.every_rule()
    )
    if may_add_weaker(vars(settings)) and _decided(rules, sample) < settings.least_decided:
        rules = _with_weaker(settings, rules, attributes, table, sample, reduct, beta)
    rules.sort(key=lambda rule: (not rule.says_ill, -abs(rule.points), -rule.right))
    gamma = float(draft.blocks.gamma(beta))
    why = "" if rules else f"There is no rule, as {_obstacle(settings, draft, gamma, beta)}."
    return Found(attributes, reduct, tuple(rules), gamma, float(table.finest.gamma(beta)), tuple(notes), why)


def _forced_among(settings: RuleSettings, attributes: Sequence[Attribute]) -> list[int]:
    return [place for place, each in enumerate(attributes) if each.feature.name in settings.forced]


def _with_weaker(
    settings: RuleSettings,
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
        searched |= set(ReductSearch(table, loosest, settings.mode).greedy())
        draft = Draft(attributes, table, sample.outcomes, sorted(searched), beta, settings.min_support, looser[:count])
        offers.append(draft.few_rules(settings.condition_cost, settings.max_rules, _forced_among(settings, attributes)))
        if _decided(offers[-1], sample) >= settings.least_decided:
            break
    return max(offers, key=lambda offer: round(_decided(offer, sample), 9))


def _obstacle(settings: RuleSettings, draft: Draft, gamma: float, beta: float) -> str:
    if not gamma:
        return f"alike patients differ in outcome more than beta {beta:g} allows; raise beta, or add measurements"
    if not draft.candidates:
        return (
            f"none stays within beta {beta:g} and covers {percent(settings.min_support)} of the patients; "
            "raise beta, or lower the least support"
        )
    return "none rests on enough patients to earn a point; add patients, or keep every rule"


def _decided(rules: Sequence[Rule], sample: Sample) -> float:
    total = total_points(rules, sample.features, sample.values)
    return float(np.average(total != 0, weights=sample.outcomes.weights))


def _coarseness(table: DecisionTable, reduct: Sequence[int], beta: float) -> tuple[int, int]:
    """Among reducts of one size, prefer the least boundary, then the fewest blocks."""
    blocks = table.blocks(reduct)
    return blocks.boundary_weight(beta), len(blocks.weights)
