"""The report of a comparison."""

from medsel_core.render.html import Block, Bullets, Code, Grid, Lead, Picture, document
from medsel_core.render.reports import parts
from medsel_core.scoring.frozen import freeze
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
        extras.append(Grid(f"Held-out results by {subgroup}", statements.subgroup_table(comparison, subgroup)))
    if test:
        options.append(f"--permutations={len(test.by_chance)}")
        extras += [statements.permutation_sentence(test), Picture("Permutation test", figures.permutation_figure(test))]
    sections: dict[str, list[Block]] = {
        "": [Lead(sentence)],
        "Participants": parts.participants(cohort),
        "Data ledger": parts.ledger(cohort.table, cohort.all_notes),
        "Methods": [methods, Bullets([f"{r.method.title}. {r.method.how}" for r in results]), parts.VALIDATION_METHOD],
        "Results": [
            sentence,
            *(Grid(title, table) for title, table in statements.comparison_tables(comparison).items()),
            statements.TABLE_NOTE,
            Picture("AUC against measurements needed", figures.size_figure(comparison)),
            Picture("Validated ROC curves", figures.roc_figure(comparison)),
            Picture("Validated calibration", figures.calibration_curves_figure(comparison)),
            Grid("Validated calibration", statements.calibration_table(comparison)),
            Picture("Decision curves", figures.decision_figure(comparison)),
            Picture("Share of folds in which each method chose each measurement", figures.selection_figure(comparison)),
            *extras,
        ],
        f"The full model: {shown.method.title.lower()}": [Code(shown.predictor.lines(cohort.labels))],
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
            parts.settings_grid(shown.method.estimator, shown.settings),
            *parts.reproduction(cohort.table, ["compare"], options, comparison.seed),
        ],
    }
    return document(f"Comparison of methods: {cohort.labels.ill}", sections)
