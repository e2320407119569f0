"""The whole analysis, and the function that scripts call."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from medsel_core.data.reading import from_frame
from medsel_core.data.table import Table
from medsel_core.data.visits.design import VisitDesign
from medsel_core.data.visits.pairing import Attendance, pair_visits
from medsel_core.errors import InputError
from medsel_core.methods.effectiveness.measures import Measure, measure_each
from medsel_core.methods.effectiveness.settings import EffectSettings
from medsel_core.methods.effectiveness.subsets import Search, search_subsets
from medsel_core.methods.effectiveness.verdicts import Finding, judge
from medsel_core.settings import resolve
from medsel_core.stats.estimate import flattened
from medsel_core.wording import as_text, listing, plural

_LARGE_BASELINE_GAP = 0.25


@dataclass(frozen=True, eq=False)
class Effect:
    table: Table = field(repr=False)
    design: VisitDesign
    settings: EffectSettings
    seed: int
    findings: tuple[Finding, ...] = field(repr=False)  # in the table's order
    search: Search | None = field(repr=False)
    why_no_search: str  # a sentence, where `search` is None
    attendance: tuple[Attendance, Attendance]  # treated, control
    notes: tuple[str, ...]

    @property
    def measures(self) -> tuple[Measure, ...]:
        return tuple(finding.measure for finding in self.findings)

    def read_with(self, settings: EffectSettings) -> "Effect":
        """New verdicts from the same numbers."""
        assert settings.for_numbers == self.settings.for_numbers
        return replace(self, settings=settings, findings=judge(self.measures, settings))

    def records(self) -> list[dict[str, Any]]:
        """Every figure of each measure; None where it is undefined."""
        return [_record(finding) for finding in self.findings]

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.records()).set_index("name")


def analyse(table: Table, design: VisitDesign, settings: EffectSettings, seed: int = 0) -> Effect:
    visits = pair_visits(table, design)
    measures = measure_each(visits, settings.resamples, seed)
    findings = judge(measures, settings)
    search = search_subsets(visits, measures, settings, seed)
    found, why_not = (search, "") if isinstance(search, Search) else (None, f"Subsets were not searched, as {search}.")
    about_search = _search_notes(measures, found, len(visits.treated)) if found else [why_not]
    notes = (*table.notes, *visits.notes, *_measure_notes(measures), *about_search)
    return Effect(table, design, settings, seed, findings, found, why_not, visits.attendance, notes)


def effectiveness(
    data: pd.DataFrame,
    *,
    group: str,
    treated: object,
    control: object = None,
    patient: str | None = None,
    visit: str | None = None,
    before: object = None,
    after: object = None,
    pairs: Iterable[tuple[str, str]] = (),
    ignore: Iterable[str] = (),
    preset: str = "recommended",
    random_state: int = 0,
    **settings: Any,
) -> Effect:
    """Which measures a programme changed, in which direction, and whether that could be chance.

    For a row per patient and visit, name `patient`, `visit`, `before` and `after`. For a row per patient, name
    `pairs` of columns, the earlier first. `settings` are those of `EffectSettings`, such as `randomised=True` or
    `lower_is_better=["systolic"]` (`"*"` stands for every other measure).
    """
    pairs = list(pairs)
    if any(isinstance(pair, str) or len(pair) != 2 for pair in pairs):
        raise InputError('Give pairs as a list such as [("bp_pre", "bp_post")].')
    control, before, after = (None if level is None else as_text(level) for level in (control, before, after))
    columns = tuple((str(first), str(second)) for first, second in pairs)
    ignored = (ignore,) if isinstance(ignore, str) else tuple(ignore)
    design = VisitDesign(group, as_text(treated), control, patient, visit, before, after, columns, ignored)
    chosen = EffectSettings(**resolve(EffectSettings, settings, preset))
    return analyse(from_frame("The table", data), design, chosen, random_state)


def _measure_notes(measures: tuple[Measure, ...]) -> list[str]:
    notes = [
        f"Scored {listing(f'{level} = {i}' for i, level in enumerate(levels))}: "
        f"{listing(measure.name for measure in measures if measure.levels == levels)}."
        for levels in dict.fromkeys(measure.levels for measure in measures if measure.levels)
    ]
    if apart := [m.name for m in measures if abs(m.baseline_difference or 0) >= _LARGE_BASELINE_GAP]:
        notes.append(f"The arms started at least {_LARGE_BASELINE_GAP} SD apart in {listing(apart)}.")
    return notes


def _search_notes(measures: tuple[Measure, ...], search: Search, patients: int) -> list[str]:
    notes = []
    if unsearched := [m.name for m in measures if m.e.value is None or not m.has_enough]:
        notes.append(f"Not in the subset search, for want of an E or of patients: {listing(unsearched)}.")
    if search.patients < patients:
        notes.append(f"Subsets rest on {plural(search.patients, 'patient')}, as the others lack searched measures.")
    return notes


def _record(finding: Finding) -> dict[str, Any]:
    measure = finding.measure
    intervals = flattened(
        e=measure.e, adjusted_difference=measure.adjusted.estimate, difference_in_differences=measure.change.estimate
    )
    means = {
        f"mean_{arm}_{visit}": mean.value
        for arm, pair in (("treated", measure.treated_means), ("control", measure.control_means))
        for visit, mean in zip(("before", "after"), pair, strict=True)
    }
    return {
        "name": measure.name,
        "verdict": finding.verdict.value,
        "direction": measure.direction,
        "n": measure.n,
        "n_treated": measure.n_treated,
        "n_control": measure.n_control,
        "j_before": measure.j_before.value,
        "j_after": measure.j_after.value,
        **intervals,
        "p": measure.adjusted.p,
        "p_holm": finding.p_holm,
        "difference_in_differences_p": measure.change.p,
        "difference_in_differences_p_holm": finding.change_p_holm,
        "baseline_difference": measure.baseline_difference,
        **means,
        "note": f"E is undefined: {measure.e.reason}." if measure.e.reason else None,
    }
