"""The bedside card: one printed page, from which a model's decision can be reached by hand."""

from collections.abc import Sequence
from importlib import import_module

import numpy as np

from medsel_core.data.conform.ranges import usable_values
from medsel_core.data.prepare.lineage import ancestors
from medsel_core.errors import InputError
from medsel_core.scoring.external import ExternalValidation
from medsel_core.scoring.frozen import FrozenModel
from medsel_core.validation.class_performance import ClassFigures
from medsel_core.views.blocks import Block, Bullets, Document, Lead, Printed, section
from medsel_core.views.by_outcome import views_for
from medsel_core.views.external.statements import (
    external_sentence,
    outcome_sentences,
    recalibration_sentences,
    trust_sentence,
    verdict_sentence,
)
from medsel_core.wording import count, listing, percent, plural


def card(model: FrozenModel, external: Sequence[ExternalValidation] = ()) -> Document:
    origin, labels = model.derivation, model.labels
    model.method.check_card()
    if origin is None:
        raise InputError("A bedside card needs a validated model, and one that was saved from Python is not.")
    had = f"{origin.cases:,} ({percent(origin.cases / origin.patients)}) had {labels.ill}"
    if isinstance(origin.validated, ClassFigures):
        sizes = np.sum(origin.validated.answers.rows, axis=0)
        had = listing(f"{count(size)} had {labels.of_class(k)}" for k, size in enumerate(sizes))
    if origin.observed_risk is not None:
        risk = percent(origin.observed_risk)
        had = f"{origin.cases:,} had {labels.ill}: a risk of {risk}, allowing for those censored before then"
    derived = (
        f"Derived from {plural(origin.patients, 'patient')} in {origin.table}, of whom "
        f"{had}. Use it only for patients like those, measured "
        f"the same way and in the same units. {origin.credit}"
    )
    features = model.predictor.features
    fewest = model.predictor.fewest_known
    needs = (
        f"It uses {plural(len(features), 'measurement')}. "
        f"With {f'fewer than {fewest}' if fewest > 1 else 'none'} of these known, the answer is undecided."
    )
    categories = [f"{f.name}: {listing(f.answers, 30, 'or')}" for f in features if f.answers]
    if categories:
        needs += f" It is also undecided for any category but these ({'; '.join(categories)})."
    outside = [
        " ".join([verdict_sentence(each, model), external_sentence(each, model), *each.notes]) for each in external
    ]
    trust = [
        trust_sentence(model),
        *views_for(origin.validated).card_trust(model),
        *map(Lead, [*recalibration_sentences(model), *outside] or ["Not validated externally."]),
        Bullets([*model.failures, *origin.cautions]),
    ]
    blocks: list[Block] = [
        " ".join([derived.strip(), *outcome_sentences(model)]),
        section("The rule", [*_rule(model), needs, *_limits(model)]),
        section("How far to trust it", trust),
    ]
    if not origin.validated.beats_chance:
        blocks.insert(0, Lead("Not shown to be better than chance: do not use it for patients."))
    return Document(f"{model.method.title}: {labels.ill}", blocks, one_page=True)


def _rule(model: FrozenModel) -> list[Block]:
    """As it is printed, unless the method's view lays it out for use `by_hand`."""
    view = import_module(f"medsel_core.views.{model.method.view if model.form == 'yes_no' else 'classes.model'}")
    if not (hasattr(view, "by_hand") and model.predictor.features):
        return [Printed(model.printed)]
    formulas = model.recipe.lines(model.predictor.names)
    return [*([Printed(formulas)] if formulas else []), *view.by_hand(model.predictor, model.labels)]


def _limits(model: FrozenModel) -> list[Block]:
    """So that a value which the program takes as missing, or holds back, is not scored by hand."""
    lines = []
    for entry in model.dictionary.only(ancestors(model.predictor.names, model.recipe.sources)).entries:
        parts = [usable_values(entry)] if entry.seen else []
        if entry.missing:
            parts.append(f"{listing(entry.missing, last='or')} means missing")
        if parts:
            lines.append(f"{entry.name}: {', and '.join(parts)}")
    lead = (
        "These were the study's values. One outside its wider valid range, or a code such as 99 or 999 far from the "
        "rest, is taken for a slip and gets no decision."
    )
    return [f"{lead} {'; '.join(lines)}."] if lines else []
