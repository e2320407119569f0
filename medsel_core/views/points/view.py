"""The sections of a points score."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from medsel_core.methods.points.predictors import GradePoints, PointsPredictor
from medsel_core.outcomes.outcome import Labels
from medsel_core.settings import declared
from medsel_core.views.blocks import Block, Chart, Figure, Note, Printed, Section, Slow, Table
from medsel_core.views.model import score
from medsel_core.views.model.statements import key_of
from medsel_core.views.theme import ILL, UNDECIDED, add_line, new_figure, translucent
from medsel_core.wording import exact, percent, two_places, with_sign
from medsel_core.workflows.result import Result, run

EDITS = ("forced", "excluded", "band_limits", "own_points")


def predictor_of(result: Result) -> PointsPredictor:
    assert isinstance(result.predictor, PointsPredictor)
    return result.predictor


def sections(result: Result) -> list[Section]:
    _, distributions = score.sections(result)
    return [Section("The score", partial(_score, result)), distributions]


def _score(result: Result) -> Iterator[Block]:
    predictor, labels = predictor_of(result), result.cohort.labels
    if not predictor.features:
        return
    yield from cost_of_edits(result)
    yield from by_hand(predictor, labels)
    yield Figure("Risk by total", partial(risk_figure, predictor, labels))


def by_hand(predictor: PointsPredictor, labels: Labels) -> list[Block]:
    """The whole model, as the page and the card show it."""
    return [
        points_block(predictor),
        Printed([*predictor.cut_lines(labels), *predictor.risk_lines(labels)]),
    ]


def points_block(predictor: PointsPredictor | GradePoints) -> Table:
    return Table("Points", points_table(predictor), "Add the points of one band of each measurement.")


def points_table(predictor: PointsPredictor | GradePoints) -> pd.DataFrame:
    """A row for each measurement, and a column for each number of points, as early warning charts have it."""
    rows = predictor.table.frame()
    bands = rows.groupby(["measurement", "points"], sort=False)["band"].agg("; ".join).unstack(fill_value="")
    bands = bands.loc[predictor.names, sorted(bands.columns)]
    bands.columns = [f"{exact(points)} {'point' if abs(points) == 1 else 'points'}" for points in bands.columns]
    return bands.rename_axis("Measurement").reset_index()


def risk_figure(predictor: PointsPredictor, labels: Labels) -> Chart:
    totals = np.array(predictor.table.totals())
    figure = new_figure("Total points", f"Risk of {labels.ill}", 340, yaxis_range=[0, 1], yaxis_tickformat=".0%")
    if predictor.cut.zone:
        low, high = predictor.cut.zone
        shade = {"fillcolor": translucent(UNDECIDED, 0.25), "line_width": 0, "layer": "below"}
        figure.add_vrect(low - 0.5, high + 0.5, name="Too close to call", showlegend=True, **shade)
    risks = predictor.risk(totals)
    hover = {"text": list(map(percent, risks)), "hoverinfo": "x+text"}
    add_line(figure, totals, risks, "Risk", ILL, mode="lines+markers", **hover)
    return figure


def cost_of_edits(result: Result) -> Iterator[Block]:
    """Beside the score that the search gives by itself, on the same folds."""
    if result.settings["table"]:
        yield Note(
            "The bands and points are as typed. The risk of each total and the cut-off were learned here, again in "
            "every fold. The figures are an external check of the score unless it was made from these patients."
        )
    elif result.validation and any(result.settings[name] for name in EDITS):
        settings = declared(result.method.estimator)
        unedited = {**result.settings, **{name: settings[name].default for name in EDITS}}
        work = partial(run, result.method, result.cohort, unedited, result.seed)
        yield Slow("points/unedited", key_of(result), "Validating without your edits", work, partial(_against, result))


def _against(edited: Result, unedited: Result) -> list[Block]:
    assert edited.validation and unedited.validation
    change = edited.validation.less(unedited.validation)
    before, after = (two_places(each.performance.auc.value or 0) for each in (unedited.validation, edited.validation))
    return [
        f"Without your edits the score validates at AUC {before}; with them the held-out AUC is {after}, a change of "
        f"{change.text(with_sign)}. Each fold repeats the search and then applies your edits. The edits "
        "themselves are not validated: a loss is real, but a gain may only fit these patients."
    ]
