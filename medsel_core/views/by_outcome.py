"""The one place where the type of an outcome picks its wording, tables and figures.

A new type adds a module that has the functions of `OutcomeViews`, as `yes_no.view` does, and lines in `_MODULES`.
"""

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol

from medsel_core.outcomes.classes import Classes
from medsel_core.outcomes.timed import Timed
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.validation.class_performance import ClassFigures
from medsel_core.validation.performance import Figures
from medsel_core.views.blocks import Block, Section

if TYPE_CHECKING:
    import pandas as pd

    from medsel_core.scoring.external import ExternalValidation
    from medsel_core.scoring.frozen import FrozenModel
    from medsel_core.workflows.compare import Comparison
    from medsel_core.workflows.result import Result

# A saved model keeps no outcomes, so the type of its figures stands for them.
_MODULES = {
    YesNo: "yes_no.view",
    Timed: "timed.view",
    Figures: "yes_no.view",
    Classes: "classes.view",
    ClassFigures: "classes.view",
}


class OutcomeViews(Protocol):
    def trust(self, figures: Any, labels: Any, who: str = ...) -> str:
        """How well a model did, in a sentence that opens with `who`."""

    def at_a_glance(self, result: Result) -> list[Block]:
        """What stands under the answer: the trust sentence and the tiles."""

    def sections(self, result: Result) -> list[Section]:
        """Every figure of merit, and its curves."""

    def card_trust(self, model: FrozenModel) -> list[Block]:
        """The part of a bedside card that says how far to trust it."""

    def external(self, validation: ExternalValidation, model: FrozenModel) -> list[Block]:
        """What follows the sentence on an external validation."""

    def compared(self, comparison: Comparison) -> tuple[Sequence[Block], Sequence[Section]]:
        """What joins the overview of a comparison, and further sections."""

    def subgroup_table(self, comparison: Comparison, column: str) -> pd.DataFrame:
        """Held-out figures within each level of a column."""

    def calibration_summary(self, result: Result) -> dict[str, Any]:
        """The validated calibration as JSON."""

    def own_summary(self, result: Result) -> dict[str, Any]:
        """What the outcome adds to a result's JSON."""

    def summary(self, figures: Any) -> dict[str, Any]:
        """The figures as JSON."""


def views_for(outcome_or_figures: object) -> OutcomeViews:
    module = next(_MODULES[kind] for kind in type(outcome_or_figures).__mro__ if kind in _MODULES)
    return import_module(f"medsel_core.views.{module}")


def by_class(figures: object, texts: Sequence[str]) -> str:
    """A figure of each of the outcome's questions, in one cell."""
    if not isinstance(figures, ClassFigures):
        return texts[0]
    return "; ".join(f"{name}: {text}" for name, text in zip(figures.names, texts, strict=True))
