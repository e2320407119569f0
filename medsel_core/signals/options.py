"""What the user may say about a batch of recordings."""

from dataclasses import dataclass

from medsel_core.settings import check_all, setting


@dataclass(frozen=True)
class Options:
    channel: str | None = setting(None, "Channel", "The lead or electrode to measure; by default each file's first.")
    rate: float | None = setting(
        None,
        "Sampling rate (Hz)",
        "Samples per second of a CSV file that has no time column.",
        low=1,
        high=100_000,
        step=1,
    )
    unit: str = setting(
        "usual",
        "Unit",
        "The unit of a channel whose file does not state one.",
        choices={"usual": "mV for ECG, µV for EEG", "uV": "µV", "mV": "mV", "V": "V"},
    )
    label_column: str | None = setting(
        None, "Label column", "The CSV column that labels each sample; by default one named label, state or stage."
    )
    epoch_seconds: int = setting(10, "Epoch (s)", "The length of EEG that makes one row.", low=2, high=60)
    artefact_uv: int = setting(
        500,
        "Artefact limit (µV)",
        "An EEG epoch that strays further than this from its median is an artefact.",
        low=50,
        high=2000,
        step=50,
    )

    def __post_init__(self) -> None:
        check_all(self)
