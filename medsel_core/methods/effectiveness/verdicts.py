"""What may be said of each measure. E has no sign and no test of its own, so it has no part in this."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from medsel_core.data.cohort.roles import EVERY_OTHER
from medsel_core.data.visits.arranging import called
from medsel_core.data.visits.programme import Course, Pair
from medsel_core.errors import InputError
from medsel_core.methods.effectiveness.measures import Measure
from medsel_core.methods.effectiveness.settings import EffectSettings
from medsel_core.stats.groups.difference import Difference
from medsel_core.stats.multiplicity import holm
from medsel_core.wording import listing

ALPHA = 0.05


class Verdict(StrEnum):
    """In the order in which a reader should meet them: harm first."""

    WORSE = "worse"
    BETTER = "better"
    LOWER = "lower"
    HIGHER = "higher"
    EXPLORATORY = "exploratory"
    SEPARATES = "separates perfectly"
    DEPENDS = "depends on baseline differences"
    LOSSES = "depends on who was lost"
    BORDERLINE = "borderline"
    TOO_SMALL = "too small to matter"
    NOT_SHOWN = "no difference shown"
    CONSTANT = "constant"
    TOO_FEW = "too few patients"
    NOT_JUDGED = "not the primary visit"

    @property
    def is_claim(self) -> bool:
        return self in (Verdict.WORSE, Verdict.BETTER, Verdict.LOWER, Verdict.HIGHER)


@dataclass(frozen=True, slots=True)
class Finding:
    measure: Measure
    verdict: Verdict
    p_holm: float | None = None  # of ANCOVA, or of the change in one arm
    change_p_holm: float | None = None  # of the difference in differences
    mixed_p_holm: float | None = None
    better: str | None = None  # "higher" or "lower", as the user said
    margin: float | None = None  # the smallest change that matters, on the scale of the analysis
    is_primary: bool = False


@dataclass(frozen=True, slots=True)
class _Test:
    is_higher: bool
    p: float
    p_pooled: float

    @property
    def passes(self) -> bool:
        return self.p < ALPHA


def judge(measures: Sequence[Measure], settings: EffectSettings, primary: Collection[Pair]) -> tuple[Finding, ...]:
    """The primary measure is tested first, by itself. The others get verdicts only if it did, in every arm."""
    pairs = list(dict.fromkeys(measure.pair for measure in measures))
    better, margins = _better_directions(pairs, settings), _margins(pairs, settings.smallest_change)
    unjudged = [
        Finding(
            m, Verdict.NOT_SHOWN, better=better.get(m.pair), margin=margins.get(m.pair), is_primary=m.pair in primary
        )
        for m in measures
    ]
    first = _judge_family([finding for finding in unjudged if finding.is_primary], settings.randomised)
    rest = _judge_family([finding for finding in unjudged if not finding.is_primary], settings.randomised)
    if not all(finding.verdict.is_claim for finding in first):
        rest = [replace(f, verdict=Verdict.EXPLORATORY) if f.verdict.is_claim else f for f in rest]
    found = {(finding.measure.arm, finding.measure.pair): finding for finding in (*first, *rest)}
    return tuple(found[measure.arm, measure.pair] for measure in measures)


def _judge_family(findings: list[Finding], is_randomised: bool) -> list[Finding]:
    """Holm's adjustment runs over all of these: over arms and measures."""
    obstacles = [_obstacle(finding.measure) for finding in findings]
    judged = [replace(f, verdict=obstacle) for f, obstacle in zip(findings, obstacles, strict=True) if obstacle]
    tested = [finding for finding, obstacle in zip(findings, obstacles, strict=True) if not obstacle]
    measures = [finding.measure for finding in tested]
    mains, changes = _holm([m.main for m in measures]), _holm([m.change for m in measures])
    models = _holm([m.mixed if m.mixed and m.mixed.p is not None else _ordinary(m.main) for m in measures])
    for finding, main, change, model in zip(tested, mains, changes, models, strict=True):
        mixed = finding.measure.mixed
        is_fitted = mixed is not None and mixed.p is not None
        verdict = _verdict(finding, [main] if is_randomised else [main, change])
        if mixed and verdict.is_claim and not (is_fitted and model.passes and model.is_higher == main.is_higher):
            verdict = Verdict.LOSSES
        if _is_too_small(finding, is_randomised):
            verdict = Verdict.TOO_SMALL
        mixed_p = model.p if is_fitted else None
        judged.append(replace(finding, verdict=verdict, p_holm=main.p, change_p_holm=change.p, mixed_p_holm=mixed_p))
    return judged


def _ordinary(difference: Difference) -> Difference:
    """What a mixed model gives where nobody was lost."""
    return replace(difference, p=difference.p_pooled)


def _holm(differences: list[Difference]) -> list[_Test]:
    robust, pooled = holm([each.p or 0 for each in differences]), holm([each.p_pooled or 0 for each in differences])
    signs = [(each.estimate.value or 0) > 0 for each in differences]
    return list(map(_Test, signs, robust.tolist(), pooled.tolist(), strict=True))


def _verdict(finding: Finding, tests: list[_Test]) -> Verdict:
    if not any(test.passes for test in tests):
        return Verdict.NOT_SHOWN
    if not all(test.passes and test.is_higher == tests[0].is_higher for test in tests):
        return Verdict.DEPENDS
    # HC3 takes a small arm in which everyone happens to be alike for precise evidence. The pooled test does not.
    if any(test.p_pooled >= ALPHA for test in tests):
        return Verdict.BORDERLINE
    if finding.better is None:
        return Verdict.HIGHER if tests[0].is_higher else Verdict.LOWER
    return Verdict.BETTER if finding.measure.direction == finding.better else Verdict.WORSE


def _is_too_small(finding: Finding, is_randomised: bool) -> bool:
    """Every interval that a verdict would rest on lies within the smallest change that matters, either way."""
    measure, margin = finding.measure, finding.margin
    deciding = filter(None, (measure.main, None if is_randomised else measure.change, measure.mixed))
    return margin is not None and all(each.reach is not None and each.reach < margin for each in deciding)


def _obstacle(measure: Measure) -> Verdict | None:
    """Why the measure cannot be tested, if it cannot."""
    if measure.separation:
        return Verdict.SEPARATES
    if measure.ends_constant:
        return Verdict.CONSTANT
    if not measure.has_enough:
        return Verdict.TOO_FEW
    if measure.main.p is None or measure.change.p is None:
        return Verdict.SEPARATES if measure.direction and measure.has_control else Verdict.CONSTANT
    return None


def _better_directions(pairs: list[Pair], settings: EffectSettings) -> dict[Pair, str]:
    said = {"lower": settings.lower_is_better, "higher": settings.higher_is_better}
    lower, higher = (called(pairs, set(names) - {EVERY_OTHER}) for names in said.values())
    for_the_rest = [direction for direction, names in said.items() if EVERY_OTHER in names]
    both = [EVERY_OTHER] if len(for_the_rest) > 1 else [pair.name for pair in lower if pair in higher]
    if both:
        raise InputError(f"Lower and higher cannot both be better for {listing(both)}; choose one direction.")
    rest = dict.fromkeys(pairs, for_the_rest[0]) if for_the_rest else {}
    return rest | dict.fromkeys(lower, "lower") | dict.fromkeys(higher, "higher")


def _margins(pairs: list[Pair], texts: tuple[str, ...]) -> dict[Pair, float]:
    sizes = {}
    for text in texts:
        name, _, size = (part.strip() for part in text.rpartition("="))
        try:
            sizes[name] = float(size)
        except ValueError:
            sizes[name] = math.nan
        if not (name and 0 < sizes[name] < math.inf):
            raise InputError("Write the smallest change that matters as MEASURE=SIZE, with a size above 0 such as 2.5.")
    return {pair: _on_scale(sizes[name], pair.course) for pair, name in called(pairs, sizes).items()}


def _on_scale(size: float, course: Course) -> float:
    if course.is_log:
        return math.log1p(size / 100)
    return size / 100 if course.is_yes_no else size
