"""The suspect values of a new file that only a model's training range shows."""

from collections.abc import Iterator

from medsel_core.data.reading.suspects import doubted_beyond, suspect
from medsel_core.data.table import Suspect, Table
from medsel_core.methods.predictor import Predictor
from medsel_core.wording import as_text, exact


def further_suspects(predictor: Predictor, table: Table) -> Iterator[Suspect]:
    """Without those that the table already has, or that the user has vouched for."""
    columns = table.cleaning.by_name()
    for feature in predictor.features:
        if feature.levels is not None or table.kinds.get(feature.name) != "number":
            continue
        source, values = columns[feature.name].plain_name, table.frame[feature.name].to_numpy()
        settled = {text for each in table.suspects if each.column == source for text in each.values}
        settled |= set(map(as_text, table.options.real.get(source, ())))
        for doubted, why in doubted_beyond(feature, values):
            if new := [value for value in doubted if exact(value) not in settled]:
                yield suspect(source, values, new, why)
