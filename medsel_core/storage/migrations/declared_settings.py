"""A study kept its widgets' values, and now keeps roles, seed and settings by their declared names."""

import ast
import re
from typing import Any

from medsel_core.storage.formats import Document

_METHODS = ("cutoff", "panel", "rules", "genetic", "neurofuzzy", "logistic")
_EFFECT = (
    "randomised",
    "lower_is_better",
    "higher_is_better",
    "criterion",
    "scaling",
    "max_measures",
    "resamples",
    "permutations",
)
_LIMITS = ("cutoff", "zone_low", "zone_high")


def choices_as_settings(study: Document) -> None:
    """Each step takes its own from `choices`. What remains, such as the open tabs, is kept for the pages."""
    choices = study["page"] = study.pop("choices")
    drafted = _roles(choices)
    study["roles"] = study["roles"] or drafted
    for roles in (study["roles"], *(trial["roles"] for trial in study["history"])):
        if roles:  # "Put back" used to win
            roles["ignore"] = [name for name in roles.get("ignore", ()) if name not in roles.get("keep", ())]
    study["seed"] = choices.pop("seed", 0)
    effect = {name: choices.pop(f"effect.{name}") for name in _EFFECT if f"effect.{name}" in choices}
    study["settings"] = {method: _settings(method, choices) for method in _METHODS}
    study["settings"]["effect"] = {"changes": {"recommended": effect}}
    study["design"] = _design(choices)


def _design(choices: Document) -> Document | None:
    """What was not chosen is proposed again from the table. The form keeps its own values, finished or not."""
    form = _taken("effect.", dict(choices))
    group = form.get("group", next(iter(_taken("treated.", dict(form))), None))
    if not form.get(f"treated.{group}"):
        return None
    arms = {"group": group, "treated": form[f"treated.{group}"], "control": form.get(f"control.{group}")}
    paired = _taken("pairs.", dict(form))
    if form.get("form", "wide" if paired or _taken("wide.", dict(form)) else "long") == "long":
        visit = form.get(
            "visit", next((name.partition(".")[2] for name in form if name.startswith(("before.", "after."))), None)
        )
        visits = {"before": form.get(f"before.{visit}"), "after": form.get(f"after.{visit}")}
        return arms | visits | {name: form[name] for name in ("patient", "visit", "ignore") if name in form}
    if not paired and "wide.before" not in form:
        return arms | {"after": form.get("wide.after")}
    lists = [scope for scope, firsts in paired.items() if isinstance(firsts, list)]
    pairs = [(first, paired.get(f"{scope}/{first}")) for scope in lists for first in paired[scope]]
    # Pairs that were chosen in part can be completed only by the page, which has the table.
    return arms | {"pairs": pairs} if len(lists) == 1 and all(later for _, later in pairs) else None


def _roles(choices: Document) -> Document | None:
    outcome = choices.pop("outcome", None) or ""
    positive, negative, threshold, side, split = (
        choices.pop(f"{part}.{outcome}", None) for part in ("positive", "negative", "threshold", "side", "split")
    )
    if split or (split is None and (side or threshold is not None)):
        said = {"positive": side or "above", "threshold": threshold}
    else:
        said = {"positive": positive or "", "negative": negative}
    columns: Document = {name: choices.pop(name) for name in ("patient", "ignore", "keep") if name in choices}
    return {"outcome": outcome, **said, **columns} if outcome or columns else None


def _settings(method: str, choices: Document) -> Document:
    changes = {preset: _taken(f"{method}.{preset}.", choices) for preset in ("recommended", "published")}
    cuts = _own_cuts(choices) if method == "rules" else []
    for values in changes.values():
        if values.pop("beta.auto", False):
            values["beta"] = "auto"
        if cuts:
            values["own_cuts"] = cuts
    return {
        "preset": choices.pop(f"{method}.preset", "recommended"),
        "changes": changes,
        "limits": _limits(method, choices),
    }


def _own_cuts(choices: Document) -> list[str]:
    typed = _taken("rules.cut.", choices)
    names = choices.pop("rules.cut", [])
    return [f"{name}={limit}" for name in names for limit in re.split(r";|,?\s", typed.get(name, "")) if limit]


def _limits(method: str, choices: Document) -> list[Document]:
    """A switch was named after the score's measurements, and its limits after the switch."""
    values = _taken(f"{method}.limits.", choices)
    return [
        {
            "measurements": ast.literal_eval(scope),
            "values": {name: values[f"{scope}.{name}"] for name in _LIMITS if f"{scope}.{name}" in values},
        }
        for scope, is_on in values.items()
        if is_on is True
    ]


def _taken(prefix: str, choices: Document) -> dict[str, Any]:
    return {name.removeprefix(prefix): choices.pop(name) for name in list(choices) if name.startswith(prefix)}
