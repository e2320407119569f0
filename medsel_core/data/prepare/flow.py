"""How many patients each step left."""

from dataclasses import dataclass

import pandas as pd

from medsel_core.data.prepare.prepared import PreparedTable, unprepared
from medsel_core.data.prepare.steps import Criterion, Step
from medsel_core.data.table import Table

ANALYSED = "Analysed"  # the last step, where the roles leave rows out


@dataclass(frozen=True)
class Count:
    step: str
    patients: int
    rows: int


def flow(table: Table, patient: str | None = None) -> list[Count]:
    """The file, each criterion, and any other step that changed a count. With no patient column, a row is a patient."""
    base = unprepared(table)
    stages = table.stages if isinstance(table, PreparedTable) else ()
    if isinstance(table, PreparedTable):
        patient = table.patient or patient
    counts = [_counted(f"In {base.name}", base.frame, patient)]
    for stage in stages:
        count = _counted(stage.step.sentence, stage.keys, patient)
        if _is_shown(stage.step, counts[-1], count):
            counts.append(count)
    return counts


def _is_shown(step: Step, before: Count, after: Count) -> bool:
    return isinstance(step, Criterion) or (before.patients, before.rows) != (after.patients, after.rows)


def _counted(step: str, frame: pd.DataFrame, patient: str | None) -> Count:
    return Count(step, frame[patient].nunique() if patient in frame else len(frame), len(frame))
