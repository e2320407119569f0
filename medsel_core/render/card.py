"""The bedside card: one printed page, from which a model's decision can be reached by hand."""

from collections.abc import Sequence

from medsel_core.errors import InputError
from medsel_core.render.html import html_bytes
from medsel_core.render.reports import sectioned
from medsel_core.scoring.external import ExternalValidation
from medsel_core.scoring.frozen import FrozenModel
from medsel_core.views.blocks import Block, Bullets, Document, Lead, Printed, Table
from medsel_core.views.model import statements
from medsel_core.wording import listing, percent, plural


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
    sections: dict[str, list[Block]] = {
        "": [*map(Lead, warning), derived],
        "The rule": [Printed(rule), needs],
        "How far to trust it": [
            trust,
            Table(
                f"{kind}: patients by answer, averaged over the repeats, with 95% intervals",
                statements.answers_table(origin.validated, labels),
            ),
            "The shares hold only where the outcome is as common as it was here.",
            *map(Lead, outside),
            Bullets(origin.cautions),
        ],
    }
    return html_bytes(Document(f"{model.method.title}: {labels.ill}", sectioned(sections), one_page=True))
