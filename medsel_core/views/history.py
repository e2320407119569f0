"""What has been tried on a table, in words."""

from collections.abc import Mapping

import pandas as pd

from medsel_core.wording import two_places
from medsel_core.workflows.catalogue import EVERY_METHOD
from medsel_core.workflows.history import Trial


def tried_sentence(count: int) -> str:
    if count <= 1:
        return "One combination of method, settings and roles was tried in this analysis."
    return (
        f"{count:,} combinations of method, settings and roles were tried on this table. Validation does not cover the "
        "choice among them, so the best of them looks better than it is."
    )


def history_table(trials: Mapping[int, Trial]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Run": number,
            "Method": EVERY_METHOD[trial.method].title + (" (sweep)" if trial.from_sweep else ""),
            "Outcome": trial.roles.outcome,
            "Settings": trial.changes,
            "Measurements": f"{trial.measurements:.3g}" if trial.measurements < 100 else f"{trial.measurements:,.0f}",
            "Validated AUC": "not validated" if trial.validated_auc is None else two_places(trial.validated_auc),
        }
        for number, trial in trials.items()
    )
