"""All six methods on 15 folds, on every core, once the kernels are loaded."""

from collections.abc import Iterator

from benchmarks.harness import Row, peak_memory, reference_cohort, seconds, within


def measure() -> Iterator[Row]:
    from medsel_core.workflows.compare import compare

    def all_six(cohort: object) -> None:
        assert not compare(cohort).failures

    cleveland, support = reference_cohort("heart_cleveland"), reference_cohort("support2")
    yield within("Compare on Cleveland", seconds(lambda: all_six(cleveland)), 6)
    yield within("Compare on SUPPORT2 (9,105 rows)", seconds(lambda: all_six(support), runs=1, warm=False), 180)
    yield peak_memory("Peak memory", 1000)
