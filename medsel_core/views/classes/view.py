"""What `by_outcome` asks of an outcome, for several classes."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from medsel_core.outcomes.classes import as_classes
from medsel_core.scoring.external import ExternalValidation
from medsel_core.scoring.frozen import FrozenModel
from medsel_core.stats.estimate import flattened
from medsel_core.validation.class_performance import ClassFigures, ClassPerformance
from medsel_core.validation.crossvalidation import auc_among, for_one_class
from medsel_core.views.blocks import Block, Chart, Choice, Figure, Note, Section, Table, Tile, Tiles
from medsel_core.views.classes import figures as charts
from medsel_core.views.classes.statements import ABOUT_BANDS, trust
from medsel_core.views.classes.tables import answers_table, class_table, performance_table
from medsel_core.views.compare.statements import subgroup_members
from medsel_core.views.model.statements import answers_title, basis, confusion_sentence, performances, weighting
from medsel_core.wording import percent, two_places
from medsel_core.workflows.compare import Comparison
from medsel_core.workflows.result import Result

__all__ = ["trust"]

_FORCED = "Sensitivity, specificity and PPV are those of a model that must name one class."
_AS_COMMON = "The shares and risks hold only where each class is as common as it was here."
_MEANINGS = {
    "Mean AUC": "How often a patient of a class is ranked above one of another: 0.5 is chance and 1 is perfect.",
    "Right": "The share of patients whose class it names, when forced to name one.",
    "Within one grade": "The share of patients whose answer is their grade or a neighbouring one.",
    "Weighted kappa": "Agreement beyond chance, in which a far miss counts for more: 0 is chance and 1 is perfect.",
    "Decided": "The share of patients who get an answer other than undecided.",
}


def _performances(result: Result) -> dict[str, Any]:
    return dict(performances(result))


def _chief(figures: Any) -> dict[str, str]:
    forced = figures.forced
    chief = {"Mean AUC": figures.auc.brief(two_places), "Right": forced.accuracy.brief(percent)}
    if figures.ordered:
        return chief | {
            "Within one grade": forced.within(1).brief(percent),
            "Weighted kappa": forced.kappa.brief(two_places),
        }
    return chief | {"Decided": figures.answers.coverage.brief(percent)}


def at_a_glance(result: Result) -> list[Block]:
    validated: Any = result.validated
    kind, held_out = "held out" if result.set_by_hand else "validated", _chief(validated) if validated else {}
    tiles = [
        Tile(f"{name}, {kind}", held_out.get(name, "–"), f"apparent {apparent}", _MEANINGS[name])
        for name, apparent in _chief(result.apparent).items()
    ]
    blocks: list[Block] = [trust(validated, result.cohort.labels)] if validated else []
    return [*blocks, Tiles(tiles), *map(Note, weighting(result.cohort.outcomes))]


def sections(result: Result) -> list[Section]:
    return [
        Section("Accuracy", partial(_accuracy, result)),
        Section("ROC", partial(_curves, result), in_terminal=False),
    ]


def _accuracy(result: Result) -> Iterator[Block]:
    columns, labels = _performances(result), result.cohort.labels
    for label, figures in columns.items():
        yield Table(f"Answers against the truth: {label.lower()}", answers_table(figures.answers, labels))
        yield Table(f"Each class: {label.lower()}", class_table(figures, labels), _FORCED)
    yield Table("Performance", performance_table(columns), basis(result.cohort.outcomes))


def roc_figure(result: Result) -> Chart:
    performance, cohort = next(iter(_performances(result).values())), result.cohort
    return charts.roc_figure(performance, as_classes(cohort.outcomes), cohort.labels, result.validation)


def _curves(result: Result) -> list[Block]:
    kind, performance = next(iter(_performances(result).items()))
    judged = performance, as_classes(result.cohort.outcomes), result.cohort.labels
    about = f"{kind}; each class against the rest."
    return [
        Figure("ROC curve", partial(roc_figure, result), half_width=True, note=about),
        Figure("Calibration", partial(charts.calibration_figure, *judged), half_width=True, note=about),
    ]


def card_trust(model: FrozenModel) -> list[Block]:
    origin = model.derivation
    assert origin and isinstance(origin.validated, ClassFigures)
    return [
        confusion_sentence(origin.validated, model.labels),
        Table(answers_title(origin), answers_table(origin.validated.answers, model.labels)),
        f"{_AS_COMMON} {ABOUT_BANDS}" if origin.validated.ordered else _AS_COMMON,
    ]


def external(validation: ExternalValidation, model: FrozenModel) -> list[Block]:
    figures: Any = validation.performance
    before: dict[str, Any] = {"Held out, in the first study": model.derivation.validated} if model.derivation else {}
    return [
        confusion_sentence(figures, model.labels),
        Table("External answers", answers_table(figures.answers, model.labels)),
        Table("Each class, externally", class_table(figures, model.labels), _FORCED),
        Table("External validation", performance_table({"External": figures, **before})),
        Figure(
            "External ROC curve", partial(charts.roc_figure, figures, as_classes(validation.outcomes), model.labels)
        ),
        *map(Note, weighting(validation.outcomes)),
    ]


def compared(comparison: Comparison) -> tuple[list[Block], list[Section]]:
    results = {result.method.title: result for result in comparison.results.values()}
    validated: dict[str, Any] = {title: result.validated for title, result in results.items()}
    answers = pd.DataFrame({"Method": title} | _chief(figures) for title, figures in validated.items())
    labels = comparison.cohort.labels
    found = pd.DataFrame(
        {"Method": title}
        | {labels.of_class(k): figures.forced.sensitivity(k).brief(percent) for k in range(len(labels.levels))}
        for title, figures in validated.items()
    )
    best = comparison.results[comparison.best].method.title
    curves = Choice("curves of", "Method", best, list(results), lambda title: [f"{title}:", *_curves(results[title])])
    tables: list[Block] = [Table("Their answers", answers), Table("Sensitivity for each class", found)]
    return tables, [Section("ROC and calibration", lambda: [curves], in_terminal=False)]


def subgroup_table(comparison: Comparison, column: str) -> pd.DataFrame:
    """Held-out answers within each level of `column`. The models are those fitted to everyone."""
    cohort, rows = comparison.cohort, []
    for name, members in subgroup_members(cohort, column):
        outcomes = as_classes(cohort.outcomes.take(members))
        for result in comparison.results.values():
            assert result.validation
            everyone = enumerate(as_classes(cohort.outcomes).against_the_rest)
            areas = [auc_among(for_one_class(result.validation, k), question, members) for k, question in everyone]
            figures = ClassPerformance.of(result.validation.performance.assessment.take(members), outcomes, aucs=areas)
            rows.append({"Subgroup": name, "Patients": f"{outcomes.patients:,}", "Method": result.method.title})
            rows[-1] |= {"Mean AUC": figures.auc.text(two_places), "Right": figures.forced.accuracy.text(percent)}
    return pd.DataFrame(rows)


def calibration_summary(result: Result) -> dict[str, Any]:
    by_class = zip(result.cohort.labels.levels, result.validated_risks, strict=True)
    return {"calibration": {level: flattened(**risks.estimates) for level, risks in by_class}}


def own_summary(result: Result) -> dict[str, Any]:
    return {"classes": result.cohort.labels.levels, "ordered": as_classes(result.cohort.outcomes).ordered}


def summary(figures: ClassFigures) -> dict[str, Any]:
    forced, answers = figures.forced, figures.answers
    estimates = {"auc": figures.auc, "accuracy": forced.accuracy, "brier": figures.brier}
    estimates |= {"coverage": answers.coverage, "accuracy_when_decided": answers.accuracy}
    if figures.ordered:
        estimates |= {"weighted_kappa": forced.kappa, "within_one_grade": forced.within(1)}
    classes = [
        {"name": name, "patients": round(sum(row[k] for row in answers.rows), 6)}
        | flattened(
            auc=figures.aucs[k], sensitivity=forced.sensitivity(k), specificity=forced.specificity(k), ppv=forced.ppv(k)
        )
        for k, name in enumerate(figures.names)
    ]
    return flattened(**estimates) | {"classes": classes, "forced": forced.rows[:-1], "answers": answers.rows}
