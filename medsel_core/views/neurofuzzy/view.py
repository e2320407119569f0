"""The sections of a neuro-fuzzy network, and the outcome of an experiment on it."""

from collections.abc import Iterator
from functools import partial

from medsel_core.validation.crossvalidation import FOLDS
from medsel_core.views.blocks import Block, Caution, Choice, Figure, Note, OnScreen, Printed, Section, Table
from medsel_core.views.neurofuzzy import figures
from medsel_core.views.neurofuzzy.experiments import experiment_sentence, experiment_table
from medsel_core.views.neurofuzzy.network import network_of, rules_table, surface_inputs
from medsel_core.wording import plural
from medsel_core.workflows.result import Result
from medsel_core.workflows.sweep import Sweep


def sections(result: Result) -> list[Section]:
    return [
        Section("Rules", partial(_rules, result)),
        Section("Training", partial(_training, result), in_terminal=False),
        Section("Surface", partial(_surface, result), in_terminal=False),
    ]


def _rules(result: Result) -> Iterator[Block]:
    about = (
        "A membership says how well a value fits a rule; it is not a risk. Every rule has a say for every patient, "
        "the more the better they fit it. Rules that coincide mean that fewer would do."
    )
    yield Figure("Membership functions", partial(figures.membership_figure, result), note=about)
    yield Table("Rules in words", rules_table(result))
    yield Printed(result.predictor.lines(result.cohort.labels))


def _training(result: Result) -> Iterator[Block]:
    about = (
        "The held-out curve repeats the search on two thirds of the patients and judges it on the rest, three "
        "times. If it rises while the training curve falls, the network is learning noise. With smoothing, "
        "the search may give up some fit for broader rules, so the training curve can rise too."
    )
    yield Figure("Training and held-out error", partial(figures.training_figure, result), half_width=True, note=about)
    about = "Good networks mostly give parameters away, and poor ones mostly take them."
    yield Figure("Migration curves", partial(figures.migration_figure, result), half_width=True, note=about)


def _surface(result: Result) -> list[Block]:
    network = network_of(result)
    inputs = {network.features[j].name: j for j in surface_inputs(network)}

    def ask_up(across: str) -> list[Block]:
        others = [name for name in inputs if name != across]
        return [Choice("neurofuzzy.up", "Up", others[0], others, partial(drawn, across))]

    def drawn(across: str, up: str) -> Iterator[Block]:
        draw = partial(figures.surface_figure, result, inputs[across], inputs[up])
        about = (
            "The colour is the risk with every other input at its typical value. On screen, the marks are up to 500 "
            "real rows, whose other inputs differ, so a mark on the wrong colour need not be a mistake."
        )
        yield OnScreen(
            lambda: [Figure("Decision surface", partial(draw, with_rows=True), note=about)],
            otherwise=[Figure("Decision surface", draw, note=about)],
        )

    if len(inputs) < 2:
        return [Note("A surface needs two inputs, and this network has one. Name two under “Your own inputs”.")]
    return [Choice("neurofuzzy.across", "Across", next(iter(inputs)), list(inputs), ask_up)]


def experiment_view(done: Sweep) -> Iterator[Block]:
    yield experiment_sentence(done)
    if not done.is_complete:
        yield Caution(f"Stopped early: this shows only {plural(len(done.runs), 'finished run')}.")
    yield Figure("Training error over seeds", partial(figures.experiment_error_figure, done), half_width=True)
    yield Figure("Training and test CCR over seeds", partial(figures.experiment_ccr_figure, done), half_width=True)
    yield Table(
        "The experiment",
        experiment_table(done),
        "Lines are means over the seeds; bands run from the lowest seed to the highest. Each seed is averaged over "
        f"the same {FOLDS} folds of patients. CCR is the share of rows called rightly, each patient weighing the same. "
        "The best seed, like the best value, is flattered by having been picked.",
    )
