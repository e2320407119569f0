"""A model on its own, away from the patients that it came from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from medsel_core.analysis.catalogue import METHODS, Method
from medsel_core.analysis.result import Result
from medsel_core.data.features import encode
from medsel_core.data.outcomes import Labels
from medsel_core.data.reading import Cleaning
from medsel_core.data.roles import Roles
from medsel_core.errors import InputError
from medsel_core.methods.classifier import Classifier
from medsel_core.methods.predictor import Predictor
from medsel_core.settings import declared
from medsel_core.validation.performance import Figures
from medsel_core.wording import as_text

Class = bool | int | float | str


@dataclass(frozen=True)
class Derivation:
    """Who the model came from, in totals."""

    table: str
    credit: str
    patients: int
    cases: int
    roles: Roles
    cleaning: Cleaning
    validated: Figures
    was_set_by_hand: bool
    cautions: tuple[str, ...]
    rows_digest: str  # recognises the same rows when they are offered as new ones


@dataclass(frozen=True)
class FrozenModel:
    method: Method
    settings: Mapping[str, Any]
    predictor: Predictor
    labels: Labels
    classes: tuple[Class, Class]  # in the order of `predict_proba`
    positive: Class
    derivation: Derivation | None = None  # None for a model that was fitted in Python
    array_columns: int = 0  # the width of the array that it was fitted to; 0 for named columns

    @property
    def cleaning(self) -> Cleaning | None:
        return self.derivation.cleaning if self.derivation else None

    def estimator(self) -> Classifier:
        model = self.method.estimator(**self.settings, positive=self.positive)
        model.classes_, model.predictor_, model.notes_ = np.array(self.classes), self.predictor, []
        model.n_features_in_ = self.array_columns or len(self.predictor.features)
        if not self.array_columns:
            model.feature_names_in_ = np.array(model.selected_features_, dtype=object)
        return model


def rows_digest(frame: pd.DataFrame, predictor: Predictor) -> str:
    """The same in any row order."""
    rows = pd.util.hash_pandas_object(pd.DataFrame(encode(frame, predictor.features)).fillna(np.inf), index=False)
    return f"{rows.to_numpy().sum():016x}"


def freeze(result: Result) -> FrozenModel:
    cohort, names = result.cohort, result.model.selected_features_
    table, roles = cohort.table, cohort.roles
    if result.validated is None:
        raise InputError("Only a validated model can be saved; let the validation finish.")
    if named := [name for name in names if table.kinds[name] not in ("number", "category")]:
        raise InputError(f"The model uses {named[0]}, which may identify patients; leave it out, or change its kind.")
    derivation = Derivation(
        table.name,
        table.credit,
        cohort.outcomes.patients,
        cohort.outcomes.cases,
        roles,
        table.cleaning.only([*names, roles.outcome]),
        result.validated.figures,
        bool(result.set_by_hand),
        result.cautions,
        rows_digest(table.frame, result.predictor),
    )
    well, ill = _as_the_file_has_them(cohort.labels.levels)
    return FrozenModel(result.method, result.settings, result.predictor, cohort.labels, (well, ill), ill, derivation)


def _as_the_file_has_them(levels: tuple[str, str]) -> list[Class]:
    return [*map(int, levels)] if all(level.removeprefix("-").isdecimal() for level in levels) else [*levels]


def freeze_estimator(model: Classifier) -> FrozenModel:
    method = next((each for each in METHODS.values() if type(model) is each.estimator), None)
    if method is None or not hasattr(model, "predictor_"):
        raise InputError("Only a fitted medsel classifier can be saved.")
    first, second = model.classes_.tolist()
    well, ill = (second, first) if model.positive is not None and model.positive == first else (first, second)
    settings = {name: setting.parse(getattr(model, name)) for name, setting in declared(type(model)).items()}
    labels = Labels(as_text(ill), as_text(well), (as_text(well), as_text(ill)))
    columns = 0 if hasattr(model, "feature_names_in_") else model.n_features_in_
    return FrozenModel(method, settings, model.predictor_, labels, (first, second), ill, array_columns=columns)
