"""Default settings on six timed reference cohorts, against the Cox lasso on the same folds
(`../shared/check_outcomes.py timed`). Figures are means over the cohorts; the defaults were chosen with these cohorts
in view, so expect a little less on others. Size is measurements."""

from collections.abc import Iterator

from benchmarks.harness import Row, against_peers


def measure() -> Iterator[Row]:
    return against_peers("timed")
