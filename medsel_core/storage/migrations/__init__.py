"""From each stored version to the next. A step works on plain JSON, and never imports a runtime class."""

from medsel_core.storage.formats import Migration
from medsel_core.storage.migrations.declared_settings import choices_as_settings
from medsel_core.storage.migrations.dictionary import give_the_model_a_dictionary, give_the_table_a_dictionary
from medsel_core.storage.migrations.findings import ledger_as_findings
from medsel_core.storage.migrations.predictor_parts import give_every_predictor_a_calibration_and_a_cut

MODEL_1_TO_2: list[Migration] = [give_the_model_a_dictionary, give_every_predictor_a_calibration_and_a_cut]
STUDY_1_TO_2: list[Migration] = [
    ledger_as_findings,
    give_the_table_a_dictionary,
    choices_as_settings,
]
