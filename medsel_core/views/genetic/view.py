"""The sections of a genetic network."""

from collections.abc import Iterator
from functools import partial

from medsel_core.data.cohort.building import Cohort
from medsel_core.search.genetic import Trace
from medsel_core.views.blocks import Block, Figure, Note, Number, Section, Slow, Table
from medsel_core.views.genetic import figures, statements
from medsel_core.views.model.score import zone
from medsel_core.views.model.statements import NEEDS_VALIDATION
from medsel_core.workflows.result import Result


def sections(result: Result, trace: Trace | None = None) -> list[Section]:
    """Factors picked by hand had no search; give the `trace` of the one that they were picked from."""
    trace = statements.trace_of(result) or trace
    found = [
        Section("Effects", partial(_effects, result), in_terminal=False),
        Section("Against all factors", partial(_against_all, result), in_terminal=False),
        Section("Network and zone", partial(zone, result)),
    ]
    if trace is None:
        return found
    return [
        Section("Trade-off", partial(_trade_off, result, trace), in_terminal=False),
        *found,
        Section("Search", lambda: [statements.course(trace), *course(trace, result.cohort)], in_terminal=False),
    ]


def _trade_off(result: Result, trace: Trace) -> Iterator[Block]:
    about = (
        "No list tried was both as short and as good as one of these. "
        "These errors (mean squared) are flattered by the search; trust the validated figures."
    )
    if len(trace.best.subset) == result.settings["max_factors"]:
        about += " The list is as long as “Most factors” allows."
    yield Figure(
        "Pareto front", partial(figures.front_figure, trace, result.cohort, result.settings["factors"]), note=about
    )
    yield Table("Lists on the Pareto front", statements.front_table(trace, result.cohort))


def _effects(result: Result) -> Iterator[Block]:
    yield Figure(
        "Effects on risk",
        lambda: figures.effects_figure(statements.effects(result), result.cohort.labels),
        note="The model's mean risk if every patient had this value and kept their other factors, strongest factor "
        "first. It shows association in these patients, not cause. A factor that acts only with another can look flat.",
    )


def _against_all(result: Result) -> list[Block]:
    def compared(full: Result) -> Iterator[Block]:
        yield statements.against_all_factors(result, full)
        yield Figure("ROC against all factors", partial(figures.all_factors_roc, result, full), half_width=True)
        calibration = partial(figures.all_factors_calibration, result, full)
        yield Figure("Calibration against all factors", calibration, half_width=True)

    if not result.validation:
        return [Note(NEEDS_VALIDATION)]
    key = tuple(statements.all_factors_settings(result).items()), result.seed
    work = partial(statements.with_all_factors, result)
    return [Slow("genetic/all", key, "Validating with all factors", work, compared)]


def course(trace: Trace, cohort: Cohort) -> Iterator[Block]:
    """While the search runs, its latest population; afterwards, any."""

    def population(generation: int) -> list[Block]:
        about = "Each column is one list of factors, a chromosome; a filled cell is a factor that it includes."
        return [Figure("Population", partial(figures.population_figure, trace, cohort, generation), note=about)]

    yield Figure("Convergence", partial(figures.convergence_figure, trace), half_width=True)
    yield Figure("Diversity", partial(figures.diversity_figure, trace), half_width=True)
    last = len(trace.generations) - 1
    if trace.ending and last:
        name = f"genetic.generation.{last}"
        yield Number(name, "Population in generation", last, 0, last, population, "0 is the random start.")
    else:
        yield from population(last)
