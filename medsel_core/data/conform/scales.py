"""The order of usual answers: grades, dipsticks, titres, acuities and numbered bands."""

import re
from collections.abc import Callable, Collection

from medsel_core.data.cells.words import UNIT, folded
from medsel_core.data.time_order import days_in

Rank = tuple[float, ...]


def _ranks(scale: str) -> dict[str, Rank]:
    """A scale runs from low to high; "|" joins words of one rank."""
    return {word: (rank,) for rank, words in enumerate(scale.split(",")) for word in words.split("|")}


_NEGATIVE = (
    "-|–|(-)|0|neg|negative|negativ|negativo|negativa|négatif|negatif|negatief|ujemny|nil|none|absent|ausente"
    "|отр|отриц|отрицательно|нет|阴性|陰性|음성"
)
DIPSTICK = _ranks(
    f"{_NEGATIVE},trace|traces|tr|scant|scanty|rare|occasional|spur|spuren|trazas|tracce|traços|ślad|eser|следы|±|+/-"
    "|+-|(+),+|1+|+1,++|2+|+2,+++|3+|+3,++++|4+|+4"
)
_WORDS = [
    _ranks(scale)
    for scale in (
        "none|no|nil|absent|normal,minimal|trace|trivial,slight|mild,moderate,marked|severe,"
        "very severe|critical|extreme",
        "none,very low,low,medium|mid|moderate|intermediate|normal|average,high,very high",
        "kein|keine,leicht|gering|niedrig,mittel|mäßig|mässig|mittelschwer,schwer|stark|hoch",
        "aucun|aucune|absent,léger|légère|faible,modéré|modérée|moyen,sévère|élevé",
        "ninguno|ninguna|nenhum|nenhuma|nessuno|nessuna|ausente|assente,leve|lieve|bajo|baixo|basso,"
        "moderado|moderada|moderato|moderata|medio|médio,grave|severo|severa|intenso|intensa|alto",
        "geen,licht|mild|laag,matig,ernstig|hoog",
        "brak,łagodny|lekki,umiarkowany,ciężki|silny",
        "yok,hafif,orta,şiddetli|ağır",
        "无,轻|轻度|軽度,中|中度|中等度,重|重度",
        "nie,selten,manchmal|gelegentlich,oft|häufig,immer",
        "nunca,rara vez,a veces,a menudo,siempre",
        "alert,voice|verbal,pain,unresponsive",
        "нет,легкая|лёгкая|низкий,средняя|умеренная|средний,тяжелая|тяжёлая|высокий",
        "strongly disagree,disagree,somewhat disagree,neutral|undecided|neither agree nor disagree,somewhat "
        "agree,agree,strongly agree",
        "very dissatisfied,dissatisfied,neutral,satisfied,very satisfied",
        "never,rarely|seldom,occasionally,sometimes,often|frequently,usually|very often,always",
        "never,yearly,monthly,weekly,daily",
        "not at all,a little|slightly,somewhat|moderately,quite a bit,very much|extremely",
        "very poor,poor,fair,good,very good,excellent",
        "much worse,worse,unchanged|same|no change,better|improved,much better|much improved",
        "never,former|ex,current",
        "underweight,normal,overweight,obese",
        f"{_NEGATIVE},trace|scant|scanty|rare,small|few,medium|moderate|mod,large|many",
        f"{_NEGATIVE},equivocal|borderline,weak|weak positive|weakly positive,"
        "moderate|positive,strong|strongly positive",
        "well,moderately|moderate,poorly|poor,undifferentiated",
    )
]
_ROMAN = {numeral: n for n, numeral in enumerate(("i", "ii", "iii", "iv", "v", "vi"), 1)}
_QUALIFIER = re.compile(
    r"^(stage|stadium|stade|estadio|стадия|степень|grade?|grado|class|nyha|asa|killip|ecog|who|mrs|ckd|cin|gold|figo"
    r"|(bi|pi|ti) ?rads)( class| stage| grade)? ?(?=\d|[iv]+[a-d]?\d?$)|^([gf]|[cp]?[tn])(?=\d[a-d]?$)"
)
_SUFFIX = re.compile(r" (risk|pain|smoker|differentiated|degree|степень|стадия|ст)$")
_GRADE = re.compile(r"(\d|[iv]+) ?([a-d]?)(\d?)")
_BAND = re.compile(r"(<=?|≤|under |less than |>=?|≥|over |more than )? ?(\d+(?:[.,]\d+)?)(?![\d/:])(?: ?\+ ?(\d)$)?")
_PLUSES = re.compile(
    r"(?:[^\W\d_]+\.? ?)?\(?(\d ?\+|\+\d|\++)\)?(?: ?\(.*\)| [^\W\d_]+)?|(\d) (?:croix|cruz|cruces|plus)"
)
_TITRE = re.compile(r"([<>≤≥]?)=? ?1 ?[:/] ?(\d+)")
_ACUITY = re.compile(r"([<>]?) ?(20|6|3|1|2) ?/ ?(\d+(?:[.,]\d)?)(?: ?[-+]\d)?")
_LOW_VISION = _ranks("cf|fc|counting fingers|count fingers,hm|hand motion|hand movements,lp|pl,nlp|npl")
_OUT_OF = re.compile(r"(\d\d?) ?/ ?([456]|1[05])")
_A_DATE = re.compile(r"[^\W\d_]\.?[ -](19|20)\d\d$")
_SIDE = {"": 0, "<": -1, "≤": -1, "u": -1, "l": -1}


def usual_order(levels: Collection[str]) -> list[str] | None:
    """Lowest first, if there are three or more and all have a place of their own on one scale."""
    if len(levels) < 3:
        return None
    words = {level: _word(level) for level in levels}
    for rank_of in _SCALES:
        ranks = {level: rank_of(word) for level, word in words.items()}
        if len(set(ranks.values()) - {None}) == len(levels) and not _are_bare_codes(levels):
            return None if _mix_units(words.values()) else sorted(levels, key=lambda level: ranks[level] or ())
    return None


def scale_among(levels: Collection[str]) -> list[str]:
    """The most of `levels` that make a scale, lowest first; or none."""
    words = {level: _word(level) for level in levels}
    named = [*_SCALES[:-1], lambda word: None if re.search(r"[^\W\d_]", word) else _band(word)]
    candidates = ([level for level in levels if rank_of(words[level]) is not None] for rank_of in named)
    return max((usual_order(each) or [] for each in candidates), key=len)


def are_titres(texts: Collection[str]) -> bool:
    """1:20, 1:40 and 1:80 double. Durations do not."""
    ratios = [text for text in texts if re.search(r"\d ?: ?\d", text)]
    titres = [_TITRE.fullmatch(text) for text in ratios]
    dilutions = [int(titre[2]) for titre in titres if titre]
    if not dilutions or len(dilutions) < len(ratios) or not min(dilutions):
        return False
    return max(dilutions) >= 60 or all((each / min(dilutions)) in (1, 2, 4, 8, 16, 32) for each in dilutions)


def _word(level: str) -> str:
    return _SUFFIX.sub("", folded(level).replace("_", " "))


def _are_bare_codes(levels: Collection[str]) -> bool:
    return all(re.fullmatch(r"[\d., ]+", level) for level in levels)


def _mix_units(words: Collection[str]) -> bool:
    """As 500 mg and 1 g do. Lengths of time can be compared, but a bare m may be minutes or months."""
    matches = (re.search(r"\d ?([^\W\d_]+)\b", word) for word in words)
    after_numbers = {found[1] for found in matches if found}
    units = [word for word in after_numbers if UNIT.fullmatch(word) or days_in(word)]
    return len({"time" if unit != "m" and days_in(unit) else unit for unit in units}) > 1


def _pluses(word: str) -> Rank | None:
    """A dipstick's grade, also with a word or an amount beside it, as in "pos ++" and "2+ (100)"."""
    if word in DIPSTICK:
        return DIPSTICK[word]
    parts = _PLUSES.fullmatch(word)
    return DIPSTICK.get((parts[1] or f"{parts[2]}+").replace(" ", "")) if parts else None


def _grade(word: str) -> Rank | None:
    """Such as II, stage 3b, G2 or T1a."""
    parts = _GRADE.fullmatch(_QUALIFIER.sub("", word))
    if not parts or not (parts[1].isdecimal() or parts[1] in _ROMAN):
        return None
    return _ROMAN.get(parts[1]) or int(parts[1]), ord(parts[2] or " "), int(parts[3] or 0)


def _titre(word: str) -> Rank | None:
    if DIPSTICK.get(word) == (0,) or word in ("nr", "non reactive", "nonreactive"):
        return (0,)
    parts = _TITRE.fullmatch(word)
    return (int(parts[2]), _SIDE.get(parts[1], 1)) if parts else None


def _acuity(word: str) -> Rank | None:
    """From the best sight to none."""
    if word in _LOW_VISION:
        return float("inf"), *_LOW_VISION[word]
    parts = _ACUITY.fullmatch(word)
    if not parts:
        return None
    letters = int(word[-2:]) if word[-2] in "+-" else 0
    return float(parts[3].replace(",", ".")) / int(parts[2]), -_SIDE.get(parts[1], 1), -letters


def _out_of(word: str) -> Rank | None:
    """Such as a muscle's power of 4/5."""
    parts = _OUT_OF.fullmatch(word)
    return (int(parts[1]) / int(parts[2]),) if parts and int(parts[1]) <= int(parts[2]) else None


def _band(word: str) -> Rank | None:
    """Such as <20, 20-50 and >50; or a Gleason score, by its sum and then its first grade."""
    start = _BAND.match(_QUALIFIER.sub("", word))
    if not start or _A_DATE.search(word):
        return None
    first = float(start[2].replace(",", "."))
    if start[3]:
        return first + int(start[3]), first
    first *= days_in(word) or 1
    return first, _SIDE.get((start[1] or "")[:1], 1), *map(int, re.findall(r"\d+", word)), -1, *map(ord, word)


_SCALES: list[Callable[[str], Rank | None]] = [
    _pluses,
    *(each.get for each in _WORDS),
    _grade,
    _titre,
    _acuity,
    _out_of,
    _band,
]
