"""The model's own sections, which are alike for every method once there are several classes."""

from collections.abc import Iterator
from functools import partial
from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from medsel_core.data.cohort.building import Cohort, build_cohort
from medsel_core.methods.panel.several import ClassFormulas
from medsel_core.methods.points.predictors import GradePoints
from medsel_core.methods.several.predictors import GradePredictor
from medsel_core.outcomes.classes import as_classes
from medsel_core.outcomes.outcome import Labels
from medsel_core.views.blocks import Block, Choice, Figure, Note, Printed, Section, Slow, Table
from medsel_core.views.classes.figures import integral_figure
from medsel_core.views.classes.markers import class_ranking_view
from medsel_core.views.classes.statements import ABOUT_BANDS
from medsel_core.views.classes.tables import formulas_table
from medsel_core.views.points.view import points_block
from medsel_core.wording import exact, percent
from medsel_core.workflows.class_markers import ClassMarker, rank_for_classes
from medsel_core.workflows.result import Result

_TOTALS_TO_A_TABLE = 16
_ABOUT_CURVES = (
    "Cumulative distributions in these same patients. Classes whose curves lie close are hard to tell apart."
)


def sections(result: Result) -> list[Section]:
    found = [
        Section("The model", partial(_model, result.predictor, result.cohort.labels)),
        Section("Distributions", partial(_distributions, result), in_terminal=False),
    ]
    if result.method.name == "cutoff":
        ranking = Slow("ranking", None, "Ranking", partial(_ranked, result), lambda both: class_ranking_view(*both))
        found.append(Section("All markers", lambda: [ranking], in_terminal=False))
    return found


def _ranked(result: Result) -> tuple[Cohort, list[ClassMarker]]:
    everyone = build_cohort(result.cohort.table, result.cohort.roles)  # with those who lack this marker
    return everyone, rank_for_classes(everyone)


def by_hand(predictor: Any, labels: Labels) -> list[Block]:
    """The whole model, as short as a card needs it."""
    if isinstance(predictor, ClassFormulas):
        return [
            Table("The score of each class", formulas_table(predictor, labels)),
            Printed([*predictor.limit_lines(), *predictor.cut_lines(labels), *predictor.risk_lines(labels)]),
        ]
    if not (isinstance(predictor, GradePoints) and predictor.features):
        return [Printed(predictor.lines(labels))]
    return [points_block(predictor), Printed(predictor.cut_lines(labels)), *_risks_by_total(predictor, labels)]


def _model(predictor: Any, labels: Labels) -> list[Block]:
    about: list[Block] = [Note(ABOUT_BANDS)] if isinstance(predictor, GradePredictor) else []
    return [*by_hand(predictor, labels), *about]


def _risks_by_total(predictor: GradePoints, labels: Labels) -> Iterator[Table]:
    """The totals run across, so that a card stays one page."""
    every = np.array(predictor.table.totals())
    for totals in np.array_split(every, ceil(len(every) / _TOTALS_TO_A_TABLE)):
        risks = pd.DataFrame(predictor.risk(totals), columns=list(map(exact, totals))).map(percent)
        risks.insert(0, "Total", [labels.of_class(k) for k in range(len(risks))])
        yield Table(f"Risk of each grade: totals {exact(totals[0])} to {exact(totals[-1])}", risks)


def _distributions(result: Result) -> Iterator[Block]:
    predictor, sample, labels = result.predictor, result.cohort.sample, result.cohort.labels
    outcomes, values = as_classes(sample.outcomes), sample.values_for(predictor.features)
    if isinstance(predictor, GradePredictor):
        score = predictor.score(values)
        draw = partial(integral_figure, predictor.score_name, score, outcomes, labels, predictor.cut.cuts)
        yield Figure("Integral PDFs of the score, by grade", draw, note=_ABOUT_CURVES)

    def of_measurement(name: str) -> list[Block]:
        draw = partial(integral_figure, name, sample.values[:, sample.positions([name])[0]], outcomes, labels)
        return [Figure("Integral PDFs of a measurement, by class", draw, note=_ABOUT_CURVES)]

    numbers = list(dict.fromkeys(f.name for f in (*predictor.features, *sample.features) if f.levels is None))
    if numbers:
        yield Choice("by class", "Measurement", numbers[0], numbers, of_measurement)
