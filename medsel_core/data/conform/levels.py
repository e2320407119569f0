"""One spelling for each level."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping

from medsel_core.data.cells.words import NO_RESULT, folded, tidy
from medsel_core.data.conform.scales import DIPSTICK


def _meanings(**words: str) -> dict[str, str]:
    return {word: meaning for meaning, spelt in words.items() for word in spelt.split()}


YES_NO = _meanings(
    yes="yes y true ja j oui si sí sì sim да д так tak evet igen ναι 是 はい",
    no="no n false nein non não nao нет н ні nie nee nej hayır nem όχι 否 いいえ",
)
_DIGITS = {"1": "yes", "0": "no"}
_POSITIVE_NEGATIVE = _meanings(
    positive="positive pos positiv positivo +ve", negative="negative neg negativ negativo -ve"
)
_PAIRS = (
    YES_NO,
    _meanings(
        male="male m man männlich masculino homme hombre м муж мужской",
        female="female f woman w weiblich femenino femme mujer ж жен женский",
    ),
    _POSITIVE_NEGATIVE,
    _meanings(left="left l lt", right="right r rt"),
)
_STAGE = re.compile(r"[ivx]+[a-d]?")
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
    words = {} if known else _words_for_initials(uses)  # a new patient's M may be a word that training never saw
    for initial, word in words.items():
        uses[word] += uses.pop(initial)
    synonyms = _synonyms(uses, with_digits and are_yes_and_no(counts))

    def merit(text: str) -> tuple[bool, int, int]:
        return keys[text] not in _DIGITS, counts[text], len(keys[text])

    chosen: dict[object, str] = {}
    in_full = {text: words.get(key, key) for text, key in keys.items()}
    meaning = {text: synonyms.get(word) or _plain(word) for text, word in in_full.items()}
    for text in (*known, *sorted(counts, key=merit, reverse=True)):
        chosen.setdefault(meaning[text], text)
    exact = {keys[text]: text for text in reversed(list(known))}
    return {text: text if text in known else exact.get(keys[text], chosen[meaning[text]]) for text in counts}


def _key(text: str) -> str:
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", folded(tidy(text)))


def _plain(key: str) -> str:
    """A Latin word as it is typed in haste: without its accents, and without a space or hyphen."""
    letters = re.sub("[\u0300-\u036f ]", "", unicodedata.normalize("NFD", key))
    is_word = letters.isascii() and letters.isalpha() and len(letters) > 2
    return letters if is_word else key


def _words_for_initials(keys: Collection[str]) -> dict[str, str]:
    """In any language: lone letters stand for words, if each begins exactly one of the column's words."""
    words = [key for key in keys if key.isalpha() and len(key) > (1 if key in YES_NO else 2)]
    words = [word for word in words if not (NO_RESULT.fullmatch(word) or _STAGE.fullmatch(word))]
    answers = list({(word[0], YES_NO.get(word, _plain(word))): word for word in words}.values())
    begun = {key: [word for word in answers if word[0] == key] for key in keys if len(key) == 1 and key.isalpha()}
    is_a_pattern = len(begun) > 1 or len(answers) == 2
    if not is_a_pattern or any(len(each) != 1 for each in begun.values()):
        return {}
    return {initial: each[0] for initial, each in begun.items()}


def _synonyms(uses: Counter[str], with_digits: bool) -> Mapping[str, object]:
    """Short forms join only where most cells are of one pair, since elsewhere M or N may stand for anything."""
    answers = {key: n for key, n in uses.items() if key in DIPSTICK or not NO_RESULT.fullmatch(key)}
    scales: list[Mapping[str, object]] = [YES_NO | _DIGITS] if with_digits else [*_PAIRS]
    if any(key.endswith("+") and key != "+" for key in answers):
        scales.insert(0, DIPSTICK)
    elif "+" in answers:  # without it, a dash is no result
        scales.insert(0, _POSITIVE_NEGATIVE | {"+": "positive", "-": "negative"})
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
