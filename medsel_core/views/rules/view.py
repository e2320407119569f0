"""The sections of a rule set."""

from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd

from medsel_core.methods.roughset import RoughSetClassifier
from medsel_core.settings import find
from medsel_core.validation.crossvalidation import FOLDS
from medsel_core.views.blocks import Block, Choice, Figure, Note, OnScreen, Printed, Section, Slow, Table
from medsel_core.views.model.statements import key_of
from medsel_core.views.rules.evidence import Evidence, evidence, model_of
from medsel_core.views.rules.figures import beta_figures, confidence_figure, reducts_figure, regions_figure
from medsel_core.views.rules.sets import NamedReducts, Regions, attribute_names, beta_sweep, modes_table
from medsel_core.wording import plural
from medsel_core.workflows.history import trials_of
from medsel_core.workflows.result import Result
from medsel_core.workflows.sweep import Sweep

_MOST_RULES, _MOST_ROWS, _MOST_REDUCTS = 20, 1000, 200
_NO_BINS = Note("No measurement could be cut into bins, so there are no blocks and no reducts.")
_ABOUT_BLOCKS = (
    "A block is a group of rows that are alike in every attribute. It joins the positive region when the share "
    "that disagrees with its majority, its error, is at most beta. Gamma is that region's share of the table."
)


def sections(result: Result) -> list[Section]:
    further = {"Regions": _regions, "Reducts": _reducts, "Against beta": _against_beta, "Modes": _modes}
    return [
        Section("Rules", partial(_rules, result)),
        *(Section(title, partial(view, result), in_terminal=False) for title, view in further.items()),
    ]


def _first(most: int, count: int, noun: str) -> str:
    return f"The first {most:,} of {plural(count, noun)}." if count > most else ""


def _rules(result: Result) -> Iterator[Block]:
    yield Printed(result.predictor.lines(result.cohort.labels))
    count = len(model_of(result).rules_)
    shown = evidence(result, range(1, min(count, _MOST_RULES) + 1))
    if shown:
        table = pd.DataFrame({"Rule": each.number, "Evidence": each.text()} for each in shown)
        yield Table("What stands behind each rule", table, _first(_MOST_RULES, count, "rule"))
        yield confidence(shown)


def confidence(shown: Sequence[Evidence]) -> Figure:
    about = (
        "Brackets and bars are 95% intervals. A rule is found again when a fold arrives at the same measurements, "
        "directions and conclusion, with its own cuts. Its held-out figure comes only from those folds: "
        "for the rules as a whole, trust the validated figures above."
    )
    return Figure("How often each rule is right", partial(confidence_figure, shown), note=about)


def _regions(result: Result) -> list[Block]:
    sets = {"All attributes": attribute_names(result), "The reduct": model_of(result).reduct_}

    def blocks_of(names: Sequence[str]) -> Iterator[Block]:
        regions = Regions.of(result, names)
        yield regions.sentence()
        yield Figure("Positive and boundary regions", partial(regions_figure, result, names), note=_ABOUT_BLOCKS)
        cut_short = _first(_MOST_ROWS, len(result.cohort.X), "row")
        yield OnScreen(lambda: [Table("Blocks and relabelled outcome", regions.rows(_MOST_ROWS), cut_short)])

    def chosen(name: str) -> Iterator[Block]:
        if name in sets:
            yield from blocks_of(sets[name])
        else:
            yield Choice("rules.blocks.own", "Attributes", sets["The reduct"][:2], sets["All attributes"], blocks_of)

    if not model_of(result).attributes_:
        return [_NO_BINS]
    return [Choice("rules.blocks", "Blocks of", "All attributes", [*sets, "My choice"], chosen)]


def _reducts(result: Result) -> list[Block]:
    model = model_of(result)

    def so_far(found: tuple[int, int]) -> list[Block]:
        return [Note(f"Heuristic search: {plural(found[0], 'reduct')} so far; the smallest has {found[1]}.")]

    def all_found(named: NamedReducts) -> Iterator[Block]:
        yield named.sentence()
        yield Figure("Attributes in reducts", partial(reducts_figure, named))
        yield Table("Reducts", named.table(_MOST_REDUCTS), _first(_MOST_REDUCTS, len(named.reducts.found), "reduct"))

    if not model.attributes_:
        return [_NO_BINS]
    key = model.beta_, key_of(result, "min_support", "prune", "max_rules", "condition_cost", "search")
    return [
        Note(
            "A reduct is a set of attributes that classifies as well as all of them, with none to spare. "
            f"The rules were made from this one: {', '.join(model.reduct_)}."
        ),
        Slow("rules/reducts", key, "Searching for reducts", partial(NamedReducts.of, result), all_found, live=so_far),
    ]


def _against_beta(result: Result) -> list[Block]:
    too_few = result.cohort.too_few

    def curves(swept: Sweep) -> list[Block]:
        about = (
            f"Means over one round of {FOLDS} folds. A beta picked from these curves is flattered by having won: "
            "“Choose beta for me” repeats the choice in every fold."
        )
        return [Note("From one fit at each beta, on all the rows." if too_few else about), *beta_figures(swept)]

    work = partial(beta_sweep, result.cohort, result.settings, result.seed)
    tried = None if too_few else trials_of
    return [Slow("rules/beta", key_of(result, "beta"), "Varying beta", work, curves, on_request=True, trials=tried)]


def _modes(result: Result) -> list[Block]:
    def compared(rows: pd.DataFrame) -> list[Block]:
        return [Table("The three modes", rows, find(RoughSetClassifier, "mode").help)]

    work = partial(modes_table, result.cohort, result.settings, result.seed)
    return [Slow("rules/modes", key_of(result, "mode"), "Comparing", work, compared, on_request=True)]
