"""The sections of a regression model, which open with its nomogram."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import logit

from medsel_core.arrays import Floats
from medsel_core.methods.regression.predictor import Part, RegressionPredictor
from medsel_core.methods.regression.terms import LOG_BASES
from medsel_core.outcomes.outcome import Labels
from medsel_core.views.blocks import Block, Chart, Figure, Printed, Section
from medsel_core.views.model import score
from medsel_core.views.theme import APPARENT, ILL, label, new_figure, wrapped
from medsel_core.wording import percent, significant
from medsel_core.workflows.result import Result

_RISKS = np.array([0.01, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99])
_CLOSEST = 5.0  # two labels on one side of a ruler, in points
_MOST_RULERS = 20
_HOW = (
    "Read each measurement's points on the top ruler, add them up, and read the risk below the total. A ruler covers "
    "the values seen in these patients."
)


@dataclass(frozen=True, eq=False)
class Ruler:
    name: str
    places: Floats  # from 0 to 100, across the figure
    marks: list[str]


def sections(result: Result) -> list[Section]:
    return [Section("Nomogram", partial(_nomogram, result)), score.sections(result)[1]]


def _nomogram(result: Result) -> Iterator[Block]:
    predictor, labels = result.predictor, result.cohort.labels
    if isinstance(predictor, RegressionPredictor) and predictor.has_scale and len(predictor.parts) <= _MOST_RULERS:
        yield Figure("Nomogram", partial(nomogram_figure, predictor, labels), note=_HOW)
    yield Printed(predictor.lines(labels))


def rulers(predictor: RegressionPredictor, labels: Labels) -> list[Ruler]:
    """The term with the widest range spans 100 points."""
    reach = np.array([_reach(part) for part in predictor.parts])
    lowest, widths = reach[:, 0], np.ptp(reach, axis=1)
    per_point = widths.max() / 100
    drawn = [Ruler("Points", np.arange(0.0, 101, 10), [str(points) for points in range(0, 101, 10)])]
    for part, least in zip(predictor.parts, lowest, strict=True):
        values = _marked(part)
        marks = [part.term.value_text(value) for value in values]
        drawn.append(Ruler(part.term.feature.name, (part(values) - least) / per_point, marks))

    totals = _round_values(0, widths.sum() / per_point, beyond=True)
    drawn.append(Ruler("Total points", 100 * totals / totals[-1], [f"{total:g}" for total in totals]))
    ends = predictor.intercept + lowest.sum() + per_point * totals[[0, -1]]
    line = predictor.calibration
    at_start, at_end = line.intercept + line.slope * line.link(ends)
    places = 100 * (logit(_RISKS) - at_start) / (at_end - at_start)
    within = (places >= 0) & (places <= 100)
    if within.sum() < 2:
        return [*drawn, Ruler(f"Risk of {labels.ill}", np.array([0.0, 100]), list(map(percent, predictor.risk(ends))))]
    return [*drawn, Ruler(f"Risk of {labels.ill}", places[within], list(map(percent, _RISKS[within])))]


def nomogram_figure(predictor: RegressionPredictor, labels: Labels) -> Chart:
    drawn = rulers(predictor, labels)
    figure = new_figure("", "", 80 + 62 * len(drawn), showlegend=False)
    for row, ruler in enumerate(drawn):
        colour = ILL if ruler is drawn[-1] else APPARENT
        shown, sides = _spaced(ruler.places)
        figure.add_scatter(
            x=ruler.places,
            y=np.full(len(ruler.places), row),
            mode="lines+markers+text",
            line={"color": colour},
            marker={"symbol": "line-ns-open", "size": 9, "color": colour},
            text=[label(mark) if is_shown else "" for mark, is_shown in zip(ruler.marks, shown, strict=True)],
            textposition=sides,
            hovertext=list(map(label, ruler.marks)),
            hoverinfo="text",
            name=label(ruler.name),
        )
    names = [wrapped(ruler.name, 24) for ruler in drawn]
    figure.update_yaxes(tickvals=np.arange(len(drawn)), ticktext=names, range=[len(drawn) - 0.4, -0.7], showgrid=False)
    return figure.update_xaxes(range=[-5, 105], showticklabels=False, showgrid=True, dtick=10)


def _reach(part: Part) -> tuple[float, float]:
    """The least and the most that a term adds."""
    values = _marked(part)
    if part.term.shape == "spline":
        values = np.linspace(values[0], values[-1], 200)
    return part(values).min(), part(values).max()


def _marked(part: Part) -> Floats:
    term, feature = part.term, part.term.feature
    if term.shape == "factor":
        return np.array(term.points)
    if feature.levels:
        return np.arange(len(feature.levels), dtype=float)
    if feature.has_two_codes or feature.low == feature.high:
        return np.unique([feature.low, feature.high])
    inner = _round_values(feature.low, feature.high)
    if feature.low % 1 == feature.high % 1 == 0 and feature.high - feature.low > 1:  # most likely a grade or a count
        inner = inner[inner % 1 == 0]
    if term.shape in LOG_BASES and feature.high > 10 * feature.low:
        powers = np.arange(np.floor(np.log10(feature.low)), np.log10(feature.high))
        inner = np.outer(10.0**powers, [1, 2, 5]).ravel()
    inner = inner[(inner > feature.low) & (inner < feature.high)]
    return np.array([significant(value, 6) for value in (feature.low, *inner, feature.high)])


def _round_values(low: float, high: float, beyond: bool = False) -> Floats:
    """About eight, evenly spaced; with `beyond`, the last is not below `high`."""
    power = 10.0 ** np.floor(np.log10((high - low) / 8))
    step = next(each * power for each in (1, 2, 5, 10) if each * power * 10 >= high - low)
    last = np.ceil(high / step) if beyond else np.floor(high / step)
    return step * np.arange(np.ceil(low / step), last + 1)


def _spaced(places: Floats) -> tuple[list[bool], list[str]]:
    """Which labels have room, and on which side of the ruler."""
    taken: dict[str, list[float]] = {"top center": [], "bottom center": []}
    shown, sides = [], []
    for place in places:
        free = [side for side, others in taken.items() if all(abs(place - other) >= _CLOSEST for other in others)]
        shown.append(bool(free))
        sides.append(free[0] if free else "top center")
        if free:
            taken[free[0]].append(place)
    return shown, sides
