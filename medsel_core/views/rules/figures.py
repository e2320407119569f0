"""Figures of rules and of the rough sets behind them."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd

from medsel_core.methods.roughset.table import BOUNDARY
from medsel_core.views.blocks import Chart, Figure
from medsel_core.views.rules.evidence import Evidence
from medsel_core.views.rules.sets import NamedReducts, Regions
from medsel_core.views.sweep.figures import bands_figure
from medsel_core.views.theme import (
    APPARENT,
    ILL,
    SERIES,
    UNDECIDED,
    VALIDATED,
    WELL,
    add_guide,
    label,
    new_figure,
    translucent,
    with_intervals,
)
from medsel_core.wording import plural
from medsel_core.workflows.result import Result
from medsel_core.workflows.sweep import Sweep

_SHARE = {"range": [0, 1.02], "tickformat": ".0%"}
_MOST_BLOCKS, _MOST_RULES, _MOST_ATTRIBUTES = 60, 20, 40


def confidence_figure(rules: Sequence[Evidence]) -> Chart:
    """How often each rule is right, with 95% intervals."""
    places = np.arange(len(rules))
    ticks = {
        "tickvals": places,
        "ticktext": [f"Rule {each.number}" for each in rules],
        "range": [len(rules) - 0.5, -0.5],
    }
    figure = new_figure(
        "Share of its patients in whom it is right", "", 130 + 34 * len(rules), xaxis=_SHARE, yaxis=ticks
    )
    for name, colour, shift, estimates in (
        ("Held out", VALIDATED, -0.15, [each.held_out for each in rules]),
        ("Apparent", APPARENT, 0.15, [each.confidence for each in rules]),
    ):
        if any(estimate.value is not None for estimate in estimates):
            style = {
                "mode": "markers",
                "marker": {"color": colour, "size": 9},
                "hoverinfo": "x+name",
                "showlegend": True,
            }
            figure.add_scatter(**with_intervals("x", estimates, colour), y=places + shift, name=name, **style)
    return figure


def regions_figure(result: Result, names: Collection[str] | None = None) -> Chart:
    """Each block is a column as wide as its share of the table, filled to its share with the outcome.

    The blocks are those of the attributes in `names`, or of all.
    """
    regions = Regions.of(result, names)
    columns = pd.DataFrame({"region": regions.labels, "size": regions.sizes, "ill": regions.sizes * regions.ill_shares})
    # Many blocks are drawn as one where they are about equally mixed.
    alike = columns.index if len(columns) <= _MOST_BLOCKS else (regions.ill_shares * 50).round()
    columns = columns.assign(blocks=1).groupby(["region", alike]).sum().reset_index("region")
    columns = columns.assign(share=columns.ill / columns["size"]).sort_values("share", kind="stable")
    columns["middle"] = columns["size"].cumsum() - columns["size"] / 2

    weighted = " (weighted)" if result.settings["balance"] else ""
    titles = f"Blocks, as a share of the table{weighted}", f"Share with {result.cohort.labels.ill}{weighted}"
    figure = new_figure(*titles, xaxis=_SHARE | {"range": [0, 1]}, yaxis=_SHARE, barmode="overlay")
    for region, colour in ((0, WELL), (BOUNDARY, UNDECIDED), (1, ILL)):
        part, name = columns[columns.region == region], label(regions.label_names[region])
        name = "Boundary" if region == BOUNDARY else f"Positive region: {name}"
        place = {"x": part.middle, "width": part["size"], "name": name, "legendgroup": name}
        about = [f"{plural(n, 'block')}, {share:.0%} filled" for n, share in zip(part.blocks, part.share, strict=True)]
        outline = {"color": translucent(colour, 0.3), "line": {"color": colour, "width": 1}}
        figure.add_bar(
            y=np.ones(len(part)), marker=outline, hovertext=about, hoverinfo="text", showlegend=False, **place
        )
        figure.add_bar(y=part.share, marker_color=colour, hoverinfo="skip", showlegend=True, **place)
    beta = regions.beta
    add_guide(figure, [0, 1, np.nan, 0, 1], [beta, beta, np.nan, 1 - beta, 1 - beta], f"Beta {beta:g}, and 1 − beta")
    return figure.update_traces(line_width=2, selector={"type": "scatter"})


def reducts_figure(found: NamedReducts) -> Chart:
    """How often each attribute is in a reduct."""
    shares = np.array(found.reducts.shares(len(found.names)))
    order = np.argsort(-shares, kind="stable")[:_MOST_ATTRIBUTES]
    ticks = {"tickvals": np.arange(len(order)), "ticktext": [label(found.names[a]) for a in order]}
    axes = {"xaxis": _SHARE, "yaxis": ticks | {"autorange": "reversed"}, "barmode": "overlay", "showlegend": True}
    figure = new_figure("Share of the reducts that hold it", "", 130 + 26 * len(order), **axes)
    is_core = np.isin(order, found.reducts.core)
    core = "Core" if found.reducts.is_exact else "In every reduct found"
    for rows, name, colour in ((is_core, core, SERIES[4]), (~is_core, "Can be replaced", APPARENT)):
        figure.add_bar(y=np.flatnonzero(rows), x=shares[order[rows]], orientation="h", name=name, marker_color=colour)
    return figure


def beta_figures(sweep: Sweep) -> Iterator[Figure]:
    """Whatever the sweep lacks, as when the table is too small to validate, is left out."""

    def both(figure: str) -> dict[str, tuple[str, str]]:
        return {f"validated_{figure}": ("Validated", VALIDATED), f"apparent_{figure}": ("Apparent", APPARENT)}

    wanted = {
        "Accuracy, forced to say yes or no": both("accuracy"),
        "Coverage: patients decided": both("coverage"),
        "Gamma": {"gamma_of_all": ("All attributes", SERIES[4]), "gamma": ("The reduct", SERIES[1])},
        "Rules and attributes": {"rules": ("Rules", SERIES[4]), "reduct": ("Attributes in the reduct", SERIES[1])},
    }

    def draw(title: str, lines: dict[str, tuple[str, str]]) -> Chart:
        axis = {"rangemode": "tozero"} if title == "Rules and attributes" else _SHARE | {"range": [0, 1.04]}
        return bands_figure(sweep, lines, title).update_yaxes(axis)

    for title, lines in wanted.items():
        present = {column: line for column, line in lines.items() if column in sweep.runs}
        if present:
            yield Figure(f"{title}, against beta", partial(draw, title, present), half_width=True)
