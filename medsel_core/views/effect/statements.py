"""The verdicts of a programme in sentences."""

import math
from collections.abc import Sequence

from medsel_core.methods.effectiveness import Effect
from medsel_core.methods.effectiveness.measures import FEWEST_IN_AN_ARM, Measure
from medsel_core.methods.effectiveness.subsets import Search
from medsel_core.methods.effectiveness.verdicts import ALPHA, Finding, Verdict
from medsel_core.stats.estimate import Estimate
from medsel_core.views.effect.amounts import amount, ranked, size, title
from medsel_core.wording import listing, p_value

# verdict: what a randomised programme did; how a treated arm fared otherwise; how patients fared in one arm
_CLAIMS = {
    Verdict.WORSE: ("worsened", "did worse on", "got worse on"),
    Verdict.BETTER: ("improved", "did better on", "got better on"),
    Verdict.LOWER: ("lowered", "ended lower on", "ended lower on"),
    Verdict.HIGHER: ("raised", "ended higher on", "ended higher on"),
}
_DOUBTS = {
    Verdict.SEPARATES: "the arms separate perfectly",
    Verdict.DEPENDS: "the answer depends on baseline differences",
    Verdict.LOSSES: "the answer depends on who was lost",
    Verdict.BORDERLINE: "the evidence is borderline",
}
_MOST_NAMED = 4


def headline(result: Effect) -> str:
    findings = ranked(result.findings)
    primary = [finding for finding in findings if finding.is_primary]
    others = findings[len(primary) :]
    said = [f"Primary measure: {_summary(primary, result)}" if primary else _summary(findings, result)]
    if primary and any(finding.verdict.is_claim for finding in others):
        said.append(f"Other measures: {_summary(others, result)}")
    leads = [finding for finding in others if finding.verdict == Verdict.EXPLORATORY]
    if leads:
        ways = [f"{title(finding, result)} ({_reading(finding)})" for finding in leads]
        said.append(f"Exploratory only: {listing(ways, _MOST_NAMED)}.")
    if not result.programme.has_control and any(finding.verdict.is_claim for finding in findings):
        said.append("With no control arm, regression to the mean and the passing of time can explain this.")
    return " ".join(said)


def sentence(finding: Finding, result: Effect) -> str:
    """The verdict on one measure, to stand after its name."""
    before, after = finding.measure.pair.span
    if not finding.verdict.is_claim:
        return f"{_no_claim(finding)} Visits: “{before}” to “{after}”."
    measure = finding.measure
    is_higher, how_much = measure.direction == "higher", size(measure.main.estimate, measure)
    if not measure.has_control:
        said = f"It {'rose' if is_higher else 'fell'} by {how_much}"
    elif result.settings.randomised:
        said = f"{_subject(measure.arm, result)} {'raised' if is_higher else 'lowered'} it by {how_much}"
    else:
        said = f"The treated arm ended {how_much} {measure.direction} than controls who started alike"
    reading = f", which is {finding.verdict}" if finding.better else ""
    return " ".join([f"{said}, from “{before}” to “{after}”{reading}.", *_about_size(finding)])


def needed_to_treat(measure: Measure) -> str:
    """Rounded up, as is usual."""
    needed = measure.needed_to_treat
    if needed is None:
        return "–"
    text = needed.text(lambda value: f"{math.ceil(round(value, 9)):,}")
    return f"{text}, but it could be any number" if needed.low is None else text


def search_sentence(search: Search | str, result: Effect) -> str:
    if isinstance(search, str):
        return f"Subsets were not searched, as {search}."
    kept = "" if result.settings.randomised else "the baseline gap allowed for and "
    is_real = search.p < ALPHA
    return (
        f"The largest E that the search found is {search.winner.e:.3f}, for {listing(search.winner.names, 6)}. Against "
        f"{result.settings.permutations:,} shuffles of the arms, with {kept}the search repeated, its p is "
        f"{p_value(search.p)}. "
        f"{'The arms moved apart, which could be harm as well as good.' if is_real else 'That could be chance.'}"
    )


def _summary(findings: list[Finding], result: Effect) -> str:
    claims = [finding for finding in findings if finding.verdict.is_claim]
    if not claims:
        return _without_claims(findings, result)
    arms = list(dict.fromkeys(finding.measure.arm for finding in claims))
    total = len(findings) // len(result.programme.treated_arms)
    visits, is_short = _visits(claims, result), len(claims) <= _MOST_NAMED
    did = {arm: _deeds([f for f in claims if f.measure.arm == arm], result, is_short) for arm in arms}
    of_all = "" if is_short else f" of the {total:,} measures"
    if result.has_several_arms:
        said = "; ".join(f"“{arm}” {deeds}{of_all}" for arm, deeds in did.items())
        silent = [f"“{arm}”" for arm in result.programme.treated_arms if arm not in arms]
        rest = f" No effect is established for {listing(silent, last='or')}." if silent else ""
        return f"Against “{result.programme.arms[-1]}”, {said}{visits}.{rest}"
    deeds = did[arms[0]]
    if not result.programme.has_control:
        return f"The patients {deeds}{of_all}{visits}."
    if not result.settings.randomised:
        return f"Against the controls, the treated arm {deeds}{of_all}{visits}."
    return f"The programme {deeds}{visits}." if is_short else f"Of {total} measures, the programme {deeds}{visits}."


def _deeds(claims: list[Finding], result: Effect, is_short: bool) -> str:
    """What one arm did: to which measures or, if they are many, to how many."""
    has_control = result.programme.has_control
    voice = (0 if result.settings.randomised else 1) if has_control else 2
    parts = []
    for verdict, verbs in _CLAIMS.items():
        names = [finding.measure.name for finding in claims if finding.verdict == verdict]
        if names:
            parts.append(f"{verbs[voice]} {listing(names) if is_short else len(names)}")
    return "; it ".join(parts) if is_short and has_control and not result.has_several_arms else listing(parts)


def _without_claims(findings: list[Finding], result: Effect) -> str:
    def names(*verdicts: Verdict) -> list[str]:
        return list(dict.fromkeys(finding.measure.name for finding in findings if finding.verdict in verdicts))

    noun, visits = "effect" if result.programme.has_control else "change", _visits(findings, result)
    for verdict, why in _DOUBTS.items():
        doubted = names(verdict)
        if doubted:
            return f"No {noun} is established: in {listing(doubted, _MOST_NAMED)}, {why}{visits}."
    if names(Verdict.TOO_FEW) and not names(Verdict.NOT_SHOWN, Verdict.TOO_SMALL):
        return f"There are too few patients to judge: each arm needs at least {FEWEST_IN_AN_ARM} with both visits."
    small = {*names(Verdict.TOO_SMALL)} - {*names(*set(Verdict) - {Verdict.TOO_SMALL})}
    rest = [name for name in names(*Verdict) if name not in small]
    said = []
    if small:
        said.append(f"Any {noun} in {listing(sorted(small), _MOST_NAMED)} is shown to be too small to matter{visits}.")
    if rest:
        scope = rest[0] if len(rest) == 1 else f"any of the {len(rest):,} {'other ' if small else ''}measures"
        said.append(f"No {noun} is shown in {scope}{visits}, which does not prove that there is none.")
    return " ".join(said)


def _visits(findings: Sequence[Finding], result: Effect) -> str:
    """The two visits, in brackets; nothing if the names of the measures already hold them."""
    pairs = [finding.measure.pair for finding in findings]
    if len(pairs) <= _MOST_NAMED and all(pair.name == " → ".join(pair.span) for pair in pairs):
        return ""
    visits = result.programme.visits
    spans = {pair.span for pair in pairs}
    first, *later = spans.pop() if len(spans) == 1 else [visits[i] for i in sorted({0, *(p.visit for p in pairs)})]
    return f" (“{first}” to {listing((f'“{visit}”' for visit in later), _MOST_NAMED, 'or')})"


def _subject(arm: str, result: Effect) -> str:
    return f"“{arm}”" if result.has_several_arms else "The programme"


def _reading(finding: Finding) -> str:
    if finding.better is None:
        return str(finding.measure.direction)
    return "better" if finding.measure.direction == finding.better else "worse"


def _about_size(finding: Finding) -> list[str]:
    measure, said = finding.measure, []
    if measure.needed_to_treat:
        kind = "harm" if finding.verdict == Verdict.WORSE else "treat"
        one = f"one {'more' if measure.direction == 'higher' else 'fewer'} “{measure.levels[1]}”"
        said.append(f"The number needed to {kind}, for {one}, is {needed_to_treat(measure)}.")
    if finding.margin:
        estimate = measure.main.estimate
        is_sure = min(abs(estimate.low or 0), abs(estimate.high or 0)) >= finding.margin
        said.append(f"It {'is at least' if is_sure else 'may be less than'} the {_margin(finding)} that matters.")
    return said


def _margin(finding: Finding) -> str:
    return size(Estimate(finding.margin), finding.measure)


def _no_claim(finding: Finding) -> str:
    measure = finding.measure
    main, noun = amount(measure.main.estimate, measure), "difference" if measure.has_control else "change"
    match finding.verdict:
        case Verdict.EXPLORATORY:
            return f"Exploratory: {_reading(finding)}, at {main}, but the primary measure did not get a verdict first."
        case Verdict.DEPENDS:
            both_hold = max(finding.p_holm or 0, finding.change_p_holm or 0) < ALPHA
            return (
                f"It depends on baseline differences: {main} adjusted for the first visit, "
                f"{amount(measure.change.estimate, measure)} by change, and "
                f"{'they point opposite ways' if both_hold else 'only one of the two stands out from chance'}."
            )
        case Verdict.LOSSES if measure.mixed:
            return (
                f"It depends on who was lost: {main} in those with both visits, which the mixed model of all visits "
                f"does not confirm, at {amount(measure.mixed.estimate, measure)}."
            )
        case Verdict.BORDERLINE:
            tests = "robust test but not the ordinary one" if measure.has_control else "t-test but not the exact one"
            return f"Borderline: the {noun} of {main} passes the {tests}."
        case Verdict.TOO_SMALL:
            return f"Too small to matter: the {noun} of {main} is shown to be less than {_margin(finding)} either way."
        case Verdict.NOT_SHOWN:
            chance = " could be chance among this many comparisons" if (measure.main.p or 0) < ALPHA else ""
            still = f" A {noun} of {_margin(finding)}, which would matter, is not ruled out." if finding.margin else ""
            return f"No {noun} shown: {main}{chance}.{still}"
        case Verdict.TOO_FEW:
            who = f" treated and {measure.n_control} controls" if measure.has_control else ""
            return f"Too few patients to judge: {measure.n_treated}{who} have both visits."
    return _untestable(measure, finding.verdict)


def _untestable(measure: Measure, verdict: Verdict) -> str:
    if not measure.has_control:
        return f"Everyone changed by {amount(measure.change.estimate, measure)}, so there is nothing to test."
    if verdict == Verdict.CONSTANT:
        if measure.j_after.value is None:
            return "It is constant at the second visit, so there is nothing to compare."
        return "It follows from the first visit by one constant rule in both arms, so there is nothing to compare."
    side = f", with the treated {measure.direction}" if measure.direction else ""
    if measure.separation:
        return f"There is {measure.separation}{side}, so E is undefined; check that it does not simply record the arm."
    return f"The changes separate the arms perfectly{side}, so there is no test; check how it was recorded."
