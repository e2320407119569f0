"""The ranking of single markers for several classes: as blocks, and as JSON."""

from collections.abc import Sequence
from math import isnan
from typing import Any

import pandas as pd

from medsel_core.data.cohort.building import Cohort
from medsel_core.views.blocks import Block, Table
from medsel_core.wording import two_places
from medsel_core.workflows.class_markers import ClassMarker

_ABOUT = "Each cell is an AUC against the rest, with what points that way. They are apparent: the best look too good."


def _contrasts(cohort: Cohort) -> list[str]:
    classes = range(cohort.outcomes.classes)
    if cohort.outcomes.form == "grades":
        return [cohort.labels.or_worse(k) for k in classes[1:]]
    return [cohort.labels.of_class(k) for k in classes]


def class_ranking_view(cohort: Cohort, ranked: Sequence[ClassMarker]) -> list[Block]:
    if not ranked:
        return ["No marker was measured in more than one class."]
    rows = [
        [line.name, f"{line.n:,}", two_places(line.auc)]
        + [
            "–" if isnan(area) else f"{two_places(area)}, {when}"
            for area, when in zip(line.aucs, line.when, strict=True)
        ]
        for line in ranked
    ]
    table = pd.DataFrame(rows, columns=["Marker", "Patients", "Mean AUC", *_contrasts(cohort)])
    lead = f"{ranked[0].name} tells the classes apart best, with a mean AUC of {two_places(ranked[0].auc)}."
    return [lead, Table("All markers", table, _ABOUT)]


def class_ranking_summary(cohort: Cohort, ranked: Sequence[ClassMarker]) -> dict[str, Any]:
    def contrasts(line: ClassMarker) -> list[dict[str, Any]]:
        parts = zip(_contrasts(cohort), line.aucs, line.when, strict=True)
        return [{"name": name, "auc": None if isnan(area) else area, "when": when} for name, area, when in parts]

    markers = [{"name": line.name, "n": line.n, "auc": line.auc, "contrasts": contrasts(line)} for line in ranked]
    return {"markers": markers, "notes": cohort.all_notes}
