"""A model of several classes in sentences."""

from medsel_core.outcomes.outcome import Labels
from medsel_core.validation.class_performance import ClassFigures
from medsel_core.views.model.statements import holding_back, share_text, with_doubt
from medsel_core.wording import count, percent, two_places

ABOUT_BANDS = (
    "The cuts give each grade about as often as it occurs, so the answer need not be the grade with the highest risk."
)


def trust(figures: ClassFigures, labels: Labels, who: str = "In patients it had not seen") -> str:
    forced, answers = figures.forced, figures.answers
    noun = "grade" if figures.ordered else "class"
    sentence = f"{who}, forced to name one {noun}, it was right in {share_text(forced.accuracy)}"
    if figures.ordered:
        sentence += (
            f" and within one grade in {share_text(forced.within(1))}; weighted kappa {forced.kappa.text(two_places)}"
        )
    sentence += f"; mean AUC {figures.auc.text(two_places)}."
    found = {k: forced.sensitivity(k).value for k in range(len(labels.levels))}
    shares = {k: share for k, share in found.items() if share is not None}
    if shares:
        worst = min(shares, key=shares.__getitem__)
        sentence += f" It was weakest on {labels.of_class(worst)}, of which it found {percent(shares[worst])}."
    if forced.undecided >= 0.5:
        sentence += f" Those shares leave out {count(round(forced.undecided))} who lacked its measurements."
    sentence += holding_back(answers.coverage, answers.accuracy, answers.undecided > forced.undecided)
    return with_doubt(sentence, figures)
