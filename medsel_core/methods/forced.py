"""The base that a search keeps in, so that it looks only for what adds to it."""

from collections.abc import Iterable
from typing import Any

from medsel_core.data.sample import Sample
from medsel_core.errors import InputError
from medsel_core.settings import setting


def forced_setting() -> Any:
    about = "What is already known: these stay in the model, and the search adds to them."
    return setting((), "Always include", about, columns=True, by_hand=True)


def forced_positions(names: Iterable[str], sample: Sample[Any], most: int, limit: str) -> list[int]:
    """`limit` names the setting that allows the `most` measurements."""
    positions = sample.positions(dict.fromkeys(names))
    if len(positions) > most:
        raise InputError(f"{len(positions)} measurements are always included; raise {limit} to that, or force fewer.")
    return positions


def forced_first(forced: list[int], others: Iterable[int]) -> list[int]:
    return list(dict.fromkeys([*forced, *others]))
