"""Filtering that ECG and EEG share. All of it has zero phase, and works along the last axis."""

from fractions import Fraction
from functools import lru_cache

import numpy as np
from scipy import signal

from medsel_core.arrays import Floats

_MAINS_HZ = (50, 60)


def filtered(values: Floats, rate: float, side: str, corner: float, order: int, notch_hz: float) -> Floats:
    """Through a Butterworth "highpass" or "lowpass", and a notch of the given width against mains hum."""
    sections = _sections(rate, side, corner, order, notch_hz)
    return signal.sosfiltfilt(sections, values, padtype="even", padlen=min(round(rate), values.shape[-1] - 1))


@lru_cache(maxsize=32)
def _sections(rate: float, side: str, corner: float, order: int, notch_hz: float) -> Floats:
    notches = [np.concatenate(signal.iirnotch(hum, hum / notch_hz, rate)) for hum in _MAINS_HZ if hum < rate / 2]
    return np.vstack([signal.butter(order, corner, side, fs=rate, output="sos"), *notches])


def resampled(values: Floats, rate: float, new_rate: float) -> Floats:
    ratio = Fraction(new_rate / rate).limit_denominator(1000)
    # The default window leaves a ripple that would pass for slope.
    return signal.resample_poly(values, *ratio.as_integer_ratio(), axis=-1, window=("kaiser", 10), padtype="line")
