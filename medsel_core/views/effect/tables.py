"""A before-and-after result as tables of text."""

from itertools import pairwise

import pandas as pd

from medsel_core.methods.effectiveness import Effect
from medsel_core.methods.effectiveness.measures import Measure
from medsel_core.methods.effectiveness.subsets import Subset
from medsel_core.stats.estimate import Estimate
from medsel_core.views.effect.statements import amount, ranked, sentence
from medsel_core.wording import listing, number, p_value, percent

_RATIO = "{:.3f}".format


def report_tables(result: Effect) -> dict[str, pd.DataFrame]:
    """Every table, by caption."""
    tables = {
        "Verdicts": verdicts_table(result),
        "Effectiveness E": e_table(result),
        "Differences, treated minus control": differences_table(result),
        "Group means": means_table(result),
        "Best subset of each size": subsets_table(result),
        "Who was analysed": attendance_table(result),
    }
    return {caption: table for caption, table in tables.items() if not table.empty}


def verdicts_table(result: Effect) -> pd.DataFrame:
    return pd.DataFrame({"Measure": f.measure.name, "Verdict": sentence(f, result)} for f in ranked(result))


def e_table(result: Effect) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Measure": measure.name,
            "Patients": measure.n,
            "J before": measure.j_before.text(_RATIO),
            "J after": measure.j_after.text(_RATIO),
            "E (95% interval)": measure.e.text(_RATIO),
            "Direction, adjusted": measure.direction or "–",
        }
        for measure in sorted(result.measures, key=lambda measure: -round(measure.e.value or 0, 9))
    )


def differences_table(result: Effect) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Measure": f.measure.name,
            "Baseline gap (SD)": "–"
            if (gap := f.measure.baseline_difference) is None
            else f"{gap:+.2f}".replace("-", "−"),
            "Adjusted (ANCOVA)": amount(f.measure.adjusted.estimate, f.measure),
            "p (Holm)": "–" if f.p_holm is None else p_value(f.p_holm),
            "Difference in differences": amount(f.measure.change.estimate, f.measure),
            "Its p (Holm)": "–" if f.change_p_holm is None else p_value(f.change_p_holm),
        }
        for f in ranked(result)
    )


def means_table(result: Effect) -> pd.DataFrame:
    def mean(estimate: Estimate, measure: Measure) -> str:
        if estimate.value is None:
            return "–"
        return percent(estimate.value) if len(measure.levels) == 2 else number(estimate.value, 4)

    titles = [f"{arm.arm}, {visit}" for arm in result.attendance for visit in ("before", "after")]
    return pd.DataFrame(
        {"Measure": m.name}
        | {title: mean(each, m) for title, each in zip(titles, m.treated_means + m.control_means, strict=True)}
        for m in (finding.measure for finding in ranked(result))
    )


def subsets_table(result: Effect) -> pd.DataFrame:
    if (search := result.search) is None:
        return pd.DataFrame()
    return pd.DataFrame(
        _subset(subset) | {"Chance stays within": _RATIO(chance), "p (whole search)": p_value(p)}
        for subset, chance, p in zip(search.best, search.chance, search.p_values, strict=True)
    )


def path_table(result: Effect) -> pd.DataFrame:
    path = result.search.path if result.search else ()
    return pd.DataFrame(
        {"Step": step, "Move": move} | _subset(subset)
        for step, (move, subset) in enumerate(zip(moves(path), path, strict=True), 1)
    ).drop(columns="Measures", errors="ignore")


def moves(path: tuple[Subset, ...]) -> list[str]:
    """What each step of the search did."""
    held = [set[str](), *(set(subset.names) for subset in path)]
    return [f"{'add' if new > old else 'remove'} {(old ^ new).pop()}" for old, new in pairwise(held)]


def attendance_table(result: Effect) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Arm": f"{arm.arm} ({role})" if arm.arm != role else role,
            "In the table": arm.enrolled,
            "Analysed": f"{arm.analysed:,} ({percent(arm.analysed / arm.enrolled)})",
            "Dropped out": f"{arm.dropped_out:,} ({percent(arm.dropped_out / arm.enrolled)})",
            "No first visit to compare with": arm.other,
        }
        for role, arm in zip(("treated", "control"), result.attendance, strict=True)
    )


def completeness_table(result: Effect) -> pd.DataFrame:
    """Each measure uses the patients who have it at both visits."""
    treated, control = result.attendance
    return pd.DataFrame(
        {
            "Measure": measure.name,
            f"Analysed, {treated.arm}": f"{measure.n_treated:,} of {treated.enrolled:,}",
            f"Analysed, {control.arm}": f"{measure.n_control:,} of {control.enrolled:,}",
        }
        for measure in result.measures
    )


def _subset(subset: Subset) -> dict[str, object]:
    return {
        "Size": len(subset.names),
        "Measures": listing(subset.names, 20),
        "J before": _RATIO(subset.j_before),
        "J after": _RATIO(subset.j_after),
        "E": _RATIO(subset.e),
    }
