"""Leaving out each of the four hospitals of the heart disease data (920 patients), with the whole search repeated."""

from collections.abc import Iterator

from benchmarks.harness import SHARED, Row, seconds, within


def measure() -> Iterator[Row]:
    from medsel_core.data.cohort.building import build_cohort
    from medsel_core.data.cohort.roles import Roles
    from medsel_core.data.reading import open_file
    from medsel_core.workflows.catalogue import METHODS
    from medsel_core.workflows.centres.held_out import leave_out_centres
    from medsel_core.workflows.result import fit

    table = open_file(SHARED / "outcomes" / "heart_four_hospitals.csv")
    result = fit(METHODS["panel"], build_cohort(table, Roles("heart_disease", "yes", centre="hospital")))
    yield within("A panel, without each of four centres", seconds(lambda: leave_out_centres(result)), 2)
