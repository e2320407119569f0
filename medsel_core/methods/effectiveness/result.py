"""The whole analysis, and the function that scripts call."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from medsel_core.data.reading import from_frame
from medsel_core.data.table import Table
from medsel_core.data.visits.arranging import arrange, called
from medsel_core.data.visits.design import VisitDesign, completed
from medsel_core.data.visits.programme import Attendance, Programme
from medsel_core.data.visits.scales import ZERO_OR_ONE
from medsel_core.errors import InputError
from medsel_core.methods.effectiveness.measures import Measure, measure_each
from medsel_core.methods.effectiveness.mixed import with_mixed_models
from medsel_core.methods.effectiveness.records import finding_record
from medsel_core.methods.effectiveness.settings import EffectSettings
from medsel_core.methods.effectiveness.subsets import Search, search_subsets
from medsel_core.methods.effectiveness.verdicts import Finding, Verdict, judge
from medsel_core.progress import step
from medsel_core.settings import resolve
from medsel_core.wording import as_text, listing, plural

_LARGE_BASELINE_GAP = 0.25


@dataclass(frozen=True, eq=False)
class Effect:
    """What `effectiveness` found.

    Attributes
    ----------
    findings : tuple of Finding
        The verdict on each measure, arm by arm. `to_frame` gives their figures as a table.
    other_visits : tuple of Finding
        The same figures at the visits that are not judged.
    searches : dict
        For each treated arm, its subset search or why there was none. `search` is the first arm's.
    notes : tuple of str
        All that was changed or left out.
    """

    table: Table = field(repr=False)
    design: VisitDesign
    settings: EffectSettings
    seed: int
    programme: Programme = field(repr=False)
    findings: tuple[Finding, ...] = field(repr=False)
    other_visits: tuple[Finding, ...] = field(repr=False)
    searches: dict[str, Search | str] = field(repr=False)
    notes: tuple[str, ...]

    @property
    def measures(self) -> tuple[Measure, ...]:
        return tuple(finding.measure for finding in self.findings)

    @property
    def attendance(self) -> tuple[Attendance, ...]:
        """The treated arms, then the control."""
        return self.programme.attendance

    @property
    def search(self) -> Search | None:
        first = next(iter(self.searches.values()), None)
        return first if isinstance(first, Search) else None

    @property
    def has_several_arms(self) -> bool:
        """More than one is compared with the control."""
        return len(self.programme.treated_arms) > 1

    def read_with(self, settings: EffectSettings) -> Effect:
        """New verdicts from the same numbers."""
        assert settings.for_numbers == self.settings.for_numbers
        if settings == self.settings:
            return self
        primary = {finding.measure.pair for finding in self.findings if finding.is_primary}
        return replace(self, settings=settings, findings=judge(self.measures, settings, primary))

    def records(self) -> list[dict[str, Any]]:
        """Every figure of each finding; None where it is undefined."""
        return list(map(finding_record, self.findings))

    def to_frame(self) -> pd.DataFrame:
        """`records` by measure or, with several treated arms, by arm and measure."""
        return pd.DataFrame(self.records()).set_index(["arm", "name"] if self.has_several_arms else "name")


def analyse(table: Table, design: VisitDesign, settings: EffectSettings, seed: int = 0) -> Effect:
    design = completed(table, design)
    programme = arrange(table, design)
    primary = called(programme.judged, [design.primary] if design.primary else [])
    with step(0, 0.3):
        measures = measure_each(programme, settings.resamples, seed)
    with step(0.3, 0.5):
        measures = with_mixed_models(programme, measures, primary)
    judged = [measure for measure in measures if measure.pair.is_judged]
    findings = judge(judged, settings, primary)
    notes = [*table.notes, *programme.notes, *_measure_notes(judged)]

    searches, compared = {}, programme.arms[:-1]
    for place, arm in enumerate(compared):
        visits, own = programme.against_control(place, programme.judged), [m for m in judged if m.arm == arm]
        with step(0.5 + place / len(compared) / 2, 0.5 + (place + 1) / len(compared) / 2):
            searches[arm] = search_subsets(visits, own, settings, seed)
        about = _search_notes(own, searches[arm], len(visits.treated))
        notes += [f"{arm}: {note}" for note in about] if len(compared) > 1 else about
    others = tuple(Finding(measure, Verdict.NOT_JUDGED) for measure in measures if not measure.pair.is_judged)
    return Effect(table, design, settings, seed, programme, findings, others, searches, tuple(notes))


def effectiveness(
    data: pd.DataFrame,
    *,
    group: str | None = None,
    treated: object = None,
    control: object = None,
    alone: bool = False,
    patient: str | None = None,
    visit: str | None = None,
    before: object = None,
    after: object = None,
    visits: Iterable[object] = (),
    pairs: Iterable[tuple[str, str]] = (),
    ignore: Iterable[str] = (),
    primary: str | None = None,
    covariates: Iterable[str] = (),
    log: Iterable[str] = (),
    preset: str = "recommended",
    random_state: int = 0,
    **settings: Any,
) -> Effect:
    """Which measures a programme changed, in which direction, and whether that could be chance.

    Parameters
    ----------
    data : DataFrame
        A row for each visit of a patient (long), or for each patient (wide).
    group : str, optional
        The column of arms. Without it there is one arm, which gives a change but no effect.
    treated : level or list of levels, optional
        By default, every arm but the control.
    control : level, optional
        Needed unless only one arm is left beside the treated.
    alone : bool
        Take the treated arm by itself.
    patient, visit : str, optional
        The columns of a long table.
    before, after : level, optional
        The first visit and the primary one; by default the start and the last, if their names settle the order.
    visits : list of levels, optional
        All the visits of a long table, earliest first.
    pairs : list of (str, str), optional
        The columns of a wide table, the earlier first. Pairs that share a first column are one measure.
    ignore : list of str
        Columns that are no measures.
    primary : str, optional
        The measure that was named ahead of the rest.
    covariates : list of str
        Columns to adjust for, such as the centre.
    log : list of str
        Skewed measures, to be analysed as ratios.
    preset : {"recommended", "published"}
    random_state : int
    **settings
        Those of `EffectSettings`, such as `randomised=True`, `lower_is_better=["systolic"]` (`"*"` stands for every
        other measure) or `smallest_change={"systolic": 5}`.

    Returns
    -------
    Effect

    Examples
    --------
    >>> audit = pd.DataFrame({"bp_pre": [150, 162, 148, 171, 155, 160], "bp_post": [141, 150, 143, 158, 149, 151]})
    >>> float(effectiveness(audit).to_frame().change["bp"])
    -9.0
    """
    pairs = list(pairs)
    if any(isinstance(pair, str) or len(pair) != 2 for pair in pairs):
        raise InputError('Give pairs as a list such as [("bp_pre", "bp_post")].')
    if isinstance(settings.get("smallest_change"), dict):
        settings["smallest_change"] = [f"{name}={size}" for name, size in settings["smallest_change"].items()]
    design = VisitDesign(
        group=group,
        treated=_texts(treated) if isinstance(treated, list | tuple) else _text(treated),
        control=_text(control),
        alone=alone,
        patient=patient,
        visit=visit,
        before=_text(before),
        after=_text(after),
        visits=_texts(visits),
        pairs=tuple((str(first), str(second)) for first, second in pairs),
        ignore=_texts(ignore),
        primary=primary,
        covariates=_texts(covariates),
        log=_texts(log),
    )
    chosen = EffectSettings(**resolve(EffectSettings, settings, preset))
    result = analyse(from_frame("The table", data), design, chosen, random_state)
    for caution in result.programme.cautions:
        warnings.warn(caution, stacklevel=2)
    return result


def _text(level: object) -> str | None:
    return None if level is None else as_text(level)


def _texts(values: Iterable[object]) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else tuple(map(as_text, values))


def _measure_notes(measures: list[Measure]) -> list[str]:
    notes = [
        f"Scored {listing(f'{level} = {i}' for i, level in enumerate(levels))}: "
        f"{listing(dict.fromkeys(measure.name for measure in measures if measure.levels == levels))}."
        for levels in dict.fromkeys(measure.levels for measure in measures)
        if levels not in ((), ZERO_OR_ONE)
    ]
    apart = dict.fromkeys(m.name for m in measures if abs(m.baseline_difference or 0) >= _LARGE_BASELINE_GAP)
    if apart:
        notes.append(f"The arms started at least {_LARGE_BASELINE_GAP} SD apart in {listing(apart)}.")
    return notes


def _search_notes(measures: list[Measure], search: Search | str, patients: int) -> list[str]:
    if isinstance(search, str):
        return [f"Subsets were not searched, as {search}."]
    notes = []
    unsearched = [m.name for m in measures if m.e.value is None or not m.has_enough]
    if unsearched:
        notes.append(f"Not in the subset search, for want of an E or of patients: {listing(unsearched)}.")
    if search.patients < patients:
        notes.append(f"Subsets rest on {plural(search.patients, 'patient')}, as the others lack searched measures.")
    return notes
