"""An external validation within each level of a few columns."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from medsel_core.scoring.external import ExternalValidation
from medsel_core.stats.risk_accuracy import RiskAccuracy
from medsel_core.validation.class_performance import performance_of
from medsel_core.validation.performance import Performance
from medsel_core.wording import as_text, number

_MOST_LEVELS, _MOST_COLUMNS = 6, 12
_FEWEST = 5  # patients in each outcome group


@dataclass(frozen=True, eq=False)
class Subgroup:
    name: str
    patients: int
    performance: Performance | None = None  # None where an outcome group is too small
    risks: tuple[RiskAccuracy, ...] = ()


def subgroups(external: ExternalValidation) -> Iterator[Subgroup]:
    """By the columns that have few levels, and by age where a column is called so."""
    divided = (_levels(column) for _, column in external.measured.items())
    for column in [each for each in divided if each is not None][:_MOST_COLUMNS]:
        level_of, levels = pd.factorize(column, sort=True)
        for k, level in enumerate(levels):
            name, outcomes = f"{column.name}: {as_text(level)}", external.outcomes.take(level_of == k)
            if min(outcomes.counts) < _FEWEST:
                yield Subgroup(name, outcomes.patients)
                continue
            assessment = external.performance.assessment.take(level_of == k)
            risks = RiskAccuracy.of_each(assessment.risk, outcomes)
            yield Subgroup(name, outcomes.patients, performance_of(assessment, outcomes), risks)


def _levels(column: pd.Series) -> pd.Series | None:
    distinct = column.nunique()
    if distinct <= _MOST_LEVELS:
        return column if distinct > 1 else None
    if pd.api.types.is_float_dtype(column) and str(column.name).casefold().split(" ")[0] == "age":
        middle = column.median()
        halves = [f"under {number(middle)}", f"{number(middle)} or more"]
        return pd.cut(column, [-float("inf"), middle, float("inf")], right=False, labels=halves)
    return None
