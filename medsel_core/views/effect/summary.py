"""The result of a programme as plain JSON values, for `--json`."""

from dataclasses import asdict
from typing import Any

from medsel_core.data.prepare.flow import flow
from medsel_core.methods.effectiveness import Effect
from medsel_core.methods.effectiveness.records import measure_record
from medsel_core.methods.effectiveness.subsets import Search, Subset
from medsel_core.views.effect.grounds import cautions, skew_notes
from medsel_core.views.effect.statements import headline, sentence
from medsel_core.views.prepare.flow import flow_summary


def effect_summary(result: Effect) -> dict[str, Any]:
    programme = result.programme
    attendance = [asdict(arm) for arm in result.attendance]
    searches = {arm: _search(search) for arm, search in result.searches.items() if isinstance(search, Search)}
    return {
        "summary": headline(result),
        "patients": programme.patients,
        **flow_summary(flow(result.table, result.design.patient)),
        "arms": {"treated": attendance[0], "control": attendance[-1] if programme.has_control else None},
        "visits": programme.visits,
        "attendance": attendance,
        "features": [
            record | {"sentence": sentence(finding, result)}
            for record, finding in zip(result.records(), result.findings, strict=True)
        ],
        "other_visits": [measure_record(finding.measure) for finding in result.other_visits],
        "search": searches.get(programme.arms[0]),
        "searches": searches,
        "notes": [*cautions(result), *skew_notes(result), *result.notes],
        "design": asdict(result.design),
        "settings": asdict(result.settings),
        "seed": result.seed,
        "fingerprint": result.table.fingerprint,
    }


def _search(search: Search) -> dict[str, Any]:
    best = zip(search.best, search.chance, search.p_values, strict=True)
    return {
        "patients": search.patients,
        "p": search.p,
        "best": [_subset(subset) | {"e_by_chance": chance, "p": p} for subset, chance, p in best],
        "path": list(map(_subset, search.path)),
    }


def _subset(subset: Subset) -> dict[str, Any]:
    return asdict(subset) | {"e": subset.e}
