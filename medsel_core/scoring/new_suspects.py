"""The suspect values of a new file that only a model's training range shows."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.data.conform.beyond_training import doubted_beyond
from medsel_core.data.conform.suspects import USUAL_CODES, suspect
from medsel_core.data.features import Feature
from medsel_core.data.table import WHOLE_RANGE, Suspect, Table
from medsel_core.methods.predictor import Predictor
from medsel_core.wording import as_text, exact

_FEWEST_TO_SHOW_A_RANGE = 5


def with_further_suspects(predictor: Predictor, table: Table) -> Table:
    """A doubt about a whole column displaces those about its values, since 99 in another unit is no code."""
    further = list(_further(predictor, table))
    whole = {each.column for each in further if each.is_whole_column}
    displaced = {each.note for each in table.suspects if each.column in whole and not each.unread}
    return replace(
        table,
        suspects=(*(each for each in table.suspects if each.note not in displaced), *further),
    )


def _further(predictor: Predictor, table: Table) -> Iterator[Suspect]:
    """Without those that the table already has, or that the user has vouched for."""
    columns = table.cleaning.by_name()
    for feature in predictor.features:
        if feature.answers is not None or table.kinds.get(feature.name) != "number":
            continue
        source, values = columns[feature.name].plain_name, table.frame[feature.name].to_numpy()
        settled = {text for each in table.suspects if each.column == source for text in each.values}
        settled |= set(map(as_text, table.options.real.get(source, ())))
        if WHOLE_RANGE not in settled and (whole := _other_range(source, feature, values)):
            yield whole
            continue
        for doubted, why in doubted_beyond(feature, values):
            if new := [value for value in doubted if exact(value) not in settled]:
                yield suspect(source, values, new, why)


def _other_range(source: str, feature: Feature, values: Floats) -> Suspect | None:
    """In another unit, the values that happen to fall within the range are wrong too."""
    measured = values[~np.isnan(values) & ~np.isin(values, [0, *USUAL_CODES])]
    if len(measured) < _FEWEST_TO_SHOW_A_RANGE or feature.excludes(measured).mean() <= 0.5:
        return None
    note = (
        f"{source}: most values lie outside the training range ({feature.span}), as in another unit; convert them, "
        "or keep them as real."
    )
    return Suspect(source, (WHOLE_RANGE,), note)
