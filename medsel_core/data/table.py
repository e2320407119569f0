"""A file once it has been read."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import pandas as pd

from medsel_core.errors import InputError
from medsel_core.wording import listing

Kind = Literal["number", "category", "date", "text", "identifier"]


@dataclass(frozen=True, eq=False)
class Table:
    """In `frame`, rows count from 0, numbers are floats and categories are pandas categoricals of text."""

    name: str
    frame: pd.DataFrame
    kinds: dict[str, Kind]
    notes: tuple[str, ...] = ()  # every change made while reading
    credit: str = ""

    @cached_property
    def fingerprint(self) -> str:
        """Names the cleaned values, whichever format they were saved in."""
        digest = hashlib.sha256(repr(self.kinds).encode())
        numbers = self.frame.select_dtypes("number")
        digest.update(numbers.to_numpy(float).tobytes())
        if len(others := self.frame.drop(columns=numbers.columns).columns):
            digest.update(pd.util.hash_pandas_object(self.frame[others], index=False).to_numpy().tobytes())
        return digest.hexdigest()[:16]

    def column(self, name: str) -> pd.Series:
        if name not in self.kinds:
            raise InputError(f"There is no column {name}; the columns are {listing(self.kinds)}.")
        return self.frame[name]
