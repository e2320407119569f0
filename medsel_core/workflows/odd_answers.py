"""A model's three answers can mean something else than they seem to, as on a code or on a count that is mostly 0."""

from medsel_core.methods.cut import answer_names
from medsel_core.outcomes.yes_no import Labels
from medsel_core.stats.diagnostic import ILL, UNDECIDED, WELL, ThreeByTwo
from medsel_core.wording import percent


def odd_answers(answers: ThreeByTwo, labels: Labels) -> list[str]:
    shares = {answer: answers.share_ill(answer) for answer, (ill, well) in answers.rows.items() if ill + well}
    if UNDECIDED not in shares or len(shares) == 1:
        return []
    names = answer_names(labels)
    notes = [
        f"None of these patients gets the answer “{names[answer]}”, so the model cannot rule {labels.ill} {way}."
        for answer, way in ((ILL, "in"), (WELL, "out"))
        if answer not in shares
    ]
    for safer, riskier in ((WELL, UNDECIDED), (UNDECIDED, ILL)):
        if safer in shares and riskier in shares and (shares[safer].low or 0) > (shares[riskier].high or 0):
            high, low = (shares[answer].alone.text(percent) for answer in (safer, riskier))
            notes.append(
                f"The answers are out of order: {labels.ill} was commoner after “{names[safer]}” ({high}) than after "
                f"“{names[riskier]}” ({low}). If a number is a code, read it as a category."
            )
    return notes
