"""Tell measurements from codes, free text and identifiers, by a column's name and values."""

import re
from collections.abc import Sequence

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.data.dictionary.record_numbers import are_record_numbers
from medsel_core.data.overrides import Kind

MOST_LEVELS = 30
_PERSON = r"patient|pat|pt|subject|subj|participant|person|record|study|case"
PATIENT_NAME = re.compile(
    rf"(({_PERSON})[\W_]*(id|no|nr|num|number|code)|(nhs|hospital|chart)[\W_]*(no|nr|number)"
    r"|((patient|pt|subject|participant|full)(.s)?[\W_]*)?name|фио|піб|patient|subject|participant|recording|id|pid|mrn)\W*",
    re.I,
)


def naming(words: str) -> re.Pattern[str]:
    """Finds any of `words` as a whole word of a column's name, where digits and underscores also part words."""
    return re.compile(rf"(?<![^\W\d_])(?:{words})(?![^\W\d_])", re.I)


_IDENTIFIER = naming(
    r"id|mrn|ssn|(?:first|last|sur|file)?name|initials|(?:tele)?phone|e-?mail|address|street|zip|postcode|фио|піб"
    r"|(?:nhs|hospital|chart|record|accession|serial|sample)[\W_]*(?:no|nr|number)|^(?:no|nr|#|№|record)\.?$"
)
_MEASURED = naming(r"age|score|days?|weeks?|months?|years?|count|level|dose|weight|height|rate|mm|cm|kg|mg|ml|ms")
_CODED = re.compile(r"race|ethnicity|site|cent(er|re)|region|(blood|marital)[\W_]*(group|type|status)", re.I)
_REMARK = naming(r"comments?|notes?|remarks?")


def kind_of_numbers(name: str, values: Floats) -> Kind:
    """`values` has no gaps."""
    if not len(values) or values[0] % 1 or (values % 1).any():
        return "number"
    distinct = len(np.unique(values))
    if _is_named_identifier(name, distinct, len(values)):
        return "identifier"
    if are_record_numbers(values):
        return "identifier"
    return "category" if 2 < distinct <= MOST_LEVELS and _CODED.fullmatch(name) else "number"


def kind_of_words(name: str, distinct: Sequence[str], filled: int) -> Kind:
    if name == "redcap_event_name":
        return "category"
    if _is_named_identifier(name, len(distinct), filled):
        return "identifier"
    spaces = np.array([text.count(" ") for text in distinct[:1000]])
    seldom_repeats = len(distinct) > filled / 2
    if seldom_repeats and (_REMARK.search(name) or spaces.mean() > 5):
        return "text"
    if len(distinct) <= MOST_LEVELS and (len(distinct) < 8 or not seldom_repeats):
        return "category"
    return "text" if (spaces > 0).mean() > 0.5 else "identifier"


def names_a_person(name: str) -> bool:
    """By the name alone, as for `Record no` or `Phone`."""
    return bool(PATIENT_NAME.fullmatch(name) or (_IDENTIFIER.search(name) and not _MEASURED.search(name)))


def _is_named_identifier(name: str, distinct: int, filled: int) -> bool:
    if PATIENT_NAME.fullmatch(name):  # with two values, "patient" may be the diagnosis
        return distinct > 2 or distinct == filled
    return distinct > filled / 2 and names_a_person(name)
