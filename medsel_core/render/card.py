"""The bedside card: one printed page, from which a model's decision can be reached by hand."""

from collections.abc import Sequence
from math import ceil

from medsel_core.errors import InputError
from medsel_core.render.html import Bullets, Code, Grid, Lead, Sections, render
from medsel_core.scoring.external import ExternalValidation
from medsel_core.scoring.frozen import FrozenModel
from medsel_core.views.model import statements
from medsel_core.wording import listing, percent, plural

_PAGE_HEIGHT, _PAGE_WIDTH = 690, 500  # points that both A4 and US Letter offer
_FIXED_LINES = 20  # headings, margins, the table and the footer


def card(model: FrozenModel, external: Sequence[ExternalValidation] = ()) -> bytes:
    origin, labels = model.derivation, model.labels
    model.method.check_card()
    if origin is None:
        raise InputError("A bedside card needs a validated model, and one that was saved from Python is not.")
    kind = "Held out, with choices set by hand" if origin.was_set_by_hand else "Cross-validated"
    derived = (
        f"Derived from {plural(origin.patients, 'patient')} in {origin.table}, of whom {origin.cases:,} "
        f"({percent(origin.cases / origin.patients)}) had {labels.ill}. Use it only for patients like those, measured "
        f"the same way and in the same units. {origin.credit}"
    )
    features = model.predictor.features
    rule = model.predictor.lines(labels)
    fewest = model.predictor.fewest_known
    needs = (
        f"It uses {listing(model.predictor.names, most=30) or 'no measurement'}. "
        f"With {f'fewer than {fewest}' if fewest > 1 else 'none'} of these known, the answer is undecided."
    )
    if categories := [f"{f.name}: {listing(f.answers, 30, 'or')}" for f in features if f.answers]:
        needs += f" It is also undecided for any category but these ({'; '.join(categories)})."
    trust = statements.trust(origin.validated, labels)
    outside = [" ".join([statements.external_sentence(each, labels), *each.notes]) for each in external]
    outside = outside or ["Not validated externally."]
    warning = (
        [] if origin.validated.beats_chance else ["Not shown to be better than chance: do not use it for patients."]
    )
    sections: Sections = {
        "": [*map(Lead, warning), derived],
        "The rule": [Code(rule), needs],
        "How far to trust it": [
            trust,
            Grid(
                f"{kind}: patients by answer, averaged over the repeats, with 95% intervals",
                statements.answers_table(origin.validated, labels),
            ),
            "The shares hold only where the outcome is as common as it was here.",
            *map(Lead, outside),
            Bullets(origin.cautions),
        ],
    }
    points = _type_size([*warning, derived, *rule, needs, trust, *outside, *origin.cautions])
    return render("card.html", title=f"{model.method.title}: {labels.ill}", sections=sections, points=points)


def _type_size(texts: list[str]) -> float:
    """The largest that keeps the card on one page. A wide character, as in Chinese, counts double."""
    widths = [sum(2 if ord(letter) >= 0x2E80 else 1 for letter in text) for text in texts]
    for points in (11, 10, 9, 8, 7):
        lines = _FIXED_LINES + sum(ceil(width * 0.6 * points / _PAGE_WIDTH) for width in widths)
        if lines * 1.4 * points <= _PAGE_HEIGHT:
            return points
    raise InputError("This model is too long for one readable page; make it smaller, or use the report.")
