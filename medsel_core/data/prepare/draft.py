"""The table while the steps are at work on it."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field

import pandas as pd

from medsel_core.arrays import Bools, Ints
from medsel_core.data.findings import Finding
from medsel_core.data.overrides import Kind
from medsel_core.data.prepare.formulas.syntax import column_named, nearest
from medsel_core.errors import InputError


@dataclass
class Draft:
    """Each step changes it. The frame is a shallow copy, so the table that it began as stays untouched."""

    frame: pd.DataFrame
    kinds: dict[str, Kind]
    rows: Ints  # their numbers in the file
    check_settled: Callable[[Iterable[str]], None]  # a step cannot use a column that waits for an answer
    replaceable: Collection[str] = ()  # the columns that a derived one may take the place of
    sources: dict[str, tuple[str, ...]] = field(default_factory=dict)  # derived column -> those its formula names
    barred: dict[str, str] = field(default_factory=dict)  # column -> why it must not predict
    findings: list[Finding] = field(default_factory=list)
    patient: str | None = None  # once a step has named the column

    def keep(self, rows: Bools | Ints) -> None:
        self.frame, self.rows = self.frame.iloc[rows].reset_index(drop=True), self.rows[rows]

    def named(self, typed: str) -> str:
        name = existing(typed, list(self.kinds))
        self.check_settled([name])
        return name

    def add(self, name: str, values: object, kind: Kind) -> None:
        others = self.frame.drop(columns=name) if name in self.kinds else self.frame
        self.kinds.pop(name, None)
        self.frame = pd.concat([others, pd.DataFrame({name: values})], axis=1)
        self.kinds[name] = kind

    def unused(self, name: str, hint: str) -> str:
        """The name, with the hint after it if it is taken."""
        while name in self.kinds:
            name = f"{name} [{hint}]"
        return name


def existing(typed: str, columns: list[str], where: str = "") -> str:
    name = column_named(typed, columns)
    if name:
        return name
    close = nearest(typed, columns)
    advice = f"did you mean {close}?" if close else "check its spelling."
    raise InputError(f"There is no column {typed}{f' in {where}' if where else ''}; {advice}")
