"""The settings of a before-and-after analysis."""

from dataclasses import dataclass, replace

from medsel_core.settings import check_all, setting


@dataclass(frozen=True)
class EffectSettings:
    randomised: bool = setting(
        False,
        "The arms were randomised",
        "Only if chance decided who joined the programme can a difference be called its effect.",
    )
    lower_is_better: tuple[str, ...] = setting(
        (), "Lower is better", "The measures in which a fall is good for the patient.", columns=True
    )
    higher_is_better: tuple[str, ...] = setting(
        (), "Higher is better", "The measures in which a rise is good for the patient.", columns=True
    )
    smallest_change: tuple[str, ...] = setting(
        (),
        "Smallest change that matters",
        "As MEASURE=SIZE, in the measure's units: percentage points for a yes/no answer, and percent on a log scale.",
    )
    criterion: str = setting(
        "trace",
        "Subset criterion",
        "By the trace, no subset beats its best member; allowing for correlation lets measures add to each other.",
        choices={"trace": "Trace (as published)", "correlated": "Allow for correlation"},
    )
    scaling: str = setting(
        "baseline_sd",
        "Scale of the measures",
        "In raw units, the measure with the largest numbers outweighs the rest of a subset.",
        published="raw",
        choices={"baseline_sd": "SD at the first visit", "raw": "Raw units (as published)"},
    )
    max_measures: int = setting(
        20, "Largest subset", "The search stops once a subset holds this many measures.", low=1, high=200
    )
    resamples: int = setting(
        2000, "Resamples", "How often patients are redrawn for the interval of E.", low=100, high=20_000, step=100
    )
    permutations: int = setting(
        2000,
        "Permutations",
        "How often the arms are shuffled and the search repeated, to see what chance gives.",
        low=100,
        high=20_000,
        step=100,
    )

    def __post_init__(self) -> None:
        check_all(self)

    @property
    def for_numbers(self) -> EffectSettings:
        """Without the settings that change only how the numbers are read."""
        return replace(self, lower_is_better=(), higher_is_better=(), smallest_change=())
