"""The report of a sweep."""

from medsel_core.render.html import Block, Bullets, Grid, Lead, document, pictures
from medsel_core.render.reports import parts
from medsel_core.settings import typed
from medsel_core.views.sweep.figures import overview_figures
from medsel_core.views.sweep.statements import sweep_notes, sweep_sentence, sweep_table
from medsel_core.workflows.history import tried_sentence
from medsel_core.workflows.sweep import Sweep


def sweep_report(sweep: Sweep, tried: int = 1) -> bytes:
    cohort, method, table = sweep.cohort, sweep.method, sweep_table(sweep)
    fixed = {name: value for name, value in sweep.settings.items() if name not in sweep.vary}
    options = [
        *cohort.roles.arguments(),
        *parts.changed_settings(method.estimator, fixed),
        *(f"--vary={name}={typed(values)}" for name, values in sweep.vary.items()),
        f"--seeds={sweep.seeds}",
    ]
    sections: dict[str, list[Block]] = {
        "": [Lead(sweep_sentence(sweep))],
        "Participants": parts.participants(cohort),
        "Data ledger": parts.ledger(cohort.table, cohort.all_notes),
        "Methods": [method.how, *sweep_notes(sweep)],
        "Results": [sweep_sentence(sweep), Grid("Means over seeds", table), *pictures(overview_figures(sweep))],
        "Limits": [Bullets([tried_sentence(max(tried, len(table))), *parts.GENERAL_LIMITS])],
        "Reproducing it": [
            parts.settings_grid(method.estimator, fixed),
            *parts.reproduction(cohort.table, ["sweep", method.name], options, sweep.seed),
        ],
    }
    return document(f"{method.title}, settings explored: {cohort.labels.ill}", sections)
