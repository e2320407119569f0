"""A sweep laid out: for page and terminal, as a report, and as JSON."""

import json
from typing import Any

from medsel_core.settings import declared, typed
from medsel_core.validation.crossvalidation import FOLDS
from medsel_core.views import methods, report
from medsel_core.views.blocks import Block, Document, Lead, Note, Table
from medsel_core.views.history import tried_sentence
from medsel_core.views.prepare.flow import flow_summary
from medsel_core.views.sweep.figures import overview_figures
from medsel_core.views.sweep.statements import sweep_notes, sweep_sentence, sweep_table
from medsel_core.wording import plural
from medsel_core.workflows.sweep import Sweep


def sweep_view(sweep: Sweep) -> list[Block]:
    return [
        Lead(sweep_sentence(sweep)),
        *overview_figures(sweep),
        Table("Means over seeds", sweep_table(sweep)),
        *map(Note, sweep_notes(sweep)),
    ]


def sweep_report(sweep: Sweep, tried: int = 1) -> Document:
    cohort, method = sweep.cohort, sweep.method
    fixed = {name: value for name, value in sweep.settings.items() if name not in sweep.vary}
    options = [
        *cohort.roles.arguments(),
        *report.changed_settings(method.estimator, fixed),
        *(f"--vary={name}={typed(values)}" for name, values in sweep.vary.items()),
        f"--seeds={sweep.seeds}",
    ]
    known = declared(method.estimator)
    values = "; ".join(f"{known[name].noun}: {', '.join(map(known[name].show, vs))}" for name, vs in sweep.vary.items())
    varied = (
        f"From there we varied the settings ({values}). Each was run with {plural(sweep.seeds, 'seed')} on one fixed "
        f"set of {FOLDS} stratified folds."
    )
    return report.study_report(
        f"{method.title}, settings explored: {cohort.labels.ill}",
        sweep_view(sweep),
        participants=report.participants(cohort),
        ledger=report.ledger(cohort.table, cohort.all_notes),
        methods=[
            methods.analysed(cohort),
            methods.how(method, sweep.settings, cohort.outcomes.form, cohort.roles),
            varied,
        ],
        limits=[tried_sentence(max(tried, len(sweep.summary()))), *report.GENERAL_LIMITS],
        reproducing=[
            report.settings_table(method.estimator, fixed),
            *report.reproduction(cohort.table, ["sweep", method.name], options, sweep.seed),
        ],
    )


def sweep_summary(sweep: Sweep) -> dict[str, Any]:
    return {
        "method": sweep.method.name,
        "summary": sweep_sentence(sweep),
        "vary": sweep.vary,
        **flow_summary(sweep.cohort.flow),
        "means": json.loads(sweep.summary().to_json(orient="records", double_precision=15)),
        "runs": json.loads(sweep.runs.to_json(orient="records", double_precision=15)),
        "notes": [*sweep.cohort.all_notes, *sweep_notes(sweep)],
    }
