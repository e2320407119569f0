"""What do many measurements say about one patient?"""

from medsel_core.ui.methods import neurofuzzy as views
from medsel_core.ui.methods.neurofuzzy_experiments import show_experiments
from medsel_core.ui.widgets.controls import settings_panel
from medsel_core.ui.widgets.display import show_title
from medsel_core.ui.widgets.remembered import open_tab
from medsel_core.ui.widgets.results import fitted, require_cohort, show_result, show_stability
from medsel_core.ui.widgets.scores import OWN_LIMITS, with_own_limits
from medsel_core.workflows.catalogue import METHODS

VISIBLE = ["mutation_rate", "variant", "n_rules", "population_size", "generations", "inputs"]
VIEWS = {
    "Rules": views.show_rules,
    "Patients": views.show_patients,
    "Training": views.show_training,
    "Surface": views.show_surface,
    "Accuracy": views.show_accuracy,
    "ROC": views.show_rocs,
    "Stability": show_stability,
    "Experiments": show_experiments,
}

show_title("Neuro-fuzzy")
method, cohort = METHODS["neurofuzzy"], require_cohort()
settings, seed = settings_panel(method, cohort, VISIBLE, elsewhere=OWN_LIMITS)
result = fitted(method, cohort, settings, seed, views.show_live, slot="by rule")
result = with_own_limits(result, cohort, views.show_live)
result = show_result(result)
views.show_vote(result)
VIEWS[open_tab("neurofuzzy", list(VIEWS))](result)
