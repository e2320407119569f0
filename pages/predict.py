"""Use a model on one new patient, or on a file of them."""

from medsel_core.ui.predict.model_in_use import require_model
from medsel_core.ui.predict.one_patient import show_one_patient
from medsel_core.ui.predict.scored_file import offer_documents, show_file
from medsel_core.ui.widgets.display import show_title
from medsel_core.ui.widgets.remembered import open_tab

show_title("Predict")
chosen = require_model()
if open_tab("predict", ["One patient", "A file of patients"]) == "One patient":
    offer_documents(chosen)
    show_one_patient(chosen.model)
else:
    show_file(chosen)
