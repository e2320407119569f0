"""Numbers and lists as they are written in sentences."""

from collections.abc import Iterable

import numpy as np


def exact(value: float) -> str:
    """Every digit of a number that a reader will apply, such as a cut-off."""
    if value and not 1e-12 < abs(value) < 1e16:  # nobody can count so many zeros
        return repr(float(value))
    return np.format_float_positional(float(value) + 0.0, trim="-")


def signed(value: float) -> str:
    """A term of a printed sum."""
    return f"{'−' if value < 0 else '+'} {exact(abs(value))}"


def held_within(low: float, high: float, if_missing: float) -> str:
    """How a printed model treats a number's extremes and gaps."""
    return f"held within {exact(low)} to {exact(high)}; {exact(if_missing)} if missing"


def significant(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def number(value: float, digits: int = 3) -> str:
    """A number that only describes. Whole units are never rounded away."""
    return exact(round(value) if 10**digits <= abs(value) < 1e16 else significant(value, digits))


def percent(share: float) -> str:
    """Whole percents, but never a rounded 0% or 100%: those read as "never" and "always"."""
    if 1e-9 < share <= 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 - 1e-9 else f"{share:.0%}"


def two_places(share: float) -> str:
    """For AUC and its like, where 0.996 must not read as a perfect 1.00."""
    return f"{min(share, 0.999):.3f}" if 0.995 <= share < 1 - 1e-9 else f"{share:.2f}"


def hundredths(value: float) -> str:
    """For a ratio or a slope, which unlike an AUC has no ceiling at 1."""
    return f"{value:z.2f}"


def thousandths(value: float) -> str:
    return f"{value:z.3f}"


def with_sign(value: float) -> str:
    """A difference in AUC or net benefit. One that rounds to nothing has no direction."""
    return f"{value:+z.3f}".replace("+0.000", "0.000")


def count(value: float) -> str:
    """Counts averaged over repeats, or weighted by patient, need not be whole."""
    return f"{value:,.1f}".removesuffix(".0")


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def p_is(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p_value(p)}"


def plural(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def listing(names: Iterable[str], most: int = 12, last: str = "and") -> str:
    items = list(names)
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def as_text(value: object) -> str:
    """A level as the user typed it: 1, not 1.0."""
    return exact(float(value)) if isinstance(value, float | np.floating) else str(value)
