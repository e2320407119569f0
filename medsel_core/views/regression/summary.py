"""A regression as JSON."""

from typing import Any

from medsel_core.stats.estimate import flattened
from medsel_core.views.prepare.flow import flow_summary
from medsel_core.views.regression import statements
from medsel_core.views.regression.view import cautions
from medsel_core.workflows.regress.added import Added
from medsel_core.workflows.regress.analysis import Regression
from medsel_core.workflows.regress.ratios import Ratios, Row
from medsel_core.workflows.regress.subgroups import Subgroups


def regression_summary(regression: Regression) -> dict[str, Any]:
    found = regression.ratios
    ranked = [
        {"name": each.name, "rows": each.rows, **vars(each.test), "p_holm": each.p_holm}
        for each in regression.ranked or ()
    ]
    return {
        "summary": statements.ratios_sentence(found),
        "model": found.kind.name,
        "measure": statements.ratio_name(found),
        "patients": found.analysed.patients,
        "rows": len(found.analysed.patient),
        "complete_rows": found.complete_rows,
        "imputations": found.plan.imputations if found.is_imputed else 0,
        "firth": found.used_firth,
        **flow_summary(found.cohort.flow),
        "terms": [_term(found, row) for row in found.rows],
        "added": [_added(found, each) for each in regression.added],
        "ranked": ranked,
        "subgroups": [_subgroups(found, each) for each in regression.subgroups],
        "notes": [*found.cohort.all_notes, *cautions(regression)],
        "seed": found.plan.seed,
        "fingerprint": found.cohort.table.fingerprint,
    }


def _term(found: Ratios, row: Row) -> dict[str, Any]:
    entry = {
        "name": row.term.text,
        "level": row.contrast.level,
        "comparison": statements.compared(found, row.contrast.text, row.equation),
        **flattened(ratio=row.adjusted.estimate, crude=row.crude.estimate),
        "p": row.adjusted.p,
        "p_term": found.whole_p[row.term.text],
    }
    if found.analysed.form == "classes":
        levels = found.cohort.labels.levels
        entry |= {"class": levels[row.equation + 1], "against": levels[0]}
    if row.complete_case:
        entry |= flattened(complete_case=row.complete_case.estimate)
    if found.drift_p:
        entry["p_proportional"] = found.drift_p[row.term.text]
    return entry


def _added(found: Ratios, added: Added) -> dict[str, Any]:
    gain = added.gain
    return {
        "name": added.term.text,
        "summary": statements.added_sentence(added, found.plan.terms, len(set(found.plan.added))),
        "patients": added.patients,
        **vars(added.test),
        "p_holm": added.p_holm,
        **flattened(base_auc=gain.base_auc, auc_gain=gain.auc, net_benefit_gain=gain.net_benefit),
        "treat_from": gain.treat_from,
        "ratios": [
            {"comparison": statements.compared(found, contrast.text, equation), **flattened(ratio=ratio.estimate)}
            for contrast, equation, ratio in added.ratios
        ],
    }


def _subgroups(found: Ratios, groups: Subgroups) -> dict[str, Any]:
    levels = [
        {
            "level": each.level,
            "patients": each.patients,
            "comparison": statements.compared(found, each.contrast.text, each.equation),
            **flattened(ratio=each.ratio),
        }
        for each in groups.within
    ]
    return {"name": groups.column, "term": groups.term.text, "p_interaction": groups.interaction.p, "levels": levels}
