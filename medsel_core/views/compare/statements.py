"""A comparison in sentences and tables."""

import pandas as pd

from medsel_core.arrays import Bools
from medsel_core.data.cohort.building import Cohort
from medsel_core.errors import InputError
from medsel_core.validation.performance import Performance
from medsel_core.wording import as_text, listing, p_value, plural, thousandths, two_places, with_sign
from medsel_core.workflows.catalogue import MARGIN
from medsel_core.workflows.compare import PUBLISHED, Comparison, PermutationTest, entrant

_MOST_SUBGROUPS = 12


def validated(comparison: Comparison) -> dict[str, Performance]:
    """By the method's title."""
    return {result.method.title: result.validated for result in comparison.results.values() if result.validated}


def recommendation(comparison: Comparison, margin: float) -> str:
    name = comparison.recommended(margin)
    if name is None and not comparison.beating_chance:
        return "Nothing here is shown to be better than chance, so no model is recommended."
    if name is None:
        return "The models with the highest AUC are not shown to be better than chance, so none is recommended."
    sentence = (
        f"{entrant(name).title} {_standing(comparison, name)}: AUC {comparison.auc(name).text(two_places)} "
        f"from {plural(comparison.size(name), 'measurement')}"
    )
    if 0 < comparison.size(name) <= 3:
        sentence += f" ({listing(comparison.results[name].model.selected_features_)})"
    rival = PUBLISHED if PUBLISHED in comparison.results else comparison.yardstick
    if not comparison.differences(rival):
        return f"{sentence}."
    to_beat = "the published score" if rival == PUBLISHED else _named(rival)
    winners = comparison.beating(rival)
    if winners:
        return f"{sentence}; shown to beat {to_beat}: {listing(map(_named, winners))}."
    return f"{sentence}; nothing here is shown to beat {to_beat}."


def _named(name: str) -> str:
    return entrant(name).title.lower().replace("cox", "Cox")


def _standing(comparison: Comparison, name: str) -> str:
    if name == comparison.best:
        return "has the best validated AUC"
    if name == PUBLISHED:
        return "holds its place"
    if comparison.is_by_hand(name):
        return "is the simplest model near the best that can be worked by hand"
    return "is the simplest model near the best"


def price(comparison: Comparison, margin: float) -> list[str]:
    """What the recommendation gives up, if anything."""
    name, best = comparison.recommended(margin), comparison.best
    if name is None or name == best:
        return []
    loss = comparison.difference(best, name).text(thousandths)
    return [f"That choice costs {loss} of AUC beside the best, the {_named(best)}."]


def cautions(comparison: Comparison, margin: float = MARGIN) -> list[str]:
    notes = [f"{entrant(name).title} has no result. {why}" for name, why in comparison.failures.items()]
    leaders = dict.fromkeys(filter(None, [comparison.recommended(margin), comparison.best]))
    notes += dict.fromkeys(note for name in leaders for note in comparison.results[name].cautions)
    return [*notes, *comparison.cohort.few_cases]


def ranking_table(comparison: Comparison) -> pd.DataFrame:
    rivals = {comparison.yardstick: _named(comparison.yardstick).removesuffix(" regression")}
    if PUBLISHED in comparison.results:
        rivals[PUBLISHED] = "the published score"
    table = pd.DataFrame(
        {
            "Method": result.method.title,
            "Measurements": comparison.size(name),
            "Validated AUC": comparison.auc(name).text(two_places),
        }
        for name, result in comparison.results.items()
    )
    for rival, title in rivals.items():
        less = {name: each.text(with_sign) for name, each in comparison.differences(rival).items()}
        table[f"AUC less {title}'s"] = [less.get(name, "–") for name in comparison.results]
    return table


TABLE_NOTE = (
    "All figures are validated unless marked apparent, with every choice repeated in the same folds. Brackets hold 95% "
    "intervals; the opening sentence also allows for having tried several methods. An interval that includes 0 does "
    "not show two methods to be equal, and the winner's own figure is slightly flattered by having won."
)


def selection_shares(comparison: Comparison, most: int = 25) -> pd.DataFrame:
    """Measurements by methods: the share of folds that chose each. The yardstick uses them all, so it is left out."""
    chooser = {
        r.method.title: r.selection_shares() for name, r in comparison.results.items() if name != comparison.yardstick
    }
    shares = pd.DataFrame(chooser, dtype=float).fillna(0)
    return shares.loc[shares.sum(axis=1).nlargest(most).index]


def subgroup_columns(cohort: Cohort) -> list[str]:
    table = cohort.table
    plain = [
        name
        for name, kind in table.kinds.items()
        if kind in ("number", "category") and name not in cohort.roles.outcome_columns
    ]
    return [name for name in plain if 1 < table.frame[name].nunique() <= _MOST_SUBGROUPS]


def check_subgroup(cohort: Cohort, column: str) -> None:
    usable = subgroup_columns(cohort)
    if column not in usable:
        choices = f"choose {listing(usable, last='or')}" if usable else "this table has none"
        raise InputError(f"A subgroup column needs 2 to {_MOST_SUBGROUPS} levels; {choices}.")


def subgroup_members(cohort: Cohort, column: str) -> list[tuple[str, Bools]]:
    """The name and the rows of each level."""
    check_subgroup(cohort, column)
    level_of, levels = pd.factorize(cohort.table.frame[column].loc[cohort.X.index], sort=True, use_na_sentinel=False)
    names = ["missing" if pd.isna(level) else as_text(level) for level in levels]
    return [(f"{column}: {name}", level_of == number) for number, name in enumerate(names)]


def permutation_sentence(test: PermutationTest) -> str:
    reached = sum(each >= test.observed for each in test.by_chance)
    verdict = "better than chance" if test.p <= 0.05 else "not shown to be better than chance"
    return (
        f"With the outcomes shuffled, the best method reached the real AUC of {two_places(test.observed)} in {reached} "
        f"of {plural(len(test.by_chance), 'shuffle')} (p {p_value(test.p)}): the whole procedure is {verdict}."
    )
