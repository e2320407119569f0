"""From declared settings to a scikit-learn constructor and its docstring."""

from dataclasses import dataclass
from typing import Any, dataclass_transform

from medsel_core.settings import declared, setting

_SHARED_PARAMETERS = """positive : optional
        The class that counts as ill; without it, the later of the two in sorted order. Wrappers such as
        `VotingClassifier` and `cross_val_predict` recode y as 0 and 1: there, code ill as 1 and leave this out.
    horizon : float, optional
        For an outcome with follow-up times: the time by which the risk is wanted.
    random_state : int, default 0
        One seed gives one model."""
_SHARED_ATTRIBUTES = """selected_features_ : list of str
        The columns that a patient must have measured.
    notes_ : list of str
        Cautions about this fit."""


@dataclass_transform(kw_only_default=True, eq_default=False)
def estimator[Class: type](cls: Class) -> Class:
    """Make the constructor from the declared settings, leaving equality and printing to scikit-learn.

    `{settings}` in the docstring becomes their entries under Parameters, and `{attributes}` what every fit has.
    """
    dataclass(kw_only=True, eq=False, repr=False)(cls)
    entries = [f"{s.name} : {s.allowed}, default {s.default!r}\n        {s.help}" for s in declared(cls).values()]
    docstring = (cls.__doc__ or "").replace("{attributes}", _SHARED_ATTRIBUTES)
    cls.__doc__ = docstring.replace("{settings}", "\n    ".join([*entries, _SHARED_PARAMETERS]))
    return cls


def clip_setting() -> Any:
    """For the methods that prepare their numbers with a `Design`."""
    about = "The share of patients at each end of a measurement whose extreme values are pulled in."
    return setting(0.02, "Clipping", about, published=0.0, low=0, high=0.2, step=0.01)
