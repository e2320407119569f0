"""A comparison laid out: for page and terminal, as a report, and as JSON."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from medsel_core.scoring.frozen import freeze
from medsel_core.stats.estimate import Estimate, flattened
from medsel_core.views import methods, report
from medsel_core.views.blocks import (
    Block,
    Bullets,
    Caution,
    Document,
    Figure,
    Lead,
    Note,
    OnScreen,
    Printed,
    RestsOn,
    Section,
    Table,
    section,
)
from medsel_core.views.by_outcome import views_for
from medsel_core.views.centres.view import compared_sections, held_out_methods
from medsel_core.views.compare import figures, statements
from medsel_core.views.compare.statements import cautions, recommendation
from medsel_core.views.history import tried_sentence
from medsel_core.views.model.view import result_summary
from medsel_core.views.prepare.flow import flow_summary
from medsel_core.views.sample_size import enough_patients
from medsel_core.wording import plural
from medsel_core.workflows.catalogue import METHODS, REGRESSION
from medsel_core.workflows.compare import PUBLISHED, Comparison, PermutationTest
from medsel_core.workflows.result import Result


def _leader(comparison: Comparison, margin: float) -> Result:
    return comparison.results[comparison.recommended(margin) or comparison.best]


def comparison_view(
    comparison: Comparison, margin: float, subgroup: str | None = None, test: PermutationTest | None = None
) -> list[Block]:
    leader = _leader(comparison, margin)
    answers, curves = views_for(comparison.cohort.outcomes).compared(comparison)
    overview: list[Block] = [
        Table("The methods side by side", statements.ranking_table(comparison)),
        *answers,
        Note(statements.TABLE_NOTE),
        Figure("AUC against measurements needed", partial(figures.size_figure, comparison)),
    ]
    blocks: list[Block] = [Lead(recommendation(comparison, margin)), *statements.price(comparison, margin)]
    if test:
        blocks.append(statements.permutation_sentence(test))
        overview.append(Figure("Permutation test", partial(figures.permutation_figure, test)))
    about = "The share of folds in which each method chose each measurement. The regression uses them all."
    chosen = Figure("Measurements chosen", partial(figures.selection_figure, comparison), note=about)
    model = Printed(leader.predictor.lines(comparison.cohort.labels))
    return [
        *blocks,
        *map(Caution, cautions(comparison, margin)),
        RestsOn(leader.model.selected_features_, leader.method.title),
        section("Overview", overview),
        *compared_sections([leader, *(result for result in comparison.results.values() if result is not leader)]),
        *curves,
        section("Measurements", [chosen]),
        Section("Subgroups", partial(_subgroups, comparison, subgroup)),
        Section("The full model", lambda: [f"{leader.method.title}:", model], in_terminal=False),
    ]


def _subgroups(comparison: Comparison, column: str | None) -> Iterator[Block]:
    if column:
        about = (
            f"Held-out answers by {column}, of the models fitted to everyone. Small subgroups differ by chance alone."
        )
        yield Table(
            "Results by subgroup", views_for(comparison.cohort.outcomes).subgroup_table(comparison, column), about
        )
    else:
        yield OnScreen(lambda: [Note("Choose a subgroup column in the sidebar.")])


def comparison_report(
    comparison: Comparison,
    margin: float,
    subgroup: str | None = None,
    test: PermutationTest | None = None,
    tried: int = 1,
) -> Document:
    cohort, results, leader = comparison.cohort, comparison.results.values(), _leader(comparison, margin)
    freeze(leader)  # refuses a model that would print identifiers
    form = cohort.outcomes.form
    each = [f"{r.method.title}. {methods.how(r.method, r.settings, form, cohort.roles, False)}" for r in results]
    cuts = dict.fromkeys(line for r in results for line in methods.cutting(r.settings) if form == "yes_no")
    compared = (
        f"We compared {plural(len(results), 'method')}, each with its recommended settings. All met the "
        "same folds. Differences in AUC were paired by fold, and claims of beating chance or the regression "
        f"were adjusted by Holm's method. We preferred models that can be worked by hand, unless the best led by "
        f"more than both {margin:g} AUC and the uncertainty, and among those within that margin, the fewest "
        "measurements."
    )
    options = [*cohort.roles.arguments(), f"--margin={margin:g}"]
    if len(set(comparison.results) - {PUBLISHED}) < len(METHODS):
        options += [f"--method={name}" for name in comparison.results if name != PUBLISHED]
    if REGRESSION.name in comparison.results:
        options += [f"--term={term}" for term in comparison.results[REGRESSION.name].settings["terms"]]
    if PUBLISHED in comparison.results:
        options += [f"--published={line}" for line in comparison.results[PUBLISHED].settings["table"]]
    if subgroup:
        options.append(f"--subgroup={subgroup}")
    if test:
        options.append(f"--permutations={len(test.by_chance)}")
    return report.study_report(
        f"Comparison of methods: {cohort.labels.ill}",
        comparison_view(comparison, margin, subgroup, test),
        participants=report.participants(cohort),
        ledger=report.ledger(cohort.table, cohort.all_notes),
        methods=[
            methods.analysed(cohort),
            compared,
            Bullets(each),
            *([f"All but the rules gave a score. {' '.join(cuts)}"] if cuts else []),
            methods.validation(cohort),
            *held_out_methods(cohort.roles),
        ],
        limits=[enough_patients(cohort), tried_sentence(max(tried, len(results))), *report.GENERAL_LIMITS],
        reproducing=[
            replace(
                report.settings_table(leader.method.estimator, leader.settings),
                title=f"Settings: {leader.method.title}",
            ),
            *report.reproduction(cohort.table, ["compare"], options, comparison.seed),
        ],
    )


def comparison_summary(
    comparison: Comparison, margin: float, subgroup: str | None = None, test: PermutationTest | None = None
) -> dict[str, Any]:
    outcome, differences = views_for(comparison.cohort.outcomes), comparison.differences()
    methods = [
        result_summary(result)
        | flattened(difference_from_logistic=differences.get(name, Estimate(None)))
        | outcome.calibration_summary(result)
        | {"method": name, "chosen_in": result.selection_shares()}
        for name, result in comparison.results.items()
    ]
    leading = methods[list(comparison.results.values()).index(_leader(comparison, margin))]
    return {
        **{key: leading[key] for key in ("centres", "pooled", "later") if key in leading},
        "summary": recommendation(comparison, margin),
        "recommended": comparison.recommended(margin),
        **flow_summary(comparison.cohort.flow),
        "methods": methods,
        "failures": comparison.failures,
        "notes": [*comparison.cohort.all_notes, *cautions(comparison, margin)],
        "permutation_p": test.p if test else None,
        "subgroups": outcome.subgroup_table(comparison, subgroup).to_dict("records") if subgroup else [],
    }
