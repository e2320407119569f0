"""Did the event come by a given time? A yes/no question, in which those followed long enough speak for those lost."""

from dataclasses import dataclass, replace
from numbers import Real
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from medsel_core.arrays import Bools, Floats, Ints
from medsel_core.errors import InputError
from medsel_core.outcomes.outcome import Labels
from medsel_core.outcomes.patients import Patients
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.wording import exact, plural

CENSORED, EVENT, COMPETING = 0, 1, 2
FEWEST_AT_HORIZON = 10
_YEAR = 365.25  # days
_BEYOND_CHANCE = 3.5  # standard errors
_THIN, _THIN_SHARE = 30, 0.1  # of patients at the horizon; fewer than either bring a caution


@dataclass(frozen=True, eq=False)
class Timed(YesNo):
    """Its `prevalence` is the risk by the horizon: Kaplan and Meier's or, with a competing event, Aalen-Johansen's."""

    time: Floats
    event: Ints  # CENSORED, EVENT or COMPETING
    horizon: float
    unit: str = ""  # of the times and the horizon, in the plural; empty where nobody has said

    @classmethod
    def by(
        cls, horizon: float, time: ArrayLike, event: ArrayLike, groups: ArrayLike | None = None, unit: str = ""
    ) -> Self:
        """Check the follow-up, and that enough patients reach the horizon."""
        if not (isinstance(horizon, Real) and 0 < horizon < np.inf):
            raise InputError("The horizon must be a number above 0, in the unit of the follow-up times.")
        times, events = np.asarray(time), np.asarray(event)
        if times.dtype.kind not in "iuf" or not (np.isfinite(times) & (times >= 0)).all():
            raise InputError("Every follow-up time must be a number of 0 or more; leave out the rows that have none.")
        if not np.isin(events, (CENSORED, EVENT, COMPETING)).all():
            raise InputError("Code each event as 0 (censored), 1 (the event) or 2 (a competing event).")
        who = Patients.of(len(times), groups)
        timed = cls.weighted(who, times.astype(float), events.astype(int), float(horizon), unit)
        if timed.gains_rows_with_time:
            raise InputError(
                "Patients who were followed longer have more rows, so a later row shows that its patient had survived, "
                "and would flatter any model. Take each patient's first row: under Prepare, or with --one-row first."
            )
        if timed.reaching < FEWEST_AT_HORIZON:
            raise InputError(
                f"Follow-up reaches the horizon of {exact(horizon)} in only {plural(timed.reaching, 'patient')}, and "
                f"at least {FEWEST_AT_HORIZON} are needed; choose an earlier horizon, in the unit of the times."
            )
        if not timed.has_both:
            raise InputError(
                f"By the horizon of {exact(horizon)}, some patients must have had the event and some must be free "
                "of it; choose another horizon."
            )
        return timed

    @classmethod
    def weighted(cls, who: Patients, time: Floats, event: Ints, horizon: float, unit: str) -> Self:
        """With no check. A patient censored on the very day of the horizon is known to be free of the event."""
        is_known = (event != CENSORED) | (time >= horizon)
        followed = _still_followed(time, event == CENSORED, who.shares, np.minimum(time, horizon))
        return cls(who, (event == EVENT) & (time <= horizon), is_known / followed, time, event, horizon, unit)

    def reassigned(self, rows: Ints | Bools, who: Patients) -> Self:
        return self.weighted(who, self.time[rows], self.event[rows], self.horizon, self.unit)

    def at(self, horizon: float) -> Self:
        """The same follow-up, asked about another time."""
        return self.weighted(self.who, self.time, self.event, horizon, self.unit)

    @property
    def ever(self) -> YesNo:
        return YesNo(self.who, self.event == EVENT, np.ones(len(self.event)))

    @property
    def unweighted(self) -> YesNo:
        """Every patient weighs 1, and the lost pass for well: for preparing columns, never for a risk."""
        return YesNo(self.who, self.ill, np.ones(len(self.ill)))

    @property
    def has_competing(self) -> bool:
        return bool((self.event == COMPETING).any())

    @property
    def lost(self) -> int:
        """The patients who were censored before the horizon."""
        return len(np.unique(self.patient[self.stands_for == 0]))

    @property
    def reaching(self) -> int:
        """The patients who are still at risk at the horizon."""
        return len(np.unique(self.patient[self.time >= self.horizon]))

    @property
    def longest(self) -> Floats:
        """Each patient's follow-up."""
        longest = np.zeros(self.patients)
        np.maximum.at(longest, self.patient, self.time)
        return longest

    @property
    def gains_rows_with_time(self) -> bool:
        """As visits during follow-up do, unlike two eyes or several readings at the start. By Spearman's test."""
        if not (np.ptp(self.who.rows) and np.ptp(self.longest)):
            return False
        ranks = pd.DataFrame({"rows": self.who.rows, "time": self.longest}).rank()
        return bool(ranks.rows.corr(ranks.time) * np.sqrt(self.patients - 1) > _BEYOND_CHANCE)

    @property
    def cautions(self) -> list[str]:
        if not self.lost or self.reaching >= max(_THIN, _THIN_SHARE * self.patients):
            return []
        return [
            f"Only {self.reaching:,} of {plural(self.patients, 'patient')} reach the horizon of {exact(self.horizon)}, "
            f"and they speak for the {self.lost:,} lost before it. The risks are uncertain; an earlier horizon is "
            "safer."
        ]

    def worded(self, labels: Labels) -> Labels:
        years = round(self.horizon / _YEAR)
        is_whole_years = self.unit == "days" and years and abs(self.horizon - years * _YEAR) <= 1
        by = f"by {span(years, 'years') if is_whole_years else span(self.horizon, self.unit)}"
        return replace(labels, ill=f"{labels.ill} {by}", well=f"{labels.well} {by}")


def span(time: float, unit: str) -> str:
    """A time as sentences give it: 5 years, or time 5 where the unit is not known."""
    if not unit:
        return f"time {exact(time)}"
    return f"{exact(time)} {unit.removesuffix('s') if time == 1 else unit}"


def _still_followed(time: Floats, is_censored: Bools, shares: Floats, before: Floats) -> Floats:
    """The Kaplan-Meier curve of censoring, just before each given time.

    Events come first among ties, which a library's curve of the reversed status does not allow for.
    """
    times, position = np.unique(time, return_inverse=True)
    leaving, censored = np.bincount(position, shares), np.bincount(position, shares * is_censored)
    later = np.cumsum(leaving[:0:-1])[::-1]
    return np.append(1, np.cumprod(later / (later + censored[:-1])))[np.searchsorted(times, before)]
