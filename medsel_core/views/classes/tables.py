"""The figures of several classes as tables."""

from collections.abc import Mapping

import pandas as pd

from medsel_core.methods.panel.several import ClassFormulas
from medsel_core.outcomes.outcome import Labels
from medsel_core.stats.classes.confusion import Confusion
from medsel_core.validation.class_performance import ClassFigures
from medsel_core.wording import count, exact, percent, thousandths, two_places


def answers_table(answers: Confusion, labels: Labels) -> pd.DataFrame:
    """The k x k table, with its undecided row."""
    names = [labels.of_class(k) for k in range(len(labels.levels))]
    table = pd.DataFrame(answers.rows, columns=[f"Truly {level}" for level in labels.levels]).map(count)
    table.insert(0, "The model says", [*names, "undecided"])
    return table


def formulas_table(predictor: ClassFormulas, labels: Labels) -> pd.DataFrame:
    """A column for each class's formula."""
    rows = [["To start", *(exact(formula.constant) for formula in predictor.formulas)]]
    for j, feature in enumerate(predictor.features):
        terms = [formula.terms[j] for formula in predictor.formulas]
        if terms[0].points is None:
            rows.append([f"× {feature.name}", *(exact(term.weight) for term in terms)])
            continue
        by_level = zip(*((*(term.points or ()), term.if_missing) for term in terms), strict=True)
        for level, points in zip((*(feature.levels or ()), "missing"), by_level, strict=True):
            rows.append([f"if {feature.name} is {level}", *map(exact, points)])
    return pd.DataFrame(rows, columns=["Add to each score", *map(labels.of_class, range(len(labels.levels)))])


def class_table(figures: ClassFigures, labels: Labels) -> pd.DataFrame:
    forced = figures.forced
    return pd.DataFrame(
        {
            "Class": labels.of_class(k),
            "AUC against the rest": area.text(two_places),
            "Sensitivity": forced.sensitivity(k).text(percent),
            "Specificity": forced.specificity(k).text(percent),
            "PPV": forced.ppv(k).text(percent),
        }
        for k, area in enumerate(figures.aucs)
    )


def performance_table(columns: Mapping[str, ClassFigures]) -> pd.DataFrame:
    table = pd.DataFrame({label: _figures(figures) for label, figures in columns.items()})
    return table.rename_axis("Figure").reset_index()


def _figures(figures: ClassFigures) -> dict[str, str]:
    forced, answers = figures.forced, figures.answers
    rows = {"Mean AUC": figures.auc.text(two_places), "Right, when forced to answer": forced.accuracy.text(percent)}
    if figures.ordered:
        rows["Within one grade"] = forced.within(1).text(percent)
        rows["Weighted kappa (quadratic)"] = forced.kappa.text(two_places)
    return rows | {
        "Brier score, mean over the classes (lower is better)": figures.brier.text(thousandths),
        "Coverage: patients decided": answers.coverage.text(percent),
        "Accuracy among the decided": answers.accuracy.text(percent),
    }
