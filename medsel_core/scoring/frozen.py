"""A model on its own, away from the patients that it came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from medsel_core.data.cohort.roles import YES_NO, Roles
from medsel_core.data.dictionary.entries import Dictionary, Entry
from medsel_core.data.dictionary.kinds import MOST_LEVELS, PATIENT_NAME
from medsel_core.data.prepare.lineage import ancestors
from medsel_core.data.prepare.new_patients import Completed, completed
from medsel_core.data.prepare.recipe import Recipe, personal
from medsel_core.data.table import Table
from medsel_core.errors import InputError
from medsel_core.methods.classifier import Classifier
from medsel_core.methods.predictor import Predictor
from medsel_core.outcomes.outcome import Form
from medsel_core.outcomes.yes_no import Labels
from medsel_core.scoring.population import Doubted, Population, trusted_values
from medsel_core.scoring.trained_dictionary import trained_dictionary
from medsel_core.scoring.training_overlap import doubted_values
from medsel_core.settings import declared
from medsel_core.stats.risk_accuracy import RiskAccuracy
from medsel_core.validation.class_performance import ClassFigures
from medsel_core.validation.performance import Figures
from medsel_core.workflows.catalogue import EVERY_METHOD, Method
from medsel_core.workflows.result import Result

Class = bool | int | float | str
_LIMITS_MOVED = (
    "Its limits were moved after it was validated. The AUC and the risks still hold, but the sensitivity, the "
    "specificity and the counts of answers are those of the earlier limits."
)


@dataclass(frozen=True)
class Recalibration:
    """The risks of the model file `parent` were refitted to the patients of `table`."""

    parent: str
    parent_checksum: str
    table: str
    patients: int
    population: Population
    intercept: float  # the new log odds are intercept + slope * the parent's
    slope: float
    figures: Figures  # the parent's on these patients; recalibrating changes neither the AUC nor any answer
    risks: RiskAccuracy  # cross-validated
    had_failed: bool  # the parent's validation on these patients
    notes: tuple[str, ...]  # whom it left out


@dataclass(frozen=True)
class Derivation:
    """Who the model came from, in totals."""

    table: str
    credit: str
    patients: int
    cases: int
    roles: Roles
    dictionary: Dictionary
    validated: Figures | ClassFigures
    was_set_by_hand: bool
    cautions: tuple[str, ...]
    rows_digest: str = ""  # of a version 1 file, which knows its own rows by it; it is never written
    analysed_digest: str = "0"  # the same, without the rows that were not analysed
    doubted: Doubted = ()  # suspect values, which the digests and `population` take as gaps
    recipe: Recipe = field(default_factory=Recipe)
    population: Population | None = None  # None if it comes from a version 1 file
    risks: tuple[RiskAccuracy, ...] = ()  # the validated calibration, for each of the outcome's questions
    recalibrations: tuple[Recalibration, ...] = ()  # earliest first
    observed_risk: float | None = None  # where some were censored, so that it is not the share of cases


@dataclass(frozen=True)
class FrozenModel:
    method: Method
    settings: Mapping[str, Any]
    predictor: Predictor
    labels: Labels
    classes: tuple[Class, ...]  # two in the order of `predict_proba`, or several in that of `labels.levels`
    positive: Class | None  # None for several classes
    columns: tuple[str, ...]  # all that it was fitted to, in the order that an array must have
    has_names: bool  # False if it was fitted to an array
    derivation: Derivation | None = None  # None for a model that was fitted in Python
    checksum: str = field(default="", compare=False)  # of the file that it was read from
    horizon: float | None = None  # of a timed outcome

    @cached_property
    def dictionary(self) -> Dictionary:
        """How to read new patients."""
        trained = self.derivation.dictionary if self.derivation else Dictionary()
        entries = trained.as_met(self.predictor.features).by_name()
        entries |= trained.only(self.recipe.judged).by_name()  # a value that a criterion removed is no slip
        if self.derivation and (patient := self.derivation.roles.patient):
            entries[patient] = Entry(patient, patient, "identifier")
        return Dictionary(tuple(entries.values()))

    @property
    def form(self) -> Form:
        if self.positive is not None:
            return "yes_no"
        return "grades" if self.predictor.form == "grades" else "classes"

    @property
    def recipe(self) -> Recipe:
        return self.derivation.recipe if self.derivation else Recipe()

    @property
    def recalibrations(self) -> tuple[Recalibration, ...]:
        return self.derivation.recalibrations if self.derivation else ()

    @property
    def printed(self) -> list[str]:
        """The model in full, under its formulas and criteria."""
        return [*self.recipe.lines(self.predictor.names), *self.predictor.lines(self.labels)]

    def completed(self, table: Table) -> Completed:
        """New patients that were read by `dictionary`, with the derived columns."""
        return completed(table, self.recipe, self.dictionary)

    def lacking(self, table: Table) -> list[str]:
        """The columns that these new patients must still be given."""
        return self.recipe.lacking(self.predictor.names, table.kinds)

    @property
    def cautions(self) -> tuple[str, ...]:
        """What anyone who uses it must know."""
        if self.derivation is None:
            return ("This model was saved from Python, and carries no validation.",)
        cautions = (*self.failures, *self.derivation.cautions)
        if self.derivation.validated.beats_chance:
            return cautions
        return ("This model is not shown to be better than chance, so do not rely on it.", *cautions)

    @property
    def failures(self) -> list[str]:
        tables = [each.table for each in self.recalibrations if each.had_failed]
        return [f"This model failed its validation in {table}; recalibrating does not mend that." for table in tables]

    def estimator(self) -> Classifier:
        model = self.method.estimator(**self.settings, positive=self.positive, horizon=self.horizon)
        model.classes_, model.predictor_, model.notes_ = np.array(self.classes), self.predictor, []
        model.levels_ = None
        if self.positive is None:
            model.levels_, model.classes_ = model.classes_, np.sort(model.classes_)
        model.labels_, model.n_features_in_ = self.labels, len(self.columns)
        used = [*ancestors(self.predictor.names, self.recipe.sources), *self.recipe.judged]
        model.dictionary_, model.recipe_ = self.dictionary.only(used), self.recipe
        model.origin_ = self
        if self.has_names:
            model.feature_names_in_ = np.array(self.columns, dtype=object)
        return model


def freeze(result: Result) -> FrozenModel:
    cohort, names = result.cohort, result.model.selected_features_
    table, roles = cohort.table, cohort.roles
    if result.validated is None:
        raise InputError("Only a validated model can be saved; let the validation finish.")
    named = [*(name for name in names if table.kinds[name] == "date"), *personal(table, names)]
    if named:
        raise InputError(f"The model uses {named[0]}, which may identify patients; leave it out, or change its kind.")
    outcomes = [name for name in roles.outcome_columns if not personal(table, [name])]
    recipe = Recipe.of(table, [*names, *outcomes])
    doubted = tuple((name, value) for name, value in doubted_values(table, names) if name in names)
    features = result.predictor.features
    derivation = Derivation(
        table.name,
        table.credit,
        cohort.outcomes.patients,
        cohort.outcomes.counts[-1],
        roles,
        trained_dictionary(cohort, names, recipe),
        result.validated.figures,
        bool(result.set_by_hand),
        result.cautions,
        doubted=doubted,
        recipe=recipe,
        population=Population.of(features, trusted_values(cohort.X, features, doubted), cohort.outcomes),
        risks=result.validated_risks,
        observed_risk=None if cohort.outcomes.emphasis.all() else cohort.outcomes.prevalence,
    )
    classes = tuple(_as_the_file_has_them(cohort.labels.levels))
    return FrozenModel(
        result.method,
        result.settings,
        result.predictor,
        cohort.labels,
        classes,
        classes[1] if len(classes) == 2 else None,
        tuple(cohort.X),
        True,
        derivation,
        horizon=roles.horizon,
    )


def _as_the_file_has_them(levels: tuple[str, ...]) -> list[Class]:
    return [*map(int, levels)] if all(level.removeprefix("-").isdecimal() for level in levels) else [*levels]


def freeze_estimator(model: Classifier) -> FrozenModel:
    method = next((each for each in EVERY_METHOD.values() if type(model) is each.estimator), None)
    if method is None or not hasattr(model, "predictor_"):
        raise InputError("Only a fitted medsel classifier can be saved.")
    origin = getattr(model, "origin_", None)
    if origin:
        return _as_it_is_now(origin, model)
    classes = tuple((model.classes_ if model.levels_ is None else model.levels_).tolist())
    ill = _ill_class(model) if model.levels_ is None else None
    settings = {name: setting.parse(getattr(model, name)) for name, setting in declared(type(model)).items()}
    for feature in model.predictor_.features:
        if len(feature.levels or ()) > (2 if PATIENT_NAME.fullmatch(feature.name) else MOST_LEVELS):
            raise InputError(f"The model uses {feature.name}, which may identify patients; fit it without that column.")
    columns, has_names = tuple(model.columns_), hasattr(model, "feature_names_in_")
    return FrozenModel(
        method, settings, model.predictor_, model.labels_, classes, ill, columns, has_names, horizon=model.horizon
    )


def _as_it_is_now(origin: FrozenModel, model: Classifier) -> FrozenModel:
    """A model from a file keeps its derivation, though its limits may have been moved since."""
    if model.predictor_ == origin.predictor:
        return origin
    derivation = origin.derivation
    if derivation:
        cautions = dict.fromkeys([_LIMITS_MOVED, *derivation.cautions])
        derivation = replace(derivation, was_set_by_hand=True, cautions=tuple(cautions))
    limits = {name: getattr(model, name) for name in ("cutoff", "zone_low", "zone_high")}
    settings = {**origin.settings, **limits}
    return replace(origin, settings=settings, predictor=model.predictor_, derivation=derivation, checksum="")


def _ill_class(model: Classifier) -> Class:
    first, second = model.classes_.tolist()
    if model.positive is None and isinstance(first, str) and (second.casefold(), first.casefold()) not in YES_NO:
        raise InputError("A saved model gives the risk of being ill; fit it with positive= set to the ill class.")
    return first if model.positive == first else second
