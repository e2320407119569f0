"""What may be said of each measure. E has no sign and no test of its own, so it has no part in this."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from medsel_core.data.cohort.roles import EVERY_OTHER
from medsel_core.errors import InputError
from medsel_core.methods.effectiveness.measures import Measure
from medsel_core.methods.effectiveness.settings import EffectSettings
from medsel_core.stats.difference import Difference
from medsel_core.stats.multiplicity import holm
from medsel_core.wording import listing

ALPHA = 0.05


class Verdict(StrEnum):
    """In the order in which a reader should meet them: harm first."""

    WORSE = "worse"
    BETTER = "better"
    LOWER = "lower"
    HIGHER = "higher"
    SEPARATES = "separates perfectly"
    DEPENDS = "depends on baseline differences"
    BORDERLINE = "borderline"
    NOT_SHOWN = "no difference shown"
    CONSTANT = "constant"
    TOO_FEW = "too few patients"

    @property
    def is_claim(self) -> bool:
        return self in (Verdict.WORSE, Verdict.BETTER, Verdict.LOWER, Verdict.HIGHER)


@dataclass(frozen=True)
class Finding:
    measure: Measure
    verdict: Verdict
    p_holm: float | None  # of ANCOVA
    change_p_holm: float | None  # of the difference in differences


def judge(measures: Sequence[Measure], settings: EffectSettings) -> tuple[Finding, ...]:
    better = _better_directions([measure.name for measure in measures], settings)
    tested = [measure for measure in measures if _obstacle(measure) is None]
    adjusted, change = _holm([m.adjusted for m in tested]), _holm([m.change for m in tested])
    found = {}
    for measure, ancova, did in zip(tested, adjusted, change, strict=True):
        tests = [ancova] if settings.randomised else [ancova, did]
        verdict = _verdict(measure, tests, better.get(measure.name))
        found[measure.name] = Finding(measure, verdict, ancova.p, did.p)
    return tuple(
        Finding(measure, obstacle, None, None) if (obstacle := _obstacle(measure)) else found[measure.name]
        for measure in measures
    )


@dataclass(frozen=True)
class _Test:
    is_higher: bool
    p: float
    p_pooled: float


def _holm(differences: list[Difference]) -> list[_Test]:
    robust, pooled = holm([each.p or 0 for each in differences]), holm([each.p_pooled or 0 for each in differences])
    signs = [(each.estimate.value or 0) > 0 for each in differences]
    return list(map(_Test, signs, robust.tolist(), pooled.tolist()))


def _verdict(measure: Measure, tests: list[_Test], better: str | None) -> Verdict:
    if all(test.p >= ALPHA for test in tests):
        return Verdict.NOT_SHOWN
    if any(test.p >= ALPHA or test.is_higher != tests[0].is_higher for test in tests):
        return Verdict.DEPENDS
    # HC3 takes a small arm in which everyone happens to be alike for precise evidence. The pooled test does not.
    if any(test.p_pooled >= ALPHA for test in tests):
        return Verdict.BORDERLINE
    if better is None:
        return Verdict.HIGHER if tests[0].is_higher else Verdict.LOWER
    return Verdict.BETTER if measure.direction == better else Verdict.WORSE


def _obstacle(measure: Measure) -> Verdict | None:
    """Why the measure cannot be tested, if it cannot."""
    if measure.separation:
        return Verdict.SEPARATES
    if measure.ends_constant:
        return Verdict.CONSTANT
    if not measure.has_enough:
        return Verdict.TOO_FEW
    if measure.adjusted.p is None or measure.change.p is None:
        return Verdict.SEPARATES if measure.direction else Verdict.CONSTANT
    return None


def _better_directions(names: list[str], settings: EffectSettings) -> dict[str, str]:
    lower, higher = settings.lower_is_better, settings.higher_is_better
    if both := [name for name in lower if name in higher]:
        raise InputError(f"Lower and higher cannot both be better for {listing(both)}; choose one direction.")
    said = dict.fromkeys(lower, "lower") | dict.fromkeys(higher, "higher")
    if unknown := [name for name in said if name not in (*names, EVERY_OTHER)]:
        raise InputError(f"There is no measure {listing(unknown, last='or')}; the measures are {listing(names)}.")
    return (dict.fromkeys(names, said[EVERY_OTHER]) if EVERY_OTHER in said else {}) | said
