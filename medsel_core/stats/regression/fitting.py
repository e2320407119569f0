"""Maximise a likelihood, with Firth's penalty where it has no maximum."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from medsel_core.arrays import Bools, Floats
from medsel_core.errors import InputError
from medsel_core.outcomes.outcome import Outcome
from medsel_core.progress import raise_if_stopped
from medsel_core.stats.regression.likelihoods import Likelihood, likelihood_for

_STEPS, _PENALISED_STEPS, _HALVINGS = 20, 300, 25
_SETTLED = 1e-6  # a step, in log ratio per SD
_LONGEST_STEP = 5.0


@dataclass(frozen=True, eq=False)
class Fit:
    """On the scale of the columns as they were given. A column that repeats earlier ones has slope 0."""

    slopes: Floats  # equations by columns
    covariance: Floats  # of the flattened slopes; clustered where patients have several rows
    intercepts: Floats  # of each equation or grade; for Cox, the one that gives the average patient a score of 0
    log_likelihood: float  # the highest without a penalty, which separation leaves finite
    redundant: Bools
    separating: Bools  # the columns whose slopes would be infinite without the penalty
    ties: Floats  # for each redundant column, a change of slopes that would leave every prediction as it is

    def can_estimate(self, contrast: Floats) -> bool:
        """Not, for one, against a level that these rows lack: another would silently take its place."""
        return bool((np.abs(self.ties @ contrast) <= 1e-6 * np.abs(self.ties) @ np.abs(contrast)).all())


def standardised(x: Floats) -> tuple[Floats, Floats, Floats]:
    """The columns with mean 0 and SD 1, then their centres and scales. A constant becomes 0."""
    x = np.asfortranarray(x)  # sums down a few long columns are then several times quicker
    varies = x.max(axis=0) > x.min(axis=0)
    unit = np.where(varies, np.abs(x).max(axis=0), 1.0)  # keeps the squares of huge values within range
    small = np.where(varies, x / unit, 0)
    mean, spread = small.mean(axis=0), np.where(varies, small.std(axis=0), 1.0)
    return (small - mean) / spread, mean * unit, spread * unit


def redundant_columns(z: Floats) -> Bools:
    """Of standardised columns, those that are constant or follow from earlier ones."""
    basis, redundant = np.empty((len(z), 0)), np.ones(z.shape[1], bool)
    for j, column in enumerate(z.T):
        rest = column - basis @ (column @ basis)
        if rest @ rest > 1e-11 * len(z):
            basis, redundant[j] = np.column_stack([basis, rest / np.linalg.norm(rest)]), False
    return redundant


def ties_among(z: Floats, redundant: Bools) -> Floats:
    """A row for each redundant column: the weights by which it and the columns that it follows from add up to 0."""
    ties = np.eye(len(redundant))[redundant]
    if redundant.any():
        ties[:, ~redundant] = -np.linalg.lstsq(z[:, ~redundant], z[:, redundant])[0].T
    return np.where(np.abs(ties) > 1e-6, ties, 0)


def fit(x: Floats, outcome: Outcome, weights: Floats | None = None) -> Fit:
    """`x` has no gaps and no constant. The outcome's type picks the model."""
    z, centre, scale = standardised(x)
    redundant = redundant_columns(z)
    likelihood = likelihood_for(outcome)(z[:, ~redundant], outcome, weights)
    separating = np.zeros(len(redundant), bool)
    with np.errstate(all="ignore"):
        parameters, last_step = _climb(likelihood, likelihood.value, likelihood.gradient, _STEPS)
        highest = likelihood.value(parameters)
        if np.abs(last_step).max(initial=0) > _SETTLED:
            moving = np.abs(last_step[likelihood.slopes]).max(axis=0)
            separating[~redundant] = moving >= 0.1 * moving.max(initial=0)
            parameters = _penalised(likelihood)
        covariance = _covariance(likelihood, parameters, outcome)
        # Parameters -> slopes of the columns as given.
        restore = np.zeros((len(likelihood.slopes), len(scale), len(parameters)))
        for equation, places in enumerate(likelihood.slopes):
            restore[equation, np.flatnonzero(~redundant), places] = 1 / scale[~redundant]
        slopes, flat = restore @ parameters, np.vstack(list(restore))
        constants = np.delete(parameters, likelihood.slopes.ravel())
        intercepts = (constants if len(constants) else 0) - slopes @ centre
        ties = ties_among(z, redundant) / scale
        return Fit(slopes, flat @ covariance @ flat.T, intercepts, highest, redundant, separating, ties)


def _penalised(likelihood: Likelihood) -> Floats:
    parameters, last_step = _climb(
        likelihood,
        lambda at: likelihood.value(at) + likelihood.penalty(at),
        lambda at: likelihood.gradient(at) + likelihood.penalty_gradient(at),
        _PENALISED_STEPS,
    )
    if not np.abs(last_step).max() < 1e-2:
        raise InputError("These patients are too few to estimate so many terms; name fewer, or merge rare levels.")
    return parameters


def _climb(
    likelihood: Likelihood, value: Callable[[Floats], float], gradient: Callable[[Floats], Floats], steps: int
) -> tuple[Floats, Floats]:
    """The parameters reached, and the last full step. statsmodels' own Newton is undamped, and diverges for Cox."""
    parameters = likelihood.start
    if not len(parameters):
        return parameters, parameters
    height, step = value(parameters), np.ones(len(parameters))
    for _ in range(steps):
        raise_if_stopped()
        try:
            step = np.linalg.solve(likelihood.information(parameters), gradient(parameters))
        except np.linalg.LinAlgError:
            break
        longest = np.abs(step).max()
        if longest <= _SETTLED:
            return parameters + step, step
        move = step * min(1, max(_LONGEST_STEP, np.abs(parameters).max()) / longest)
        for _ in range(_HALVINGS):
            reached = value(parameters + move)
            if np.isfinite(reached) and reached >= height - 1e-9:
                break
            move = move / 2
        else:
            break
        parameters, height = parameters + move, reached
    return parameters, np.nan_to_num(step, nan=1.0)


def _covariance(likelihood: Likelihood, parameters: Floats, outcome: Outcome) -> Floats:
    if not len(parameters):
        return np.empty((0, 0))
    inverse = np.linalg.pinv(likelihood.information(parameters), hermitian=True)
    if not outcome.is_repeated:
        return inverse
    by_patient = np.zeros((outcome.patients, len(parameters)))
    np.add.at(by_patient, outcome.patient, likelihood.row_gradients(parameters))
    return inverse @ (by_patient.T @ by_patient) @ inverse * outcome.patients / (outcome.patients - 1)
