"""A model of several classes in sentences."""

from medsel_core.arrays import Floats
from medsel_core.outcomes.outcome import Labels
from medsel_core.stats.diagnostic import UNDECIDED
from medsel_core.stats.estimate import Estimate
from medsel_core.validation.class_performance import ClassFigures
from medsel_core.wording import count, listing, percent, two_places

_MOST_PAIRS = 3
ABOUT_BANDS = (
    "The cuts give each grade about as often as it occurs, so the answer need not be the grade with the highest risk."
)
METHODS = {
    "classes": (
        "The outcome had several classes. Panels and regressions were multinomial models on one set of measurements, "
        "with a ridge unless the terms were named; the panel's were chosen by forward selection. Rules came from one "
        "decision table, and each voted for its class. Any other method made one model for each class against the "
        "rest. The AUC is the mean over the classes, each against the rest."
    ),
    "grades": (
        "The outcome had ordered grades. Marker, panel, points, rules and regression each gave one score, with risks "
        "by proportional odds and a cut between neighbours at which each grade is given about as often as it occurs. "
        "The networks made one model for each grade against the rest. The AUC is the mean over the grades, each "
        "against the rest, and kappa has quadratic weights."
    ),
}


def confusion_sentence(figures: ClassFigures, labels: Labels) -> str:
    """The pairs that are confused at least half as often as the worst."""
    pairs = figures.forced.confused()[:_MOST_PAIRS]
    if not pairs:
        return "No two classes were confused."
    named = [
        f"{labels.of_class(a)} with {labels.of_class(b)} ({percent(share)}{'' if k else ' of their patients'})"
        for k, (a, b, share) in enumerate(pairs)
        if share >= pairs[0][2] / 2
    ]
    return f"It most often confuses {listing(named)}."


def _share(estimate: Estimate) -> str:
    return "an undefined share" if estimate.value is None else percent(estimate.value)


def trust(figures: ClassFigures, labels: Labels, who: str = "In patients it had not seen") -> str:
    forced, answers = figures.forced, figures.answers
    noun = "grade" if figures.ordered else "class"
    sentence = f"{who}, forced to name one {noun}, it was right in {_share(forced.accuracy)}"
    if figures.ordered:
        sentence += (
            f" and within one grade in {_share(forced.within(1))}; weighted kappa {forced.kappa.text(two_places)}"
        )
    sentence += f"; mean AUC {figures.auc.text(two_places)}."
    found = {k: forced.sensitivity(k).value for k in range(len(labels.levels))}
    if shares := {k: share for k, share in found.items() if share is not None}:
        worst = min(shares, key=shares.__getitem__)
        sentence += f" It was weakest on {labels.of_class(worst)}, of which it found {percent(shares[worst])}."
    if forced.undecided >= 0.5:
        sentence += f" Those shares leave out {count(round(forced.undecided))} who lacked its measurements."
    undecided, right = 1 - (answers.coverage.value or 0), answers.accuracy.value
    if right is None:
        sentence += " Allowed to hold back, it decided nobody."
    elif undecided > 1e-9:
        sentence += f" Allowed to leave {percent(undecided)} undecided, it was right in {percent(right)} of the rest."
    return sentence if figures.beats_chance else f"{sentence} That is not shown to be better than chance."


def class_sentence(verdict: int, risks: Floats, labels: Labels) -> str:
    """For one patient."""
    answer = "Undecided" if verdict == UNDECIDED else f"The model says: {labels.of_class(verdict)}"
    shares = listing(f"{percent(risk)} for {labels.of_class(k)}" for k, risk in enumerate(risks))
    return f"{answer}. Among patients like those it was made from, the risk would be {shares}."
