"""A formula's text becomes a tree. Names and quoted text are swapped for stand-ins first, so any name can be used."""

import ast
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from medsel_core.errors import InputError

LONGEST = 1_000  # characters
MOST_PARTS = 200  # names, numbers and signs

_TOKEN = re.compile(
    r"""`(?P<quoted>[^`]+)`
    |(?P<text>"(?:[^"]|"")*"|'[^']*'|[“„][^“”]*[“”]|‘[^’]*’)
    |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?![\w.]))
    |(?P<word>\w[\w.]*)
    |(?P<sign>\*\*|[<>=!]=|<>|&&|\|\||\S)""",
    re.X,
)
_CALL = re.compile(r"\s*\(")
_KEYWORDS = {"and", "or", "not", "in", "if", "else"}
_SIGNS = {sign: sign for sign in ("+", "-", "*", "/", "%", "**", "<", "<=", ">", ">=", "==", "!=", *"()[],")}
_SIGNS |= {"=": "==", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "^": "**", "×": "*", "−": "-"}
_SIGNS |= {"&": "and", "&&": "and", "|": "or", "||": "or"}
_UNIT = re.compile(r" ?[(\[].*[)\]]$")
_SHOWN = 24  # characters quoted from the place of a mistake


@dataclass(frozen=True)
class Token:
    kind: str  # name, function, text, number or sign
    value: str
    place: int  # in the text as typed
    offset: int  # in the text as parsed


@dataclass(frozen=True, eq=False)
class Formula:
    text: str
    tokens: tuple[Token, ...]
    tree: ast.expr

    @property
    def names(self) -> list[str]:
        """As they were typed."""
        return list(dict.fromkeys(token.value for token in self.tokens if token.kind == "name"))

    def token(self, node: ast.expr) -> Token:
        """The first of a node."""
        return _token_at(self.tokens, node.col_offset)


def mistake(text: str, place: int, problem: str) -> InputError:
    shown = text[place : place + _SHOWN] + ("…" if len(text) > place + _SHOWN else "")
    return InputError(f"At character {place + 1} of the formula, “{shown}”: {problem}")


def parse(text: str) -> Formula:
    if len(text) > LONGEST:
        raise InputError(f"A formula may have {LONGEST:,} characters; split it into several derived columns.")
    tokens, source = [], ""
    for found in _TOKEN.finditer(text):
        kind, value, stand_in = _read(found)
        tokens.append(Token(kind, value, found.start(), len(source)))
        source += f"{stand_in} "
    if not tokens:
        raise InputError("The formula is empty; type one such as age >= 18.")
    if len(tokens) > MOST_PARTS:
        raise InputError(f"A formula may have {MOST_PARTS} names, numbers and signs; split it into several columns.")
    try:
        return Formula(text, tuple(tokens), ast.parse(source, mode="eval").body)
    except SyntaxError as error:
        token = _token_at(tokens, error.offset - 1) if error.offset else tokens[-1]
        advice = "check the brackets and signs, and put a name with spaces between backticks, as in `heart rate`."
        raise mistake(text, token.place, f"this cannot be read; {advice}") from None


def _read(found: re.Match[str]) -> tuple[str, str, str]:
    """A token's kind, its value, and what the parser sees of it."""
    typed = found[0]
    if found["quoted"]:
        return "name", found["quoted"], "name"
    if found["text"]:
        return "text", typed[1:-1].replace('""', '"'), "text"
    if found["number"]:
        return "number", typed, "number"
    if typed.casefold() in _KEYWORDS:
        return "sign", typed, typed.casefold()
    if found["word"]:
        return ("function" if _CALL.match(found.string, found.end()) else "name"), typed, "name"
    if typed in _SIGNS:
        return "sign", typed, _SIGNS[typed]
    if typed in "`\"'“„‘":
        raise mistake(found.string, found.start(), "this quote is never closed; add the other one.")
    raise mistake(found.string, found.start(), "this sign has no meaning; put a name that holds it between backticks.")


def _token_at(tokens: Sequence[Token], offset: int) -> Token:
    return tokens[bisect_right(tokens, offset, key=lambda token: token.offset) - 1]


def column_named(typed: str, columns: Iterable[str]) -> str | None:
    """The column of that name, or else the only one that differs from it in letter case or by a unit."""
    columns = list(columns)
    if typed in columns:
        return typed
    alike = [name for name in columns if typed.casefold() in (name.casefold(), _UNIT.sub("", name).casefold())]
    return alike[0] if len(alike) == 1 else None


def nearest(typed: str, choices: Iterable[str]) -> str | None:
    spellings = {_UNIT.sub("", choice).casefold(): choice for choice in choices}
    wanted = typed.casefold()
    close = get_close_matches(wanted, spellings, n=3, cutoff=0.5)
    # A slip is seldom in the first letter: crae is crea, though race is as close.
    return spellings[max(close, key=lambda name: name[:1] == wanted[:1])] if close else None


def quoted(name: str) -> str:
    """A column's name as a formula spells it."""
    is_plain = re.fullmatch(r"[^\W\d][\w.]*", name) and name.casefold() not in _KEYWORDS
    return name if is_plain else f"`{name}`"


def literal(text: str) -> str:
    """A level as a formula spells it."""
    doubled = text.replace('"', '""')
    return f'"{doubled}"'
