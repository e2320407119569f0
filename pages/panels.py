"""Which few markers work best together?"""

from medsel_core.ui.widgets.controls import settings_panel
from medsel_core.ui.widgets.display import show_title
from medsel_core.ui.widgets.results import fitted, require_cohort, show_result
from medsel_core.ui.widgets.scores import OWN_LIMITS, with_own_limits
from medsel_core.workflows.catalogue import METHODS

show_title("Panels")
method, cohort = METHODS["panel"], require_cohort()
settings, seed = settings_panel(method, cohort, ["max_markers", "search", "rule", "zone"], elsewhere=OWN_LIMITS)
result = fitted(method, cohort, settings, seed, slot="by rule")
result = with_own_limits(result, cohort)
show_result(result)
