"""A long or a wide table becomes a programme: arms of patients, with each measure at each visit."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from medsel_core.data.cohort.exclusions import exclusion_notes
from medsel_core.data.cohort.roles import EVERY_OTHER
from medsel_core.data.table import Table
from medsel_core.data.visits.clusters import find_clusters
from medsel_core.data.visits.design import VisitDesign
from medsel_core.data.visits.layouts import Layout, Place, long_layout, wide_layout
from medsel_core.data.visits.patients import Patients, covariate_terms, find_patients
from medsel_core.data.visits.programme import Course, Pair, Programme, by_values
from medsel_core.data.visits.proposals import proposed_group
from medsel_core.data.visits.scales import Scored, score
from medsel_core.errors import InputError
from medsel_core.progress import raise_if_stopped
from medsel_core.wording import listing, plural


def arrange(table: Table, design: VisitDesign) -> Programme:
    """`design` has been `completed`."""
    patients = find_patients(table, design)
    layout = (wide_layout if design.pairs else long_layout)(table, design, patients)
    scored = {place: _scored(table, place) for place in layout.places}
    flaws = {place: _why_unusable(place, each) for place, each in scored.items()}
    unusable = {place.name: reason for place, reason in flaws.items() if reason}
    _check_pairs(scored, patients, design)
    measures = {p: each for p, each in scored.items() if isinstance(each, Scored) and p.name not in unusable}
    if not measures:
        reasons = " ".join(exclusion_notes(unusable or layout.left_out))
        raise InputError(
            "No column can be compared between the visits; add numbers, yes/no or ordered answers that were taken at "
            f"both. {reasons}"
        )
    covariates, about_covariates = covariate_terms(table, design, patients, layout.first_rows)
    notes = [*exclusion_notes(layout.left_out | unusable), *layout.notes, *about_covariates]
    if patients.in_other_arms:
        others = plural(patients.in_other_arms, "patient")
        notes.append(f"Not analysed, as {design.group} is missing or at another level: {others}.")

    arm = patients.arm.to_numpy()
    order = by_values(np.column_stack([covariates, *(each.values for each in measures.values()), arm]))
    used = {visit for place in measures for visit in place.visits}
    visits = tuple(visit for visit in layout.visits if visit in used)
    pairs = [
        pair
        for place, each in measures.items()
        for pair in _pairs(place, replace(each, values=each.values[order]), visits)
    ]
    cautions = _cautions(table, design, layout)
    programme = Programme(
        patients.arms, arm[order], visits, _with_logs(pairs, design.log), covariates[order], tuple(notes), cautions
    )
    placed = {design.group, design.patient, design.visit, *design.ignore, *(c for p in measures for c in p.columns)}
    clusters = find_clusters(table, (name for name in table.kinds if name not in placed), patients)
    if clusters:
        return replace(programme, cluster_column=clusters[0], cluster=clusters[1][order])
    return programme


def called(pairs: Sequence[Pair], names: Iterable[str]) -> dict[Pair, str]:
    """The pairs that these names stand for, each with the name that was used."""
    wanted = set(names)
    found = {pair: min(wanted & pair.aliases) for pair in pairs if wanted & pair.aliases}
    unknown = sorted(wanted.difference(*(pair.aliases for pair in found)))
    if unknown:
        measures = listing(dict.fromkeys(pair.name for pair in pairs))
        raise InputError(f"There is no measure {listing(unknown, last='or')}; the measures are {measures}.")
    return found


def _scored(table: Table, place: Place) -> Scored | str:
    raise_if_stopped()
    return score([table.column(name) for name in place.columns], place.rows)


def _why_unusable(place: Place, measure: Scored | str) -> str | None:
    """Age or sex, copied to every visit, describes the patient. A measure that is constant stays, to be reported."""
    if isinstance(measure, str):
        return measure
    before, later = measure.values[:, :1], measure.values[:, list(place.judged)]
    known = ~np.isnan(before + later)
    if not known.any():
        return "was not measured at both visits in anyone"
    is_copied = (before == later)[known].all() and np.ptp(before[known.any(axis=1)]) > 0
    return "is the same at both visits in every patient" if is_copied else None


def _check_pairs(scored: dict[Place, Scored | str], patients: Patients, design: VisitDesign) -> None:
    known = [
        ~np.isnan(each.values[:, 0] + each.values[:, step])
        for place, each in scored.items()
        if isinstance(each, Scored)
        for step in place.judged
    ]
    if not known:
        return
    paired = np.any(known, axis=0)
    for place, arm in enumerate(patients.arms):
        members = patients.arm.to_numpy() == place
        if not paired[members].any():
            visits = listing((each.name for each in scored), 4)
            if design.visit:
                visits = f"{design.visit} = {design.before} and {design.after}"
            among = f" with {design.group} = {arm}" if design.group else ""
            raise InputError(
                f"No patient has both visits ({visits}) among the {members.sum():,}{among}; "
                "check that each patient keeps one identifier, and that these are the right visits."
            )


def _pairs(place: Place, measure: Scored, visits: tuple[str, ...]) -> list[Pair]:
    course = Course(
        place.name, measure.levels, tuple(place.labels), tuple(map(visits.index, place.visits)), measure.values
    )
    pairs = []
    for step, column in enumerate(place.columns[1:], 1):
        name = place.judged.get(step, place.name)
        aliases = frozenset({name, place.name, place.columns[0], column, f"{place.columns[0]} → {column}"})
        pairs.append(Pair(name, course, step, step in place.judged, aliases))
    return pairs


def _with_logs(pairs: list[Pair], names: tuple[str, ...]) -> tuple[Pair, ...]:
    chosen = {pair.course for pair in called(pairs, set(names) - {EVERY_OTHER})}
    if EVERY_OTHER in names:
        chosen |= {pair.course for pair in pairs if not pair.course.levels}
    unfit = sorted(course.name for course in chosen if course.levels or (course.values <= 0).any())
    if unfit:
        raise InputError(f"A log scale needs numbers above 0, and {listing(unfit)} holds others; use the plain scale.")
    logged = {course: replace(course, values=np.log(course.values), is_log=True) for course in chosen}
    return tuple(replace(pair, course=logged[pair.course]) if pair.course in logged else pair for pair in pairs)


def _cautions(table: Table, design: VisitDesign, layout: Layout) -> tuple[str, ...]:
    said = []
    if layout.reversed_spans:
        spans = listing((f"“{first}” as earlier than “{later}”" for first, later in layout.reversed_spans), 4)
        said.append(f"You gave {spans}, but the names say otherwise. If they are right, every direction is reversed.")
    if not design.group and (group := proposed_group(table, design.visit)):
        said.append(f"{group} seems to name arms, and they are pooled here. To compare them, name it as the group.")
    return tuple(said)
