"""The steps that a formula defines: criteria and derived columns."""

import numpy as np
import pandas as pd

from medsel_core.arrays import Bools, Floats
from medsel_core.data.dictionary.kinds import MOST_LEVELS
from medsel_core.data.findings import Wording
from medsel_core.data.overrides import Kind
from medsel_core.data.prepare.draft import Draft
from medsel_core.data.prepare.formulas.evaluation import columns_used, compute, holds
from medsel_core.data.prepare.steps import Criterion, Derived
from medsel_core.errors import InputError

_NOT_INCLUDED = Wording("criterion_gaps", "{n:row} not included, as a gap leaves it open whether {formula}.")
_NOT_EXCLUDED = Wording("criterion_gaps", "{n:row} not excluded, as a gap leaves it open whether {formula}.")
_GAPS = Wording("derived_gaps", "{column}: {n:gap}, where a value that it needs is missing.")
IMPOSSIBLE = Wording(
    "derived_impossible", "{column}: {n:gap} from a division by zero or another sum with no value, in {rows}."
)


def passes(step: Criterion, met: Floats) -> Bools:
    return met != 1 if step.excludes else met == 1


def select(draft: Draft, step: Criterion) -> None:
    met = holds(step.formula, draft.frame)
    draft.check_settled(columns_used(step.formula, draft.kinds))
    if not passes(step, met).any():
        raise InputError("No row is left after this criterion; check its limits and units.")
    unknown = int(np.isnan(met).sum())
    if unknown:
        draft.findings.append((_NOT_EXCLUDED if step.excludes else _NOT_INCLUDED)(n=unknown, formula=step.formula))
    draft.keep(passes(step, met))


def derive(draft: Draft, step: Derived) -> None:
    if step.name in draft.kinds and step.name not in draft.replaceable:
        raise InputError(f"There is already a column {step.name}; give the new one another name.")
    if not step.name.strip() or "`" in step.name or not step.name.isprintable():
        raise InputError("A derived column needs a name, on one line and without backticks.")
    computed, sources = compute(step.formula, draft.frame), columns_used(step.formula, draft.kinds)
    draft.check_settled(sources)
    kind = _kind(computed.column, [draft.kinds[name] for name in sources])
    draft.add(step.name, computed.column.astype("str") if kind in ("identifier", "text") else computed.column, kind)
    draft.sources[step.name] = sources
    impossible = draft.rows[computed.impossible]
    gaps = int(computed.column.isna().sum()) - len(impossible)
    if gaps:
        draft.findings.append(_GAPS(step.name, n=gaps))
    if len(impossible):
        draft.findings.append(IMPOSSIBLE(step.name, impossible, n=len(impossible)))


def _kind(column: pd.Series, of_sources: list[Kind]) -> Kind:
    if pd.api.types.is_datetime64_dtype(column):
        return "date"
    if pd.api.types.is_numeric_dtype(column):
        return "number"
    personal = [kind for kind in of_sources if kind in ("identifier", "text")]
    is_copied = personal and len(column.cat.categories) > min(MOST_LEVELS, max(len(column) / 2, 2))
    return personal[0] if is_copied else "category"
