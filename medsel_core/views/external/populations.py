"""The patients that a model was made from, beside the new ones."""

import math
from collections.abc import Iterator

import pandas as pd

from medsel_core.data.features import Feature
from medsel_core.scoring.external import ExternalValidation
from medsel_core.scoring.frozen import FrozenModel
from medsel_core.scoring.population import Summary
from medsel_core.views.blocks import Block, Note, Table
from medsel_core.wording import number, percent

_COLUMNS = ["Measurement", "Development", "Here", "Standardised difference"]
_HOW_TO_READ = "A standardised difference beyond 0.2 is notable, and one beyond 0.5 is large."
Row = tuple[str, str, str, str]


def populations(external: ExternalValidation, model: FrozenModel) -> list[Block]:
    origin, here = model.derivation, external.population
    assert origin
    rows: list[Row] = [("Patients", f"{origin.patients:,}", f"{external.outcomes.patients:,}", "")]
    if len(external.risks) == 1:
        before = origin.risks[0].observed.value if origin.risks else origin.cases / origin.patients
        rows.append(_share(model.labels.ill, before, external.risks[0].observed.value))
    features, first = model.predictor.features, origin.population
    summaries = first.measurements if first else [Summary(0)] * len(features)
    for feature, old, new in zip(features, summaries, here.measurements, strict=True):
        rows += _measurement(feature, old, new)
        gaps = 1 - old.known / first.rows if first else None, 1 - new.known / here.rows
        if any(gaps):
            rows.append(_share(f"{feature.name}: missing", *gaps))
    blocks: list[Block] = [Table("The two populations", pd.DataFrame(rows, columns=_COLUMNS), _HOW_TO_READ)]
    if first is None:
        blocks.append(Note("This model file is older, and holds no summaries of its measurements."))
    return blocks


def _measurement(feature: Feature, old: Summary, new: Summary) -> Iterator[Row]:
    if feature.levels is not None:
        for k, level in enumerate(feature.levels):
            yield _share(f"{feature.name}: {level}", *(each.shares[k] if each.shares else None for each in (old, new)))
    elif feature.answers:
        shares = (None if each.mean is None else each.mean - feature.low for each in (old, new))
        yield _share(f"{feature.name}: {feature.answers[1]}", *shares)
    else:
        first, second = ("–" if s.mean is None else f"{number(s.mean)} ({number(s.sd)})" for s in (old, new))
        yield f"{feature.name}: mean (SD)", first, second, _difference(old.mean, new.mean, old.sd**2 + new.sd**2)


def _share(name: str, old: float | None, new: float | None) -> Row:
    first, second = ("–" if share is None else percent(share) for share in (old, new))
    return name, first, second, _difference(old, new, sum(share * (1 - share) for share in (old, new) if share))


def _difference(old: float | None, new: float | None, variances: float) -> str:
    if old is None or new is None or variances <= 0:
        return "–"
    return f"{(new - old) / math.sqrt(variances / 2):+z.2f}"
