"""Put each patient's rows in order of time."""

import re
from graphlib import CycleError, TopologicalSorter

import numpy as np
import pandas as pd

from medsel_core.arrays import Bools, Floats, Ints
from medsel_core.data.prepare.formulas import values
from medsel_core.data.prepare.lineage import ancestors
from medsel_core.data.time_order import in_time_order
from medsel_core.errors import InputError
from medsel_core.wording import exact, listing

_ARM = re.compile(r"_arm_\d+$")  # REDCap names one visit anew in each arm
_DAY = 86_400e6  # microseconds


class Timeline:
    """When each row was, as a number that only orders. `visits` names them, where the column holds names."""

    def __init__(self, column: pd.Series, patients: Ints) -> None:
        self.name, self.visits = str(column.name), list[str]()
        self.is_date = pd.api.types.is_datetime64_dtype(column)
        self.times: Floats
        self.may_be_by_spelling = False
        self._follows: dict[str, tuple[str, ...]] = {}  # visit -> those just before it, where only the rows show that
        if self.is_date:
            self.times = np.where(column.isna(), np.nan, column.to_numpy("datetime64[us]").astype(float))
        elif pd.api.types.is_numeric_dtype(column):
            self.times = column.to_numpy(float)
        else:
            levels = values.from_column(column).remove_unused_categories()
            names = [_ARM.sub("", level) for level in levels.categories]
            self.visits = list(dict.fromkeys(names))
            if not levels.ordered:
                self.visits = self._in_order(values.recoded(levels, names, self.visits), patients)
            self.times = np.where(levels.codes < 0, np.nan, values.recoded(levels, names, self.visits))

    def _in_order(self, codes: Ints, patients: Ints) -> list[str]:
        """As patients' rows follow one another; by the names where the file is shuffled or sorted by spelling."""
        rows = pd.DataFrame({"patient": patients, "visit": codes})[codes >= 0].drop_duplicates()
        rows["before"] = rows.groupby("patient")["visit"].shift(fill_value=-1)
        pairs = rows.loc[rows["before"] >= 0, ["before", "visit"]].drop_duplicates().to_numpy()
        follows: dict[str, tuple[str, ...]] = dict.fromkeys(self.visits, ())
        for before, visit in pairs:
            follows[self.visits[visit]] += (self.visits[before],)
        sorter, by_name = TopologicalSorter(follows), in_time_order(self.visits)
        try:
            sorter.prepare()
        except CycleError:
            if by_name is None:
                raise InputError(
                    f"Neither the rows nor the names show the order of {self.name}; give its levels an order, or "
                    "use a date."
                ) from None
            return by_name
        in_file: list[str] = []
        ready: set[str] = set()
        while sorter.is_active():
            ready.update(sorter.get_ready())
            in_file.append(min(ready, key=(by_name or self.visits).index))
            ready.remove(in_file[-1])
            sorter.done(in_file[-1])
        is_by_spelling = in_file in (sorted(in_file), sorted(in_file, key=str.casefold))
        if by_name:
            return by_name if is_by_spelling or in_file == by_name[::-1] else in_file
        self.may_be_by_spelling = is_by_spelling and len(pairs) > 0
        self._follows = {visit: follows[visit] for visit in in_file}
        return in_file

    @property
    def choices(self) -> list[str]:
        """The visits that can be named, in order."""
        if self.visits:
            return self.visits
        known = np.unique(self.times[~np.isnan(self.times)])
        if self.is_date:
            return np.unique(known // _DAY).astype(int).astype("datetime64[D]").astype(str).tolist()
        return list(map(exact, known))

    def up_to(self, typed: str) -> tuple[Bools, Bools]:
        """The rows that are known to be no later than a visit, and those at it. Another arm's visits may be neither."""
        start, end = self._span(typed)
        so_far = self.times <= end
        if self._follows:
            earlier = ancestors([self.visits[int(end)]], self._follows)
            so_far = np.isin(self.times, list(map(self.visits.index, earlier)))
        return so_far, so_far & (self.times >= start)

    def _span(self, typed: str) -> tuple[float, float]:
        """The first and last moment of a visit that the user named."""
        if self.visits:
            spellings = [visit.casefold() for visit in self.visits]
            wanted = _ARM.sub("", typed.strip().casefold())
            if wanted not in spellings:
                raise InputError(f"{self.name} has no visit {typed}; choose {listing(self.visits, last='or')}.")
            return spellings.index(wanted), spellings.index(wanted)
        try:
            if self.is_date:
                start = float(values.date(typed).astype(float))
                return start, start + _DAY - 1
            return float(typed), float(typed)
        except ValueError, values.Unfit:
            form = "a date, such as 2024-01-31" if self.is_date else "a number"
            raise InputError(f"{typed} is no value of {self.name}; give {form}.") from None
