"""A table and its roles become the patients and predictors that every method sees."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from medsel_core.data.cohort.centres import check_dividers, with_reused_numbers_parted
from medsel_core.data.cohort.copies import with_copies_joined
from medsel_core.data.cohort.exclusions import doubt_about, exclusion_findings, left_out_of
from medsel_core.data.cohort.outcome_rows import outcome_rows
from medsel_core.data.cohort.patients import identifiers
from medsel_core.data.cohort.roles import Roles
from medsel_core.data.findings import Finding
from medsel_core.data.prepare.flow import ANALYSED, Count, flow
from medsel_core.data.prepare.lineage import leaks
from medsel_core.data.prepare.prepared import barred_in, sources_of, with_outcomes
from medsel_core.data.sample import Sample
from medsel_core.data.table import WAITS, Table
from medsel_core.errors import InputError
from medsel_core.outcomes.yes_no import Labels, YesNo
from medsel_core.wording import listing, plural

FEWEST_TO_VALIDATE = 5
_CASES_FOR_A_CANDIDATE = 10


@dataclass(frozen=True, eq=False)
class Cohort:
    table: Table
    roles: Roles
    X: pd.DataFrame  # keeps the table's row numbers
    outcomes: YesNo
    labels: Labels
    patient_column: str | None
    left_out: dict[str, str]  # column -> reason
    notes: tuple[str, ...]
    not_for: tuple[str, ...] = ()  # whom a model of this cohort is not made for

    @cached_property
    def sample(self) -> Sample:
        return Sample.of(self.X, self.outcomes)

    @property
    def key(self) -> tuple[str, Roles]:
        return self.table.fingerprint, self.roles

    @property
    def flow(self) -> list[Count]:
        """From the file to the patients who are analysed."""
        counts = flow(self.table, self.patient_column)
        analysed = Count(ANALYSED, self.outcomes.patients, len(self.X))
        if (counts[-1].patients, counts[-1].rows) != (analysed.patients, analysed.rows):
            counts.append(analysed)
        return counts

    @property
    def groups(self) -> list[tuple[int, str]]:
        """The patients in each class with its name, in the order of `truth`."""
        labels, counts = self.labels, self.outcomes.counts
        names = [labels.well, labels.ill] if len(counts) == 2 else map(labels.of_class, range(len(counts)))
        return list(zip(counts, names, strict=True))

    @property
    def too_few(self) -> str | None:
        """Why the cohort cannot be validated, if it cannot."""
        few = [f"{n} with {name}" for n, name in sorted(self.groups) if n < FEWEST_TO_VALIDATE]
        if not few:
            return None
        way_out = "add patients or choose another outcome"
        if self.outcomes.classes > 2:
            way_out = "join it to another class (--merge), leave it out (--omit), or pool the classes into two"
        return (
            f"There are too few patients to validate: {listing(few)}, where at least {FEWEST_TO_VALIDATE} "
            f"are needed in each group; {way_out}."
        )

    def check_enough(self) -> None:
        if self.too_few:
            raise InputError(self.too_few)

    @property
    def few_cases(self) -> list[str]:
        """A caution, if the cohort needs it."""
        fewest, candidates = min(self.outcomes.counts), len(self.X.columns)
        caution = (
            f"There are few cases for so many candidates: {fewest:,} in the smaller group for "
            f"{plural(candidates, 'measurement')}, where {_CASES_FOR_A_CANDIDATE} for each is a usual minimum. Expect "
            "the choice of measurements to change in another sample."
        )
        return [caution] if fewest < _CASES_FOR_A_CANDIDATE * candidates else []

    @property
    def findings(self) -> list[Finding]:
        """The columns that were left out. Their answers change the roles."""
        return exclusion_findings(self.left_out)

    @property
    def exclusion_notes(self) -> list[str]:
        return [finding.sentence for finding in self.findings]

    @property
    def all_notes(self) -> tuple[str, ...]:
        """All that was changed or left out on the way from the file."""
        return (*self.table.notes, *self.notes, *self.exclusion_notes)

    def doubts(self, columns: Sequence[str]) -> list[str]:
        """Reasons to distrust a model on these columns."""
        too_good = filter(None, (doubt_about(self.X[name], self.outcomes) for name in columns))
        barred = barred_in(self.table)
        by_origin = {**barred, **leaks(sources_of(self.table), self.roles.outcome_columns, barred)}
        put_back = (
            f"{name} {by_origin[name]}, so the figures may be too good." for name in columns if name in by_origin
        )
        doubts = [*self.not_for, *self.table.doubts(columns), *too_good, *put_back]
        return doubts if self.patient_column else [*doubts, *self._repeating_identifiers]

    @cached_property
    def _repeating_identifiers(self) -> list[str]:
        placed = (*self.roles.ignore, *self.roles.dividers)
        names = (name for name in self.left_out if self.table.kinds[name] == "identifier" and name not in placed)
        sizes = {name: self.table.frame[name].value_counts() for name in names}
        return [
            f"{name} has only {len(rows):,} different values in {rows.sum():,} rows. If it says whose row it is, make "
            "it the patient column; until then patients are tested on their own data, and the figures are too good."
            for name, rows in sizes.items()
            if len(rows) < 0.9 * rows.sum()
        ]

    def having(self, column: str) -> Cohort:
        """The patients in whom `column` was measured."""
        self.table.check_settled([column])
        if column in self.left_out:
            raise InputError(f"{column} is left out, as it {self.left_out[column]}; put it back, or choose another.")
        if column not in self.X:
            raise InputError(f"{column} is not among the predictors; choose from {listing(self.X, last='or')}.")
        known = self.X[column].notna().to_numpy()
        if known.all():
            return self
        outcomes = self.outcomes.take(known)
        if not outcomes.has_every_class():
            where = "in only one outcome group" if outcomes.classes == 2 else "in only some of the classes"
            raise InputError(f"{column} was measured {where}; choose another marker.")
        note = f"Not analysed, as {column} is missing: {plural(int((~known).sum()), 'row')}."
        return replace(self, X=self.X[known], outcomes=outcomes, notes=(*self.notes, note))


def build_cohort(table: Table, roles: Roles) -> Cohort:
    for name in (*roles.ignore, *roles.keep):
        table.column(name)
    both = [name for name in roles.ignore if name in roles.keep]
    if both:
        raise InputError(f"{both[0]} is both left out and put back; choose one of the two.")
    own = [name for name in roles.outcome_columns[1:] if name in (*roles.keep, roles.patient)]
    if own:
        raise InputError(f"{own[0]} is part of the outcome, so it can neither predict nor name the patient.")
    table.check_labels([roles.outcome, roles.patient])
    table.check_settled([*roles.outcome_columns[1:], *roles.keep])
    if roles.threshold is not None or roles.negative in (None, "*"):  # a code would count as ill or well
        table.check_settled([roles.outcome])
    check_dividers(table, roles)
    table = with_outcomes(table, roles.outcome_columns)
    analysed = outcome_rows(table, roles)
    frame, outcomes, patient, notes = table.frame[analysed.rows], analysed.outcomes, analysed.patient, [*analysed.notes]

    candidates = frame.drop(columns=[name for name in (*roles.outcome_columns, patient) if name])
    left_out = left_out_of(candidates, table, roles, outcomes)
    X = candidates.drop(columns=list(left_out))
    if X.columns.empty:
        table.check_settled(name for name, reason in left_out.items() if reason == WAITS)
        raise InputError(
            "No column is usable as a predictor; add measurements, or put back a column that was left out."
        )
    for name in X.select_dtypes("datetime"):
        X[name] = X[name].dt.year + (X[name].dt.day_of_year - 1) / 365.25

    if not patient:
        outcomes, copies = with_copies_joined(X, outcomes, frame[identifiers(table, roles)])
        notes += copies
    elif roles.centre:
        outcomes, reused = with_reused_numbers_parted(outcomes, frame[roles.centre])
        notes += reused
    return Cohort(table, roles, X, outcomes, analysed.labels, patient, left_out, tuple(notes), analysed.not_for)
