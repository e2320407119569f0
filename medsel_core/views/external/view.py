"""An external validation laid out: for page and terminal, and as JSON."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import pandas as pd

from medsel_core.scoring.external import ExternalValidation
from medsel_core.scoring.frozen import FrozenModel
from medsel_core.scoring.subgroups import Subgroup, subgroups
from medsel_core.stats.estimate import Estimate, flattened
from medsel_core.stats.risk_accuracy import RiskAccuracy
from medsel_core.validation.class_performance import ClassFigures
from medsel_core.validation.performance import Figures
from medsel_core.views.blocks import Block, Caution, Figure, Lead, Note, Section, Table
from medsel_core.views.by_outcome import by_class, views_for
from medsel_core.views.centres.figures import forest_figure
from medsel_core.views.external.figures import calibration_figure, decision_figure
from medsel_core.views.external.populations import populations
from medsel_core.views.external.statements import external_sentence, few_cases, verdict_sentence
from medsel_core.views.frames import (
    ABOUT_DECISIONS,
)
from medsel_core.wording import hundredths, percent, two_places

_HOW_TO_READ = (
    "Brackets hold 95% intervals. A ratio above 1, or an intercept above 0, means that the risks are too low; a slope "
    "below 1 that they are too extreme."
)


def external_view(external: ExternalValidation, model: FrozenModel) -> list[Block]:
    return [
        Lead(verdict_sentence(external, model)),
        external_sentence(external, model),
        *map(Caution, [*few_cases(external), *external.outcomes.cautions]),
        Section("Risks", partial(_risks, external, model)),
        Section("Decisions", partial(views_for(external.outcomes).external, external, model)),
        Section("Populations", partial(populations, external, model)),
        Section("Subgroups", partial(_subgroups, external), in_terminal=False),
    ]


def _question_names(external: ExternalValidation, model: FrozenModel) -> Sequence[str]:
    """What follows a title, where there are several risks to tell apart."""
    return [""] if len(external.risks) == 1 else [f": {model.labels.of_class(k)}" for k in range(len(external.risks))]


def _auc_of(figures: Figures | ClassFigures, question: int) -> Estimate:
    return figures.aucs[question] if isinstance(figures, ClassFigures) else figures.auc


def _risks(external: ExternalValidation, model: FrozenModel) -> Iterator[Block]:
    origin, questions = model.derivation, external.outcomes.questions(external.performance.assessment.risk)
    assert origin
    for k, (name, question) in enumerate(zip(_question_names(external, model), questions, strict=True)):
        if question[1].has_both:
            yield Figure(f"External calibration{name}", partial(calibration_figure, *question), half_width=True)
            yield Figure(
                f"Decision curve{name}", partial(decision_figure, *question), half_width=True, note=ABOUT_DECISIONS
            )
        before = origin.risks[k] if origin.risks else None
        columns = {
            "Here": _column(_auc_of(external.performance, k), external.risks[k]),
            "Development, held out": _column(_auc_of(origin.validated, k), before),
        }
        for done in model.recalibrations[-1:]:
            columns["Recalibration, held out"] = _column(done.figures.auc, done.risks)
        table = pd.DataFrame(columns, index=list(columns["Here"])).fillna("–").rename_axis("Figure").reset_index()
        yield Table(f"Discrimination and calibration{name}", table, _HOW_TO_READ)


def _column(auc: Estimate, risks: RiskAccuracy | None) -> dict[str, str]:
    if risks is None:
        return {"AUC": auc.text(two_places)}
    return {
        "AUC": auc.text(two_places),
        "Observed risk": risks.observed.text(percent),
        "Expected risk": percent(risks.expected),
        "Observed / expected (1 is ideal)": risks.observed_over_expected.text(hundredths),
        "Calibration intercept (0 is ideal)": risks.intercept.text("{:+z.2f}".format),
        "Calibration slope (1 is ideal)": risks.slope.text(hundredths),
    }


def _subgroups(external: ExternalValidation) -> list[Block]:
    groups = list(subgroups(external))
    areas = [(group.name, group.performance.auc) for group in groups if group.performance]
    if not areas:
        return [Note("No column divides these patients into a few groups that are large enough to judge.")]
    overall = external.performance.auc.value or 0.5
    draw = partial(forest_figure, areas, None, "AUC, with its 95% interval; the line is that of all patients", overall)
    about = "Small subgroups differ by chance alone, and the AUC is lower within a level of what the model uses."
    rows = pd.DataFrame(map(_subgroup_row, groups)).fillna("")
    return [Figure("AUC by subgroup", draw), Table("External validation by subgroup", rows, about)]


def _subgroup_row(group: Subgroup) -> dict[str, str]:
    row = {"Subgroup": group.name, "Patients": f"{group.patients:,}"}
    if group.performance is None:
        return row | {"AUC": "too few"}
    row["AUC"] = group.performance.auc.text(two_places)
    ratios = [each.observed_over_expected.text(hundredths) for each in group.risks]
    row["Observed / expected"] = by_class(group.performance, ratios)
    if len(group.risks) == 1:
        row["Sensitivity"] = group.performance.forced.sensitivity.text(percent)
        row["Specificity"] = group.performance.forced.specificity.text(percent)
    return row


def risks_summary(risks: RiskAccuracy) -> dict[str, Any]:
    return flattened(**risks.estimates) | {"expected_risk": risks.expected}


def external_summary(external: ExternalValidation, model: FrozenModel) -> dict[str, Any]:
    risks = [risks_summary(each) for each in external.risks]
    return {
        "verdict": external.verdict,
        "summary": verdict_sentence(external, model),
        "patients": external.outcomes.patients,
        **views_for(external.outcomes).summary(external.performance),
        **(risks[0] if len(risks) == 1 else {"calibration": dict(zip(model.labels.levels, risks, strict=True))}),
        "subgroups": [
            {"name": group.name, "patients": group.patients}
            | flattened(auc=group.performance.auc if group.performance else Estimate(None))
            for group in subgroups(external)
        ],
    }


def recalibration_summary(model: FrozenModel) -> dict[str, Any]:
    done = model.recalibrations[-1]
    line = {"parent": done.parent, "intercept": done.intercept, "slope": done.slope}
    return line | {"validated": flattened(auc=done.figures.auc) | risks_summary(done.risks)}
