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
    page: str | None
    view: str  # the module in `views` that has its own `sections`
    main_setting: str  # the one that is explored first
    fewest_columns: int = 2
    has_card: bool = False  # it can be worked by hand

    @property
    def estimator(self) -> type[Classifier]:
        return resolve_name(f"medsel_core.methods.{self.home}")

    def check_card(self) -> None:
        if not self.has_card:
            raise InputError(
                "Only a cut-off, a panel, a points score, a rule set or a named regression can be worked from a card."
            )


_ALL = (
    Method(
        "cutoff",
        "Single marker",
        "Where should I cut this marker?",
        "An outcome and one measurement. You get a cut-off, and the range that is too close to call.",
        "cutoff:CutoffClassifier",
        "markers",
        "markers.view",
        "rule",
        fewest_columns=1,
        has_card=True,
    ),
    Method(
        "panel",
        "Marker panel",
        "Which few markers work best together?",
        "An outcome and several measurements. You get a short formula with its own cut-off.",
        "panel:PanelClassifier",
        "panels",
        "markers.panel",
        "max_markers",
        has_card=True,
    ),
    Method(
        "points",
        "Points score",
        "Which score can I add up at the bedside?",
        "An outcome and several measurements. You get a few bands, whole points and a table of risk.",
        "points:PointsClassifier",
        "points",
        "points.view",
        "max_measurements",
        has_card=True,
    ),
    Method(
        "rules",
        "Decision rules",
        "Which rules describe my patients?",
        "An outcome and several findings. You get a few IF-THEN rules that admit when they do not know.",
        "roughset:RoughSetClassifier",
        "rules",
        "rules.view",
        "beta",
        has_card=True,
    ),
    Method(
        "genetic",
        "Genetic network",
        "Which risk factors are worth collecting?",
        "An outcome and many candidate factors. You get the few that a neural network needs.",
        "geneticnet:GeneticNetClassifier",
        "risk_factors",
        "genetic.view",
        "q1",
    ),
    Method(
        "neurofuzzy",
        "Neuro-fuzzy network",
        "What do many measurements say about one patient?",
        "An outcome, and ideally several rows for each patient. You get soft rules and a vote for each patient.",
        "neurofuzzy:NeuroFuzzyClassifier",
        "neurofuzzy",
        "neurofuzzy.view",
        "mutation_rate",
    ),
    Method(
        "logistic",
        "Logistic regression",
        "Would the usual model do as well?",
        "An outcome and any measurements. It uses all of them, and is the yardstick on the Compare page.",
        "logistic:LogisticClassifier",
        None,
        "model.score",
        "rule",
        fewest_columns=1,
    ),
)
METHODS = {method.name: method for method in _ALL}
_COX = Method(
    "cox",
    "Cox regression",
    "Would the usual model do as well?",
    "A timed outcome and any measurements. It uses all of them, and is the yardstick on the Compare page.",
    "cox:CoxClassifier",
    None,
    "model.score",
    "rule",
    fewest_columns=1,
)
REGRESSION = Method(
    "regression",
    "Named regression",
    "What are the adjusted ratios, and does a marker add anything?",
    "An outcome, and the terms that you name. You get odds or hazard ratios, added value and a nomogram.",
    "regression:RegressionClassifier",
    "regression",
    "regression.model",
    "rule",
    fewest_columns=1,
    has_card=True,
)
# With those that serve one type of outcome only, or join a comparison only once their terms are named.
EVERY_METHOD = METHODS | {_COX.name: _COX, REGRESSION.name: REGRESSION}
MARGIN = 0.02  # of AUC, that a simpler model may give up and still be recommended


def find_method(name: str) -> Method:
    if name not in EVERY_METHOD:
        raise InputError(f"There is no method {name}; choose {listing(EVERY_METHOD, last='or')}.")
    return EVERY_METHOD[name]
