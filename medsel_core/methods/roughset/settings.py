"""What the user can say about the rules."""

from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any, Literal

from medsel_core.data.sample import Sample
from medsel_core.methods.classifier import Classifier
from medsel_core.methods.estimator import estimator
from medsel_core.methods.forced import forced_setting
from medsel_core.methods.roughset.attributes import Attribute, coded
from medsel_core.methods.roughset.reducts import MODES
from medsel_core.methods.roughset.table import DecisionTable, whole_weights
from medsel_core.settings import setting

CUTS = {"supervised": "Where the outcome changes", "quantile": "Into equal groups"}
SEARCHES = {"greedy": "Most telling attributes first", "smallest": "Smallest of all reducts"}
USUAL_BETA = 0.2


def may_add_weaker(chosen: Mapping[str, Any]) -> bool:
    """A beta below the usual one is a demand for near certainty."""
    return chosen["prune"] and chosen["beta"] != "auto" and chosen["beta"] >= USUAL_BETA


@estimator
class RuleSettings(Classifier):
    beta: float | Literal["auto"] = setting(
        USUAL_BETA,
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
        in_force=may_add_weaker,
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

    def decision_table(self, attributes: Sequence[Attribute], sample: Sample[Any]) -> DecisionTable:
        """The sample in bins, weighted as the settings say. Class 1 is the outcome."""
        outcomes = sample.outcomes
        return DecisionTable.of(
            coded(attributes, sample), outcomes.truth.clip(0), whole_weights(outcomes, self.balance)
        )
