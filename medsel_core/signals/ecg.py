"""The averaged P wave of each minute of ECG."""

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.signal import detrend

from medsel_core.arrays import Floats
from medsel_core.signals import pwave
from medsel_core.signals.beats import AFTER, BEFORE, RATE, find_beats, normal_beats, qrs_size
from medsel_core.signals.columns import BEATS_AVERAGED, BEATS_FOUND
from medsel_core.signals.filters import filtered, resampled
from medsel_core.signals.window import Unmeasurable, Window

_STEP_MS = 1000 // RATE
TIMES_MS = np.arange(-BEFORE * _STEP_MS, (AFTER + 1) * _STEP_MS)  # of an averaged beat, from its R wave
_SMALLEST_QRS_MV, _LARGEST_QRS_MV = 0.05, 20
_SMALLEST_P_MV = 0.02
_SMOOTHING_MS = 3
_STANDARD_ERRORS = 12  # how far a P wave must stand above the noise that averaging leaves


def measure_minute(values: Floats, rate: float) -> Window:
    """`values` are in mV."""
    cells: dict[str, float] = {}
    average = None
    try:
        ecg, is_missing = _cleaned(values, rate)
        found = find_beats(ecg)
        cells[BEATS_FOUND] = len(found)
        beats, interval = normal_beats(ecg, found, is_missing)
        cells[BEATS_AVERAGED] = len(beats)
        beats = gaussian_filter1d(beats, _SMOOTHING_MS / _STEP_MS, mode="nearest")
        average = resampled(beats.mean(axis=0), RATE, 1000)
        marks = onset, peak, end = pwave.find_marks(average, BEFORE * _STEP_MS, interval)
        noise = _standard_error(beats[:, onset // _STEP_MS : end // _STEP_MS + 1])
        height = abs(pwave.above_baseline(average, onset, end)[peak - onset])
        if not max(_SMALLEST_P_MV, _STANDARD_ERRORS * noise) <= height < np.ptp(average[end:]):
            raise Unmeasurable(pwave.NO_WAVE)
    except Unmeasurable as reason:
        return Window(cells, str(reason), average)
    return Window(cells | pwave.features(average, *marks), None, average, marks)


def _cleaned(values: Floats, rate: float) -> tuple[Floats, Floats]:
    """At the working rate, without drift or hum, and which of those samples only bridge a gap."""
    known = np.isfinite(values)
    if known.mean() < 0.5:
        raise Unmeasurable("missing samples")
    samples = np.arange(len(values))
    bridged = values if known.all() else np.interp(samples, samples[known], values[known])
    # Each QRS complex would make a wider notch ring through the P wave.
    ecg = filtered(resampled(bridged - bridged.mean(), rate, RATE), RATE, "highpass", 0.5, 2, notch_hz=0.1)
    size = qrs_size(ecg)
    if size < _SMALLEST_QRS_MV:
        raise Unmeasurable("flat: lead off, or a wrong unit")
    if size > _LARGEST_QRS_MV:
        raise Unmeasurable("too large for an ECG: check the unit")
    return ecg, np.interp(np.arange(len(ecg)) * rate / RATE, samples, ~known) > 0


def _standard_error(waves: Floats) -> float:
    return float(np.sqrt(detrend(waves).var(axis=0, ddof=1).mean() / len(waves)))
