"""Curves of risk over time, the log-rank test, and Harrell's C."""

from dataclasses import dataclass

import numpy as np

from medsel_core.arrays import Bools, Floats, Ints, for_kernel, kernel
from medsel_core.outcomes.timed import COMPETING, EVENT, Timed
from medsel_core.stats.estimate import Z95, Estimate

_JACKKNIFE_GROUPS = 30


@dataclass(frozen=True, eq=False)
class RiskCurve:
    """Steps from time 0 to the last follow-up, with pointwise 95% limits."""

    times: Floats
    risk: Floats
    low: Floats
    high: Floats

    def by(self, time: float) -> Estimate:
        if time > self.times[-1] and self.risk[-1] < 1:
            return Estimate.undefined("nobody was followed so long")
        step = np.searchsorted(self.times, time, side="right") - 1
        return Estimate(float(self.risk[step]), float(self.low[step]), float(self.high[step]))


def risk_curve(outcomes: Timed) -> RiskCurve:
    """One less the Kaplan-Meier curve or, where an event competes, Aalen and Johansen's cumulative incidence.

    The limits are on the log scale of the share without the event, as R's `survfit` has them. While nobody has had
    the event, or once all have, they are the exact binomial ones.
    """
    from statsmodels.duration.survfunc import CumIncidenceRight, SurvfuncRight

    outcomes = _once_each(outcomes)
    time, event, shares = outcomes.time, outcomes.event, outcomes.who.shares if outcomes.is_repeated else None
    with np.errstate(all="ignore"):
        if not (event == EVENT).any():
            times = risk = error = np.empty(0)
        elif outcomes.has_competing:
            incidence = CumIncidenceRight(time, event, freq_weights=shares)
            times, risk, error = incidence.times, incidence.cinc[0], (incidence.cinc_se or [None])[0]
        else:
            survival = SurvfuncRight(time, event, freq_weights=shares)
            times, risk, error = survival.surv_times, 1 - survival.surv_prob, survival.surv_prob_se
        if outcomes.is_repeated:  # statsmodels has no error of the risk for weighted rows
            error = np.full(len(times), np.nan)
        times = np.concatenate([[0], times, [time.max()]])
        risk, error = (np.pad(np.append(0, part), (0, 1), "edge") for part in (risk, error))
        followed = np.maximum(at_risk(outcomes, times), 1)
        error = np.where(np.isnan(error), (1 - risk) * np.sqrt(risk / followed), error)  # Peto's
        spread = np.exp(Z95 * error / (1 - risk))
        low = np.where(risk < 1 - 1e-12, 1 - (1 - risk) * spread, 0.025 ** (1 / outcomes.patients))
        high = np.where(risk < 1 - 1e-12, 1 - (1 - risk) / spread, 1)
    return RiskCurve(times, risk, low.clip(0, 1), np.where(risk > 0, high, 1 - 0.025 ** (1 / followed)))


def _once_each(outcomes: Timed) -> Timed:
    """Where a patient's rows share one follow-up, one of them gives the same curve, and its exact limits."""
    first = np.unique(outcomes.patient, return_index=True)[1]
    is_shared = all((part == part[first][outcomes.patient]).all() for part in (outcomes.time, outcomes.event))
    return outcomes.take(first) if outcomes.is_repeated and is_shared else outcomes


def at_risk(outcomes: Timed, times: Floats) -> Ints:
    """The real patients who are still followed, and free of any event, just before each time."""
    return outcomes.patients - np.searchsorted(np.sort(outcomes.longest), times)


def log_rank(outcomes: Timed, group: Ints) -> tuple[float, float]:
    """Chi-squared and p. Only for groups that were fixed before these outcomes were seen, and one row to a patient."""
    from statsmodels.duration.survfunc import survdiff

    chi_squared, p = survdiff(outcomes.time, outcomes.event == EVENT, group)
    return float(chi_squared), float(p)


@kernel
def _ranked_pairs(rank: Ints, time: Floats, is_event: Bools, weights: Floats) -> tuple[float, float]:
    """The weight of pairs in which the earlier event has the higher rank (a tie is half), and of all pairs.

    Rows run from the longest time, with the censored first among ties. A Fenwick tree holds those who outlasted a row.
    """
    tree, at_rank = np.zeros(len(rank) + 1), np.zeros(len(rank))
    right, pairs, outlasting, entered = 0.0, 0.0, 0.0, 0
    for i in range(len(rank)):
        if not is_event[i]:
            continue
        while time[entered] > time[i] or not is_event[entered]:
            at_rank[rank[entered]] += weights[entered]
            outlasting += weights[entered]
            node = rank[entered] + 1
            while node < len(tree):
                tree[node] += weights[entered]
                node += node & -node
            entered += 1
        lower, node = 0.0, rank[i]
        while node > 0:
            lower += tree[node]
            node -= node & -node
        right += weights[i] * (lower + at_rank[rank[i]] / 2)
        pairs += weights[i] * outlasting
    return right, pairs


def concordance(risk: Floats, outcomes: Timed) -> float:
    """Harrell's C, or NaN with no pair to compare. A competing event outlasts all (Wolbers and colleagues, 2009)."""
    time, is_event = np.where(outcomes.event == COMPETING, np.inf, outcomes.time), outcomes.event == EVENT
    order, rank = np.lexsort((is_event, -time)), np.unique(risk, return_inverse=True)[1]
    right, pairs = _ranked_pairs(rank[order], time[order], is_event[order], for_kernel(outcomes.who.shares[order]))
    return right / pairs if pairs else np.nan


def concordance_interval(risk: Floats, outcomes: Timed) -> Estimate:
    """For a score that was fixed beforehand: a jackknife over groups of patients."""
    groups = min(_JACKKNIFE_GROUPS, outcomes.patients)
    group = np.random.default_rng(0).permutation(outcomes.patients)[outcomes.patient] % groups
    without = [concordance(risk[group != k], outcomes.take(group != k)) for k in range(groups)]
    value, margin = concordance(risk, outcomes), Z95 * float(np.sqrt((groups - 1) * np.var(without)))
    if np.isnan(value + margin):
        return Estimate.undefined("there are too few events")
    return Estimate(value, max(value - margin, 0.0), min(value + margin, 1.0))
