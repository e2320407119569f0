"""A model's calculator: the data for its script, over the text of its card."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from medsel_core.errors import InputError
from medsel_core.methods.predictor import Predictor
from medsel_core.scoring.external import ExternalValidation
from medsel_core.scoring.frozen import FrozenModel
from medsel_core.views.blocks import Document
from medsel_core.views.calculator.fields import fields_of
from medsel_core.views.calculator.sums import is_a_sum, sum_of
from medsel_core.views.model.card import card

_MOST_FIELDS = 60


@dataclass(frozen=True)
class Calculator:
    text: Document
    model: dict[str, Any]  # plain JSON
    warnings: list[str]  # they stand above the fields


def check_calculator(kind: type[Predictor], form: str) -> None:
    if form != "yes_no":
        raise InputError(
            "A calculator gives one risk, so it needs a yes/no or timed outcome; for several classes, use the bedside "
            "card, the Predict page or medsel predict."
        )
    if not is_a_sum(kind):
        raise InputError(
            "A calculator is made for a cut-off, panel, points score, rule set or regression that adds up to one "
            "score; for this model, use the Predict page or medsel predict."
        )


def calculator(model: FrozenModel, external: Sequence[ExternalValidation] = ()) -> Calculator:
    predictor = model.predictor
    check_calculator(type(predictor), model.form)
    if model.derivation is None:
        raise InputError("A calculator needs a validated model, and one that was saved from Python is not.")
    total = sum_of(predictor)
    fields = fields_of(model, total)
    if not 0 < len(fields) <= _MOST_FIELDS:
        raise InputError(f"A calculator takes 1 to {_MOST_FIELDS} measurements, and this model has {len(fields):,}.")
    warnings = [
        f"Check that the patient is one whom it was made for. {step.sentence}." for step, _ in model.recipe.criteria
    ]
    if not model.derivation.validated.beats_chance:
        warnings.insert(0, "Not shown to be better than chance: do not use it for patients.")
    data = {
        "fields": list(map(asdict, fields)),
        "measurements": predictor.names,
        "fewest_known": predictor.fewest_known,
        "sum": asdict(total),
        "calibration": asdict(predictor.calibration),
        "cut": asdict(predictor.cut),
        "words": {
            "ill": model.labels.ill,
            "well": model.labels.well,
            "score": None if predictor.score_name in predictor.names else predictor.score_name,
            "undecided": predictor.undecided_note,
            "gap": predictor.gap_note,
        },
    }
    # A model that is too long to work by hand still has a card's text.
    text = card(replace(model, method=replace(model.method, has_card=True)), external)
    return Calculator(text, data, [*warnings, *model.recipe.remarks])
