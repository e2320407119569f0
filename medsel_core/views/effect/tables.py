"""The result of a programme as tables of text."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import pandas as pd

from medsel_core.data.visits.programme import Course, Programme
from medsel_core.methods.effectiveness import Effect
from medsel_core.methods.effectiveness.records import course_means, moves, natural
from medsel_core.methods.effectiveness.subsets import Search, Subset
from medsel_core.methods.effectiveness.verdicts import Finding
from medsel_core.stats.estimate import Estimate
from medsel_core.views.effect.amounts import amount, title
from medsel_core.views.effect.statements import needed_to_treat, sentence
from medsel_core.wording import listing, number, p_value, percent

_RATIO = "{:.3f}".format


def verdicts_table(result: Effect, findings: Sequence[Finding]) -> pd.DataFrame:
    return pd.DataFrame({"Measure": title(f, result), "Verdict": sentence(f, result)} for f in findings)


def e_table(result: Effect, findings: Sequence[Finding]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Measure": title(f, result),
            "Patients": f.measure.n,
            "J before": f.measure.j_before.text(_RATIO),
            "J after": f.measure.j_after.text(_RATIO),
            "E (95% interval)": f.measure.e.text(_RATIO),
            "Direction, adjusted": f.measure.direction or "–",
        }
        for f in sorted(findings, key=lambda f: -round(f.measure.e.value or 0, 9))
    )


def differences_table(result: Effect, findings: Sequence[Finding]) -> pd.DataFrame:
    def row(finding: Finding) -> dict[str, str]:
        measure, gap = finding.measure, finding.measure.baseline_difference
        return {
            "Measure": title(finding, result),
            "Baseline gap (SD)": "–" if gap is None else f"{gap:+.2f}".replace("-", "−"),
            "Adjusted (ANCOVA)": amount(measure.adjusted.estimate, measure),
            "p (Holm)": _p(finding.p_holm),
            "Difference in differences": amount(measure.change.estimate, measure),
            "Its p (Holm)": _p(finding.change_p_holm),
        }

    rows = pd.DataFrame(map(row, findings))
    return rows if any(f.measure.pair.is_judged for f in findings) else rows.filter(regex=r"^(?!.*Holm)")


def changes_table(result: Effect, findings: Sequence[Finding]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Measure": title(f, result),
            "Patients": f.measure.n,
            "Change (95% interval)": amount(f.measure.change.estimate, f.measure),
            "p (Holm)": _p(f.p_holm),
        }
        for f in findings
    )


def moves_table(result: Effect, findings: Sequence[Finding]) -> pd.DataFrame:
    """Improved and worsened, where the user has said which way is better."""

    def row(finding: Finding) -> dict[str, str]:
        fell, stayed, rose = (f"{n:,} ({percent(n / max(finding.measure.n, 1))})" for n in moves(finding))
        if finding.better is None:
            return {"Fell": fell, "Stayed": stayed, "Rose": rose}
        improved, worsened = (rose, fell) if finding.better == "higher" else (fell, rose)
        return {"Improved": improved, "Stayed": stayed, "Worsened": worsened}

    rows = pd.DataFrame({"Measure": title(finding, result)} | row(finding) for finding in findings)
    return rows.filter(["Measure", "Improved", "Fell", "Stayed", "Rose", "Worsened"]).fillna("–")


def risks_table(result: Effect, findings: Sequence[Finding]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Measure": title(f, result),
            "Treated": _mean(f.measure.treated_means[1], f.measure.pair.course),
            "Control": _mean(f.measure.control_means[1], f.measure.pair.course),
            "Risk difference, adjusted": amount(f.measure.adjusted.estimate, f.measure),
            "Number needed to treat": needed_to_treat(f.measure),
        }
        for f in findings
        if f.measure.pair.course.is_yes_no
    )


def mixed_table(result: Effect, findings: Sequence[Finding]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Measure": title(f, result),
            "Complete cases": amount(f.measure.main.estimate, f.measure),
            "p (Holm)": _p(f.p_holm),
            "Mixed model": amount(f.measure.mixed.estimate, f.measure),
            "Its p (Holm)": _p(f.mixed_p_holm),
        }
        for f in findings
        if f.measure.mixed
    )


def means_table(result: Effect, findings: Sequence[Finding]) -> pd.DataFrame:
    def row(finding: Finding) -> dict[str, str]:
        measure = finding.measure
        arms = {"Treated" if result.has_several_arms else measure.arm: measure.treated_means}
        if measure.has_control:
            arms[result.programme.arms[-1]] = measure.control_means
        return {
            f"{arm}, {visit}": _mean(mean, measure.pair.course)
            for arm, means in arms.items()
            for visit, mean in zip(("before", "after"), means, strict=True)
        }

    return pd.DataFrame({"Measure": title(finding, result)} | row(finding) for finding in findings)


def course_table(result: Effect, findings: Sequence[Finding]) -> pd.DataFrame:
    rows = []
    for course in dict.fromkeys(finding.measure.pair.course for finding in findings):
        for place, arm in enumerate(result.programme.arms):
            for visit, (seen, mean) in zip(course.labels, course_means(result.programme, course, place), strict=True):
                rows.append((course.name, arm, visit, seen, mean.text(partial(_value, course=course))))
    return pd.DataFrame(rows, columns=["Measure", "Arm", "Visit", "Patients", "Mean (95% interval)"])


def subsets_table(search: Search) -> pd.DataFrame:
    return pd.DataFrame(
        _subset(subset) | {"Chance stays within": _RATIO(chance), "p (whole search)": p_value(p)}
        for subset, chance, p in zip(search.best, search.chance, search.p_values, strict=True)
    )


def path_table(search: Search) -> pd.DataFrame:
    steps = enumerate(zip(search_moves(search.path), search.path, strict=True), 1)
    rows = pd.DataFrame({"Step": step, "Move": move} | _subset(subset) for step, (move, subset) in steps)
    return rows.drop(columns="Measures")


def search_moves(path: tuple[Subset, ...]) -> list[str]:
    """What each step of the search did."""
    held = [set[str](), *(set(subset.names) for subset in path)]
    return [f"{'add' if new > old else 'remove'} {(old ^ new).pop()}" for old, new in pairwise(held)]


def attendance_table(programme: Programme) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Arm": arm.arm,
            "Visit": name,
            "Seen": f"{arm.seen[visit]:,} of {arm.enrolled:,}",
            "Lacking": f"{arm.lacking(visit):,} ({percent(arm.lacking(visit) / arm.enrolled)})",
        }
        for arm in programme.attendance
        for visit, name in enumerate(programme.visits)
    )


def completeness_table(result: Effect, findings: Sequence[Finding]) -> pd.DataFrame:
    """Each measure uses the patients who have it at both visits."""
    arms = list(enumerate(result.attendance))
    return pd.DataFrame(
        {"Measure": pair.name}
        | {
            f"Analysed, {arm.arm}": f"{pair.known[result.programme.arm == place].sum():,} of {arm.enrolled:,}"
            for place, arm in arms
        }
        for pair in dict.fromkeys(finding.measure.pair for finding in findings)
    )


def _p(p: float | None) -> str:
    return "–" if p is None else p_value(p)


def _mean(estimate: Estimate, course: Course) -> str:
    return "–" if estimate.value is None else _value(natural(estimate, course).value or 0, course)


def _value(value: float, course: Course) -> str:
    return percent(value) if course.is_yes_no else number(value, 4)


def _subset(subset: Subset) -> dict[str, object]:
    return {
        "Size": len(subset.names),
        "Measures": listing(subset.names, 20),
        "J before": _RATIO(subset.j_before),
        "J after": _RATIO(subset.j_after),
        "E": _RATIO(subset.e),
    }
