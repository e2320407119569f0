"""Read a view as a document would."""

from medsel_core.views.blocks import Figure, unfolded
from medsel_core.views.model.view import model_view


def charts(result, *sections):
    """The drawn figures of these sections of a model's view, by title."""
    chosen = [block for block in model_view(result) if getattr(block, "title", None) in sections]
    return {block.title: block.draw() for block in unfolded(chosen) if isinstance(block, Figure)}
