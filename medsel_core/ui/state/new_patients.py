"""The file of new patients that a visitor has open, with what they have said about it."""

from dataclasses import dataclass, field

from medsel_core.data.reading import Cleaning, ReadOptions
from medsel_core.scoring.matching import Matching


@dataclass(frozen=True)
class NewPatients:
    upload: tuple[str, bytes] = field(repr=False)  # name, content
    options: ReadOptions = field(default_factory=ReadOptions)
    matchings: dict[Cleaning, Matching] = field(default_factory=dict)  # for each model that it was tried with
