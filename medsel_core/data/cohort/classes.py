"""An outcome of three to ten levels, taken whole: which levels make each class, and in what order."""

from collections.abc import Sequence

from medsel_core.data.cohort.roles import Roles, levels_of, matching_level
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.outcomes.classes import MOST_CLASSES
from medsel_core.wording import listing, plural

_OR = " or "


def stated_order(table: Table, outcome: str) -> tuple[str, ...]:
    """The order that the user gave the column as it was read. One that was only proposed makes no grades."""
    entry = table.dictionary.by_name().get(outcome)
    return tuple(levels_of(table.column(outcome))) if entry and table.options.orders.get(entry.plain_name) else ()


def classes_of(table: Table, roles: Roles) -> tuple[list[list[str]], bool]:
    """The levels in each class, and whether the classes are grades."""
    name, levels = roles.outcome, list(levels_of(table.column(roles.outcome)))
    order = [level for level in roles.order or stated_order(table, name) if level in levels]
    omitted = [matching_level(level, levels, name) for level in roles.omit]
    if order and (lacking := [level for level in levels if level not in (*order, *omitted)]):
        raise InputError(f"The order of {name} lacks {listing(lacking)}; list every level, from the mildest.")
    kept = [level for level in order or levels if level not in omitted]
    classes = [[level] for level in kept]
    for text in roles.merge:
        pair = _pair(text, kept, name)
        first, second = sorted(next(k for k, each in enumerate(classes) if level in each) for level in pair)
        if order and second - first > 1:
            raise InputError(f"{listing(pair)} are not neighbouring grades of {name}, so they cannot be joined.")
        if first != second:
            classes[first] += classes.pop(second)
    if len(classes) > MOST_CLASSES:
        raise InputError(
            f"{name} has {plural(len(classes), 'level')}, and at most {MOST_CLASSES} can be analysed as classes; "
            "join some, or name the level that means ill with --positive."
        )
    if len(classes) < 3:
        raise InputError(f"Name the level of {name} that means ill with --positive, as it has under three classes.")
    return classes, bool(order)


def class_name(levels: Sequence[str]) -> str:
    return _OR.join(levels)


def class_of(level: str, names: Sequence[str], roles: Roles) -> int | None:
    """For new patients, whose file may lack some levels. None for a level that was left out."""
    level, known = level.casefold(), [name.casefold() for name in names]
    if level in known:
        return known.index(level)
    was_joined = any(f"={level}=" in f"={pair.casefold()}=" for pair in roles.merge)
    return next((k for k, name in enumerate(known) if was_joined and _OR + level + _OR in _OR + name + _OR), None)


def _pair(text: str, levels: Sequence[str], column: str) -> list[str]:
    """A level may itself hold an equals sign."""
    ways = [(text[:at], text[at + 1 :]) for at, sign in enumerate(text) if sign == "="]
    if not ways:
        raise InputError("Write the two levels to join as LEVEL=LEVEL.")
    sides = next((way for way in ways if set(way) <= set(levels)), ways[0])
    return [matching_level(side, levels, column) for side in sides]
