"""A saved model, the new patients that it scored, and its validation on them."""

from typing import Any

from medsel_core.scoring.answers import Scored
from medsel_core.scoring.external import ExternalValidation
from medsel_core.scoring.frozen import FrozenModel
from medsel_core.views.blocks import Block, Caution, Lead
from medsel_core.views.by_outcome import views_for
from medsel_core.wording import listing, plural


def scored_view(scored: Scored, model: FrozenModel) -> list[Block]:
    return [
        Lead(scored_sentence(scored)),
        *map(Caution, scored.cautions),
        *(external_view(scored.external, model) if scored.external else ()),
    ]


def external_view(external: ExternalValidation, model: FrozenModel) -> list[Block]:
    return [Lead(external_sentence(external, model)), *views_for(external.outcomes).external(external, model)]


def external_sentence(external: ExternalValidation, model: FrozenModel) -> str:
    outcomes = external.outcomes
    caveat = "This counts as external only if none of these patients helped to make the model."
    who = f"In external validation on {external.table} ({plural(outcomes.patients, 'patient')}, {outcomes.cases:,} ill)"
    return f"{views_for(outcomes).trust(external.performance, model.labels, who)} {caveat}"


def scored_sentence(scored: Scored) -> str:
    counts = [f"{n:,} “{decision}”" for decision, n in scored.rows["decision"].value_counts().items()]
    notes = scored.rows["note"][scored.rows["decision"].notna()]
    noted = int((notes != "").sum())
    return f"{plural(len(notes), 'row')} scored: {listing(counts)}; {noted:,} with a note."


def scored_summary(scored: Scored) -> dict[str, Any]:
    external = scored.external
    line = {"calibration_intercept": external.intercept, "calibration_slope": external.slope} if external else {}
    return {
        "rows": int(scored.rows["decision"].count()),
        "decisions": scored.rows["decision"].value_counts().to_dict(),
        "external": external
        and views_for(external.outcomes).summary(external.performance)
        | line
        | {"patients": external.outcomes.patients},
        "notes": scored.notes,
    }
