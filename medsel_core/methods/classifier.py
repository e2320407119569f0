"""The scikit-learn face that all methods share. A method adds its settings and `_learn`."""

import warnings
from collections.abc import Mapping
from copy import copy
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from medsel_core.arrays import Floats
from medsel_core.data.cohort.follow_up import FOLLOW_UP, is_follow_up
from medsel_core.data.cohort.hindsight import hindsight_reasons
from medsel_core.data.sample import Sample
from medsel_core.errors import InputError
from medsel_core.methods.cut import Limits
from medsel_core.methods.estimator import estimator
from medsel_core.methods.predictor import Predictor
from medsel_core.methods.several.against_rest import AGAINST_THE_REST, AgainstTheRest, against_the_rest
from medsel_core.methods.several.predictors import NO_OWN_LIMITS
from medsel_core.methods.target import follow_up_in, read_target
from medsel_core.outcomes.classes import Classes
from medsel_core.outcomes.outcome import Form, Labels, Outcome
from medsel_core.progress import serial_blas
from medsel_core.settings import check_all, declared, setting
from medsel_core.stats.diagnostic import ILL, UNDECIDED
from medsel_core.validation.performance import Assessment
from medsel_core.wording import listing

if TYPE_CHECKING:
    from medsel_core.data.prepare.new_patients import Completed

_OF_ONE_CUT = ("rule", "zone", "target")


@estimator
class Classifier(ClassifierMixin, BaseEstimator):
    """What the classifiers share: `fit`, `predict_proba`, `predict`, `decide`, `describe` and `with_limits`.

    Parameters
    ----------
    {settings}
    """

    predictor_type: ClassVar[type[Predictor]]
    several_types: ClassVar[tuple[type[Predictor], ...]] = ()  # of its own learners for classes and for grades
    yes_no_settings: ClassVar[tuple[str, ...]] = ()  # those learners do not read these
    learns_from_follow_up: ClassVar[bool] = False  # `_learn` also gets the rows that were lost before the horizon

    positive: Any = None
    horizon: float | None = None
    random_state: Any = 0
    cutoff: float | None = setting(None, "Cut-off", "Your own cut-off, in place of the rule's.", by_hand=True)
    zone_low: float | None = setting(None, "Zone from", "Your own lower limit of the zone.", by_hand=True)
    zone_high: float | None = setting(None, "Zone to", "Your own upper limit of the zone.", by_hand=True)

    def _learn(self, sample: Sample, seed: int) -> Predictor:
        """Learn everything from `sample`. Cautions go in `self.notes_`, search traces in other `name_` attributes.

        The user's own limits are applied afterwards.
        """
        raise NotImplementedError

    def _learn_classes(self, sample: Sample[Classes], seed: int) -> Predictor:
        """A method with a learner of its own for several classes overrides this."""

        def learn(question: Sample) -> Predictor:
            return clone(self).set_params(random_state=seed).fit_sample(question, traced=False).predictor_

        self.notes_.append(
            AGAINST_THE_REST + (" It ignores the order of the grades." if sample.outcomes.ordered else "")
        )
        return against_the_rest(learn, sample)

    def _learn_grades(self, sample: Sample[Classes], seed: int) -> Predictor:
        return self._learn_classes(sample, seed)

    @classmethod
    def predictor_types(cls) -> Mapping[str, Any]:
        """By their `form`."""
        wrapped = AgainstTheRest[cls.predictor_type]  # type: ignore[name-defined]
        types: list[type[Predictor]] = [cls.predictor_type, wrapped, *cls.several_types]
        return {each.form: each for each in types}

    @classmethod
    def idle_settings(cls, form: Form) -> set[str]:
        """Those that have no effect on a model of such an outcome."""
        if form == "yes_no":
            return set()
        own = cls.yes_no_settings if form in cls.predictor_types() else ()
        return {*vars(Limits()), *_OF_ONE_CUT, *own}

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Learn the measurements, the score, its calibration and its limits.

        Parameters
        ----------
        X : DataFrame or array, rows by measurements
            Text, categories and gaps are allowed. An ordered Categorical keeps its order.
        y : array
            Two to ten classes, which an ordered Categorical makes grades; or, with `horizon`, a structured array of
            the event and the time, as in scikit-survival. An event of 2 is a competing one.
        groups : array, optional
            Each row's patient: their rows stay together in inner folds, and each patient weighs 1.
        """
        frame = self._frame(X, reset=True)
        target = read_target(y, groups, self.positive, self.horizon)
        check_consistent_length(frame, target.outcomes.patient)
        self.classes_, self.labels_, self.levels_ = target.classes, target.labels, target.levels
        with serial_blas():
            self.fit_sample(Sample.of(frame, target.outcomes))
        used = frame[self.predictor_.names]
        leaks = hindsight_reasons(used, target.outcomes, has_follow_up=False)
        leaks |= {name: FOLLOW_UP for name, column in used.items() if is_follow_up(column)}
        for name, reason in leaks.items():
            self.notes_.append(f"{name} {reason}; drop it from X if that is what it holds.")
            warnings.warn(self.notes_[-1], stacklevel=2)
        return self

    def fit_sample(self, sample: Sample[Any], traced: bool = True) -> Self:
        """Fit on predictors that are already encoded, as validation does in every fold.

        Unless it is `traced`, a method may leave out work that only its charts need. The predictor is the same.
        """
        check_all(self)
        self._is_traced = traced
        seed = self.random_state
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31 - 1)
        self._name_classes(sample.outcomes)
        for name in ("dictionary_", "recipe_", "origin_"):  # a saved model's do not describe these patients
            self.__dict__.pop(name, None)
        self.notes_: list[str] = list(sample.outcomes.cautions)
        self._cut_notes: list[str] = []  # they lapse when the user moves the cut
        seen = sample.as_seen()
        learners: dict[str, Any] = {"yes_no": self._learn, "classes": self._learn_classes, "grades": self._learn_grades}
        self._note_idle_settings(sample.outcomes.form)
        self.predictor_ = learners[sample.outcomes.form](
            seen if self.learns_from_follow_up else seen.answered(), int(seed)
        )
        self.notes_ += self._cut_notes
        if self._own_limits:
            self._move(self._own_limits)
        return self

    def _name_classes(self, outcomes: Outcome) -> None:
        """Unless `fit` has named them."""
        if hasattr(self, "classes_") and len(self.classes_) == outcomes.classes:
            return
        self.classes_, self.labels_, self.levels_ = np.array([False, True]), Labels(), None
        if isinstance(outcomes, Classes):
            self.levels_, self.labels_ = np.array(outcomes.names), Labels("class", "", outcomes.names)
            self.classes_ = np.sort(self.levels_)

    def _note_idle_settings(self, form: Form) -> None:
        if form != "yes_no" and self._own_limits:
            raise InputError(NO_OWN_LIMITS)
        idle = (setting for setting in declared(type(self)).values() if setting.name in self.idle_settings(form))
        changed = [setting.label for setting in idle if getattr(self, setting.name) != setting.default]
        if changed:
            self.notes_.append(f"With three or more classes, these settings have no effect: {listing(changed)}.")

    def with_limits(
        self, cutoff: float | None = None, zone_low: float | None = None, zone_high: float | None = None
    ) -> Self:
        """A copy of this fitted model with other limits. Nothing is refitted, and the risks stay as they are.

        Parameters
        ----------
        cutoff : float, optional
            The score from which `predict` calls a patient ill.
        zone_low, zone_high : float, optional
            The range of scores for which `decide` answers None. Give both or neither.

        Examples
        --------
        >>> from medsel_core import CutoffClassifier
        >>> model = CutoffClassifier().fit([[1], [2], [4], [3], [5], [6]], [0, 0, 0, 1, 1, 1])
        >>> model.with_limits(cutoff=4, zone_low=2, zone_high=4).decide([[1], [2], [5]]).tolist()
        [0, None, 1]
        """
        check_is_fitted(self)
        limits = Limits(cutoff, zone_low, zone_high)
        if not limits:
            return copy(self)
        moved = copy(self).set_params(**{name: limit for name, limit in vars(limits).items() if limit is not None})
        check_all(moved)
        moved._move(limits)
        return moved

    @property
    def _own_limits(self) -> Limits:
        return Limits(self.cutoff, self.zone_low, self.zone_high)

    def _move(self, limits: Limits) -> None:
        moved = self.predictor_.with_limits(limits)
        lapsed = getattr(self, "_cut_notes", [])  # a model from a file has none
        self._cut_notes = self.predictor_.cut.notes_on_moving(limits)
        self.notes_ = [note for note in self.notes_ if note not in lapsed] + self._cut_notes
        self.predictor_ = moved

    @property
    def selected_features_(self) -> list[str]:
        """The columns that a patient must have measured."""
        return self.predictor_.names

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Calibrated probabilities.

        Parameters
        ----------
        X : DataFrame or array
            A frame is matched by name, and needs only `selected_features_`.

        Returns
        -------
        ndarray, rows by `classes_`
            For a timed outcome, the second column is the risk by the horizon.
        """
        risk = self._assess(X).risk
        if self.levels_ is not None:
            return risk[np.argsort(self.levels_)].T
        return np.column_stack([1 - risk, risk] if self._ill else [risk, 1 - risk])

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The forced call, at the model's own threshold."""
        return self._classes(self._assess(X).call)

    def decide(self, X: ArrayLike, all_real: bool = False) -> NDArray[np.object_]:
        """The clinical answer, which is that of `medsel predict` for the same rows.

        Parameters
        ----------
        X : DataFrame or array
            New patients. A row with an unknown level, text in place of a number, or a suspect value is undecided.
        all_real : bool, default False
            Accept suspect values, such as 999 or a tenth of the lowest value in training.

        Returns
        -------
        array of object
            A class for each row, or None for undecided.

        Examples
        --------
        >>> model.decide(pd.DataFrame({"age": [71, 999]}))  # doctest: +SKIP
        array(['ill', None], dtype=object)
        """
        from medsel_core.data.conform.ranges import OTHER_RANGE
        from medsel_core.data.findings import SUSPECT

        check_is_fitted(self)
        frame = self._frame(X, reset=False)
        if not self.predictor_.features:  # a table with no column has no rows to answer for
            return np.full(len(frame), None)
        table = self._new_patients(frame)
        verdict = self.predictor_.assess_frame(table.frame).verdict
        verdict[table.held_back(self.predictor_.names, (SUSPECT, OTHER_RANGE.code) if all_real else ())] = UNDECIDED
        answers = self._classes(verdict).astype(object)
        answers[verdict == UNDECIDED] = None
        return answers

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy of `predict`; or, with a `horizon`, Harrell's C, as in scikit-survival."""
        if self.horizon is None:
            return float(super().score(X, y, sample_weight))
        if sample_weight is not None:
            raise InputError("Harrell's C takes no sample_weight; leave that out.")
        from medsel_core.stats.survival import concordance

        return concordance(self._assess(X).risk, follow_up_in(y, self.horizon))

    def measures(self) -> dict[str, float]:
        """The method's own figures of a fit, such as its training error, for a sweep to follow."""
        return {}

    def describe(self) -> str:
        """The fitted model as printed text."""
        check_is_fitted(self)
        steps = self.recipe_.lines(self.predictor_.names) if hasattr(self, "recipe_") else []
        return "\n".join([*steps, *self.predictor_.lines(self.labels_)])

    @property
    def _ill(self) -> int:
        return 1 if self.positive is None else self.classes_.tolist().index(self.positive)

    def _classes(self, answers: NDArray[Any]) -> NDArray[Any]:
        if self.levels_ is not None:
            return self.levels_[answers]
        return self.classes_[np.where(answers == ILL, self._ill, 1 - self._ill)]

    def _assess(self, X: ArrayLike) -> Assessment:
        check_is_fitted(self)
        frame = self._frame(X, reset=False)
        if hasattr(self, "recipe_") and self.recipe_.derived:
            table = self._new_patients(frame)
            frame = frame.assign(**{name: table.frame[name].array for name in table.worked_out})
        return self.predictor_.assess_frame(frame)

    def _new_patients(self, frame: pd.DataFrame) -> Completed:
        """A model from a file has its own dictionary and recipe."""
        from medsel_core.data.dictionary.entries import Dictionary
        from medsel_core.data.prepare.new_patients import from_python
        from medsel_core.data.prepare.recipe import Recipe

        recipe = getattr(self, "recipe_", Recipe())
        dictionary = getattr(self, "dictionary_", None) or Dictionary().as_met(self.predictor_.features)
        table = from_python(frame, recipe, dictionary)
        absent = recipe.lacking(self.predictor_.names, table.kinds)
        if absent:
            raise InputError(f"The model needs {listing(absent)}; add each as a column with exactly that name.")
        return table

    def _frame(self, X: Any, reset: bool) -> pd.DataFrame:
        """A frame is matched by column name, so at scoring it needs only the selected features."""
        if not isinstance(X, pd.DataFrame):
            X = validate_data(self, X, reset=reset, ensure_all_finite=False)
        elif reset:
            validate_data(self, X, skip_check_array=True)
        if isinstance(X, pd.DataFrame) and ((reset and X.empty) or X.columns.has_duplicates):
            raise InputError("X needs at least one row and one column, and no column name twice.")
        if isinstance(X, pd.DataFrame) and hasattr(self, "feature_names_in_"):
            return X.infer_objects()
        return pd.DataFrame(X).set_axis(self.columns_, axis=1).infer_objects()

    @property
    def columns_(self) -> list[str]:
        """The names of the columns that it was fitted to; x0, x1 and so on for an array."""
        return list(getattr(self, "feature_names_in_", (f"x{j}" for j in range(self.n_features_in_))))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        if self.horizon is not None:  # or scikit-learn would try to stratify its folds by a structured y
            tags.estimator_type = None
        return tags
