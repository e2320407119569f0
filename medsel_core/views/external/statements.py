"""An external validation and a recalibration in sentences."""

from medsel_core.data.prepare.lineage import ancestors
from medsel_core.outcomes.outcome import Labels
from medsel_core.scoring.external import ExternalValidation
from medsel_core.scoring.frozen import FrozenModel, Recalibration
from medsel_core.scoring.verdict import ENOUGH_CASES, level_is_off, spread_is_off
from medsel_core.stats.risk_accuracy import RiskAccuracy
from medsel_core.views.by_outcome import views_for
from medsel_core.wording import hundredths, listing, percent, plural, two_places

ONLY_IF_NEW = "This counts as external only if none of these patients helped to make the model."


def verdict_sentence(external: ExternalValidation, model: FrozenModel) -> str:
    assert model.derivation
    auc, before = external.performance.auc, model.derivation.validated.auc
    areas = f"AUC {auc.text(two_places)} against {before.alone.text(two_places)} in development"
    match external.verdict:
        case "fails":
            how = "much worse" if external.performance.beats_chance else "not clearly better than chance"
            return f"The model fails here: it ranks patients {how}, which recalibrating cannot mend. {areas}."
        case "needs recalibrating":
            faults = _faults(external, model.labels)
            # Only one risk can be recalibrated.
            remedy = "needs recalibrating" if len(external.risks) == 1 else "needs to be made anew"
            return f"The model {remedy} here: {faults}. It still ranks patients: {areas}."
        case "unclear":
            return f"These patients are too few to say whether the model holds or fails: {areas}."
    extent = ", as far as so few patients can show" if min(external.outcomes.counts) < ENOUGH_CASES else ""
    return f"The model holds here{extent}: its risks are not shown to be far off, and it has {areas}."


def _faults(external: ExternalValidation, labels: Labels) -> str:
    if len(external.risks) > 1:
        off = (k for k, each in enumerate(external.risks) if level_is_off(each) or spread_is_off(each))
        return f"its risks are off for {listing(map(labels.of_class, off))}"
    (risks,), faults = external.risks, []
    if level_is_off(risks):
        side = "low" if (risks.intercept.value or 0) > 0 else "high"
        faults.append(f"too {side} ({percent(risks.expected)} expected, {risks.observed.alone.text(percent)} observed)")
    if spread_is_off(risks):
        how = "extreme" if (risks.slope.value or 0) < 1 else "alike"
        faults.append(f"too {how} (slope {risks.slope.alone.text(two_places)})")
    return f"its risks are {listing(faults)}"


def external_sentence(external: ExternalValidation, model: FrozenModel) -> str:
    outcomes = external.outcomes
    ill = f", {outcomes.counts[1]:,} ill" if outcomes.classes == 2 else ""
    who = f"In external validation on {external.table} ({plural(outcomes.patients, 'patient')}{ill})"
    return f"{views_for(outcomes).trust(external.performance, model.labels, who)} {ONLY_IF_NEW}"


def trust_sentence(model: FrozenModel) -> str:
    """Of the patients whom its risks are for."""
    assert model.derivation
    figures, views = model.derivation.validated, views_for(model.derivation.validated)
    if not model.recalibrations:
        return views.trust(figures, model.labels)
    done = model.recalibrations[-1]
    return views.trust(done.figures, model.labels, f"In {done.table}")


def few_cases(external: ExternalValidation) -> list[str]:
    fewest = min(external.outcomes.counts)
    if fewest >= ENOUGH_CASES:
        return []
    return [f"The smallest outcome group has {plural(fewest, 'patient')}; a firm validation takes {ENOUGH_CASES}."]


def outcome_sentences(model: FrozenModel) -> list[str]:
    """What another hospital must record alike: a derived outcome's formulas, and the events that compete."""
    assert model.derivation
    roles, sentences = model.derivation.roles, []
    parts = ancestors(roles.outcome_columns, model.recipe.sources)
    formulas = [step.sentence for step, _ in model.recipe.derived if step.name in parts]
    if formulas:
        sentences.append(f"The outcome was worked out: {'; '.join(formulas)}.")
    if roles.competing:
        sentences.append(f"The risk allows for {roles.outcome} = {listing(roles.competing, last='or')} coming first.")
    return sentences


def recalibration_sentences(model: FrozenModel) -> list[str]:
    """None for a model that keeps its first risks."""
    return [" ".join([_recalibration_sentence(each), *each.notes]) for each in model.recalibrations[-1:]]


def _recalibration_sentence(done: Recalibration) -> str:
    what = "intercept" if done.slope == 1 else "intercept and slope"
    return (
        f"Recalibrated from {done.parent} on {plural(done.patients, 'patient')} in {done.table}, by refitting the "
        f"{what}. Cross-validated there: AUC {done.figures.auc.text(two_places)}, {_calibration(done.risks)}. "
        "The risks are now for that population; the score, its limits and the answers are unchanged."
    )


def _calibration(risks: RiskAccuracy) -> str:
    ratio, slope = (each.text(hundredths) for each in (risks.observed_over_expected, risks.slope))
    return f"observed over expected {ratio}, slope {slope}"
