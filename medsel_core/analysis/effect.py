"""A before-and-after result in sentences, worded once for the page, the terminal and the report."""

from medsel_core.methods.effectiveness import Effect
from medsel_core.methods.effectiveness.measures import FEWEST_IN_AN_ARM, Measure
from medsel_core.methods.effectiveness.verdicts import Finding, Verdict
from medsel_core.stats.estimate import Estimate
from medsel_core.wording import listing, number, p_value, percent, plural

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
_MOST_NAMED = 3
_WORRYING_LOSS, _WORRYING_LOSS_GAP = 0.2, 0.1


def ranked(result: Effect) -> list[Finding]:
    """Harm first; within a verdict, the largest E first."""
    return sorted(result.findings, key=lambda f: (list(Verdict).index(f.verdict), -round(f.measure.e.value or 0, 9)))


def headline(result: Effect) -> str:
    names = {verdict: [f.measure.name for f in ranked(result) if f.verdict == verdict] for verdict in Verdict}
    claimed, total = sum(len(names[verdict]) for verdict in _CLAIMS), len(result.findings)

    def which(verdict: Verdict, is_short: bool = True) -> str:
        return listing(names[verdict]) if is_short else f"{len(names[verdict])} of {total} measures"

    parts = [
        f"{verbs[not result.settings.randomised]} {which(verdict, claimed <= _MOST_NAMED)}"
        for verdict, verbs in _CLAIMS.items()
        if names[verdict]
    ]
    if parts:
        who = "The programme" if result.settings.randomised else "Compared with the controls, the treated arm"
        return f"{who} {listing(parts)}."
    for verdict, why in (
        (Verdict.SEPARATES, "the arms separate perfectly"),
        (Verdict.DEPENDS, "the answer depends on baseline differences"),
        (Verdict.BORDERLINE, "the evidence is borderline"),
    ):
        if names[verdict]:
            return f"No effect is shown for certain: in {which(verdict, len(names[verdict]) <= _MOST_NAMED)}, {why}."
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
        is_alone = (measure.adjusted.p or 0) < 0.05
        return f"No difference shown: {adjusted}{' could be chance among this many measures' if is_alone else ''}."
    if verdict == Verdict.TOO_FEW:
        return (
            f"Too few patients to judge: {measure.n_treated} treated and {measure.n_control} controls have both visits."
        )
    return _untestable(measure, verdict)


def amount(estimate: Estimate, measure: Measure, signed: bool = True) -> str:
    """A difference in the measure's own units; for a two-way answer, in percentage points."""
    scale = 100 if len(measure.levels) == 2 else 1
    text = estimate.text(lambda value: ("+" if signed and value > 0 else "") + number(scale * value).replace("-", "−"))
    if estimate.value is None or len(measure.levels) < 2:
        return text
    return f"{text} percentage points of “{measure.levels[1]}”" if scale == 100 else f"{text} steps"


def basis(result: Effect) -> str:
    """What the verdicts rest on."""
    treated, control = result.attendance
    design = result.design
    visits = f", from {design.before} to {design.after}" if design.visit else ""
    return (
        f"{treated.arm} ({plural(treated.analysed, 'patient')}) against {control.arm} ({control.analysed:,}){visits}; "
        f"{treated.dropped_out:,} and {control.dropped_out:,} more had no second visit. Differences are adjusted for "
        "the first visit, with 95% intervals; verdicts allow for the number of measures."
    )


def cautions(result: Effect) -> list[str]:
    said = []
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
        return next(note for note in result.notes if note.startswith("Subsets were not searched"))
    winner, p = result.search.winner, result.search.p
    reading = "which could be chance"
    if p < 0.05:
        reading = "which says that the arms differ, but not that the treated are better off"
        reading += "" if result.settings.randomised else ", nor that the programme is the cause"
    return (
        f"The largest E that the search found is {winner.e:.3f}, for {listing(winner.names, 6)}. Against "
        f"{result.settings.permutations:,} shuffles of the arms, each with the search repeated, its p is {p_value(p)}, "
        f"{reading}."
    )


def _magnitude(estimate: Estimate) -> Estimate:
    value, *limits = (abs(part or 0) for part in (estimate.value, estimate.low, estimate.high))
    return Estimate(value, min(limits), max(limits))


def _both_hold(finding: Finding) -> bool:
    return max(finding.p_holm or 0, finding.change_p_holm or 0) < 0.05


def _untestable(measure: Measure, verdict: Verdict) -> str:
    if verdict == Verdict.CONSTANT:
        if measure.j_after.value is None:
            return "It is constant at the second visit, so there is nothing to compare."
        return "It follows from the first visit by one constant rule in both arms, so there is nothing to compare."
    side = f", with the treated {measure.direction}" if measure.direction else ""
    if reasons := [j.reason for j in (measure.j_after, measure.j_before) if "separation" in j.reason]:
        return f"There is {reasons[0]}{side}, so E is undefined; check that it does not simply record the arm."
    return f"The changes separate the arms perfectly{side}, so there is no test; check how it was recorded."
