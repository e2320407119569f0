"""The new patients that a saved model scored, and its validation on them."""

from typing import Any

from medsel_core.scoring.answers import Scored
from medsel_core.scoring.frozen import FrozenModel
from medsel_core.views.blocks import Block, Caution, Lead, Note
from medsel_core.views.external.view import external_summary, external_view
from medsel_core.wording import listing, plural


def scored_view(scored: Scored, model: FrozenModel) -> list[Block]:
    """A validation leads, where there is one."""
    remarks: list[Block] = [*map(Caution, scored.cautions), *map(Note, scored.hints)]
    if scored.external is None:
        return [Lead(scored_sentence(scored)), *remarks]
    verdict, figures, *details = external_view(scored.external, model)
    return [verdict, figures, scored_sentence(scored), *remarks, *details]


def scored_sentence(scored: Scored) -> str:
    counts = [f"{n:,} “{decision}”" for decision, n in scored.rows["decision"].value_counts().items()]
    notes = scored.rows["note"][scored.rows["decision"].notna()]
    noted = int((notes != "").sum())
    return f"{plural(len(notes), 'row')} scored: {listing(counts)}; {noted:,} with a note."


def scored_summary(scored: Scored, model: FrozenModel) -> dict[str, Any]:
    return {
        "rows": int(scored.rows["decision"].count()),
        "decisions": scored.rows["decision"].value_counts().to_dict(),
        "external": scored.external and external_summary(scored.external, model),
        "notes": scored.notes,
    }
