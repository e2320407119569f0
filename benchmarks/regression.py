"""Regression on 1,000 simulated patients: all that the page works out for a redraw, and a ranking of 2,000 markers."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.harness import Row, faster, seconds, within


def measure() -> Iterator[Row]:
    import numpy as np
    import pandas as pd
    from statsmodels.discrete.discrete_model import Logit
    from threadpoolctl import threadpool_limits

    from medsel_core.outcomes.timed import Timed
    from medsel_core.views.blocks import Figure, unfolded
    from medsel_core.views.regression.view import regression_view
    from medsel_core.workflows.regress.analysis import regress
    from medsel_core.workflows.regress.plan import Plan
    from medsel_core.workflows.regress.ranking import rank_by_added_value
    from tests.cohorts import cohort_of

    threadpool_limits(1)  # as the page and the command run
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(1000, 2005))).add_prefix("m")
    y = X.iloc[:, :6].sum(axis=1) / 2 + rng.logistic(size=1000) > 0.5
    cohort, base = cohort_of(X, y), tuple(X.columns[:5])

    def redraw() -> None:
        view = regression_view(regress(cohort, Plan((*base, "spline(m6)"), added=("m5",))))
        for block in unfolded(view):
            if isinstance(block, Figure):
                block.draw()

    def one_by_one() -> None:
        design = np.column_stack([np.ones(1000), X[list(base)]])
        for name in X.columns[5:]:
            Logit(y.to_numpy(float), np.column_stack([design, X[name]])).fit(disp=0)

    yield within("Six terms and a validated added marker, with figures", seconds(redraw), 1)
    ranking = seconds(lambda: rank_by_added_value(cohort, Plan(base)))
    yield within("2,000 markers ranked by added value", ranking, 2)
    timed = replace(cohort, outcomes=Timed.by(1, rng.exponential(size=1000), y.astype(int)))
    yield within("The same for a timed outcome", seconds(lambda: rank_by_added_value(timed, Plan(base))), 2)
    yield faster("Yes/no ranking", ranking, "a statsmodels fit for each", seconds(one_by_one, runs=1, warm=False), 3)
