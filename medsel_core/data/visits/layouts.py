"""Where each measure stands at each visit, in a long table and in a wide one."""

from dataclasses import dataclass

from medsel_core.arrays import Ints
from medsel_core.data.cohort.exclusions import REASON_BY_KIND
from medsel_core.data.cohort.roles import matching_level
from medsel_core.data.table import WAITS, Table
from medsel_core.data.time_order import UNMARKED, comes_before, in_time_order
from medsel_core.data.visits.design import VisitDesign, known_order
from medsel_core.data.visits.names import pair_names, stem_of, visits_of
from medsel_core.data.visits.patients import Patients
from medsel_core.data.visits.proposals import visit_levels, visits_of_rows
from medsel_core.errors import InputError
from medsel_core.wording import listing, plural


@dataclass(frozen=True, eq=False)
class Place:
    """One measure. Each list has an entry for each of its visits, the first visit first."""

    name: str
    columns: list[str]
    rows: list[Ints]  # of each patient, or -1
    labels: list[str]
    visits: list[str]
    judged: dict[int, str]  # step -> the name under which it is judged


@dataclass(frozen=True, eq=False)
class Layout:
    visits: list[str]
    places: list[Place]
    first_rows: Ints
    left_out: dict[str, str]
    notes: list[str]
    reversed_spans: list[tuple[str, str]]  # taken as first and later, though their names say otherwise


def long_layout(table: Table, design: VisitDesign, patients: Patients) -> Layout:
    column = str(design.visit)
    levels = visit_levels(table, design.group, column)
    before, after = (matching_level(str(wanted), levels, column) for wanted in (design.before, design.after))
    if before == after:
        raise InputError(f"Before and after are both {column} = {before}; choose two different visits.")
    order = known_order(table, design) or []
    later = order[order.index(before) + 1 :] if before in order else []
    if design.visits and after not in later:
        raise InputError(f"In the list of visits, {after} must come after {before}.")
    visit_of_row = visits_of_rows(table, design.group, column)
    # A visit that is only described may be a catch-all, such as "unscheduled", with several rows to a patient.
    own = visit_of_row[patients.of_row.index]
    crowded = set(own[own.to_frame("visit").assign(patient=patients.of_row).duplicated()]) - {after}
    visits = [before, *(visit for visit in later if visit not in crowded)] if after in later else [before, after]
    rows = [patients.rows(f"at {column} = {visit}", visit_of_row == visit) for visit in visits]

    names = [name for name in table.kinds if name not in (design.group, design.patient, column, *design.covariates)]
    reasons = {name: _not_a_measure(name, table, design) for name in names}
    left_out = {name: reason for name, reason in reasons.items() if reason}
    step = visits.index(after)
    places = [Place(n, [n] * len(visits), rows, visits, visits, {step: n}) for n in names if n not in left_out]
    notes = []
    unused = sorted(set(levels) - set(visits))
    if unused:
        advice = "" if order else " To use them, list all the visits in order."
        notes.append(f"Visits that are not used: {listing(unused)}.{advice}")
    undated = int(own.isna().sum())
    if undated:
        notes.append(f"Not used, as {column} is empty: {plural(undated, 'row')}.")
    is_reversed = not design.visits and (after not in later if order else comes_before(after, before))
    return Layout(visits, places, rows[0], left_out, notes, [(before, after)] if is_reversed else [])


def wide_layout(table: Table, design: VisitDesign, patients: Patients) -> Layout:
    pairs = [pair for pair in dict.fromkeys(design.pairs) if set(pair).isdisjoint(design.ignore)]
    waiting = {name for pair in pairs for name in pair if name in table.waiting}
    pairs = [pair for pair in pairs if waiting.isdisjoint(pair)]
    if not pairs:
        table.check_settled(sorted(waiting))
    courses: dict[str, list[str]] = {}
    for first, later in pairs:
        if first == later:
            raise InputError(f"{first} is paired with itself; pair it with its column at the other visit.")
        courses.setdefault(first, []).append(later)
    rows = patients.rows("in a table of pairs")
    marks = {first: _in_order(first, later) for first, later in courses.items()}
    judged = _judged_pairs(marks, design.after)
    names = dict(zip(judged, pair_names(judged), strict=True))

    starts = {each[first] for first, each in marks.items()}
    start = starts.pop() if len(starts) == 1 and UNMARKED not in starts else "first visit"
    places = []
    for first, each in marks.items():
        columns = list(each)
        steps = {step: names[first, column] for step, column in enumerate(columns) if (first, column) in names}
        visits = columns if len(marks) == 1 else [start, *_later_visits(list(each.values())[1:], start)]
        if len(steps) == 1:
            (name,) = steps.values()
        else:
            name = stem_of((first, columns[-1])) or " → ".join(columns)
        places.append(Place(name, columns, [rows] * len(columns), columns, visits, steps))

    follow_ups = list(dict.fromkeys(visit for place in places for visit in place.visits[1:]))
    visits = places[0].visits if len(places) == 1 else [start, *(in_time_order(follow_ups) or follow_ups)]
    placed = {design.group, design.patient, *design.ignore, *design.covariates, *(n for p in design.pairs for n in p)}
    unpaired = (name for name, kind in table.kinds.items() if name not in placed and kind not in REASON_BY_KIND)
    left_out = dict.fromkeys(unpaired, "is not paired with a column of the other visit")
    left_out |= dict.fromkeys(sorted(waiting), WAITS)
    backwards = [(first, later) for first, later in pairs if comes_before(marks[first][later], marks[first][first])]
    return Layout(visits, places, rows, left_out, [], backwards)


def _in_order(first: str, later: list[str]) -> dict[str, str]:
    """Column -> the visit that it names. The later ones stay as they were given, unless their names order them."""
    marks = dict(zip([first, *later], visits_of([first, *later]), strict=True))
    order = in_time_order(marks[column] for column in later)
    if order:
        later = sorted(later, key=lambda column: order.index(marks[column]))
    return {column: marks[column] for column in (first, *later)}


def _later_visits(marks: list[str], start: str) -> list[str]:
    """Names that measures can share, so that attendance is counted by visit."""
    if UNMARKED not in marks and len({start, *marks}) > len(marks):
        return marks
    return ["follow-up"] if len(marks) == 1 else [f"follow-up {step + 1}" for step in range(len(marks))]


def _judged_pairs(marks: dict[str, dict[str, str]], primary: str | None) -> list[tuple[str, str]]:
    """Each measure at the primary visit; at each of its visits, if it has no such one."""
    judged, is_found = [], False
    for first, each in marks.items():
        later = list(each)[1:]
        named = [column for column in later if primary and primary.casefold() in (column.casefold(), each[column])]
        judged += [(first, column) for column in named or later]
        is_found |= bool(named)
    if primary and marks and not is_found:
        raise InputError(f"No pair ends at {primary}; name the later column of a pair as the primary visit.")
    return judged


def _not_a_measure(name: str, table: Table, design: VisitDesign) -> str | None:
    if name in design.ignore:
        return "is not wanted"
    if design.visit == "redcap_event_name" and (name.endswith("_complete") or name.startswith("redcap_")):
        return "is REDCap's own bookkeeping"
    return REASON_BY_KIND.get(table.kinds[name], WAITS if name in table.waiting else None)
