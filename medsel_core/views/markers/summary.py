"""A ranked marker as plain JSON values. It stands apart so that `medsel markers` need not import scikit-learn."""

from typing import Any

from medsel_core.stats.estimate import flattened
from medsel_core.workflows.markers import RankedMarker


def marker_summary(line: RankedMarker) -> dict[str, Any]:
    names = ("name", "level", "n", "direction", "p", "p_holm", "x_cr", "v", "v_ave")
    return {name: getattr(line, name) for name in names} | flattened(auc=line.auc)
