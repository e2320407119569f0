"""The suspect values of a new file, as a model sees them."""

from medsel_core.analysis.frozen import FrozenModel
from medsel_core.data.reading.suspects import doubted_beyond, suspect
from medsel_core.data.table import Suspect, Table
from medsel_core.wording import as_text, exact


def suspects_for(model: FrozenModel, table: Table) -> list[tuple[str, Suspect]]:
    """The file's own, and those that only the training range shows. Each has the model's name for its column."""
    found = table.suspects_in(how.name for how in model.cleaning.columns)
    sources = {how.name: how.plain_name for how in table.cleaning.columns}
    for feature in model.predictor.features:
        if feature.levels is not None or table.kinds.get(feature.name) != "number":
            continue
        source, values = sources[feature.name], table.frame[feature.name].to_numpy()
        settled = {text for name, each in found if name == feature.name for text in each.values}
        settled |= set(map(as_text, table.options.real.get(source, ())))
        for doubted, why in doubted_beyond(feature, values):
            if new := [value for value in doubted if exact(value) not in settled]:
                found.append((feature.name, suspect(source, values, new, why)))
    return found
