"""What the user says about the table of a programme, and how the rest is filled in."""

from dataclasses import dataclass, replace
from itertools import chain

from medsel_core.data.cohort.roles import matching_level
from medsel_core.data.table import Table
from medsel_core.data.time_order import starting_visit
from medsel_core.data.visits import proposals
from medsel_core.errors import InputError
from medsel_core.wording import listing, plural

_EITHER = "Name either the patient and visit columns, or pairs of columns with the earlier first."


@dataclass(frozen=True)
class VisitDesign:
    """Long form names `patient` and `visit`; wide form names `pairs` of columns. With no `group` there is one arm."""

    group: str | None = None
    treated: str | tuple[str, ...] | None = None  # if None, every arm but the control
    control: str | None = None  # needed when there are more than two arms
    patient: str | None = None
    visit: str | None = None
    before: str | None = None
    after: str | None = None  # the primary visit; in wide form, its name or its column
    pairs: tuple[tuple[str, str], ...] = ()  # those that share a first column are one measure at several visits
    ignore: tuple[str, ...] = ()
    visits: tuple[str, ...] = ()  # of long form, earliest first
    alone: bool = False  # the treated arm by itself, with no control
    primary: str | None = None  # the measure named ahead of the rest
    covariates: tuple[str, ...] = ()
    log: tuple[str, ...] = ()  # the measures analysed as ratios

    @property
    def treated_arms(self) -> tuple[str, ...]:
        return (self.treated,) if isinstance(self.treated, str) else self.treated or ()


def completed(table: Table, design: VisitDesign) -> VisitDesign:
    """With a layout and two visits, from the table's names where the user gave none. What is left open is asked."""
    if not (design.visit or design.pairs):
        design = _with_layout(table, design)
    if design.pairs and (design.visit or design.before or design.visits):
        raise InputError(_EITHER)
    for name in (*design.ignore, *design.covariates, *chain(*design.pairs)):
        if name not in table.kinds:
            table.column(name)  # refuses it
    table.check_labels([design.group, design.visit, design.patient])
    table.check_settled(design.covariates)
    if design.patient and design.patient in (design.group, design.visit):
        raise InputError(f"{design.patient} cannot name the patient and also the arm or visit; choose another column.")
    if not design.visit:
        return design
    if not design.patient:
        raise InputError(_EITHER)
    if design.before and design.after:
        return design
    order = known_order(table, design)
    if order is None:
        levels = proposals.visit_levels(table, design.group, design.visit)
        shown = f" ({listing(sorted(levels))})" if len(levels) <= proposals.MOST_ARMS else ""
        raise InputError(
            f"Which visit came first? The names in {design.visit}{shown} do not say; "
            "name the visits before and after, or list all the visits in order."
        )
    if len(order) < 2:
        raise InputError(f"{design.visit} has {plural(len(order), 'visit')}; a change needs two.")
    undated = table.frame[design.patient][table.frame[design.visit].isna()].nunique()
    if not design.before and undated > table.frame[design.patient].nunique() / 2:
        raise InputError(f"Most patients have a row with no {design.visit}. Fill it in, or name the visit before.")
    before = design.before or (order[0] if design.visits else starting_visit(order))
    return replace(design, before=before, after=design.after or order[-1])


def known_order(table: Table, design: VisitDesign) -> list[str] | None:
    """The visits of a long table as the user listed them, or else as the table orders them."""
    column = str(design.visit)
    if not design.visits:
        return proposals.visit_order(table, design.group, column)
    levels = proposals.visit_levels(table, design.group, column)
    return list(dict.fromkeys(matching_level(visit, levels, column) for visit in design.visits))


def _with_layout(table: Table, design: VisitDesign) -> VisitDesign:
    patient, visit = proposals.proposed_long(table)
    if visit:
        return replace(design, patient=design.patient or patient, visit=visit)
    layout = proposals.WideLayout(table)
    if layout.visits and not layout.order:
        raise InputError(
            f"Which visit came first? The names ({listing(sorted(layout.visits))}) do not say; "
            "name pairs of columns, the earlier first."
        )
    pairs = tuple((first, column) for first, later in layout.courses().items() for column in later)
    if not pairs:
        raise InputError(_EITHER)
    return replace(design, pairs=pairs, after=design.after or next(reversed(layout.visits), None))
