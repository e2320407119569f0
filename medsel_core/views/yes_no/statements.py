"""A model of a yes/no outcome in sentences."""

from medsel_core.outcomes.yes_no import Labels
from medsel_core.validation.performance import Figures
from medsel_core.views.model.statements import holding_back, share_text, with_doubt
from medsel_core.wording import count, two_places


def trust(performance: Figures, labels: Labels, who: str = "In patients it had not seen") -> str:
    forced, answers = performance.forced, performance.answers
    sentence = (
        f"{who}, forced to say yes or no, it found {share_text(forced.sensitivity)} of those with "
        f"{labels.ill} and cleared {share_text(forced.specificity)} of the others; "
        f"AUC {performance.auc.text(two_places)}."
    )
    unmeasured = performance.unmeasured
    if unmeasured >= 0.5:
        about = "" if forced.counts_patients else "about "
        sentence += f" Those two shares leave out {about}{count(round(unmeasured))} who lacked its measurements."
    sentence += holding_back(answers.coverage, answers.decided.accuracy, 1 - (answers.coverage.value or 0) > 1e-9)
    return with_doubt(sentence, performance)
