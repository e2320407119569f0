"""Why a scored row is undecided, and what was unusual about it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from medsel_core.arrays import Bools, Floats, Ints
from medsel_core.data.conform.codes import CODES_IN_DOUBT, UNKNOWN_LEVEL
from medsel_core.data.conform.ranges import OTHER_RANGE
from medsel_core.data.findings import SUSPECT
from medsel_core.data.prepare.new_patients import Completed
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
    blamed: dict[str, pd.Categorical]  # derived feature -> in each row, the column that is in doubt
    breaches: dict[str, Bools]  # what is said of the criteria -> in which rows

    @classmethod
    def of(cls, predictor: Predictor, table: Completed, values: Floats) -> Troubles:
        """Each open question holds back the rows that it is about."""
        kinds = np.empty(values.shape[::-1], np.int8)
        blamed = {}
        is_unknown = predictor.unknown_levels(values, table.frame[predictor.names].notna().to_numpy(bool))
        for j, (feature, x) in enumerate(zip(predictor.features, values.T, strict=True)):
            found = [is_unknown[:, j], np.isnan(x), feature.excludes(x)]
            kinds[j] = np.select(found, [_UNKNOWN, _MISSING, _OUTSIDE], _FINE)
            for question in table.waiting.get(feature.name, ()):
                kinds[j, table.rows_in(question)] = _KIND_BY_CODE.get(question.code, _UNREAD)
            if feature.name in table.worked_out and feature.name in table.waiting:
                names = np.full(len(x), feature.name, object)
                for question in table.waiting[feature.name]:  # its sources come last, and so are named
                    names[table.rows_in(question)] = question.column
                blamed[feature.name] = pd.Categorical(names)
        return cls(predictor, kinds, blamed, table.breaches())

    @cached_property
    def in_doubt(self) -> Bools:
        return np.asarray((self.kinds >= _UNKNOWN).any(axis=0))

    def notes(self, verdict: Ints) -> pd.Categorical:
        """Rows with the same troubles share one sentence, which keeps a million rows quick."""
        pattern = (verdict == UNDECIDED).astype(np.int64)
        for codes in (*self.kinds, *self.breaches.values(), *(names.codes for names in self.blamed.values())):
            pattern = pd.factorize(pattern * (int(codes.max()) + 1) + codes)[0] if codes.any() else pattern
        _, first_rows, pattern = np.unique(pattern, return_index=True, return_inverse=True)
        texts = [self._note(row, verdict[row] == UNDECIDED) for row in first_rows]
        codes, distinct = pd.factorize(np.array(texts, dtype=object))
        return pd.Categorical.from_codes(codes[pattern], distinct)

    def _note(self, row: int, is_undecided: bool) -> str:
        predictor, kinds = self.predictor, self.kinds[:, row].tolist()
        breaches = [text for text, rows in self.breaches.items() if rows[row]]
        blamed = {name: names[row] for name, names in self.blamed.items()}
        found = list(zip(predictor.features, kinds, strict=True))
        missing = [feature.name for feature, kind in found if kind == _MISSING]
        gaps = f"{listing(missing, 30)} {'is' if len(missing) == 1 else 'are'} missing"
        obstacles = [f"{blamed.get(f.name, f.name)} {_OBSTACLES[kind]}" for f, kind in found if kind in _OBSTACLES]
        if len(kinds) - len(missing) < predictor.fewest_known:
            obstacles.append(gaps)
        if obstacles:
            return "; ".join([f"no decision, as {'; '.join(dict.fromkeys(obstacles))}", *breaches])
        parts = [*breaches, predictor.undecided_note] if is_undecided else breaches
        if missing:
            parts.append(f"{gaps}, so {predictor.gap_note}")
        parts += [
            f"{each.name} is outside the training range ({each.span})" for each, kind in found if kind == _OUTSIDE
        ]
        return "; ".join(parts)
