"""Ratios and added value as tables for a paper."""

from collections.abc import Sequence

import pandas as pd

from medsel_core.views.regression.statements import compared, ratio_name, ratio_text
from medsel_core.wording import p_value, with_sign
from medsel_core.workflows.regress.added import Added, Test
from medsel_core.workflows.regress.ranking import Ranked
from medsel_core.workflows.regress.ratios import Ratios
from medsel_core.workflows.regress.subgroups import Subgroups


def ratios_table(found: Ratios) -> pd.DataFrame:
    lines, ratio = [], ratio_name(found)
    for row in found.rows:
        line = {
            "Term": row.term.text,
            "Comparison": compared(found, row.contrast.text, row.equation),
            f"Crude {ratio}": ratio_text(row.crude.estimate),
            f"Adjusted {ratio}": ratio_text(row.adjusted.estimate),
            "p": "" if row.adjusted.p is None else p_value(row.adjusted.p),
        }
        if len(found.rows) > len(found.terms) or found.curves:
            line["p, whole term"] = p_value(found.whole_p[row.term.text])
        if row.complete_case:
            line["Adjusted, complete cases"] = ratio_text(row.complete_case.estimate)
        if found.drift_p:
            line[f"p, proportional {found.kind.proportional}"] = p_value(found.drift_p[row.term.text])
        lines.append(line)
    return pd.DataFrame(lines)


def added_table(found: Ratios, added: Sequence[Added]) -> pd.DataFrame:
    lines = []
    for each in added:
        ratios = (f"{ratio_text(r.estimate)} {compared(found, c.text, equation)}" for c, equation, r in each.ratios)
        line = {"Marker": each.term.text, "Patients": f"{each.patients:,}"}
        line[f"Adjusted {ratio_name(found)}"] = "; ".join(ratios)
        line |= _test_cells(each.test, each.p_holm)
        if each.gain.auc.value is not None:
            line["Gain in AUC"] = each.gain.auc.text(with_sign)
        if each.gain.net_benefit.value is not None:
            line["Gain in net benefit"] = each.gain.net_benefit.text(with_sign)
        lines.append(line)
    return pd.DataFrame(lines).fillna("")


def ranking_table(ranked: Sequence[Ranked]) -> pd.DataFrame:
    return pd.DataFrame(
        {"Marker": each.name, "Rows": f"{each.rows:,}", **_test_cells(each.test, each.p_holm)} for each in ranked
    ).fillna("")


def subgroups_table(found: Ratios, groups: Subgroups) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Subgroup": f"{groups.column} = {each.level}",
            "Patients": f"{each.patients:,}",
            "Comparison": compared(found, each.contrast.text, each.equation),
            f"Adjusted {ratio_name(found)}": ratio_text(each.ratio),
        }
        for each in groups.within
    )


def _test_cells(test: Test, p_holm: float) -> dict[str, str]:
    statistic = {} if test.chi_squared is None else {"χ² (df)": f"{test.chi_squared:.2f} ({test.freedom})"}
    return {**statistic, "p": p_value(test.p), "p, Holm": p_value(p_holm)}
