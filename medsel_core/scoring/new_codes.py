"""What a new file's codes are taken to mean, going by the training file, until the user says otherwise."""

import re
from collections.abc import Mapping, Set

from medsel_core.data.cells.words import folded
from medsel_core.data.cohort.roles import YES_NO
from medsel_core.data.conform.levels import spellings
from medsel_core.data.dictionary.cleaning import ColumnCleaning
from medsel_core.wording import as_text

AS_MISSING = ""
IN_DOUBT = " (in doubt)"  # after a level, so that the model does not take it for its own
_TRUTHS = {word: code for pair in YES_NO for word, code in zip(pair, "10", strict=True)}


def is_code(level: str) -> bool:
    return bool(re.fullmatch(r"-?\d+(\.0+)?", level))


def presumed_levels(earlier: ColumnCleaning, now: ColumnCleaning, found: Set[str]) -> dict[str, str]:
    """Codes keep their meaning only if all of them fit: one foreign code may mean that the others have shifted too."""
    labels, known = dict(earlier.labels), set(earlier.levels)
    declared = {folded(text) for code in earlier.missing for text in (code, labels.get(code, code))}
    gap_codes = {code for code, label in labels.items() if folded(label) in declared}
    gaps = {old: AS_MISSING for old in found - known if old in gap_codes or folded(old) in declared}
    named = {name: level for name, level in labels.items() if not is_code(name)}
    has_other_words = any(level in known and _TRUTHS.get(folded(name)) != level for name, level in named.items())
    words = {} if has_other_words else _yes_and_no(found - known, known, now)
    own = {label: code for code, label in now.labels if code != label and label in found}

    spelt = spellings(dict.fromkeys(labels.values(), 1), earlier.levels)
    level_of = {level: level for level in known - set(spelt.values())}
    level_of |= {code: spelt[label] for code, label in labels.items() if code not in gap_codes}
    written = {own.get(old, old) for old in found}
    gaps = {old: AS_MISSING for old in gaps if old in own or not _may_be_shifted(old, level_of.keys(), written)}
    rest = found - gaps.keys()
    if own:
        bare = set(filter(is_code, rest - own.keys()))
        meant = {own[label]: named.get(label, _TRUTHS.get(folded(label))) for label in rest & own.keys()}
        doubted = bare & known if not bare <= known or _labels_disagree(meant, known, written) else set()
        return words | named | gaps | {old: old + IN_DOUBT for old in doubted}

    are_codes, are_labels = rest <= level_of.keys(), rest <= {*known, *spelt.values()}
    if are_codes != are_labels:
        return level_of | gaps if are_codes else gaps
    doubted = {old for old in rest & known if level_of.get(old, old) != old}  # "1" can be both a code and a label
    if any(map(is_code, rest - known)):
        doubted |= set(filter(is_code, rest & known))
    return words | gaps | {old: old + IN_DOUBT for old in doubted}


def _labels_disagree(meant: Mapping[str, str | None], known: Set[str], written: Set[str]) -> bool:
    """Whether a labelled code means another of the model's codes, or stands where a shift would put one."""
    return any(
        meaning != code if meaning in known else code not in known and _may_be_shifted(code, known, written)
        for code, meaning in meant.items()
    )


def _yes_and_no(words: Set[str], known: Set[str], now: ColumnCleaning) -> dict[str, str]:
    """Yes, True and Y are the model's yes, or its 1. A bare 1 says nothing, as it may be the first of 1 and 2."""
    answers = {_TRUTHS.get(folded(level)): level for level in known}
    # A file that labels its 0 as yes may share that habit with the training file.
    is_reversed = "0" in known and any(code == "0" and _TRUTHS.get(folded(label)) == "1" for code, label in now.labels)
    if len(known) != 2 or set(answers) != {"0", "1"} or is_reversed:
        return {}
    return {word: answers[_TRUTHS[folded(word)]] for word in words if folded(word) in _TRUTHS and not is_code(word)}


def _may_be_shifted(gap: str, codes: Set[str], found: Set[str]) -> bool:
    """Where 0 and 1 were answers and 2 was missing, a file of 1 and 2 may hold no gap at all."""
    return is_code(gap) and not codes <= found and any(as_text(float(gap) + step) in codes for step in (-1, 1))
