"""Run everything once on a small table, which compiles or loads every kernel."""

from medsel_core.analysis.catalogue import METHODS
from medsel_core.analysis.result import fit
from medsel_core.analysis.scoreview import ScoreView
from medsel_core.data.examples import EXAMPLES
from medsel_core.stats.density import density


def run_every_kernel() -> None:
    cohort = EXAMPLES["magnetocardiography"].cohort()
    for method in METHODS.values():
        result = fit(method, cohort)
        if method.name == "cutoff" and (view := ScoreView.of(result)):
            view.cutoff_interval("equal_error", 0.9, 0)
            density(view.tally.values, view.tally.ill, *view.span)
