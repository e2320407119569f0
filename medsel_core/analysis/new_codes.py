"""The training file had labelled codes, and a new file may hold the codes alone."""

from medsel_core.data.cleaning import ColumnCleaning
from medsel_core.data.reading.levels import spellings
from medsel_core.data.reading.words import folded

AS_MISSING = ""


def labels_of_codes(earlier: ColumnCleaning, now: ColumnCleaning, found: set[str]) -> dict[str, str]:
    """Only if all that is `found` fits: one foreign code may mean that the others have shifted too."""
    labels, declared = dict(earlier.labels), set(map(folded, earlier.missing))
    if not labels or found & {label for code, label in now.labels if code != label}:
        return {}
    are_codes = found <= {*labels, *(set(earlier.levels) - set(labels.values()))}
    if are_codes == (found <= {*labels.values(), *earlier.levels}):  # "1" can be both a code and a label
        either = {code for code in labels.values() if labels.get(code, code) != code}
        return {code: f"{code} (code or label?)" for code in either & found}
    if not are_codes:
        return {}
    spelt = spellings(dict.fromkeys(labels.values(), 1), earlier.levels)
    return {code: AS_MISSING if folded(label) in declared else spelt[label] for code, label in labels.items()}
