"""Run methods once on a small table, which compiles or loads their kernels. As a program, it takes their names."""

import sys
from collections.abc import Iterable

from medsel_core.data.examples import EXAMPLES
from medsel_core.outcomes.timed import Timed
from medsel_core.stats.density import density
from medsel_core.stats.survival import concordance
from medsel_core.workflows.catalogue import METHODS
from medsel_core.workflows.result import fit
from medsel_core.workflows.score_scale import ScoreView


def run_every_kernel(methods: Iterable[str] = METHODS) -> None:
    cohort = EXAMPLES["magnetocardiography"].cohort()
    for name in methods:
        result = fit(METHODS[name], cohort)
        view = ScoreView.of(result)
        if view and name == "cutoff":
            view.cutoff_interval("equal_error", 0.9, 0)
            density(view.tally.values, view.tally.ill, *view.span)
        if name == "panel":
            timed = EXAMPLES["heart_failure"].cohort()
            assert isinstance(timed.outcomes, Timed)
            concordance(fit(METHODS[name], timed).apparent.assessment.risk, timed.outcomes)


if __name__ == "__main__":
    run_every_kernel(sys.argv[1:])
