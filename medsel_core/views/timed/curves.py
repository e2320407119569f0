"""Risk over time in groups of patients, with the numbers at risk."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd

from medsel_core.arrays import Floats, Ints
from medsel_core.methods.cut import answer_names
from medsel_core.outcomes.outcome import Labels
from medsel_core.outcomes.timed import Timed, span
from medsel_core.stats import diagnostic
from medsel_core.stats.estimate import Estimate
from medsel_core.stats.survival import RiskCurve, at_risk, risk_curve
from medsel_core.views import theme
from medsel_core.views.blocks import Block, Chart, Figure, Table
from medsel_core.wording import exact, percent, plural

_COLOURS = {diagnostic.ILL: theme.ILL, diagnostic.UNDECIDED: theme.UNDECIDED, diagnostic.WELL: theme.WELL}
_YEAR_IN = {"days": 365.25, "weeks": 365.25 / 7, "months": 12}
_MOST_TICKS = 7


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    colour: str
    outcomes: Timed

    @cached_property
    def curve(self) -> RiskCurve:
        return risk_curve(self.outcomes)


def choosing_horizon(outcomes: Timed, horizon: float | None) -> list[Block]:
    about = "The band holds 95% intervals. Where few patients are still at risk, the curve says little."
    whole = outcomes if horizon is None else outcomes.at(horizon)
    groups = [Group("All patients", theme.VALIDATED, outcomes)]
    return curve_blocks(groups, whole, "Risk over time", about, has_horizon=horizon is not None)


def by_answer(verdict: Ints, outcomes: Timed, labels: Labels) -> list[Group]:
    return [
        Group(f"Told: {name}", _COLOURS[answer], outcomes.take(verdict == answer))
        for answer, name in answer_names(labels).items()
        if (verdict == answer).any()
    ]


def estimator_name(outcomes: Timed) -> str:
    return "cumulative incidence" if outcomes.has_competing else "Kaplan-Meier"


def observed_sentence(outcomes: Timed, labels: Labels) -> str:
    risk = risk_curve(outcomes).by(outcomes.horizon)
    return (
        f"The observed risk of {labels.ill} is {risk.text(percent)}, by {estimator_name(outcomes)}: "
        f"{plural(outcomes.cases, 'patient')} had it, {outcomes.controls:,} did not, and {outcomes.lost:,} were "
        "censored before then."
    )


def curve_blocks(groups: Sequence[Group], whole: Timed, title: str, note: str, has_horizon: bool = True) -> list[Block]:
    """The curves, and under them the numbers at risk at the ticks of their axis."""
    ticks = _ticks(whole)
    figure = partial(_curves_figure, groups, whole, ticks, has_horizon)
    columns = [span(tick, whole.unit) for tick in ticks]
    counts = {group.name: map("{:,}".format, at_risk(group.outcomes, ticks)) for group in groups}
    table = pd.DataFrame([[name, *row] for name, row in counts.items()], columns=["At risk", *columns])
    return [Figure(title, figure, note=note), Table(f"{title}: numbers at risk", table)]


def groups_table(title: str, groups: Sequence[Group], whole: Timed, labels: Labels) -> Table:
    """Every count is of real patients."""
    rows = pd.DataFrame(
        {
            "Group": group.name,
            "Patients": f"{group.outcomes.patients:,}",
            "Had the event by then": f"{group.outcomes.cases:,}",
            "Censored before then": f"{group.outcomes.lost:,}",
            f"Observed risk of {labels.ill}": group.curve.by(group.outcomes.horizon).text(percent),
        }
        for group in groups
    )
    overlap = "A patient whose rows got different answers counts in each of those groups."
    return Table(title, rows, overlap if sum(group.outcomes.patients for group in groups) > whole.patients else "")


def _ticks(outcomes: Timed) -> Floats:
    """Round times; over several years, whole years."""
    longest, year = outcomes.time.max() or 1.0, _YEAR_IN.get(outcomes.unit, np.inf)
    unit = year if longest >= 3 * year else 1
    steps = unit * 10 ** np.floor(np.log10(longest / unit / _MOST_TICKS)) * np.array([1, 2, 5, 10])
    step = max(steps[longest / steps < _MOST_TICKS][0], unit if unit > 1 else 0)
    return (step * np.arange(longest // step + 1)).round(0 if unit > 1 else 9)


def _time_title(outcomes: Timed) -> str:
    return f"Follow-up ({outcomes.unit})" if outcomes.unit else "Follow-up time"


def _mark_horizon(figure: Chart, outcomes: Timed) -> None:
    style = {"color": theme.APPARENT, "dash": "dot", "width": 1.5}
    name = f"Horizon: {exact(outcomes.horizon)} {outcomes.unit}".strip()
    figure.add_vline(outcomes.horizon, line=style, name=name, showlegend=True)


def _curves_figure(groups: Sequence[Group], whole: Timed, ticks: Floats, has_horizon: bool) -> Chart:
    axes = {"xaxis_tickvals": ticks, "yaxis_tickformat": ".0%", "yaxis_rangemode": "tozero"}
    figure = theme.new_figure(_time_title(whole), f"Risk so far ({estimator_name(whole)})", 420, **axes)
    for group in groups:
        curve = group.curve
        shown = np.unique(np.linspace(0, len(curve.times) - 1, 300).round().astype(int))
        times = np.repeat(curve.times[shown], 2)[1:]
        risk, low, high = (np.repeat(part[shown], 2)[:-1] for part in (curve.risk, curve.low, curve.high))
        theme.add_band(figure, times, low, high, group.name, group.colour, showlegend=False)
        theme.add_line(figure, times, risk, group.name, group.colour)
    if has_horizon:
        _mark_horizon(figure, whole)
    return figure


def auc_figure(areas: Mapping[float, Estimate], outcomes: Timed) -> Chart:
    lowest = min(0.45, *(area.low or 0 for area in areas.values()))
    figure = theme.new_figure(_time_title(outcomes), "AUC for the event by then", 420, yaxis_range=[lowest, 1.01])
    theme.add_guide(figure, [0, max(areas)], [0.5, 0.5], "Chance")
    points = theme.with_intervals("y", list(areas.values()), theme.VALIDATED)
    figure.add_scatter(x=list(areas), **points, mode="lines+markers", line_color=theme.VALIDATED, name="Held out")
    _mark_horizon(figure, outcomes)
    return figure
