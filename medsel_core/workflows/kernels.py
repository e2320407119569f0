"""Run methods once on a small table, which compiles or loads their kernels. As a program, it takes their names."""

import os
import sys
from collections.abc import Iterable

from medsel_core.data.examples import EXAMPLES
from medsel_core.outcomes.timed import Timed
from medsel_core.stats.markers.density import density
from medsel_core.stats.survival import concordance
from medsel_core.workflows.catalogue import EVERY_METHOD, METHODS
from medsel_core.workflows.result import fit
from medsel_core.workflows.score_scale import ScoreView


def run_every_kernel(methods: Iterable[str] = (*METHODS, "cox")) -> None:
    cohort = EXAMPLES["magnetocardiography"].cohort()
    for name in methods:
        if name == "cox":
            _run_timed_kernels()
            continue
        result = fit(METHODS[name], cohort)
        view = ScoreView.of(result)
        if view and name == "cutoff":
            view.cutoff_interval("equal_error", 0.9, 0)
            density(view.tally.values, view.tally.ill, *view.span)


def _run_timed_kernels() -> None:
    cohort = EXAMPLES["heart_failure"].cohort()
    assert isinstance(cohort.outcomes, Timed)
    concordance(fit(EVERY_METHOD["cox"], cohort).apparent.assessment.risk, cohort.outcomes)


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(10)  # the server's pages come first
    run_every_kernel(sys.argv[1:])
