"""The course of a genetic search, its trade-off, and the network that it ends with."""

from collections.abc import Sequence

import numpy as np

from medsel_core.data.cohort.building import Cohort
from medsel_core.outcomes.yes_no import Labels
from medsel_core.search.genetic import Trace
from medsel_core.validation.crossvalidation import Validation, mean_roc
from medsel_core.views.blocks import Chart
from medsel_core.views.genetic.statements import Effect, names_of
from medsel_core.views.model.figures import calibration_figure, overlaid_roc_figure
from medsel_core.views.theme import (
    APPARENT,
    ILL,
    SERIES,
    add_guide,
    add_line,
    label,
    level_ticks,
    new_figure,
    translucent,
    wrapped,
)
from medsel_core.wording import listing, plural, two_places
from medsel_core.workflows.result import Result

# Neither green nor orange: a search's own figures are not validated, and say nothing of who is ill.
_SEARCH, _PICKED, _BY_HAND = SERIES[4], SERIES[1], SERIES[2]
_MOST_DOTS, _MOST_BITS, _MOST_EFFECTS, _ACROSS = 1500, 60, 14, 2


def _by_generation(trace: Trace, y_title: str) -> tuple[Chart, range]:
    steps = range(len(trace.generations))
    return new_figure("Generation", y_title, 300, xaxis_dtick=1 if len(steps) < 8 else None), steps


def convergence_figure(trace: Trace) -> Chart:
    figure, steps = _by_generation(trace, "Fitness (lower is better)")
    add_line(figure, steps, [each.fitness[0] for each in trace.generations], "Best", _SEARCH, mode="lines+markers")
    add_line(figure, steps, [each.fitness.mean() for each in trace.generations], "Population mean", APPARENT, "dot")
    return figure


def diversity_figure(trace: Trace) -> Chart:
    figure, steps = _by_generation(trace, "Factors in which two lists differ")
    diversity = [trace.diversity(step) for step in steps]
    add_line(figure, steps, diversity, "Diversity", _SEARCH, mode="lines+markers", showlegend=True)
    return figure.update_yaxes(rangemode="tozero")


def population_figure(trace: Trace, cohort: Cohort, generation: int = -1) -> Chart:
    """A row for each factor and a column for each chromosome. A wide table shows the factors most carried."""
    bits = trace.population(generation).T
    shown = np.sort(np.argsort(-bits.sum(axis=1), kind="stable")[:_MOST_BITS])
    y_title = "" if len(shown) == len(bits) else f"The {len(shown)} most carried of {len(bits):,} factors"
    names = [label(cohort.sample.features[j].name) for j in shown]
    y_axis = {"tickvals": np.arange(len(shown)), "ticktext": names, "autorange": "reversed", "showgrid": False}
    figure = new_figure("Chromosomes, fittest first", y_title, 110 + 18 * len(shown), yaxis=y_axis, margin_t=10)
    return figure.add_heatmap(
        z=bits[shown].astype(np.int8),
        x0=1,
        zmin=0,
        zmax=1,
        colorscale=[[0, translucent(APPARENT, 0.12)], [1, _SEARCH]],
        showscale=False,
        xgap=1,
        ygap=1,
        hovertemplate="Chromosome %{x}<br>%{y}: %{z}<extra></extra>",
    )


def front_figure(trace: Trace, cohort: Cohort, own: Sequence[str] = ()) -> Chart:
    """Each point of the front carries its size as custom data. `own` marks a list that was picked by hand."""
    sizes, errors = [len(tried.subset) for tried in trace.front], [tried.error for tried in trace.front]
    widest, full_error = min(sizes[-1] + 3, trace.fitness.items), trace.fitness.full_error
    x_axis = {"range": [0.5, widest + 0.5], "dtick": 1 if widest <= 25 else None}
    figure = new_figure("Number of factors", "Error in the search (optimistic)", 430, xaxis=x_axis)
    near = np.flatnonzero((trace.sizes <= widest) & (trace.errors <= 1.15 * max(errors[0], full_error)))[-_MOST_DOTS:]
    dots = {"mode": "markers", "hoverinfo": "skip", "unselected_marker_opacity": 1}
    others = {"color": translucent(APPARENT, 0.35), "size": 5}
    figure.add_scatter(x=trace.sizes[near], y=trace.errors[near], name="Other lists tried", marker=others, **dots)
    add_guide(figure, [0, widest + 1], [full_error] * 2, f"With all {trace.fitness.items:,} factors")
    lists = [names_of(tried, cohort) for tried in trace.front]
    hovers = [wrapped(listing(names, most=20), 60) for names in lists]
    points = {"customdata": [[size] for size in sizes], "hovertext": hovers, "hoverinfo": "text", "marker_size": 12}
    add_line(figure, sizes, errors, "Best of each size", _SEARCH, **(dots | points | {"mode": "lines+markers"}))
    rings = [(trace.front.index(trace.best), f"Picked by Q1 = {trace.fitness.q1:.2f}", _PICKED, "circle-open")]
    rings += [(i, "Picked by hand", _BY_HAND, "square-open") for i, names in enumerate(lists) if set(names) == set(own)]
    for i, name, colour, symbol in rings:
        ring = {"symbol": symbol, "size": 24, "color": colour, "line_width": 3}
        figure.add_scatter(x=[sizes[i]], y=[errors[i]], name=name, marker=ring, **dots)
    return figure


def effects_figure(found: Sequence[Effect], labels: Labels) -> Chart:
    """One panel for each of the strongest factors, all on the same scale of risk."""
    found = found[:_MOST_EFFECTS]
    rows = max(-(-len(found) // _ACROSS), 1)
    figure = new_figure("", "", 50 + 250 * rows, showlegend=False, margin_t=10)
    figure.set_subplots(rows, _ACROSS, vertical_spacing=0.45 / rows, horizontal_spacing=0.12)
    top = min(1.1 * max((effect.risks.max() for effect in found), default=1), 1.02)
    for i, effect in enumerate(found):
        axes = {"xaxis": f"x{i + 1}", "yaxis": f"y{i + 1}", "hovertemplate": "%{x}: %{y:.0%}<extra></extra>"}
        x_axis = {"title_text": label(effect.feature.name), "automargin": True, "zeroline": False}
        levels = effect.feature.levels
        if levels:
            figure.add_bar(y=effect.risks, marker_color=ILL, width=0.5, **axes)
            x_axis |= level_ticks([levels[int(code)] for code in effect.values])
        else:
            mode = "lines+markers" if len(effect.values) <= 10 else "lines"
            add_line(figure, effect.values, effect.risks, effect.feature.name, ILL, mode=mode, **axes)
        y_title = "" if i % _ACROSS else label(f"Risk of {labels.ill}")
        y_axis = {"title_text": y_title, "range": [0, top], "tickformat": ".0%", "automargin": True}
        figure.update_layout({f"xaxis{i + 1}": x_axis, f"yaxis{i + 1}": y_axis})
    for empty in range(len(found), rows * _ACROSS):
        figure.layout[f"xaxis{empty + 1}"] = figure.layout[f"yaxis{empty + 1}"] = None
    return figure


def _both(result: Result, full: Result) -> dict[str, Validation]:
    assert result.validation and full.validation
    chosen = "Picked by hand" if result.settings["factors"] else "Chosen factors"
    return {chosen: result.validation, f"All {plural(len(full.predictor.features), 'factor')}": full.validation}


def all_factors_roc(result: Result, full: Result) -> Chart:
    curves = {
        f"{name}: AUC {two_places(each.performance.auc.value or 0)}": mean_roc(each, result.cohort.outcomes)
        for name, each in _both(result, full).items()
    }
    return overlaid_roc_figure(curves)


def all_factors_calibration(result: Result, full: Result) -> Chart:
    risks = {name: each.performance.assessment for name, each in _both(result, full).items()}
    return calibration_figure(risks, result.cohort.outcomes)
