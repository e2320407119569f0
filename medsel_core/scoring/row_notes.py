"""Why a scored row is undecided, and what was unusual about it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from medsel_core.arrays import Bools, Floats, Ints
from medsel_core.data.conform.codes import CODES_IN_DOUBT, UNKNOWN_LEVEL
from medsel_core.data.conform.ranges import OTHER_RANGE
from medsel_core.data.findings import SUSPECT
from medsel_core.data.table import Table
from medsel_core.methods.predictor import Predictor
from medsel_core.stats.diagnostic import UNDECIDED
from medsel_core.wording import listing

# From the fourth on, a value is in doubt: the patient has a finding, and the model cannot tell what it is.
_FINE, _OUTSIDE, _MISSING, _UNKNOWN, _SUSPECT, _OTHER_UNIT, _UNREAD = _KINDS = range(7)
_KIND_BY_CODE = {
    UNKNOWN_LEVEL.code: _UNKNOWN,
    CODES_IN_DOUBT.code: _UNKNOWN,
    SUSPECT: _SUSPECT,
    OTHER_RANGE.code: _OTHER_UNIT,
}
_OBSTACLES = {
    _UNKNOWN: "has a category not seen in training",
    _SUSPECT: "looks like a code for missing, or a slip",
    _OTHER_UNIT: "may be in another unit",
    _UNREAD: "is not a plain number",
}


@dataclass(frozen=True, eq=False)
class Troubles:
    predictor: Predictor
    kinds: Ints  # features by rows

    @classmethod
    def of(cls, predictor: Predictor, table: Table, values: Floats) -> "Troubles":
        """Each open question holds back the rows that it is about."""
        kinds = np.empty(values.shape[::-1], np.int8)
        is_unknown = predictor.unknown_levels(values, table.frame[predictor.names].notna().to_numpy(bool))
        for j, (feature, x) in enumerate(zip(predictor.features, values.T, strict=True)):
            found = [is_unknown[:, j], np.isnan(x), feature.excludes(x)]
            kinds[j] = np.select(found, [_UNKNOWN, _MISSING, _OUTSIDE], _FINE)
            for question in table.waiting.get(feature.name, ()):
                kinds[j, table.rows_in(question)] = _KIND_BY_CODE.get(question.code, _UNREAD)
        return cls(predictor, kinds)

    @cached_property
    def in_doubt(self) -> Bools:
        return np.asarray((self.kinds >= _UNKNOWN).any(axis=0))

    def notes(self, verdict: Ints) -> pd.Categorical:
        """Rows with the same troubles share one sentence, which keeps a million rows quick."""
        pattern = (verdict == UNDECIDED).astype(np.int64)
        for kinds in self.kinds:
            pattern = pd.factorize(pattern * len(_KINDS) + kinds)[0] if kinds.any() else pattern
        _, first_rows, pattern = np.unique(pattern, return_index=True, return_inverse=True)
        texts = list(map(self._note, self.kinds[:, first_rows].T.tolist(), verdict[first_rows] == UNDECIDED))
        codes, distinct = pd.factorize(np.array(texts, dtype=object))
        return pd.Categorical.from_codes(codes[pattern], distinct)

    def _note(self, kinds: list[int], is_undecided: bool) -> str:
        predictor = self.predictor
        found = list(zip(predictor.features, kinds, strict=True))
        missing = [feature.name for feature, kind in found if kind == _MISSING]
        gaps = f"{listing(missing, 30)} {'is' if len(missing) == 1 else 'are'} missing"
        obstacles = [f"{feature.name} {_OBSTACLES[kind]}" for feature, kind in found if kind in _OBSTACLES]
        if len(kinds) - len(missing) < predictor.fewest_known:
            obstacles.append(gaps)
        if obstacles:
            return f"no decision, as {'; '.join(obstacles)}"
        parts = [predictor.undecided_note] if is_undecided else []
        if missing:
            parts.append(f"{gaps}, so {predictor.gap_note}")
        parts += [
            f"{each.name} is outside the training range ({each.span})" for each, kind in found if kind == _OUTSIDE
        ]
        return "; ".join(parts)
