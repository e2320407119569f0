"""Figures of a before-and-after result."""

from collections.abc import Iterator
from dataclasses import astuple
from typing import Any

import numpy as np
import plotly.graph_objects as go

from medsel_core.methods.effectiveness import Effect
from medsel_core.methods.effectiveness.subsets import Search
from medsel_core.methods.effectiveness.verdicts import Finding, Verdict
from medsel_core.stats.estimate import Estimate
from medsel_core.views.effect.statements import ranked
from medsel_core.views.effect.tables import moves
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
    wrapped,
)
from medsel_core.wording import listing

MOST_DRAWN = 24
MOST_PANELS = 12  # each has its own axes, which the browser is slow to draw
_TREATED, _CONTROL = SERIES[4], APPARENT
_COLOURS = {
    Verdict.WORSE: ILL,
    Verdict.BETTER: VALIDATED,
    Verdict.LOWER: WELL,
    Verdict.HIGHER: WELL,
    Verdict.SEPARATES: UNDECIDED,
    Verdict.DEPENDS: UNDECIDED,
    Verdict.BORDERLINE: UNDECIDED,
}
_SYMBOLS = {"higher": "triangle-up", "lower": "triangle-down", None: "circle"}


def selection_note(result: Effect, most: int) -> str:
    """The clearest changes are drawn first, so a figure of only some measures must not pass for all of them."""
    measures = len(result.findings)
    return f"The figure shows the first {most} of {measures:,} measures, by verdict." * (measures > most)


def report_figures(result: Effect) -> dict[str, go.Figure]:
    def titled(title: str, most: int = MOST_DRAWN) -> str:
        return ". ".join(filter(None, (title, selection_note(result, most).removesuffix("."))))

    about_e = "Effectiveness E with its 95% interval; a triangle points the way of the adjusted difference"
    figures = {
        titled(about_e): e_figure(result),
        titled("Differences between the arms, with 95% intervals"): forest_figure(result),
        titled("Group means at both visits, with 95% intervals", MOST_PANELS): means_figure(result),
        titled("J before against J after"): j_figure(result),
    }
    if result.search:
        figures["E by subset size, with the search path"] = size_figure(result.search)
    return figures | {"Who was analysed and who dropped out": attendance_figure(result)}


def e_figure(result: Effect) -> go.Figure:
    shown = sorted(_drawn(result), key=lambda finding: -(finding.measure.e.value or 0))
    figure = _rows_figure("Effectiveness E (J after ÷ J before)", shown, 1, 28)
    for rows, style in _by_verdict(shown):
        figure.add_scatter(
            **with_intervals("x", [shown[i].measure.e for i in rows], style["marker"]["color"]), y=rows, **style
        )
    for row, finding in enumerate(shown):
        if reason := finding.measure.e.reason:
            figure.add_annotation(x=1, y=row, text=f"undefined: {reason}", showarrow=False, xanchor="left", xshift=6)
    return figure.add_annotation(x=1, y=1, yref="paper", yanchor="bottom", text="E = 1", showarrow=False)


def j_figure(result: Effect) -> go.Figure:
    shown = [finding for finding in _drawn(result) if finding.measure.e.value]
    x, y = np.array([[f.measure.j_before.value, f.measure.j_after.value] for f in shown], float).reshape(-1, 2).T
    top = y.max(initial=1.01)
    right = 1 + max((x.max(initial=1) - 1) * 1.6, (top - 1) / 4)
    axes = {"xaxis_range": [1 - (right - 1) / 25, right], "yaxis_range": [1 - (top - 1) / 15, top + (top - 1) / 12]}
    figure = new_figure("J before: how far apart the arms started", "J after", 480, showlegend=True, **axes)
    add_guide(figure, [1, right], [1, right], "E = 1")
    # A name that would run over another point is left to the hover.
    ahead = x - x[:, None]
    is_clear = ((np.abs(y - y[:, None]) < (top - 1) / 30) & (ahead >= 0) & (ahead < (right - 1) / 4)).sum(axis=1) == 1
    for rows, style in _by_verdict(shown):
        text = [label(shown[i].measure.name) if is_clear[i] else "" for i in rows]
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
    steps = [f"Step {step}: {label(move)}" for step, move in enumerate(moves(search.path), 1)]
    path = [len(subset.names) for subset in search.path], [subset.e for subset in search.path]
    rings = {"mode": "lines+markers", "marker": {"symbol": "circle-open", "size": 14}, "hovertext": steps}
    add_line(figure, *path, "Search path", SERIES[1], "dot", **rings)
    names = [label(listing(subset.names, 5)) for subset in search.best]
    best = [subset.e for subset in search.best]
    add_line(figure, sizes, best, "Best of each size (apparent)", _TREATED, mode="lines+markers", hovertext=names)
    return figure


def forest_figure(result: Effect) -> go.Figure:
    """In SDs, so that measures in different units share one axis."""
    shown = _drawn(result)
    figure = _rows_figure("Treated minus control, in SDs of the first visit", shown, 0, 38)
    measures = [finding.measure for finding in shown]
    for rows, style in _by_verdict(shown):
        adjusted = [_scaled(measures[i].adjusted.estimate, measures[i].spread) for i in rows]
        style["marker"] |= {"symbol": "square", "size": 10}
        figure.add_scatter(**with_intervals("x", adjusted, style["marker"]["color"]), y=np.array(rows) - 0.14, **style)
    return figure.add_scatter(
        **with_intervals("x", [_scaled(m.change.estimate, m.spread) for m in measures], translucent(APPARENT, 0.5)),
        y=np.arange(len(shown)) + 0.2,
        mode="markers",
        marker={"color": APPARENT, "symbol": "circle-open", "size": 7},
        name="difference in differences",
        hoverinfo="x+name",
    )


def means_figure(result: Effect) -> go.Figure:
    """A small panel for each measure."""
    measures = [finding.measure for finding in _drawn(result)[:MOST_PANELS]]
    across = min(len(measures), 3)
    down = -(-len(measures) // across)
    layout: dict[str, Any] = {
        "annotations": [],
        "margin_t": 80,
        "legend": {"yref": "container", "y": 1, "yanchor": "top"},
    }
    traces = []
    for i, measure in enumerate(measures):
        x, y = (f"{axis}{i + 1 if i else ''}" for axis in "xy")
        layout[f"xaxis{x[1:]}"] = {
            "tickvals": [0, 1],
            "ticktext": ["before", "after"],
            "range": [-0.3, 1.3],
            "zeroline": False,
        }
        layout[f"yaxis{y[1:]}"] = {
            "tickformat": ".0%" if len(measure.levels) == 2 else "",
            "nticks": 5,
            "zeroline": False,
        }
        place = {"xref": f"{x} domain", "yref": f"{y} domain", "x": 0.5, "y": 1, "yanchor": "bottom"}
        layout["annotations"].append({"text": wrapped(measure.name, 20), "showarrow": False, **place})
        arms = zip(result.attendance, (measure.treated_means, measure.control_means), (_TREATED, _CONTROL), strict=True)
        for side, (arm, means, colour) in enumerate(arms):
            line = {"mode": "lines+markers", "line": {"color": colour, "dash": "dash" if side else "solid"}}
            legend = {"name": label(arm.arm), "legendgroup": str(side), "showlegend": i == 0, "hoverinfo": "y+name"}
            at = np.array([0, 1]) + 0.06 * (side - 0.5)
            traces.append(go.Scatter(x=at, **with_intervals("y", means, colour), xaxis=x, yaxis=y, **line, **legend))
    grid = {"rows": down, "columns": across, "pattern": "independent", "xgap": 0.3, "ygap": 0.4}
    return new_figure("", "", 100 + 200 * down, grid=grid, **layout).add_traces(traces)


def attendance_figure(result: Effect) -> go.Figure:
    axis = {"tickvals": [0, 1], "ticktext": [label(arm.arm) for arm in result.attendance], "autorange": "reversed"}
    figure = new_figure("Patients", "", 220, barmode="stack", yaxis=axis, legend_traceorder="normal")
    for fate, name, colour in (
        ("analysed", "Analysed", VALIDATED),
        ("dropped_out", "Dropped out", UNDECIDED),
        ("other", "No first visit to compare with", APPARENT),
    ):
        counts = [getattr(arm, fate) for arm in result.attendance]
        figure.add_bar(
            x=counts, y=[0, 1], text=[n or "" for n in counts], orientation="h", name=name, marker_color=colour
        )
    return figure


def _drawn(result: Effect) -> list[Finding]:
    return ranked(result)[:MOST_DRAWN]


def _rows_figure(title: str, shown: list[Finding], guide: float, row_height: int) -> go.Figure:
    names, ends = [label(finding.measure.name) for finding in shown], [len(shown) - 0.4, -0.6]
    axis = {"tickvals": np.arange(len(shown)), "ticktext": names, "range": ends, "showgrid": False}
    legend = {"yref": "container", "y": 1, "yanchor": "top"}
    figure = new_figure(
        title, "", 145 + row_height * len(shown), yaxis=axis, showlegend=True, legend=legend, margin_t=70
    )
    add_guide(figure, [guide, guide], ends)
    return figure


def _by_verdict(shown: list[Finding]) -> Iterator[tuple[list[int], dict[str, Any]]]:
    """For each verdict that occurs: its places in `shown`, and the style of its points."""
    for verdict in Verdict:
        if rows := [i for i, finding in enumerate(shown) if finding.verdict == verdict]:
            symbols = [_SYMBOLS[shown[i].measure.direction] for i in rows]
            marker = {"color": _COLOURS.get(verdict, APPARENT), "symbol": symbols, "size": 13}
            names = [label(shown[i].measure.name) for i in rows]
            yield (
                rows,
                {"mode": "markers", "marker": marker, "name": verdict.value, "hovertext": names, "hoverinfo": "text+x"},
            )


def _scaled(estimate: Estimate, spread: float) -> Estimate:
    value, low, high = (None if part is None or not spread else part / spread for part in astuple(estimate)[:3])
    return Estimate(value, low, high)
