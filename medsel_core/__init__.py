"""medsel: which few measurements matter, what rule to use, and how far to trust it."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Resolved on first use, so that `medsel --help` and the first page do not wait for scikit-learn.
_HOMES = {
    "InputError": "errors",
    "read_table": "data.reading",
    "CutoffClassifier": "methods.cutoff",
    "PanelClassifier": "methods.panel",
    "PointsClassifier": "methods.points",
    "RegressionClassifier": "methods.regression",
    "RoughSetClassifier": "methods.roughset",
    "effectiveness": "methods.effectiveness",
    "LogisticClassifier": "methods.logistic",
    "CoxClassifier": "methods.cox",
    "load_model": "storage.model_file",
    "save_model": "storage.model_file",
    "GeneticNetClassifier": "methods.geneticnet",
    "NeuroFuzzyClassifier": "methods.neurofuzzy",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
