"""The sections of a panel of markers."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from medsel_core.outcomes.yes_no import Labels
from medsel_core.views.blocks import Block, Chart, Figure, Section, Slow, Table
from medsel_core.views.model import score
from medsel_core.views.theme import ILL, WELL, add_guide, add_line, label, new_figure
from medsel_core.workflows.panels import CumulativeCurve, best_panels, cumulative_curve
from medsel_core.workflows.result import Result


def sections(result: Result) -> list[Section]:
    zone, distributions = score.sections(result)
    return [zone, Section("Panel size", partial(_sizes, result), in_terminal=False), distributions]


def _sizes(result: Result) -> Iterator[Block]:
    cohort, seed = result.cohort, result.seed
    clip, shrinkage, candidates = (result.settings[name] for name in ("clip", "shrinkage", "candidates"))

    def cumulative(curve: CumulativeCurve) -> list[Block]:
        about = "How each group fares as markers are added."
        return [Figure("Cumulative parameters", partial(cumulative_figure, curve, cohort.labels), note=about)]

    def best(panels: list[tuple[list[str], float]]) -> list[Block]:
        rows = [(len(names), f"{auc:.3f}", ", ".join(names)) for names, auc in panels]
        about = (
            f"Among the best {candidates} markers. The best of many combinations is flattered by having won. For an "
            "honest figure, choose the search “Try every combination” and set “Most markers”: the whole search is "
            "then repeated in every fold."
        )
        table = pd.DataFrame(rows, columns=["Size", "Search AUC (optimistic)", "Markers"])
        return [Table("Best combinations of each size", table, about)]

    curve_key, panels_key = (clip, shrinkage, seed), (clip, shrinkage, candidates, seed)
    yield Slow("cumulative", curve_key, "Adding markers", partial(cumulative_curve, cohort, *curve_key), cumulative)
    yield Slow("combinations", panels_key, "Trying every combination", partial(best_panels, cohort, *panels_key), best)


def cumulative_figure(curve: CumulativeCurve, labels: Labels) -> Chart:
    sizes = np.arange(1, len(curve.markers) + 1)
    names = [f"{size}. {label(name)}" for size, name in enumerate(curve.markers, 1)]
    ticks = {"tickvals": sizes, "ticktext": names, "autotickangles": [0, -45], "ticklabeloverflow": "allow"}
    figure = new_figure(
        "Markers, added in order of their t-test", "Classed rightly", 500, xaxis=ticks, yaxis_tickformat=".0%"
    )
    add_guide(figure, [1, len(sizes)], [0.8, 0.8], "Useful from 80% (the paper)")
    for kind, rates, dash in (("validated", curve.validated, "solid"), ("apparent", curve.apparent, "dot")):
        if rates is not None:
            add_line(figure, sizes, rates[:, 0], f"{labels.ill}, {kind}", ILL, dash, mode="lines+markers")
            add_line(figure, sizes, rates[:, 1], f"{labels.well}, {kind}", WELL, dash, mode="lines+markers")
    return figure
