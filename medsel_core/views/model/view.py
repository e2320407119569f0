"""A model laid out: for page and terminal, as a report, and as JSON."""

from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import Any

from medsel_core.scoring.external import ExternalValidation
from medsel_core.scoring.frozen import FrozenModel, freeze
from medsel_core.views import methods, report
from medsel_core.views.blocks import Block, Bullets, Caution, Document, Figure, Lead, Note, RestsOn, Section, section
from medsel_core.views.by_outcome import views_for
from medsel_core.views.centres.view import held_out_methods, held_out_sections, held_out_summary
from medsel_core.views.external.view import external_view
from medsel_core.views.history import tried_sentence
from medsel_core.views.model.figures import stability_figure
from medsel_core.views.model.statements import NEEDS_VALIDATION, headline
from medsel_core.views.prepare.flow import flow_summary
from medsel_core.views.sample_size import enough_patients
from medsel_core.workflows.result import Result
from medsel_core.workflows.votes import by_patient


def model_view(result: Result, own: Sequence[Section] | None = None) -> list[Block]:
    """The method's `own` sections come from the `sections` of the module that the catalogue names, unless given."""
    outcome, cohort = views_for(result.cohort.outcomes), result.cohort
    module = result.method.view if cohort.outcomes.form == "yes_no" else "classes.model"
    first, *others = own or import_module(f"medsel_core.views.{module}").sections(result)
    return [
        Lead(headline(result)),
        *outcome.at_a_glance(result),
        *map(Caution, filter(None, [cohort.too_few, *result.cautions])),
        RestsOn(result.model.selected_features_),
        *held_out_sections(result),
        first,
        *outcome.sections(result),
        *others,
        Section("Stability", partial(_stability, result), in_terminal=False),
    ]


def _stability(result: Result) -> list[Block]:
    if not result.validation:
        return [Note(NEEDS_VALIDATION)]
    about = "A measurement that few folds choose owes its place partly to luck."
    return [Figure("Choices across folds", partial(stability_figure, result), note=about)]


def model_report(
    result: Result, tried: int = 1, external: Sequence[ExternalValidation] = (), own: Sequence[Section] | None = None
) -> Document:
    model = freeze(result)  # refuses what is not validated, or would print identifiers
    cohort, method = result.cohort, result.method
    form = cohort.outcomes.form
    how = methods.how(method, result.settings, form, cohort.roles)
    outside = [block for each in external for block in _validated_outside(each, model)]
    options = [*cohort.roles.arguments(), *report.changed_settings(method.estimator, result.settings)]
    return report.study_report(
        f"{method.title}: {cohort.labels.ill}",
        [*model_view(result, own), section("External validation", outside or ["None was done."])],
        participants=report.participants(cohort),
        ledger=report.ledger(cohort.table, cohort.all_notes),
        methods=[methods.analysed(cohort), how, methods.validation(cohort), *held_out_methods(cohort.roles)],
        limits=[enough_patients(cohort), *cohort.few_cases, tried_sentence(tried), *report.GENERAL_LIMITS],
        reproducing=[
            report.settings_table(method.estimator, result.settings, method.estimator.idle_settings(form)),
            *report.reproduction(cohort.table, ["run", method.name], options, result.seed),
        ],
    )


def _validated_outside(external: ExternalValidation, model: FrozenModel) -> list[Block]:
    verdict, figures, *details = external_view(external, model)
    ledger = [section(f"How {external.table} was read", [Bullets(external.ledger)])] if external.ledger else []
    return [verdict, figures, *map(Note, external.notes), *details, *ledger]


def _both_summaries(result: Result) -> dict[str, Any]:
    summary = views_for(result.cohort.outcomes).summary
    return {"validated": summary(result.validated) if result.validated else None, "apparent": summary(result.apparent)}


def result_summary(result: Result) -> dict[str, Any]:
    votes = by_patient(result)
    return {
        "method": result.method.name,
        "summary": headline(result),
        "patients": result.cohort.outcomes.patients,
        "rows": len(result.cohort.X),
        **views_for(result.cohort.outcomes).own_summary(result),
        **flow_summary(result.cohort.flow),
        "selected_features": result.model.selected_features_,
        "model": result.predictor.lines(result.cohort.labels),
        **_both_summaries(result),
        **held_out_summary(result),
        "by_patient": _both_summaries(votes) if votes else None,
        "notes": result.notes,
        "settings": result.settings,
        "seed": result.seed,
        "fingerprint": result.cohort.table.fingerprint,
    }
