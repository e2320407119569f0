"""The classifiers that medsel offers. Pages, commands and files find a method here."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from medsel_core.errors import InputError
from medsel_core.wording import listing

if TYPE_CHECKING:
    from medsel_core.methods.classifier import Classifier


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    question: str
    needs: str
    home: str  # a name, not a class, so that the first page does not wait for scikit-learn
    page: str
    figures: str  # the module in `figures` that has its `report_figures`
    fewest_columns: int = 2

    @property
    def estimator(self) -> type["Classifier"]:
        return resolve_name(f"medsel_core.methods.{self.home}")


_ALL = (
    Method(
        "cutoff",
        "Single marker",
        "Where should I cut this marker?",
        "An outcome and one measurement. You get a cut-off, and the range that is too close to call.",
        "cutoff:CutoffClassifier",
        "markers",
        "score",
        fewest_columns=1,
    ),
    Method(
        "panel",
        "Marker panel",
        "Which few markers work best together?",
        "An outcome and several measurements. You get a short formula with its own cut-off.",
        "panel:PanelClassifier",
        "panels",
        "score",
    ),
    Method(
        "rules",
        "Decision rules",
        "Which rules describe my patients?",
        "An outcome and several findings. You get a few IF-THEN rules that admit when they do not know.",
        "roughset:RoughSetClassifier",
        "rules",
        "rules",
    ),
)
METHODS = {method.name: method for method in _ALL}


def find_method(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"There is no method {name}; choose {listing(METHODS, last='or')}.")
    return METHODS[name]
