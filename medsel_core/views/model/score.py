"""The sections of a model that has one score along an axis."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from medsel_core.methods.cut import Cut, printable
from medsel_core.methods.thresholds import RULES
from medsel_core.stats.diagnostic import TwoByTwo
from medsel_core.stats.markers.cutoffs import optimal_cutoffs
from medsel_core.views.blocks import Block, Figure, Note, Printed, Section, Slow, Table
from medsel_core.views.model import score_figures as charts
from medsel_core.views.model.statements import key_of
from medsel_core.wording import exact, listing, number, percent
from medsel_core.workflows.result import Result
from medsel_core.workflows.score_scale import ScoreView

_PAPERS_METHODS = {
    "density": "Densities",
    "counts": "Raw cumulative counts",
    "equal_error": "Standardised curves (X_cr)",
}
_ABOUT_CURVES = (
    "Integral PDFs (cumulative distribution functions) of the two groups, in these same patients. "
    "They cross at X_cr, where both kinds of error are equally likely. The curves are smoothed: where many "
    "patients share a value, they differ from the counts under Accuracy."
)


def sections(result: Result, title: str = "Formula and zone") -> list[Section]:
    return [
        Section(title, partial(zone, result)),
        Section("Distributions", partial(_distributions, result), in_terminal=False),
    ]


def zone(result: Result) -> Iterator[Block]:
    score = ScoreView.of(result)
    if score:
        yield Figure("Integral PDFs and risk zone", partial(charts.integral_figure, score), note=_ABOUT_CURVES)
    yield Printed(result.predictor.lines(result.cohort.labels))
    if score and result.settings["cutoff"] is None:
        work = partial(score.cutoff_interval, result.settings["rule"], result.settings["target"], result.seed)
        said = partial(_interval, score.name)
        yield Slow(f"{result.method.name}/interval", key_of(result), "Resampling", work, said, in_terminal=False)


def _interval(name: str, limits: tuple[float, float] | None) -> Iterator[Block]:
    if limits:
        low, high = (number(limit, 4) for limit in limits)
        yield Note(
            f"In another sample like this one, the cut-off for {name} could lie from {low} to {high} "
            "(95% interval, 2,000 patient resamples)."
        )


def _distributions(result: Result) -> list[Block]:
    score = ScoreView.of(result)
    if score is None:
        return [Note("These views need a number that varies; choose such a marker.")]
    return [
        Note("Every view here is apparent: it describes these same patients."),
        Figure("Densities", partial(charts.density_figure, score)),
        Figure("Sensitivity and specificity against the threshold", partial(charts.rates_figure, score)),
        Figure("Membership functions", partial(charts.membership_figure, score)),
        Table("Threshold methods side by side", rules_table(score, result.settings["target"])),
    ]


def rules_table(view: ScoreView, target: float) -> pd.DataFrame:
    """The paper's three threshold methods, then the other rules, on these same patients."""
    rows = []
    for rule, label in (_PAPERS_METHODS | {k: v for k, v in RULES.items() if k not in _PAPERS_METHODS}).items():
        cuts = [view.cut.sign * printable(cut, view.tally.values) for cut in optimal_cutoffs(view.tally, rule, target)]
        table = TwoByTwo.of(Cut(cuts[0], None, view.cut.higher_is_worse).call(view.score), view.outcomes)
        rows.append(
            {
                "Method": f"{label} of {percent(target)}" if rule in ("sensitivity", "specificity") else label,
                "From": "the paper" if rule in _PAPERS_METHODS else "common use",
                "Cut-off": exact(cuts[0]) + (f" (ties with {listing(map(exact, cuts[1:]))})" if cuts[1:] else ""),
                "Sensitivity": table.sensitivity.text(percent),
                "Specificity": table.specificity.text(percent),
                "V_ave": table.v_ave.text(percent),
            }
        )
    return pd.DataFrame(rows)
