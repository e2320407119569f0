"""Ratios, added value and subgroups in sentences."""

from collections.abc import Sequence

from medsel_core.outcomes.timed import Timed
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.stats.estimate import Estimate
from medsel_core.wording import listing, p_is, percent, plural, two_places, with_sign
from medsel_core.workflows.regress.added import Added, Test
from medsel_core.workflows.regress.ranking import Ranked
from medsel_core.workflows.regress.ratios import Ratios
from medsel_core.workflows.regress.subgroups import Subgroups

SIGNIFICANT = 0.05


def ratio_text(estimate: Estimate) -> str:
    """With more places near 1, so that 1.004 (1.001 to 1.007) does not read as no effect."""
    if estimate.value is None:
        return "not estimable"
    width = (estimate.high or 2) - (estimate.low or 0)
    places = next((places for places in range(2, 8) if width >= 5 * 10**-places), 8)
    return estimate.text(lambda value: f"{value:,.{places}f}" if 0.1 <= value < 1e6 else f"{value:.2g}")


def ratio_name(found: Ratios) -> str:
    is_cause_specific = isinstance(found.analysed, Timed) and found.analysed.has_competing
    return f"cause-specific {found.kind.ratio}" if is_cause_specific else found.kind.ratio


def outcome_name(found: Ratios) -> str:
    """A hazard ratio speaks of all follow-up, so the horizon is no part of its name."""
    name = found.cohort.labels.ill
    return name.rpartition(" by ")[0] if isinstance(found.analysed, Timed) else name


def compared(found: Ratios, text: str, equation: int) -> str:
    """With several classes, also what the odds are of."""
    form, labels = found.analysed.form, found.cohort.labels
    if form == "classes":
        return f"{text}, for {labels.of_class(equation + 1)} rather than {labels.of_class(0)}"
    return f"{text}, for a higher grade" if form == "grades" else text


def ratios_sentence(found: Ratios) -> str:
    linked = [name for name, p in found.whole_p.items() if p < SIGNIFICANT]
    adjusted = "With each term adjusted for the others" if len(found.terms) > 1 else "With no adjustment"
    if not linked:
        return f"{adjusted}, no term is shown to be associated with {outcome_name(found)}."
    first = min((row for row in found.rows if row.term.text in linked), key=lambda row: row.adjusted.p or 0)
    return (
        f"{adjusted}, {listing(linked, most=6)} {'is' if len(linked) == 1 else 'are'} associated with "
        f"{outcome_name(found)}; the {ratio_name(found)} of {first.term.text}, "
        f"{compared(found, first.contrast.text, first.equation)}, is {ratio_text(first.adjusted.estimate)}."
    )


def basis(found: Ratios) -> str:
    """What the table rests on, as its footnote."""
    outcome, everyone = found.analysed, len(found.cohort.X)
    text = f"{found.kind.name} of {plural(outcome.patients, 'patient')}"
    if isinstance(outcome, YesNo):
        text += f", {outcome.ever.cases:,} of them with {outcome_name(found)}"
    text += "; brackets hold 95% Wald intervals."
    if outcome.form == "grades":
        text += f" The grades rise in the order {', '.join(found.cohort.labels.levels)}."
    if outcome.is_repeated:
        text += f" There are {len(outcome.patient):,} rows, and intervals are clustered by patient."
    if found.used_firth:
        text += " Firth's penalty was used wherever the groups were separated."
    gaps = f"{everyone - found.complete_rows:,} of {plural(everyone, 'row')}"
    if found.is_imputed:
        text += (
            f" Gaps in {gaps} were imputed {found.plan.imputations} times from the other terms and the outcome, and "
            f"pooled by Rubin's rules; the complete cases are the other {found.complete_rows:,}."
        )
    elif found.complete_rows < everyone:
        text += f" Left out for a gap: {gaps}."
    if any(term.shape == "spline" for term in found.terms):
        text += " A spline has no single ratio: its row compares two values, and its curve shows the rest."
    return text


def test_name(test: Test) -> str:
    return "clustered Wald test" if test.chi_squared is None else "likelihood-ratio test"


def added_sentence(added: Added, base: Sequence[str], named: int) -> str:
    verdict = "adds to" if added.p_holm < SIGNIFICANT else "is not shown to add to"
    test = f"{test_name(added.test)}, {p_is(added.test.p)}"
    if added.test.p < SIGNIFICANT <= added.p_holm:
        test += f", but {p_is(added.p_holm)} with Holm's adjustment for {named} markers"
    text, gain = f"{added.term.text} {verdict} {listing(base, most=6)} ({test})", added.gain
    if gain.base_auc.value is None:
        return f"{text}."
    text += f": the validated AUC of {two_places(gain.base_auc.value)} changes by {gain.auc.text(with_sign)}"
    if gain.treat_from is not None:
        text += f", and net benefit at a risk of {percent(gain.treat_from)} by {gain.net_benefit.text(with_sign)}"
    if added.p_holm < SIGNIFICANT and max(gain.auc.low or 0, gain.net_benefit.low or 0) <= 0:
        text += ", so a gain in practice is not yet shown"
    return f"{text}."


def ranking_sentence(ranked: Sequence[Ranked], base: Sequence[str]) -> str:
    if not ranked:
        return "There is no other marker to add."
    adding = [each.name for each in ranked if each.p_holm < SIGNIFICANT]
    verdict = f"{listing(adding, most=8)} {'adds' if len(adding) == 1 else 'add'}" if adding else "none is shown to add"
    return f"Of {plural(len(ranked), 'other marker')}, {verdict} to {listing(base, most=6)}, with Holm's adjustment."


def subgroups_sentence(groups: Subgroups, ratio: str) -> str:
    start = f"The {ratio} of {groups.term.text}"
    if not groups.interaction.freedom:
        return f"{start} cannot be compared by {groups.column}, as it can be estimated in only one subgroup."
    test = f"test of interaction, {p_is(groups.interaction.p)}"
    if groups.interaction.p < SIGNIFICANT:
        return f"{start} differs by {groups.column} ({test}); unless this was planned, it needs another study."
    return f"{start} is not shown to differ by {groups.column} ({test}), so the overall ratio is the better guide."
