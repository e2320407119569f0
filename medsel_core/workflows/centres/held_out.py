"""Repeat the whole search without some patients, and judge its model on them."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from medsel_core.arrays import Bools
from medsel_core.data.cohort.building import FEWEST_TO_VALIDATE
from medsel_core.data.cohort.centres import divided_in_time
from medsel_core.errors import InputError
from medsel_core.progress import each
from medsel_core.stats.estimate import Estimate
from medsel_core.stats.pooling import Pooled, pooled_auc
from medsel_core.stats.risk_accuracy import RiskAccuracy
from medsel_core.validation.class_performance import performance_of
from medsel_core.validation.performance import Figures
from medsel_core.wording import as_text
from medsel_core.workflows.result import Result, learn


@dataclass(frozen=True, eq=False)
class HeldOut:
    """One centre, or the later patients, under a model that was made without them."""

    name: str
    patients: int
    counts: list[int]  # of patients in each class
    trained_on: int
    features: tuple[str, ...] = ()
    figures: Figures | None = None
    risks: tuple[RiskAccuracy, ...] = ()  # one for each of the outcome's questions
    unmeasured: int = 0  # rows that lack most of the model's measurements
    why_not: str = ""  # there are no figures

    @property
    def auc(self) -> Estimate:
        return self.figures.auc if self.figures else Estimate.undefined(self.why_not)


@dataclass(frozen=True, eq=False)
class ByCentre:
    centres: tuple[HeldOut, ...]
    auc: Pooled
    unplaced: int  # rows with no centre, which take no part


@dataclass(frozen=True, eq=False)
class ByDate:
    later: HeldOut
    start: str
    unplaced: int  # rows with no date, which take no part


def leave_out_centres(result: Result) -> ByCentre:
    """For a cohort whose roles name a centre."""
    cohort = result.cohort
    centre, names = pd.factorize(cohort.table.frame[cohort.roles.centre].loc[cohort.X.index], sort=True)
    placed = centre >= 0
    parts = [(as_text(name), placed & (centre != k), centre == k) for k, name in enumerate(names)]
    centres = tuple(each(partial(_held_out, result), parts))
    return ByCentre(centres, pooled_auc([one.auc for one in centres]), int((~placed).sum()))


def split_by_date(result: Result) -> ByDate:
    """For a cohort whose roles name a date."""
    cohort, roles = result.cohort, result.cohort.roles
    earlier, later, start = divided_in_time(cohort.table.frame[roles.split_by].loc[cohort.X.index], roles.split_at)
    part = f"{roles.split_by} from {start}", earlier, later
    return ByDate(_held_out(result, part), start, int((~earlier & ~later).sum()))


def _held_out(result: Result, part: tuple[str, Bools, Bools]) -> HeldOut:
    """A patient who has rows on both sides is tested, and does not train."""
    name, others, own = part
    sample, patient = result.cohort.sample, result.cohort.outcomes.patient
    train, test = sample.take(others & ~np.isin(patient, patient[own])), sample.take(own)
    outcomes = test.outcomes
    held_out = partial(HeldOut, name, outcomes.patients, outcomes.counts, train.outcomes.patients)
    if not outcomes.can_be_judged:
        return held_out(why_not="an outcome group is absent")
    if not train.outcomes.patients or min(train.outcomes.counts) < FEWEST_TO_VALIDATE:
        return held_out(why_not="too few other patients to learn from")
    try:
        predictor = learn(result.method, result.settings, result.seed, train)
    except InputError as error:
        return held_out(why_not=str(error))
    assessment = predictor.assess_sample(test)
    risks = RiskAccuracy.of_each(assessment.risk, outcomes)
    unmeasured = 0 if assessment.unmeasured is None else int(assessment.unmeasured.sum())
    return held_out(tuple(predictor.names), performance_of(assessment, outcomes).figures, risks, unmeasured)
