"""The report of one classifier."""

from collections.abc import Sequence

from medsel_core.render.html import html_bytes
from medsel_core.render.reports import picture, pictures, sectioned
from medsel_core.scoring.external import ExternalValidation
from medsel_core.scoring.frozen import freeze
from medsel_core.views import report as parts
from medsel_core.views.blocks import Block, Bullets, Document, Lead, Printed, Table
from medsel_core.views.model import statements
from medsel_core.views.model.figures import own_figures, result_calibration_figure, roc_figure, stability_figure
from medsel_core.views.model.statements import vote_lines
from medsel_core.wording import listing, plural, two_places
from medsel_core.workflows.history import tried_sentence
from medsel_core.workflows.result import Result


def model_report(result: Result, tried: int = 1, external: Sequence[ExternalValidation] = ()) -> bytes:
    freeze(result)  # refuses what is not validated, or would print identifiers
    assert result.validated
    cohort, method, labels = result.cohort, result.method, result.cohort.labels
    trust, label = statements.trust(result.validated, labels), statements.validated_label(result)
    features = result.model.selected_features_
    methods = (
        f"We analysed {plural(cohort.outcomes.patients, 'patient')} with "
        f"{plural(len(cohort.X.columns), 'candidate measurement')}; the outcome was {labels.ill}. {method.how}"
    )
    results = (
        "The final model needed "
        f"{plural(len(features), 'measurement')}{': ' * bool(features)}{listing(features, most=30)}. {trust} In the "
        f"patients that it was made from, the apparent AUC was {result.apparent.auc.text(two_places)}."
    )
    options = [*cohort.roles.arguments(), *parts.changed_settings(method.estimator, result.settings)]
    sections: dict[str, list[Block]] = {
        "": [Lead(statements.headline(result)), trust],
        "Participants": parts.participants(cohort),
        "Data ledger": parts.ledger(cohort.table, cohort.all_notes),
        "Methods": [methods, parts.VALIDATION_METHOD],
        "Results": [
            results,
            *vote_lines(result),
            Table("Performance", statements.performance_table(statements.performances(result))),
            Table(f"Answers against the truth: {label.lower()}", statements.answers_table(result.validated, labels)),
            statements.basis(cohort.outcomes),
            picture("ROC curve", roc_figure(result)),
            picture("Calibration", result_calibration_figure(result)),
            picture("Choices across folds", stability_figure(result)),
            *pictures(own_figures(result)),
        ],
        "External validation": [block for each in external for block in _external(each, result)] or ["None was done."],
        "The full model": [Printed(result.predictor.lines(labels))],
        "Limits": [Bullets([*result.cautions, *cohort.few_cases, tried_sentence(tried), *parts.GENERAL_LIMITS])],
        "Reproducing it": [
            parts.settings_table(method.estimator, result.settings),
            *parts.reproduction(cohort.table, ["run", method.name], options, result.seed),
        ],
    }
    return html_bytes(Document(f"{method.title}: {labels.ill}", sectioned(sections)))


def _external(external: ExternalValidation, result: Result) -> list[Block]:
    return [
        f"{statements.external_sentence(external, result.cohort.labels)} {statements.external_calibration(external)}",
        Bullets(external.notes),
        Table(f"Performance on {external.table}", statements.performance_table({"External": external.performance})),
    ]
