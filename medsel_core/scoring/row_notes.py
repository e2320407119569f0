"""Why a scored row is undecided, and what was unusual about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from medsel_core.arrays import Bools, Floats, Ints
from medsel_core.data.features import Feature
from medsel_core.data.table import Suspect
from medsel_core.methods.predictor import Predictor
from medsel_core.stats.diagnostic import UNDECIDED
from medsel_core.wording import listing

# From the fourth on, a value is in doubt: the patient has a finding, and the model cannot tell what it is.
_FINE, _OUTSIDE, _MISSING, _UNKNOWN, _SUSPECT, _OTHER_UNIT, _UNREAD = _KINDS = range(7)


@dataclass(frozen=True, eq=False)
class Troubles:
    predictor: Predictor
    kinds: Ints  # features by rows

    @classmethod
    def of(
        cls, predictor: Predictor, frame: pd.DataFrame, values: Floats, suspects: Sequence[tuple[str, Suspect]]
    ) -> "Troubles":
        """A suspect value within the training range is one that the model has met."""
        other_units = {name for name, each in suspects if each.is_whole_column}
        kinds = np.empty(values.shape[::-1], np.int8)
        is_unknown = predictor.unknown_levels(values, frame[predictor.names].notna().to_numpy(bool))
        for j, (feature, x) in enumerate(zip(predictor.features, values.T, strict=True)):
            is_outside = feature.excludes(x)
            is_suspect, is_unread = np.zeros((2, len(x)), bool)
            for each in (each for name, each in suspects if name == feature.name and not each.is_whole_column):
                if each.unread:
                    is_unread[list(each.unread)] = True
                else:
                    is_suspect |= is_outside & np.isin(x, list(map(float, each.values)))
            found = [is_unknown[:, j], is_unread, np.isnan(x), feature.name in other_units, is_suspect, is_outside]
            kinds[j] = np.select(found, [_UNKNOWN, _UNREAD, _MISSING, _OTHER_UNIT, _SUSPECT, _OUTSIDE], _FINE)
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
        outside, missing, unknown, suspect, other_unit, unread = (
            [feature for feature, found in zip(predictor.features, kinds, strict=True) if found == kind]
            for kind in _KINDS[1:]
        )
        gaps = f"{listing((f.name for f in missing), 30)} {'is' if len(missing) == 1 else 'are'} missing"
        obstacles = [f"{feature.name} has a category not seen in training" for feature in unknown]
        obstacles += [f"{feature.name} looks like a code for missing, or a slip" for feature in suspect]
        obstacles += [f"{feature.name} may be in another unit" for feature in other_unit]
        obstacles += [f"{feature.name} is not a plain number" for feature in unread]
        if len(kinds) - len(missing) < predictor.fewest_known:
            obstacles.append(gaps)
        if obstacles:
            return f"no decision, as {'; '.join(obstacles)}"
        parts = [predictor.undecided_note] * bool(is_undecided) + [f"{gaps}, so {predictor.gap_note}"] * bool(missing)
        return "; ".join([*parts, *map(_outside, outside)])


def _outside(feature: Feature) -> str:
    return f"{feature.name} is outside the training range ({feature.span})"
