"""A figure with its 95% interval, or the reason why there is none."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from medsel_core.wording import number

Z95 = 1.959963984540054


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float | None
    low: float | None = None
    high: float | None = None
    reason: str = ""

    @classmethod
    def undefined(cls, reason: str) -> Estimate:
        return cls(None, reason=reason)

    @property
    def alone(self) -> Estimate:
        """Without its interval."""
        return Estimate(self.value, reason=self.reason)

    def brief(self, style: Callable[[float], str], if_undefined: str = "–") -> str:
        """With neither interval nor reason."""
        return if_undefined if self.value is None else style(self.value)

    def text(self, style: Callable[[float], str] = number) -> str:
        if self.value is None:
            return f"undefined: {self.reason}"
        if self.low is None or self.high is None:
            return style(self.value)
        return f"{style(self.value)} ({style(self.low)} to {style(self.high)})"


def mean_of(estimates: Sequence[Estimate]) -> Estimate:
    """Of one figure for each class. A mistake touches two classes, so the squared margins are added twice."""
    parts = np.array([(e.value, e.low, e.high) for e in estimates if e.value is not None], dtype=float)
    if not len(parts):
        return estimates[0]
    value = float(parts[:, 0].mean())
    below, above = (
        np.linalg.norm(parts[:, 1:] - parts[:, :1], axis=0) * min(2, len(parts)) ** 0.5 / len(parts)
    ).tolist()
    return Estimate(value, max(value - below, 0.0), min(value + above, 1.0))


def flattened(**estimates: Estimate) -> dict[str, float | None]:
    """`auc`, `auc_low` and `auc_high`; None where undefined."""
    return {
        name + suffix: value
        for name, estimate in estimates.items()
        for suffix, value in (("", estimate.value), ("_low", estimate.low), ("_high", estimate.high))
    }
