"""Figures of patients over visits: each arm's course, each patient's change, and the flow of losses."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from medsel_core.data.visits.programme import Course, Programme
from medsel_core.methods.effectiveness import Effect
from medsel_core.methods.effectiveness.records import course_means, natural
from medsel_core.methods.effectiveness.verdicts import Finding
from medsel_core.views.theme import (
    APPARENT,
    ILL,
    SERIES,
    UNDECIDED,
    VALIDATED,
    WELL,
    label,
    new_figure,
    translucent,
    with_intervals,
    wrapped,
)
from medsel_core.wording import percent

MOST_LINES = 200
_TREATED = [SERIES[4], *SERIES[1:4], SERIES[6]]


def course_figure(result: Effect, findings: Sequence[Finding]) -> go.Figure:
    """A panel for each measure. Under each visit stand the patients seen, arm by arm."""
    programme = result.programme
    courses = list(dict.fromkeys(finding.measure.pair.course for finding in findings))
    traces, ticks = [], []
    for panel, course in enumerate(courses):
        by_arm = [course_means(programme, course, place) for place in range(len(programme.arms))]
        seen = [" / ".join(f"{means[step][0]:,}" for means in by_arm) for step in range(len(course.labels))]
        ticks.append([f"{wrapped(visit, 12)}<br>{n}" for visit, n in zip(course.labels, seen, strict=True)])
        for place, means in enumerate(by_arm):
            is_control = programme.has_control and place == len(by_arm) - 1
            colour = APPARENT if is_control else _TREATED[place % len(_TREATED)]
            traces.append(
                go.Scatter(
                    x=np.arange(len(means)) + 0.06 * (place - (len(by_arm) - 1) / 2),
                    **with_intervals("y", [mean for _, mean in means], colour),
                    mode="lines+markers",
                    line={"color": colour, "dash": "dash" if is_control else "solid"},
                    hoverinfo="y+name",
                    showlegend=panel == 0,
                    **_in_panel(panel, programme.arms[place]),
                )
            )
    return _panels(courses, ticks).add_traces(traces)


def paired_figure(result: Effect, findings: Sequence[Finding]) -> go.Figure:
    """A panel for each measure, with a line for each patient and a thick one for their mean."""
    traces = []
    for panel, finding in enumerate(findings):
        pair = finding.measure.pair
        values = np.column_stack(pair.values)[pair.known]
        values = values[np.argsort(values[:, 0], kind="stable")]
        values = values[np.linspace(0, len(values) - 1, min(len(values), MOST_LINES)).round().astype(int)]
        way = np.sign(values[:, 1] - values[:, 0])
        for sign, (name, colour) in _ways(finding.better).items():
            lines = np.exp(values[way == sign]) if pair.course.is_log else values[way == sign]
            if len(lines):
                traces.append(
                    go.Scatter(
                        x=np.tile([0, 1, np.nan], len(lines)),
                        y=np.column_stack([lines, np.full(len(lines), np.nan)]).ravel(),
                        mode="lines",
                        line={"color": translucent(colour, 0.6), "width": 1},
                        hoverinfo="skip",
                        **_in_panel(panel, name),
                    )
                )
        means = [natural(mean, pair.course) for mean in finding.measure.treated_means]
        line = {"mode": "lines+markers", "line": {"color": _TREATED[0], "width": 4}}
        traces.append(
            go.Scatter(x=[0, 1], **with_intervals("y", means, _TREATED[0]), **line, **_in_panel(panel, "mean"))
        )
    named = set()
    for trace in traces:
        trace.showlegend = trace.name not in named
        named.add(trace.name)
    pairs = [finding.measure.pair for finding in findings]
    ticks = [[wrapped(visit, 12) for visit in pair.span] for pair in pairs]
    return _panels([pair.course for pair in pairs], ticks).add_traces(traces)


def flow_figure(programme: Programme) -> go.Figure:
    """A column of boxes for each arm, from the table down through the visits."""
    depth, width = len(programme.visits) + 1, len(programme.arms)
    boxes, links = [], []
    for place, arm in enumerate(programme.attendance):
        rows = [(f"<b>{wrapped(arm.arm, 28)}</b><br>{arm.enrolled:,} in the table", APPARENT)]
        for visit, name in enumerate(programme.visits):
            lacking = arm.lacking(visit)
            lost = f"{lacking:,} lacking ({percent(lacking / arm.enrolled)})" if lacking else "none lacking"
            rows.append(
                (f"{wrapped(name, 28)}: {arm.seen[visit]:,} seen<br>{lost}", UNDECIDED if lacking else VALIDATED)
            )
        for row, (text, colour) in enumerate(rows):
            frame = {"bordercolor": colour, "bgcolor": translucent(colour), "borderpad": 6}
            boxes.append({"x": place, "y": row, "text": text, "showarrow": False, **frame})
        links += [
            point for row in range(depth - 1) for point in ((place, row + 0.35), (place, row + 0.6), (None, None))
        ]
    hidden = {"visible": False, "fixedrange": True}
    axes = {"xaxis": hidden | {"range": [-0.5, width - 0.5]}, "yaxis": hidden | {"range": [depth - 0.5, -0.5]}}
    x, y = zip(*links, strict=True)
    arrows = {"symbol": "triangle-down", "size": [0, 9, 0] * (len(links) // 3), "color": APPARENT}
    return new_figure("", "", 20 + 85 * depth, annotations=boxes, showlegend=False, margin_t=10, **axes).add_scatter(
        x=x, y=y, mode="lines+markers", line_color=APPARENT, marker=arrows, hoverinfo="skip"
    )


def _ways(better: str | None) -> dict[int, tuple[str, str]]:
    """The sign of a change -> its name and colour."""
    same = {0: ("no change", APPARENT)}
    if better is None:
        return same | {-1: ("fell", WELL), 1: ("rose", SERIES[1])}
    good = 1 if better == "higher" else -1
    return same | {good: ("improved", VALIDATED), -good: ("worsened", ILL)}


def _suffix(panel: int) -> str:
    return str(panel + 1) if panel else ""


def _in_panel(panel: int, name: str) -> dict[str, str]:
    return {
        "xaxis": f"x{_suffix(panel)}",
        "yaxis": f"y{_suffix(panel)}",
        "name": label(name),
        "legendgroup": label(name),
    }


def _panels(courses: list[Course], ticks: list[list[str]]) -> go.Figure:
    across = min(len(courses), 3 if max(map(len, ticks)) <= 3 else 2)
    down = -(-len(courses) // across)
    layout: dict[str, Any] = {
        "annotations": [],
        "margin_t": 80,
        "legend": {"yref": "container", "y": 1, "yanchor": "top"},
    }
    for panel, (course, texts) in enumerate(zip(courses, ticks, strict=True)):
        n, steps = _suffix(panel), len(texts)
        axis = {"zeroline": False, "automargin": True}
        layout[f"xaxis{n}"] = axis | {"tickvals": np.arange(steps), "ticktext": texts, "range": [-0.3, steps - 0.7]}
        scale = {"type": "log", "minorloglabels": "complete"} if course.is_log else {}
        layout[f"yaxis{n}"] = axis | {"tickformat": ".0%" if course.is_yes_no else "", "nticks": 5, **scale}
        place = {"xref": f"x{n} domain", "yref": f"y{n} domain", "x": 0.5, "y": 1, "yanchor": "bottom"}
        layout["annotations"].append({"text": wrapped(course.name, 24), "showarrow": False, **place})
    grid = {"rows": down, "columns": across, "pattern": "independent", "xgap": 0.3, "ygap": 0.45}
    return new_figure("", "", max(100 + 220 * down, 400), grid=grid, **layout)
