"""The patients of a programme as they began it."""

import pandas as pd

from medsel_core.arrays import Bools
from medsel_core.data.table import Table
from medsel_core.data.visits.design import VisitDesign
from medsel_core.data.visits.layouts import long_layout, wide_layout
from medsel_core.data.visits.patients import find_patients


def first_visit(table: Table, design: VisitDesign) -> tuple[pd.DataFrame, dict[str, Bools]]:
    """A row for each patient, with the numbers and categories known by then; and who is in each arm."""
    patients = find_patients(table, design)
    rows = (wide_layout if design.pairs else long_layout)(table, design, patients).first_rows
    unwanted = {design.group, design.patient, design.visit, *design.ignore, *table.waiting}
    unwanted |= {later for _, later in design.pairs}
    names = [name for name, kind in table.kinds.items() if kind in ("number", "category") and name not in unwanted]
    frame = table.frame[names].reindex(rows).reset_index(drop=True).dropna(axis="columns", how="all")
    return frame, {arm: patients.arm.to_numpy() == place for place, arm in enumerate(patients.arms)}
