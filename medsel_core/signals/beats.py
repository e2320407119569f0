"""Find the beats of a minute of ECG, and line up the normal ones."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from medsel_core.arrays import Bools, Floats, Ints
from medsel_core.signals.window import Unmeasurable

RATE = 250  # every record is brought to this, so that the recorder's own rate cannot show in a feature
BEFORE, AFTER = 125, 25  # samples of a beat on each side of its R wave
_FEWEST, _TOO_FEW = 20, "too few normal beats"
_QRS, _SHIFT = 15, 10  # half a QRS complex, and the furthest that a beat is moved
_T_WAVE_SECONDS = 0.36  # this soon after a beat, a gentler wave is its T wave
_ALIKE = 0.9
_ON_TIME, _IRREGULAR = 0.2, 0.15  # shares of the usual interval


def find_beats(ecg: Floats) -> Ints:
    from wfdb.processing import XQRS, xqrs_detect

    # The detector's thresholds expect a QRS complex of about 1 mV.
    return xqrs_detect(
        ecg / qrs_size(ecg), RATE, conf=XQRS.Conf(t_inspect_period=_T_WAVE_SECONDS), verbose=False
    ).astype(int)


def qrs_size(ecg: Floats) -> float:
    """The usual range of two seconds."""
    return float(np.median(np.ptp(sliding_window_view(ecg, 2 * RATE)[:: 2 * RATE], axis=1)))


def normal_beats(ecg: Floats, found: Ints, is_missing: Bools) -> tuple[Floats, float]:
    """A row for each beat that has the commonest shape and comes on time, and the usual interval in seconds."""
    found = found[(found >= BEFORE + _SHIFT) & (found < len(ecg) - AFTER - _SHIFT)]
    if len(found) <= _FEWEST:
        raise Unmeasurable(_TOO_FEW)
    places, likeness = _aligned(ecg, found)
    is_alike = likeness >= _ALIKE
    if is_alike.mean() < 0.5:
        raise Unmeasurable("noise, or beats of many shapes")
    intervals = np.diff(places)
    is_normal = is_alike[1:] & is_alike[:-1]  # the beat before, too: its T wave lies under this P wave
    if is_normal.sum() < _FEWEST:
        raise Unmeasurable(_TOO_FEW)
    usual = np.median(intervals[is_normal])
    if np.median(np.abs(np.diff(intervals[is_normal]))) > _IRREGULAR * usual:
        raise Unmeasurable("irregular rhythm")
    is_on_time = np.abs(intervals / usual - 1) <= _ON_TIME
    samples = places[1:][is_normal & is_on_time, None] + np.arange(-BEFORE, AFTER + 1)
    samples = samples[~is_missing[samples].any(axis=1)]
    if len(samples) < _FEWEST:
        raise Unmeasurable(_TOO_FEW)
    return ecg[samples], float(usual / RATE)


def _aligned(ecg: Floats, found: Ints) -> tuple[Ints, Floats]:
    """Where each QRS complex best matches the commonest shape, and its correlation there."""
    shifts = np.arange(-_SHIFT, _SHIFT + 1)
    shapes = _standardised(ecg[found[:, None, None] + shifts[:, None] + np.arange(-_QRS, _QRS + 1)])
    unmoved = shapes[:, _SHIFT]
    is_alike = unmoved @ unmoved.T >= _ALIKE
    likeness = shapes @ _standardised(unmoved[is_alike[is_alike.sum(axis=1).argmax()]].sum(axis=0))
    return found + shifts[likeness.argmax(axis=1)], likeness.max(axis=1)


def _standardised(shapes: Floats) -> Floats:
    centred = shapes - shapes.mean(axis=-1, keepdims=True)
    return centred / np.maximum(np.linalg.norm(centred, axis=-1, keepdims=True), 1e-12)
