"""How many patients a prediction model needs (Riley and colleagues, BMJ 2020;368:m441)."""

from dataclasses import dataclass
from math import ceil, log

from medsel_core.errors import InputError

_SHRINKAGE = 0.9
_OPTIMISM = 0.05  # in Nagelkerke's R²
_MARGIN = 0.05  # of the overall risk
CAUTIOUS_SHARE = 0.15  # of the highest possible R², which the paper advises where nothing is known


@dataclass(frozen=True)
class SampleSize:
    parameters: int
    prevalence: float
    r2: float  # Cox and Snell's
    for_shrinkage: int
    for_optimism: int
    for_overall_risk: int

    @property
    def patients(self) -> int:
        return max(self.for_shrinkage, self.for_optimism, self.for_overall_risk)

    @property
    def events(self) -> int:
        return ceil(self.patients * self.prevalence)

    def parameters_for(self, patients: int) -> int:
        """How many so many patients can bear."""
        return int(patients * self.parameters / max(self.for_shrinkage, self.for_optimism))


def sample_size(parameters: int, prevalence: float, r2: float | None = None) -> SampleSize:
    """`parameters` counts every candidate, whether or not a search keeps it."""
    if parameters < 1 or not 1e-6 <= prevalence <= 1 - 1e-6:
        raise InputError("Give at least one parameter, and a prevalence between 0 and 1, such as 0.2 for 20%.")
    highest = 1 - (prevalence**prevalence * (1 - prevalence) ** (1 - prevalence)) ** 2
    if r2 is None:
        r2 = CAUTIOUS_SHARE * highest
    if not 1e-9 < r2 < highest:
        raise InputError(f"At this prevalence, the Cox-Snell R² must lie between 0 and {highest:.3f}.")

    def for_shrinkage(kept: float) -> int:
        return ceil(parameters / ((kept - 1) * log(1 - r2 / kept)))

    for_optimism = for_shrinkage(r2 / (r2 + _OPTIMISM * highest))
    for_risk = ceil((1.96 / _MARGIN) ** 2 * prevalence * (1 - prevalence))
    return SampleSize(parameters, prevalence, r2, for_shrinkage(_SHRINKAGE), for_optimism, for_risk)
