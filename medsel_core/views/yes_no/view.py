"""What `by_outcome` asks of an outcome, for yes or no."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from medsel_core.scoring.external import ExternalValidation
from medsel_core.scoring.frozen import FrozenModel
from medsel_core.stats.estimate import Estimate
from medsel_core.stats.markers.bootstrap import roc_band
from medsel_core.stats.roc import roc_points
from medsel_core.validation.performance import Figures
from medsel_core.views.blocks import Block, Figure, Note, Number, Section, Slow, Table, Tile, Tiles, section
from medsel_core.views.compare import figures as compare_figures
from medsel_core.views.frames import ABOUT_DECISIONS
from medsel_core.views.model import figures as charts
from medsel_core.views.model.statements import (
    answers_title,
    basis,
    key_of,
    performances,
    weighting,
)
from medsel_core.views.yes_no.statements import trust
from medsel_core.views.yes_no.summaries import calibration_summary, own_summary, summary
from medsel_core.views.yes_no.tables import answers_table, calibration_table, performance_table, subgroup_table
from medsel_core.views.yes_no.votes import votes_view
from medsel_core.wording import percent, two_places
from medsel_core.workflows.compare import Comparison
from medsel_core.workflows.result import Result
from medsel_core.workflows.votes import by_patient, has_many_rows

__all__ = ["calibration_summary", "own_summary", "subgroup_table", "summary", "trust"]

_MEANINGS = {
    "AUC": "How often an ill patient is ranked above a well one: 0.5 is chance and 1 is perfect.",
    "Sensitivity": "The share of the ill that it finds, when forced to say yes or no.",
    "Specificity": "The share of the well that it clears, when forced to say yes or no.",
    "Decided": "The share of patients who get an answer other than undecided.",
}


def at_a_glance(result: Result) -> list[Block]:
    labels, votes = result.cohort.labels, by_patient(result)
    blocks: list[Block] = [trust(result.validated, labels)] if result.validated else []
    blocks += [_tiles(result), *map(Note, weighting(result.cohort.outcomes))]
    if votes and votes.validated:
        blocks.append(
            trust(votes.validated, labels, "By a majority vote over the rows of each patient it had not seen")
        )
    return blocks


def _tiles(result: Result) -> Tiles:
    def chief(figures: Figures) -> dict[str, Estimate]:
        estimates = figures.auc, figures.forced.sensitivity, figures.forced.specificity, figures.answers.coverage
        return dict(zip(_MEANINGS, estimates, strict=True))

    kind, tiles = "held out" if result.set_by_hand else "validated", []
    for name, apparent in chief(result.apparent).items():
        style = two_places if name == "AUC" else percent
        shown = chief(result.validated)[name].brief(style) if result.validated else "–"
        tiles.append(Tile(f"{name}, {kind}", shown, f"apparent {apparent.alone.text(style)}", _MEANINGS[name]))
    return Tiles(tiles)


def sections(result: Result) -> list[Section]:
    found = [
        Section("Accuracy", partial(_accuracy, result)),
        Section("ROC", partial(_curves, result), in_terminal=False),
    ]
    if has_many_rows(result.cohort):
        found.append(Section("Patients", partial(votes_view, result), in_terminal=False))
    return found


def _accuracy(result: Result) -> Iterator[Block]:
    columns = performances(result)

    def every_figure(in_percent: float | None) -> list[Block]:
        table = performance_table(columns, None if in_percent is None else in_percent / 100)
        return [Table("Performance", table, basis(result.cohort.outcomes))]

    for label, figures in columns.items():
        yield Table(f"Answers against the truth: {label.lower()}", answers_table(figures, result.cohort.labels))
    about = "PPV and NPV depend on how common the outcome is where the test is used."
    yield Number("prevalence", "Prevalence in your clinic (%)", None, 0.01, 99.99, every_figure, about)


def _curves(result: Result) -> list[Block]:
    def drawn(band: Any) -> list[Block]:
        return [
            Figure("ROC curve", partial(charts.roc_figure, result, band), half_width=True),
            Figure("Calibration", partial(charts.result_calibration_figure, result), half_width=True),
        ]

    band = partial(roc_band, result.apparent.assessment.risk, result.cohort.outcomes, seed=result.seed)
    return [Slow(f"{result.method.name}/band", key_of(result), "Resampling", band, drawn, until=drawn(None))]


def card_trust(model: FrozenModel) -> list[Block]:
    origin = model.derivation
    assert origin and isinstance(origin.validated, Figures)
    figures, title = origin.validated, answers_title(origin)
    if model.recalibrations:  # the first hospital's shares would contradict the new risks
        done = model.recalibrations[-1]
        figures, title = done.figures, f"In {done.table}: patients by answer"
    return [
        Table(f"{title}, with 95% intervals", answers_table(figures, model.labels)),
        "The shares hold only where the outcome is as common as it was here.",
    ]


def external(validation: ExternalValidation, model: FrozenModel) -> list[Block]:
    figures, outcomes = validation.performance, validation.outcomes
    risk = figures.assessment.risk
    before: dict[str, Any] = {"Held out, in the first study": model.derivation.validated} if model.derivation else {}
    return [
        Figure(
            "External ROC curve",
            lambda: charts.overlaid_roc_figure({"External": roc_points(risk, outcomes)}),
            half_width=True,
        ),
        Table("External validation", performance_table({"External": figures, **before})),
        Table("External answers", answers_table(figures, model.labels)),
        *map(Note, weighting(outcomes)),
    ]


def compared(comparison: Comparison) -> tuple[list[Block], list[Section]]:
    def curves() -> Iterator[Block]:
        yield Figure("Validated ROC curves", partial(compare_figures.roc_figure, comparison), half_width=True)
        calibration = partial(compare_figures.calibration_curves_figure, comparison)
        yield Figure("Validated calibration curves", calibration, half_width=True)
        yield Table("Validated calibration", calibration_table(comparison))

    decisions = Figure("Decision curves", partial(compare_figures.decision_figure, comparison), note=ABOUT_DECISIONS)
    answers = pd.DataFrame(
        {
            "Method": result.method.title,
            "Sensitivity": result.validated.forced.sensitivity.alone.text(percent),
            "Specificity": result.validated.forced.specificity.alone.text(percent),
            "Decided": result.validated.answers.coverage.alone.text(percent),
            "Apparent AUC": result.apparent.auc.alone.text(two_places),
        }
        for result in comparison.results.values()
        if result.validated
    )
    further = [Section("ROC and calibration", curves), section("Decision curves", [decisions])]
    return [Table("Their answers", answers)], further
