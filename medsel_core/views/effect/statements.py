"""A before-and-after result in sentences, worded once for the page, the terminal and the report."""

import math

from medsel_core.methods.effectiveness import Effect
from medsel_core.methods.effectiveness.measures import FEWEST_IN_AN_ARM, Measure
from medsel_core.methods.effectiveness.verdicts import ALPHA, Finding, Verdict
from medsel_core.stats.estimate import Estimate
from medsel_core.wording import listing, p_value, percent, plural

ABOUT_E = (
    "J says how far apart the arms are (1: not at all), and E is J after over J before. E has no sign: harm raises it "
    "too, and chance alone puts it above 1 half of the time. The verdicts therefore rest on the adjusted differences."
)
# verdict: what the programme did, if the arms were randomised; how the treated arm fared, if not
_CLAIMS = {
    Verdict.WORSE: ("worsened", "did worse on"),
    Verdict.BETTER: ("improved", "did better on"),
    Verdict.LOWER: ("lowered", "ended lower on"),
    Verdict.HIGHER: ("raised", "ended higher on"),
}
_MOST_NAMED = 4
_WORRYING_LOSS, _WORRYING_LOSS_GAP = 0.2, 0.1


def ranked(result: Effect) -> list[Finding]:
    """Harm first; within a verdict, the largest E first."""
    return sorted(result.findings, key=lambda f: (list(Verdict).index(f.verdict), -round(f.measure.e.value or 0, 9)))


def headline(result: Effect) -> str:
    names = {verdict: [f.measure.name for f in ranked(result) if f.verdict == verdict] for verdict in Verdict}
    total = len(result.findings)
    if claims := {verdict: names[verdict] for verdict in _CLAIMS if names[verdict]}:
        is_short, is_causal = sum(map(len, claims.values())) <= _MOST_NAMED, result.settings.randomised
        parts = [
            f"{_CLAIMS[v][not is_causal]} {listing(each) if is_short else len(each)}" for v, each in claims.items()
        ]
        did = "; it ".join(parts) if is_short else listing(parts)
        if is_causal:
            return f"The programme {did}." if is_short else f"Of {total} measures, the programme {did}."
        return f"Against the controls, the treated arm {did}{'' if is_short else f' of the {total} measures'}."
    for verdict, why in (
        (Verdict.SEPARATES, "the arms separate perfectly"),
        (Verdict.DEPENDS, "the answer depends on baseline differences"),
        (Verdict.BORDERLINE, "the evidence is borderline"),
    ):
        if names[verdict]:
            return f"No effect is established: in {listing(names[verdict], _MOST_NAMED)}, {why}."
    if names[Verdict.TOO_FEW] and not names[Verdict.NOT_SHOWN]:
        return f"There are too few patients to judge: each arm needs at least {FEWEST_IN_AN_ARM} with both visits."
    scope = result.findings[0].measure.name if total == 1 else f"any of the {total} measures"
    return f"No effect is shown in {scope}, which does not prove that there is none."


def sentence(finding: Finding, result: Effect) -> str:
    """The verdict on one measure, to stand after its name."""
    measure, verdict = finding.measure, finding.verdict
    adjusted = amount(measure.adjusted.estimate, measure)
    if verdict.is_claim:
        size = amount(_magnitude(measure.adjusted.estimate), measure, signed=False)
        if result.settings.randomised:
            said = f"The programme {'raised' if measure.direction == 'higher' else 'lowered'} it by {size}"
        else:
            said = f"The treated arm ended {size} {measure.direction} than controls who started alike"
        return f"{said}, which is {verdict}." if verdict in (Verdict.WORSE, Verdict.BETTER) else f"{said}."
    if verdict == Verdict.DEPENDS:
        return (
            f"It depends on baseline differences: {adjusted} adjusted for the first visit, "
            f"{amount(measure.change.estimate, measure)} by change, and "
            f"{'they point opposite ways' if _both_hold(finding) else 'only one of the two stands out from chance'}."
        )
    if verdict == Verdict.BORDERLINE:
        return f"Borderline: the difference of {adjusted} passes the robust test but not the ordinary one."
    if verdict == Verdict.NOT_SHOWN:
        is_alone = (measure.adjusted.p or 0) < ALPHA
        return f"No difference shown: {adjusted}{' could be chance among this many measures' if is_alone else ''}."
    if verdict == Verdict.TOO_FEW:
        return (
            f"Too few patients to judge: {measure.n_treated} treated and {measure.n_control} controls have both visits."
        )
    return _untestable(measure, verdict)


def amount(estimate: Estimate, measure: Measure, signed: bool = True) -> str:
    """A difference in the measure's own units; for a two-way answer, in percentage points."""
    scale = 100 if len(measure.levels) == 2 else 1
    largest = scale * max(abs(part or 0) for part in (estimate.value, estimate.low, estimate.high))
    places = max(2 - math.floor(math.log10(largest)), 0) if largest else 0
    text = estimate.text(lambda value: f"{scale * value:{'+' if signed else ''}.{places}f}".replace("-", "−"))
    if estimate.value is None or len(measure.levels) < 2:
        return text
    return f"{text} percentage points of “{measure.levels[1]}”" if scale == 100 else f"{text} steps"


def basis(result: Effect) -> str:
    """What the verdicts rest on."""
    treated, control = result.attendance
    design = result.design
    visits = f", at the visits “{design.before}” and “{design.after}”" if design.visit else ""
    lost = " and ".join(f"{arm.enrolled - arm.analysed:,}" for arm in result.attendance)
    return (
        f"{plural(treated.analysed, 'patient')} in “{treated.arm}” against {control.analysed:,} in “{control.arm}”"
        f"{visits}; {'nobody was lost' if lost == '0 and 0' else f'{lost} more lack a visit'}. Differences are "
        "adjusted for the first visit, with 95% intervals; verdicts allow for the number of measures."
    )


def cautions(result: Effect) -> list[str]:
    pairs, names = result.design.pairs, [measure.name for measure in result.measures]
    said = result.table.doubts([name for pair in pairs for name in pair] or names)
    if not result.settings.randomised:
        said.append(
            "The arms are not stated to be randomised, so a difference may come from who joined the programme. "
            "A verdict is given only where the adjusted difference and the difference in changes agree."
        )
    lost = [1 - arm.analysed / arm.enrolled for arm in result.attendance]
    if max(lost) > _WORRYING_LOSS or max(lost) - min(lost) > _WORRYING_LOSS_GAP:
        said.append(
            f"{percent(lost[0])} of the treated arm and {percent(lost[1])} of the controls lack a visit. "
            "If they fared differently from the rest, the result is biased."
        )
    return said


def search_sentence(result: Effect) -> str:
    if result.search is None:
        return result.why_no_search
    winner, p = result.search.winner, result.search.p
    kept = "" if result.settings.randomised else "the baseline gap allowed for and "
    reading = "The arms moved apart, which could be harm as well as good." if p < ALPHA else "That could be chance."
    return (
        f"The largest E that the search found is {winner.e:.3f}, for {listing(winner.names, 6)}. Against "
        f"{result.settings.permutations:,} shuffles of the arms, with {kept}the search repeated, its p is "
        f"{p_value(p)}. {reading}"
    )


def _magnitude(estimate: Estimate) -> Estimate:
    value, *limits = (abs(part or 0) for part in (estimate.value, estimate.low, estimate.high))
    return Estimate(value, min(limits), max(limits))


def _both_hold(finding: Finding) -> bool:
    return max(finding.p_holm or 0, finding.change_p_holm or 0) < ALPHA


def _untestable(measure: Measure, verdict: Verdict) -> str:
    if verdict == Verdict.CONSTANT:
        if measure.j_after.value is None:
            return "It is constant at the second visit, so there is nothing to compare."
        return "It follows from the first visit by one constant rule in both arms, so there is nothing to compare."
    side = f", with the treated {measure.direction}" if measure.direction else ""
    if measure.separation:
        return f"There is {measure.separation}{side}, so E is undefined; check that it does not simply record the arm."
    return f"The changes separate the arms perfectly{side}, so there is no test; check how it was recorded."
