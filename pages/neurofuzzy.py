"""What do many measurements say about one patient?"""

from medsel_core.ui.methods.neurofuzzy import show_experiments, show_live
from medsel_core.ui.widgets.controls import settings_panel
from medsel_core.ui.widgets.display import show_title
from medsel_core.ui.widgets.results import fitted, require_cohort, show_result
from medsel_core.ui.widgets.scores import OWN_LIMITS, with_own_limits
from medsel_core.workflows.catalogue import METHODS

VISIBLE = ["mutation_rate", "variant", "n_rules", "population_size", "generations", "inputs"]

show_title("Neuro-fuzzy")
method, cohort = METHODS["neurofuzzy"], require_cohort()
settings, seed = settings_panel(method, cohort, VISIBLE, elsewhere=OWN_LIMITS)
result = fitted(method, cohort, settings, seed, show_live, slot="by rule")
result = with_own_limits(result, cohort, show_live)
show_result(result, own_tabs=lambda shown: {"Experiments": lambda _: show_experiments(shown)})
