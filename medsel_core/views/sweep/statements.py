"""A sweep in sentences and tables."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from medsel_core.settings import Setting, declared, find, switches, typed
from medsel_core.validation.crossvalidation import FOLDS
from medsel_core.wording import listing, number, percent, plural, significant, thousandths, two_places
from medsel_core.workflows.sweep import Sweep


def can_vary(setting: Setting) -> bool:
    """A user's own limits belong to one marker, so none can be suggested."""
    return setting.columns or bool(suggested_values(setting))


def suggested_values(setting: Setting) -> list:
    """A handful across the useful part of a setting's range, its default among them."""
    if setting.low is None:
        return list(setting.choices) or ([False, True] if setting.annotation is bool else [])
    top = setting.high if setting.below is None else setting.below
    assert top is not None
    centre = setting.default if isinstance(setting.default, int | float) else 0
    if 0 < centre <= top / 4:
        values = centre * np.array([0.25, 0.5, 1, 2, 4])
    else:
        values = np.linspace(setting.low, top, 6)[: -1 if setting.below else None]
    values = np.append(values, centre).clip(setting.low, top)
    return sorted({round(value) if setting.is_whole else significant(value, 2) for value in values})


def point_in_words(sweep: Sweep, point: Mapping[str, Any]) -> str:
    settings = {name: find(sweep.method.estimator, name) for name in sweep.vary}
    return listing(f"{setting.noun} {setting.show(point[name])}" for name, setting in settings.items())


def idle_settings(sweep: Sweep) -> Iterator[str]:
    """For each varied setting that was never in force, what switches it on."""
    settings = declared(sweep.method.estimator)
    tried = [{**sweep.settings, **point} for point, _ in sweep.points()]
    for name in sweep.vary:
        in_force = settings[name].in_force
        if in_force is None or any(map(in_force, tried)):
            continue
        ways = [
            f"{other.noun} to “{other.show(value)}” ({other.name}={typed(value)})"
            for other, value in switches(sweep.method.estimator, name, tried[0])
        ]
        yield f"{settings[name].noun} is not in force here. To switch it on, set {listing(ways, last='or')}."


def sweep_sentence(sweep: Sweep) -> str:
    idle = list(idle_settings(sweep))
    return " ".join(idle if len(idle) == len(sweep.vary) else [_range_sentence(sweep), *idle])


def _range_sentence(sweep: Sweep) -> str:
    points = list(sweep.points())
    point, best = max(points, key=lambda each: each[1]["validated_auc"])
    where = point_in_words(sweep, point)
    lowest = min(means["validated_auc"] for _, means in points)
    if two_places(best["validated_auc"]) == two_places(lowest) or best["validated_auc"] - lowest < 0.005:
        least, most = (percent(end(means["validated_accuracy"] for _, means in points)) for end in (min, max))
        return (
            f"Over {plural(len(points), 'combination')}, validated AUC stays at {two_places(lowest)}, and validated "
            f"accuracy {f'at {most}' if least == most else f'runs from {least} to {most}'}."
        )
    chance = ""
    if "shuffled_auc" in sweep.runs:
        chance = f"; shuffled outcomes reached up to {two_places(sweep.runs['shuffled_auc'].max())}"
    return (
        f"Over {plural(len(points), 'combination')}, validated AUC runs from {two_places(lowest)} to "
        f"{two_places(best['validated_auc'])}, highest at {where}{chance}."
    )


def sweep_notes(sweep: Sweep) -> list[str]:
    notes = [
        f"Means over {plural(sweep.seeds, 'seed')} on one fixed set of {FOLDS} folds; bands run from the lowest seed "
        "to the highest, and are not confidence intervals. The highest point is flattered by having been picked."
    ]
    return notes if sweep.is_complete else [*notes, f"The sweep was stopped after {plural(len(sweep.runs), 'run')}."]


def sweep_table(sweep: Sweep) -> pd.DataFrame:
    settings = {name: find(sweep.method.estimator, name) for name in sweep.vary}
    columns: dict[str, tuple[str, Callable[[float], str]]] = {
        "validated_auc": ("Validated AUC", thousandths),
        "apparent_auc": ("Apparent AUC", thousandths),
        "shuffled_auc": ("Shuffled AUC", thousandths),
        "validated_accuracy": ("Validated accuracy", percent),
        "validated_coverage": ("Decided", percent),
        "measurements": ("Measurements", number),
    }
    return pd.DataFrame(
        {setting.label: setting.show(point[name]) for name, setting in settings.items()}
        | {title: style(means[column]) for column, (title, style) in columns.items() if column in means}
        for point, means in sweep.points()
    )
