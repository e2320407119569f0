"""A figure with its 95% interval, or the reason why there is none."""

from collections.abc import Callable
from dataclasses import dataclass

from medsel_core.wording import number

Z95 = 1.959963984540054


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float | None
    low: float | None = None
    high: float | None = None
    reason: str = ""

    @classmethod
    def undefined(cls, reason: str) -> "Estimate":
        return cls(None, reason=reason)

    @property
    def alone(self) -> "Estimate":
        """Without its interval."""
        return Estimate(self.value, reason=self.reason)

    def text(self, style: Callable[[float], str] = number) -> str:
        if self.value is None:
            return f"undefined: {self.reason}"
        if self.low is None or self.high is None:
            return style(self.value)
        return f"{style(self.value)} ({style(self.low)} to {style(self.high)})"


def flattened(**estimates: Estimate) -> dict[str, float | None]:
    """`auc`, `auc_low` and `auc_high`; None where undefined."""
    return {
        name + suffix: value
        for name, estimate in estimates.items()
        for suffix, value in (("", estimate.value), ("_low", estimate.low), ("_high", estimate.high))
    }
