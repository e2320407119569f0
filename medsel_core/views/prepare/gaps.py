"""A picture of the gaps, since one that follows the outcome is a leak."""

from functools import partial

import numpy as np
import pandas as pd

from medsel_core.data.prepare.gaps import following, gaps_of, patterns, shares_by
from medsel_core.views.blocks import Block, Caution, Chart, Figure, Note
from medsel_core.views.theme import label, new_figure
from medsel_core.wording import as_text, listing, percent, plural

_MOST_COLUMNS, _MOST_PATTERNS = 30, 12
_GAP = "#7B6FD6"
_SCALE = [[0, "#EFEFF2"], [1, "#9B91E6"]]  # light enough for dark figures in both themes


def gaps_view(frame: pd.DataFrame, outcome: pd.Series | None = None, centre: pd.Series | None = None) -> list[Block]:
    """`outcome` and `centre` name each row's group."""
    gaps = gaps_of(frame)
    if gaps.columns.empty:
        return ["The table has no gaps."]
    shown = gaps.iloc[:, :_MOST_COLUMNS]
    complete = int((~gaps.any(axis=1)).sum())
    cautions: list[Block] = []
    figures: list[Block] = [
        Figure("Gaps by column", partial(_by_column, shown), half_width=True),
        Figure("The commonest patterns of gaps", partial(_by_pattern, shown), half_width=True),
    ]
    advice = {
        "outcome": "A model can learn the outcome from the gap itself; leave the column out unless it would be just "
        "as often missing at the moment of the decision.",
        "centre": "A model that uses them may not travel from one centre to another.",
    }
    for noun, groups in (("outcome", outcome), ("centre", centre)):
        if groups is None:
            continue
        others = gaps.drop(columns=[groups.name], errors="ignore")
        differing = following(others, groups)
        order = list(dict.fromkeys([*differing, *others.columns]))[:_MOST_COLUMNS]
        figures.append(Figure(f"Gaps by {noun}", partial(_by_group, others[order], groups), half_width=True))
        if differing:
            cautions.append(Caution(f"The gaps follow the {noun} in {listing(differing)}. {advice[noun]}"))
    summary = (
        f"Gaps are in {len(gaps.columns):,} of {plural(len(frame.columns), 'column')}; "
        f"{complete:,} of {plural(len(frame), 'row')} ({percent(complete / len(frame))}) have none."
    )
    cut_short = [Note(f"Each picture shows {_MOST_COLUMNS} columns.")] if len(gaps.columns) > _MOST_COLUMNS else []
    return [summary, *cautions, *figures, *cut_short]


def _with_columns_down(x_title: str, columns: pd.Index) -> Chart:
    figure = new_figure(x_title, "", 130 + 20 * len(columns), margin={"t": 10})
    ticks = {"tickvals": np.arange(len(columns)), "ticktext": list(map(label, columns))}
    return figure.update_yaxes(range=[len(columns) - 0.5, -0.5], showgrid=False, **ticks)


def _by_column(gaps: pd.DataFrame) -> Chart:
    figure = _with_columns_down("Rows with a gap", gaps.columns)
    hover = [f"{label(name)}: {plural(n, 'gap')}" for name, n in gaps.sum().items()]
    figure.add_bar(x=gaps.mean().to_numpy(), orientation="h", marker_color=_GAP, hovertext=hover, hoverinfo="text")
    return figure.update_xaxes(tickformat=".0%", range=[0, 1])


def _heatmap(x_title: str, shares: pd.DataFrame, ticks: list[str], **more: object) -> Chart:
    figure = _with_columns_down(x_title, shares.index)
    looks = {"colorscale": _SCALE, "zmin": 0, "zmax": 1, "showscale": False, "xgap": 2, "ygap": 2, "hoverinfo": "skip"}
    figure.add_heatmap(z=shares.to_numpy(float), **looks, **more)
    return figure.update_xaxes(tickvals=np.arange(len(ticks)), ticktext=list(map(label, ticks)), showgrid=False)


def _by_pattern(gaps: pd.DataFrame) -> Chart:
    rows, counts = patterns(gaps)
    ticks = [f"{n:,}" for n in counts[:_MOST_PATTERNS]]
    return _heatmap("Rows with each pattern; a filled cell is a gap", rows[:_MOST_PATTERNS].T, ticks)


def _by_group(gaps: pd.DataFrame, groups: pd.Series) -> Chart:
    shares = shares_by(gaps, groups)
    texts = {"text": shares.map(percent).to_numpy(), "texttemplate": "%{text}", "textfont": {"color": "black"}}
    return _heatmap(f"Rows with a gap, by {groups.name}", shares, list(map(as_text, shares.columns)), **texts)
