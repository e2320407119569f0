"""What clinicians write in cells, other than values."""

import re
import unicodedata

# Missing in any column. "None" and "-" are not here: in a category they are answers.
BLANKS = (
    *("NA", "N/A", "n/a", "N/a", "n.a.", "NaN", "nan", "NULL", "null", "<NA>", "?", ".", "н/д"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#FIELD!"),
    *("#BLOCKED!", "#CONNECT!", "#BUSY!", "#UNKNOWN!", "#PYTHON!", "#GETTING_DATA"),
)
# Missing among numbers. These are safe to quote in the ledger.
NO_RESULT = re.compile(
    r"[-–—?*x]+|n\.?[adk]\.?|n/[adk]|unk(nown)?|missing|pending|refused|declined|lost|error|invalid|qns|tnp"
    r"|not (done|known|measured|recorded|available|applicable|tested)|no (data|sample|result|answer)"
    r"|h(a?e)moly[sz](ed|is)|clotted|clumped|lipa?emic|insufficient( sample)?|[-+]?inf(inity)?"
    r"|don'?t know|not (stated|asked|assessed|documented|reported)|unbekannt|k\.? ?a\.?|inconnu|desconocido|неизвестно",
    re.I,
)
TICK = re.compile(r"[-–—*x]+", re.I)  # no result among measurements, but perhaps an answer among codes
UNDETECTED = re.compile(
    r"undetect(able|ed)|(target )?(not|non|none)[ -]?detect(ed|able)|tnd|b[ld][qld]|nicht nachweisbar|ind[eé]tectable"
    r"|no detecta(do|ble)|não detect(ado|ável)|non d[eé]tect[eé]e?|non rileva(to|bile)"
    r"|не обнаружен[ао]?|(< ?|below )(the )?(l?lo[dq]|dl|detection( limit)?|limit of (detection|quantification))",
    re.I,
)
UNIT = re.compile(
    r"%|‰|° ?[cf]?|[kmµμunp]?(g|l|mol|eq|iu)|dl|[cmµμ]?m[23²³]?|mm ?hg|cm ?h2o|kpa|lbs?|bpm|k?hz|m?s|mv|fl|kcal|sec|min"
    r"|h|hrs?|hours?|days?|weeks?|wks?|months?|years?|yrs?|y|points?|кг|см|мм|лет"
    r"|(?=.*[^\W\d_])(?!.*\b[ynmf]/[ynmf]\b|yes/|no/)[\w^*×µμ.]{0,6}(/[\w.²³]{1,7}){1,2}",
    re.I,
)
_VISIT = re.compile(r"visit|besuch|визит|time ?point|zeitpunkt|baseline|screening|inclusion|follow.?up", re.I)
_VALUE = re.compile(r"[-−+<>≤≥(]? ?[.,]?\d[\d\s.,:/)-]*([eE][-+]?\d+)?")
# Between letters only, as A- is not A, nor 1-2 twelve; and in ER-PR+ it is a sign.
_JOINER = re.compile(r"(?<=[^\W\d_])(_|-(?!.*[-+]$))(?=[^\W\d_])")
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\u2060\ufeff]")


def is_a_visit(text: str) -> bool:
    """Whether a column's name, or one of its cells, speaks of visits."""
    return bool(_VISIT.search(text))


def tidy(text: str) -> str:
    """As it looks: one space between words, and nothing invisible."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def folded(text: str) -> str:
    """Equal for two spellings of one word."""
    return _JOINER.sub(" ", unicodedata.normalize("NFKC", text).casefold()).removesuffix(".")


def is_value(cell: str) -> bool:
    """Whether a cell looks like a number, a date or a gap, as a column's name does not."""
    return cell in BLANKS or bool(_VALUE.fullmatch(cell))


def as_typed(cell: str) -> str:
    """Without the exponent that marks a workbook's stored fractions."""
    return cell[:-2] if cell.endswith("e0") and _VALUE.fullmatch(cell) else cell
