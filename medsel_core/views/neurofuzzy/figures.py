"""Figures of a neuro-fuzzy network: its rules, its training, its patients and the paper's experiments."""

from typing import Any, cast

import numpy as np

from medsel_core.data.features import Feature
from medsel_core.methods.neurofuzzy import NeuroFuzzyClassifier
from medsel_core.methods.neurofuzzy.training import Curves
from medsel_core.search.bbo import migration_rates
from medsel_core.stats import diagnostic
from medsel_core.views.blocks import Chart
from medsel_core.views.neurofuzzy.experiments import majority_rate
from medsel_core.views.neurofuzzy.network import axis_of, network_of, surface
from medsel_core.views.sweep.figures import bands_figure
from medsel_core.views.theme import (
    APPARENT,
    ILL,
    SERIES,
    UNDECIDED,
    VALIDATED,
    WELL,
    add_line,
    label,
    level_ticks,
    new_figure,
    translucent,
)
from medsel_core.wording import exact
from medsel_core.workflows.result import Result
from medsel_core.workflows.sweep import Sweep

# A rule has the colour of its answer; a dash or, for bars, a pattern tells it from others with that answer.
_COLOURS = {diagnostic.ILL: ILL, diagnostic.WELL: WELL, diagnostic.UNDECIDED: UNDECIDED}
_STYLES = (("solid", ""), ("dash", "/"), ("dot", "."), ("dashdot", "x"), ("longdash", "-"))
_PANEL_HEIGHT, _PANEL_FOOT = 160, 105  # in pixels
_MOST_DOTS = 500


def training_figure(result: Result) -> Chart:
    return curves_figure(cast(NeuroFuzzyClassifier, result.model).curves_)


def curves_figure(curves: Curves) -> Chart:
    """Also draws a search that is still running."""
    figure = new_figure("Generation", "Mean squared error of the best network", showlegend=True)
    for errors, name, colour in ((curves.training, "Training", APPARENT), (curves.held_out, "Held out", VALIDATED)):
        if errors is None:
            continue
        searched = errors[:-1] if curves.is_refined else errors
        add_line(figure, np.arange(len(searched)), searched, name, colour)
        if curves.is_refined:
            marker = {"color": colour, "size": 13, "symbol": "diamond"}
            add_line(
                figure, [curves.generations], errors[-1:], f"{name}, refined", colour, mode="markers", marker=marker
            )
    return figure.update_xaxes(range=np.array([-0.02, 1.03]) * curves.generations)


def migration_figure(result: Result) -> Chart:
    immigration, emigration = migration_rates(result.settings["population_size"])
    ranks = np.arange(1, len(immigration) + 1)
    figure = new_figure("Rank of a network (1 is the best)", "Rate", yaxis_range=[0, 1])
    add_line(figure, ranks, immigration, "Immigration λ: takes parameters", SERIES[1])
    add_line(figure, ranks, emigration, "Emigration μ: gives them", SERIES[4], "dash")
    return figure


def _axis(feature: Feature) -> dict[str, Any]:
    axis: dict[str, Any] = {"title": {"text": label(feature.name)}, "zeroline": False}
    if feature.levels is not None:
        axis |= level_ticks(feature.levels)
    return axis


def membership_figure(result: Result) -> Chart:
    """A panel for each input, in its own units."""
    network = network_of(result)
    columns = min(len(network.features), 2)
    rows = -(-len(network.features) // columns)
    height = rows * (_PANEL_HEIGHT + _PANEL_FOOT) - _PANEL_FOOT
    figure, axes = new_figure("", "", height + 120, showlegend=True), {}
    answers = network.cut.verdict(np.array(network.rules.outputs)).tolist()
    names = [f"Rule {rule}: {leaning}" for rule, leaning in enumerate(network.conclusions(result.cohort.labels), 1)]
    for j, (feature, each) in enumerate(zip(network.features, network.rules.inputs, strict=True)):
        row, column = divmod(j, columns)
        n, bottom = j + 1, (rows - 1 - row) * (_PANEL_HEIGHT + _PANEL_FOOT)
        across, up = [column / columns, (column + 0.86) / columns], [bottom / height, (bottom + _PANEL_HEIGHT) / height]
        axes[f"xaxis{n}"] = _axis(feature) | {"domain": across, "anchor": f"y{n}"}
        axes[f"yaxis{n}"] = {"domain": up, "anchor": f"x{n}", "range": [0, 1.05], "tickvals": [0, 0.5, 1]}
        axes[f"yaxis{n}"]["title"] = {"text": "" if column else "Membership"}
        x = axis_of(network, j) if feature.levels is None else np.arange(len(feature.levels))
        for rule, membership in enumerate(np.exp(-each.distances(x))):
            colour = _COLOURS[answers[rule]]
            dash, pattern = _STYLES[answers[:rule].count(answers[rule]) % len(_STYLES)]
            place = {"xaxis": f"x{n}", "yaxis": f"y{n}", "legendgroup": str(rule), "showlegend": j == 0}
            if feature.levels is None:
                add_line(figure, x, membership, names[rule], colour, dash, **place)
            else:
                marker = {"color": colour, "pattern": {"shape": pattern}}
                figure.add_bar(x=x, y=membership, name=label(names[rule]), marker=marker, **place)
    return figure.update_layout(axes)


def surface_figure(result: Result, across: int, up: int, with_rows: bool = False) -> Chart:
    """`across` and `up` number the network's inputs. `with_rows` adds a dot for each of up to 500 rows."""
    network = network_of(result)
    grid = surface(network, across, up)
    x_axis, y_axis = (
        _axis(network.features[j])
        | {"range": values[[0, -1]] + np.ptp(values) * np.array([-0.01, 0.01]), "showgrid": False}
        for j, values in ((across, grid.x), (up, grid.y))
    )
    figure = new_figure("", "", 500, xaxis=x_axis, yaxis=y_axis, showlegend=True)
    cutoff = network.cut.cutoff
    turn = float(network.risk(np.clip([cutoff or 0.0], -1, 1))[0])  # the colour changes where the answer does
    figure.add_heatmap(
        x=grid.x,
        y=grid.y,
        z=grid.risk.astype(np.float32),
        zmin=0,
        zmax=1,
        colorscale=[(0, translucent(WELL, 0.6)), (turn, translucent(APPARENT, 0.08)), (1, translucent(ILL, 0.6))],
        colorbar={"title": {"text": "Risk", "side": "right"}, "tickformat": ".0%"},
        hovertemplate="Risk %{z:.0%}<extra></extra>",
    )
    if cutoff is not None and grid.output.min() < cutoff < grid.output.max():
        figure.add_contour(
            x=grid.x,
            y=grid.y,
            z=grid.output.astype(np.float32),
            contours={"start": cutoff, "end": cutoff, "size": 1, "coloring": "none"},
            line={"color": APPARENT, "width": 3, "dash": "dash"},
            name=f"Cut-off {exact(cutoff)}",
            hoverinfo="skip",
        )
    if with_rows:
        _add_rows(figure, result, [network.features[across], network.features[up]])
    return figure


def _add_rows(figure: Chart, result: Result, features: list[Feature]) -> None:
    cohort, rng = result.cohort, np.random.default_rng(0)
    shown = rng.permutation(np.flatnonzero(cohort.outcomes.stands_for))[:_MOST_DOTS]
    values, ill = cohort.sample.values_for(features)[shown], cohort.outcomes.ill[shown]
    values += rng.uniform(-0.3, 0.3, values.shape) * [feature.levels is not None for feature in features]
    for group, name, colour, symbol in ((~ill, cohort.labels.well, WELL, "circle"), (ill, cohort.labels.ill, ILL, "x")):
        marker = {"color": colour, "size": 6, "symbol": symbol}
        add_line(
            figure, values[group, 0], values[group, 1], name, colour, mode="markers", marker=marker, hoverinfo="skip"
        )


def experiment_error_figure(done: Sweep) -> Chart:
    return bands_figure(done, {"training_error": ("Training error", APPARENT)}, "Mean squared error")


def experiment_ccr_figure(done: Sweep) -> Chart:
    lines = {"apparent_accuracy": ("Training", APPARENT), "validated_accuracy": ("Test", VALIDATED)}
    level = "Majority class", majority_rate(done.cohort)
    return bands_figure(done, lines, "Correct classification rate (CCR)", level).update_yaxes(tickformat=".0%")
