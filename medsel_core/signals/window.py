"""What is known of one minute of ECG or one epoch of EEG."""

from dataclasses import dataclass, field

from medsel_core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Window:
    cells: dict[str, float] = field(default_factory=dict)  # by column
    reason: str | None = None  # why it has no values
    curve: Floats | None = None  # the averaged beat, or the spectrum
    marks: tuple[int, int, int] | None = None  # the P wave's onset, peak and end on the curve


class Unmeasurable(Exception):
    """Its text is the reason why a window has no values."""
