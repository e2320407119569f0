"""A before-and-after result as plain JSON values, for `--json`."""

from dataclasses import asdict
from typing import Any

from medsel_core.methods.effectiveness import Effect
from medsel_core.methods.effectiveness.subsets import Search, Subset
from medsel_core.views.effect.statements import cautions, headline, sentence


def effect_summary(result: Effect) -> dict[str, Any]:
    return {
        "summary": headline(result),
        "patients": sum(arm.analysed for arm in result.attendance),
        "arms": {role: asdict(arm) for role, arm in zip(("treated", "control"), result.attendance, strict=True)},
        "features": [
            record | {"sentence": sentence(finding, result)}
            for record, finding in zip(result.records(), result.findings, strict=True)
        ],
        "search": result.search and _search(result.search),
        "notes": [*cautions(result), *result.notes],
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
