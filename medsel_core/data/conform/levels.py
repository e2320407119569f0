"""One spelling for each level."""

import re
from collections import Counter
from collections.abc import Collection, Mapping

from medsel_core.data.cells.words import NO_RESULT, folded, tidy
from medsel_core.data.conform.scales import DIPSTICK


def _meanings(**words: str) -> dict[str, str]:
    return {word: meaning for meaning, spelt in words.items() for word in spelt.split()}


YES_NO = _meanings(yes="yes y true ja j oui si sí sim да д так tak", no="no n false nein non não нет н ні nie nee")
_DIGITS = {"1": "yes", "0": "no"}
_PAIRS = (
    YES_NO,
    _meanings(
        male="male m man männlich masculino homme hombre м муж мужской",
        female="female f woman w weiblich femenino femme mujer ж жен женский",
    ),
    _meanings(positive="positive pos positiv positivo +ve", negative="negative neg negativ negativo -ve"),
    _meanings(left="left l lt", right="right r rt"),
)
_GENOTYPE = re.compile(r"([a-z])\1")


def spellings(counts: Mapping[str, int], known: Collection[str] = (), with_digits: bool = False) -> dict[str, str]:
    """Each text's level: a `known` spelling of it if there is one, else the commonest.

    `with_digits`, 1 and 0 join the yes and no that stand beside them.
    """
    keys = {text: _key(text) for text in (*known, *counts)}
    if any(_GENOTYPE.fullmatch(key) and text.istitle() and key.upper() in keys for text, key in keys.items()):
        return {text: text for text in counts}  # AA, Aa and aa differ
    uses: Counter[str] = Counter()
    for text, n in counts.items():
        uses[keys[text]] += n
    synonyms = _synonyms(uses, with_digits and are_yes_and_no(counts))

    def merit(text: str) -> tuple[bool, int, int]:
        return keys[text] not in _DIGITS, counts[text], len(keys[text])

    chosen: dict[object, str] = {}
    meaning = {text: synonyms.get(key, key) for text, key in keys.items()}
    for text in (*known, *sorted(counts, key=merit, reverse=True)):
        chosen.setdefault(meaning[text], text)
    exact = {keys[text]: text for text in reversed(list(known))}
    return {text: text if text in known else exact.get(keys[text], chosen[meaning[text]]) for text in counts}


def _key(text: str) -> str:
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", folded(tidy(text)))


def _synonyms(uses: Counter[str], with_digits: bool) -> Mapping[str, object]:
    """Short forms join only where most cells are of one pair, since elsewhere M or N may stand for anything."""
    answers = {key: n for key, n in uses.items() if key in DIPSTICK or not NO_RESULT.fullmatch(key)}
    scales: list[Mapping[str, object]] = [YES_NO | _DIGITS] if with_digits else [*_PAIRS]
    if any(key.endswith("+") and key != "+" for key in answers):
        scales.insert(0, DIPSTICK)
    for scale in scales:
        if sum(n for key, n in answers.items() if key in scale) > 0.6 * sum(answers.values()):
            return scale
    return {}


def are_yes_and_no(texts: Collection[str]) -> bool:
    """Words, with no number but 1 and 0 beside them."""
    keys = set(map(_key, texts))
    return bool(keys & YES_NO.keys()) and all(key in _DIGITS for key in keys if key[:1].isdecimal())


def strays_beside_a_pair(counts: Mapping[str, int]) -> tuple[list[str], list[str]]:
    """If the levels are a usual pair, such as yes and no: those two, and the others that look like no answer."""
    rare = max(1, sum(counts.values()) // 50)
    for pair in _PAIRS:
        both = [level for level in counts if _key(level) in pair]
        if len({pair[_key(level)] for level in both}) == len(both) == 2:
            others = [level for level in counts if level not in both]
            if sum(counts[level] for level in both) > sum(counts[level] for level in others):
                return both, [level for level in others if NO_RESULT.fullmatch(level) or counts[level] <= rare]
    return [], []
