"""The report of a comparison."""

from medsel_core.render.html import html_bytes
from medsel_core.render.reports import picture, sectioned
from medsel_core.scoring.frozen import freeze
from medsel_core.views import report as parts
from medsel_core.views.blocks import Block, Bullets, Document, Lead, Printed, Table
from medsel_core.views.compare import figures, statements
from medsel_core.wording import plural
from medsel_core.workflows.catalogue import METHODS
from medsel_core.workflows.compare import Comparison, PermutationTest
from medsel_core.workflows.history import tried_sentence


def comparison_report(
    comparison: Comparison,
    margin: float,
    subgroup: str | None = None,
    test: PermutationTest | None = None,
    tried: int = 1,
) -> bytes:
    cohort, results = comparison.cohort, comparison.results.values()
    shown = comparison.results[comparison.recommended(margin) or comparison.best]
    freeze(shown)  # refuses a model that would print identifiers
    sentence = statements.recommendation(comparison, margin)
    methods = (
        f"We compared {plural(len(results), 'method')}, each with its recommended settings, in "
        f"{plural(cohort.outcomes.patients, 'patient')} with "
        f"{plural(len(cohort.X.columns), 'candidate measurement')}; the outcome was {cohort.labels.ill}. All met the "
        "same folds. Differences in AUC were paired by fold, and claims of beating chance or logistic regression "
        f"were adjusted by Holm's method. We preferred the model with the fewest measurements within {margin:g} AUC "
        "of the best."
    )
    options = [*cohort.roles.arguments(), f"--margin={margin:g}"]
    options += [f"--method={name}" for name in comparison.results if len(results) < len(METHODS)]
    extras: list[Block] = []
    if subgroup:
        options.append(f"--subgroup={subgroup}")
        extras.append(Table(f"Held-out results by {subgroup}", statements.subgroup_table(comparison, subgroup)))
    if test:
        options.append(f"--permutations={len(test.by_chance)}")
        extras += [statements.permutation_sentence(test), picture("Permutation test", figures.permutation_figure(test))]
    sections: dict[str, list[Block]] = {
        "": [Lead(sentence)],
        "Participants": parts.participants(cohort),
        "Data ledger": parts.ledger(cohort.table, cohort.all_notes),
        "Methods": [methods, Bullets([f"{r.method.title}. {r.method.how}" for r in results]), parts.VALIDATION_METHOD],
        "Results": [
            sentence,
            *(Table(title, table) for title, table in statements.comparison_tables(comparison).items()),
            statements.TABLE_NOTE,
            picture("AUC against measurements needed", figures.size_figure(comparison)),
            picture("Validated ROC curves", figures.roc_figure(comparison)),
            picture("Validated calibration", figures.calibration_curves_figure(comparison)),
            Table("Validated calibration", statements.calibration_table(comparison)),
            picture("Decision curves", figures.decision_figure(comparison)),
            picture("Share of folds in which each method chose each measurement", figures.selection_figure(comparison)),
            *extras,
        ],
        f"The full model: {shown.method.title.lower()}": [Printed(shown.predictor.lines(cohort.labels))],
        "Limits": [
            Bullets(
                [
                    *statements.cautions(comparison, margin),
                    tried_sentence(max(tried, len(results))),
                    *parts.GENERAL_LIMITS,
                ]
            )
        ],
        "Reproducing it": [
            parts.settings_table(shown.method.estimator, shown.settings),
            *parts.reproduction(cohort.table, ["compare"], options, comparison.seed),
        ],
    }
    return html_bytes(Document(f"Comparison of methods: {cohort.labels.ill}", sectioned(sections)))
