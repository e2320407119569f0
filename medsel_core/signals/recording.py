"""A recording once it has been opened, whatever its format."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from medsel_core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Signal:
    """One channel. Nothing else of a file's header is kept, so no name or birth date can travel further."""

    values: Floats  # NaN where a sample is missing
    rate: float
    unit: str  # empty if the file does not say
    labels: pd.Categorical | None = None  # one for each sample
    jumps: Ints = field(default_factory=lambda: np.empty(0, int))  # samples that do not follow on from the last


@dataclass(frozen=True, eq=False)
class Recording:
    channels: tuple[str, ...]
    read: Callable[[int], Signal]
