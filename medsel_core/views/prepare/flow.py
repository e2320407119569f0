"""The steps, and the flow of patients through them."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from itertools import pairwise

import pandas as pd

from medsel_core.data.prepare.flow import ANALYSED, Count
from medsel_core.data.prepare.prepared import PreparedTable, steps_of
from medsel_core.data.table import Table as PatientTable
from medsel_core.views.blocks import Block, Bullets, Chart, Figure, Printed, Table
from medsel_core.views.theme import APPARENT, WELL, new_figure, translucent, wrapped
from medsel_core.wording import plural

_LONGEST_LABEL = 130
_PIXELS_FOR_A_STEP = 125
_GROUPS_ABREAST = 3


def outline(table: PatientTable, counts: Sequence[Count]) -> str:
    steps, columns = len(steps_of(table)), plural(len(table.kinds), "column")
    if not steps:
        return f"{size(counts[0])} and {columns}, as the table came."
    return f"After {plural(steps, 'step')}: {size(counts[-1])} and {columns}, from {size(counts[0])}."


def step_notes(table: PatientTable) -> list[Block]:
    stages = table.stages if isinstance(table, PreparedTable) else ()
    notes = [f"Step {place}: {each.sentence}" for place, stage in enumerate(stages, 1) for each in stage.findings]
    return [Bullets(notes)] if notes else []


def preparation(table: PatientTable, counts: Sequence[Count], groups: Sequence[Count] = ()) -> list[Block]:
    """The steps, whom they left, and the `groups` that those fall into. Nothing, where there is neither."""
    lines = [f"{place}. {step.sentence}" for place, step in enumerate(steps_of(table), 1)]
    diagram = Figure("Flow diagram", partial(flow_diagram, counts, groups))
    if not lines:
        return [diagram] if groups else []
    return ["The table was prepared in these steps:", Printed(lines), diagram, flow_table(counts)]


def flow_summary(counts: Sequence[Count]) -> dict[str, list[dict[str, str | int]]]:
    return {"flow": list(map(asdict, counts))}


def flow_table(counts: Sequence[Count]) -> Table:
    rows = pd.DataFrame(
        [(c.step, f"{c.patients:,}", f"{c.rows:,}") for c in counts], columns=["Step", "Patients", "Rows"]
    )
    return Table(
        "Patients after each step", rows.drop(columns="Rows") if rows["Rows"].equals(rows["Patients"]) else rows
    )


def size(count: Count) -> str:
    patients = plural(count.patients, "patient")
    return patients if count.rows == count.patients else f"{patients} in {plural(count.rows, 'row')}"


def change(before: Count, after: Count) -> str:
    patients, rows = after.patients - before.patients, after.rows - before.rows
    if patients:
        return f"{plural(abs(patients), 'patient')} {'added' if patients > 0 else 'removed'}"
    return f"{plural(abs(rows), 'row')} {'more' if rows > 0 else 'fewer'}" if rows else "Nobody removed"


def flow_diagram(counts: Sequence[Count], groups: Sequence[Count] = ()) -> Chart:
    """Those who remain go down the left; each step, and whom it removed, stands to the right."""
    group_rows = -(-len(groups) // _GROUPS_ABREAST)
    depth = len(counts) + group_rows
    figure = new_figure("", "", _PIXELS_FOR_A_STEP * depth, margin={"t": 5, "b": 5}, showlegend=False)
    figure.update_xaxes(visible=False, range=[0, 1], fixedrange=True)
    figure.update_yaxes(visible=False, range=[depth - (0.6 if groups else 0.7), -0.3], fixedrange=True)

    def box(x: float, y: float, heading: str, detail: str, colour: str, anchor: str, width: int) -> None:
        cut = detail if len(detail) <= _LONGEST_LABEL else f"{detail[: _LONGEST_LABEL - 1]}…"
        text = f"<b>{wrapped(heading, width)}</b>" + (f"<br>{wrapped(cut, width)}" if cut else "")
        looks = {"bordercolor": colour, "bgcolor": translucent(colour, 0.12), "borderpad": 7, "showarrow": False}
        figure.add_annotation(x=x, y=y, text=text, xanchor=anchor, **looks)

    def arrow(start: tuple[float, float], end: tuple[float, float]) -> None:
        looks = {"axref": "x", "ayref": "y", "arrowhead": 2, "arrowwidth": 1.5, "arrowcolor": APPARENT, "text": ""}
        figure.add_annotation(ax=start[0], ay=start[1], x=end[0], y=end[1], **looks)

    trunk = 0.2 if len(counts) > 1 else 0.5
    abreast = min(len(groups), _GROUPS_ABREAST)
    for place, count in enumerate(counts):
        box(trunk, place, size(count), count.step if place == 0 else "", WELL, "center", 34)
    for place, (before, after) in enumerate(pairwise(counts)):
        arrow((0.2, place + 0.26), (0.2, place + 0.8))
        stem, side = (0.2, place + 0.5), (0.44, place + 0.5)
        arrow(*((side, stem) if after.rows > before.rows else (stem, side)))
        why = "Not analysed; the ledger says why" if after.step == ANALYSED else after.step
        box(0.44, place + 0.5, change(before, after), why, APPARENT, "left", 36)
    for place, group in enumerate(groups):
        row, column = divmod(place, _GROUPS_ABREAST)
        first = trunk if len(counts) > 1 else trunk - 0.15 * (abreast - 1)
        x, y = first + 0.3 * column, len(counts) + row
        across = [trunk, trunk, x] if row == 0 else [trunk, 0.03, 0.03, x]
        heights = [y - 0.74, y - 0.55, y - 0.55] if row == 0 else [len(counts) - 0.55] * 2 + [y - 0.55] * 2
        figure.add_scatter(x=across, y=heights, mode="lines", line={"color": APPARENT, "width": 1.5}, hoverinfo="skip")
        arrow((x, y - 0.55), (x, y - 0.28))
        box(x, y, size(group), group.step, WELL, "center", 26)
    return figure
