"""From each stored version to the next. A step works on plain JSON, and never imports a runtime class."""

from medsel_core.storage.formats import Migration
from medsel_core.storage.migrations.findings import ledger_as_findings

MODEL_1_TO_2: list[Migration] = []
STUDY_1_TO_2: list[Migration] = [
    ledger_as_findings,
]
