"""Figures that set findings side by side. Each draws the findings that it is given; E, by default, all."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple
from typing import Any

import numpy as np
import plotly.graph_objects as go

from medsel_core.methods.effectiveness import Effect
from medsel_core.methods.effectiveness.subsets import Search
from medsel_core.methods.effectiveness.verdicts import Finding, Verdict
from medsel_core.stats.estimate import Estimate
from medsel_core.views.effect.amounts import title
from medsel_core.views.effect.tables import search_moves
from medsel_core.views.frames import (
    forest_frame,
)
from medsel_core.views.theme import (
    APPARENT,
    ILL,
    SERIES,
    UNDECIDED,
    VALIDATED,
    WELL,
    add_band,
    add_guide,
    add_line,
    label,
    new_figure,
    translucent,
    with_intervals,
)
from medsel_core.wording import listing

_COLOURS = {
    Verdict.WORSE: ILL,
    Verdict.BETTER: VALIDATED,
    Verdict.LOWER: WELL,
    Verdict.HIGHER: WELL,
    Verdict.SEPARATES: UNDECIDED,
    Verdict.DEPENDS: UNDECIDED,
    Verdict.BORDERLINE: UNDECIDED,
    Verdict.LOSSES: UNDECIDED,
    Verdict.EXPLORATORY: UNDECIDED,
}
_SYMBOLS = {"higher": "triangle-up", "lower": "triangle-down", None: "circle"}


def e_figure(result: Effect, findings: Sequence[Finding] = ()) -> go.Figure:
    shown = sorted(findings or result.findings, key=lambda finding: -(finding.measure.e.value or 0))
    figure = _rows_figure("Effectiveness E (J after ÷ J before)", shown, result, 1, 28)
    for rows, style in _by_verdict(shown, result):
        figure.add_scatter(
            **with_intervals("x", [shown[i].measure.e for i in rows], style["marker"]["color"]), y=rows, **style
        )
    for row, finding in enumerate(shown):
        reason = finding.measure.e.reason
        if reason:
            figure.add_annotation(x=1, y=row, text=f"undefined: {reason}", showarrow=False, xanchor="left", xshift=6)
    return figure.add_annotation(x=1, y=1, yref="paper", yanchor="bottom", text="E = 1", showarrow=False)


def j_figure(result: Effect, findings: Sequence[Finding]) -> go.Figure:
    shown = [finding for finding in findings if finding.measure.e.value]
    x, y = np.array([[f.measure.j_before.value, f.measure.j_after.value] for f in shown], float).reshape(-1, 2).T
    top = y.max(initial=1.01)
    right = 1 + max((x.max(initial=1) - 1) * 1.6, (top - 1) / 4)
    axes = {"xaxis_range": [1 - (right - 1) / 25, right], "yaxis_range": [1 - (top - 1) / 15, top + (top - 1) / 12]}
    figure = new_figure("J before: how far apart the arms started", "J after", 480, showlegend=True, **axes)
    add_guide(figure, [1, right], [1, right], "E = 1")
    # A name that would run over another point is left to the hover.
    ahead = x - x[:, None]
    is_clear = ((np.abs(y - y[:, None]) < (top - 1) / 30) & (ahead >= 0) & (ahead < (right - 1) / 4)).sum(axis=1) == 1
    for rows, style in _by_verdict(shown, result):
        text = [label(title(shown[i], result)) if is_clear[i] else "" for i in rows]
        figure.add_scatter(
            x=x[rows], y=y[rows], text=text, textposition="middle right", **style | {"mode": "markers+text"}
        )
    return figure


def size_figure(search: Search) -> go.Figure:
    sizes = np.arange(1, len(search.best) + 1)
    figure = new_figure("Measures in the subset", "Effectiveness E", 420, xaxis_dtick=1 + len(sizes) // 25)
    edges = np.clip([0.5, *sizes, len(sizes) + 0.5], 0.8, len(sizes) + 0.2)
    chance = [search.chance[0], *search.chance, search.chance[-1]]
    add_band(figure, edges, np.minimum(chance, 1), chance, "Chance: 95% of shuffles stay within", APPARENT)
    steps = [f"Step {step}: {label(move)}" for step, move in enumerate(search_moves(search.path), 1)]
    path = [len(subset.names) for subset in search.path], [subset.e for subset in search.path]
    rings = {"mode": "lines+markers", "marker": {"symbol": "circle-open", "size": 14}, "hovertext": steps}
    add_line(figure, *path, "Search path", SERIES[1], "dot", **rings)
    names = [label(listing(subset.names, 5)) for subset in search.best]
    best = [subset.e for subset in search.best]
    add_line(figure, sizes, best, "Best of each size (apparent)", SERIES[4], mode="lines+markers", hovertext=names)
    return figure


def forest_figure(result: Effect, findings: Sequence[Finding]) -> go.Figure:
    """In SDs, so that measures in different units share one axis."""
    shown = list(findings)
    has_control = result.programme.has_control
    what = "Treated minus control" if has_control else "Change"
    figure = _rows_figure(f"{what}, in SDs of the first visit", shown, result, 0, 42)
    measures = [finding.measure for finding in shown]
    for rows, style in _by_verdict(shown, result):
        main = [_scaled(measures[i].main.estimate, measures[i].spread) for i in rows]
        style["marker"] |= {"symbol": "square", "size": 10}
        figure.add_scatter(**with_intervals("x", main, style["marker"]["color"]), y=np.array(rows) - 0.14, **style)

    def add_check(name: str, symbol: str, offset: float, estimates: list[Estimate]) -> None:
        scaled = [_scaled(estimate, measure.spread) for estimate, measure in zip(estimates, measures, strict=True)]
        figure.add_scatter(
            **with_intervals("x", scaled, translucent(APPARENT, 0.5)),
            y=np.arange(len(shown)) + offset,
            mode="markers",
            marker={"color": APPARENT, "symbol": symbol, "size": 7},
            name=name,
            hoverinfo="x+name",
        )

    if has_control:
        add_check("difference in differences", "circle-open", 0.1, [m.change.estimate for m in measures])
    if any(measure.mixed for measure in measures):
        add_check(
            "mixed model", "diamond-open", 0.3, [m.mixed.estimate if m.mixed else Estimate(None) for m in measures]
        )
    return figure


def _rows_figure(x_title: str, shown: list[Finding], result: Effect, guide: float, row_height: int) -> go.Figure:
    names, height = [label(title(finding, result)) for finding in shown], 145 + row_height * len(shown)
    legend = {"yref": "container", "y": 1, "yanchor": "top"}
    return forest_frame(x_title, names, guide, height, showlegend=True, legend=legend, margin_t=70)


def _by_verdict(shown: list[Finding], result: Effect) -> Iterator[tuple[list[int], dict[str, Any]]]:
    """For each verdict that occurs: its places in `shown`, and the style of its points."""
    for verdict in Verdict:
        rows = [i for i, finding in enumerate(shown) if finding.verdict == verdict]
        if rows:
            symbols = [_SYMBOLS[shown[i].measure.direction] for i in rows]
            marker = {"color": _COLOURS.get(verdict, APPARENT), "symbol": symbols, "size": 13}
            names = [label(title(shown[i], result)) for i in rows]
            yield (
                rows,
                {"mode": "markers", "marker": marker, "name": verdict.value, "hovertext": names, "hoverinfo": "text+x"},
            )


def _scaled(estimate: Estimate, spread: float) -> Estimate:
    value, low, high = (None if part is None or not spread else part / spread for part in astuple(estimate)[:3])
    return Estimate(value, low, high)
