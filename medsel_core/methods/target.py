"""The `y` of `fit`, read as an outcome. This is the one place that tells the types apart."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, column_or_1d

from medsel_core.errors import InputError
from medsel_core.outcomes.classes import MOST_CLASSES, Classes
from medsel_core.outcomes.outcome import Labels, Outcome
from medsel_core.outcomes.patients import Patients
from medsel_core.outcomes.timed import Timed
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.wording import as_text


@dataclass(frozen=True, eq=False)
class Target:
    classes: NDArray[Any]  # in the order of `predict_proba`
    outcomes: Outcome
    labels: Labels
    levels: NDArray[Any] | None = None  # of several classes, in the outcome's own order


def read_target(y: Any, groups: ArrayLike | None, positive: Any, horizon: float | None) -> Target:
    if y is None:
        raise InputError("This classifier requires y to be passed, but the target y is None.")
    if isinstance(y, np.ndarray) and y.dtype.names:
        return _timed(y, groups, positive, horizon)
    if horizon is not None:
        raise InputError("A horizon needs follow-up: give y as a structured array of the event and then the time.")
    kind = getattr(y, "dtype", None)
    order = kind.categories.tolist() if isinstance(kind, pd.CategoricalDtype) and kind.ordered else None
    y = column_or_1d(y if order is None else np.asarray(y), warn=True)
    check_consistent_length(y, groups)
    if pd.isna(y).any():
        raise InputError("The outcome y contains NaN; leave out the rows that have no outcome.")
    check_classification_targets(y)
    return _several(y, groups, positive, order) if len(np.unique(y)) > 2 else _yes_or_no(y, groups, positive)


def _several(y: NDArray[Any], groups: ArrayLike | None, positive: Any, order: list[Any] | None) -> Target:
    classes = np.unique(y)
    if len(classes) > MOST_CLASSES:
        raise InputError(f"The outcome has {len(classes):,} classes; join some, so that at most {MOST_CLASSES} remain.")
    if positive is not None:
        raise InputError("With three or more classes none is the positive one; leave that out, or pool y into two.")
    levels = classes if order is None else classes[np.argsort([order.index(each) for each in classes.tolist()])]
    names = tuple(map(as_text, levels))
    outcomes = Classes(Patients.of(len(y), groups), pd.Index(levels).get_indexer(y), names, order is not None)
    return Target(classes, outcomes, Labels("grade" if outcomes.ordered else "class", "", names), levels)


def _timed(y: NDArray[Any], groups: ArrayLike | None, positive: Any, horizon: float | None) -> Target:
    check_consistent_length(y, groups)
    event, time = _event_and_time(y)
    if horizon is None:
        raise InputError("With follow-up times, say by when the risk is wanted: give horizon=, in their unit.")
    if positive not in (None, 1):
        raise InputError("A timed y takes no positive class; code the event as 1 or True.")
    outcomes = Timed.by(horizon, time, event, groups)
    return Target(np.array([0, 1], event.dtype), outcomes, outcomes.worded(Labels("event", "no event", ("0", "1"))))


def _event_and_time(y: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    y = np.asarray(y)
    if y.ndim != 1 or len(y.dtype.names or ()) != 2:
        raise InputError("A timed y has two fields: the event, and then the time.")
    event, time = y.dtype.names
    return y[event], y[time]


def follow_up_in(y: Any, horizon: float) -> Timed:
    """For scoring, where few patients need reach the horizon."""
    event, time = _event_and_time(y)
    return Timed.weighted(Patients.of(len(time), None), time.astype(float), event.astype(int), horizon, "")


def _yes_or_no(y: NDArray[Any], groups: ArrayLike | None, positive: Any) -> Target:
    classes = np.unique(y)
    if len(classes) == 1:
        raise InputError("The outcome has only one class; both ill and well patients are needed.")
    if positive is not None and positive not in classes.tolist():
        raise InputError(
            "The positive class is not one of the outcome's two levels. Wrappers such as VotingClassifier and "
            "cross_val_predict recode y as 0 and 1: there, code ill as 1 and well as 0, and leave out positive."
        )
    well, ill = classes[::-1] if positive == classes.tolist()[0] else classes
    labels = Labels(as_text(ill), as_text(well), (as_text(well), as_text(ill)))
    return Target(classes, YesNo.of(y == ill, groups), labels)
