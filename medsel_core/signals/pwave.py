"""Mark and measure the P wave of an averaged beat, which is in mV and has a sample every millisecond."""

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d
from scipy.signal import find_peaks

from medsel_core.arrays import Floats
from medsel_core.signals.window import Unmeasurable

FEATURES = ("p_duration_ms", "p_inflection_ms", "p_energy_mv2_ms", "p_amplitude_mv")
NO_WAVE = "no consistent P wave"
_NO_EDGES = "P wave has no clear onset or end"
_SLOPE_SMOOTHING_MS = 5
_FLAT = 0.35  # a limb ends where its slope has fallen to this share of its steepest
_LEAST_LIMB = 0.25  # a further limb has at least this share of the main one's slope
_LIMB_MS, _PAUSE_MS = 100, 50  # how far the main limbs may lie from the peak, and a further limb from the last
_SHORTEST_MS, _LONGEST_MS = 40, 200


def find_marks(beat: Floats, r_wave: int, interval: float) -> tuple[int, int, int]:
    """Onset, peak and end. `interval` is the time from beat to beat in seconds."""
    qrs = _qrs_onset(beat, r_wave)
    # The search starts where a T wave of the beat before would end, by Bazett's formula.
    first = max(qrs - round(1000 * min(interval - 0.38 * interval**0.5, 0.38)), 0)
    if qrs - first < 2 * _SHORTEST_MS:
        raise Unmeasurable(_NO_EDGES)
    wave = beat[first:qrs] - np.median(beat[qrs - 30 : qrs])
    slope = gaussian_filter1d(wave, _SLOPE_SMOOTHING_MS, order=1, mode="nearest")
    top = _top(wave)
    # The levels before and after the wave differ, as the atria repolarise. All between the two is baseline.
    before = np.median(wave[: max(top - _PAUSE_MS, 1)])
    away = np.abs(wave - np.clip(wave, min(before, 0), max(before, 0)))
    onset = top - _edge(wave[top], away[top::-1], -slope[top::-1])
    end = top + _edge(wave[top], away[top:], slope[top:])
    heights = np.abs(above_baseline(wave, onset, end))
    is_merged = onset == 0 or end == len(wave) - 1 or abs(wave[end] - wave[onset]) > heights.max()  # with T or QRS
    if is_merged or not _SHORTEST_MS <= end - onset <= _LONGEST_MS:
        raise Unmeasurable(_NO_EDGES)
    return first + onset, first + onset + int(heights.argmax()), first + end


def features(beat: Floats, onset: int, peak: int, end: int) -> dict[str, float]:
    wave = above_baseline(beat, onset, end)
    return dict(zip(FEATURES, (end - onset, peak - onset, np.square(wave).sum(), wave[peak - onset]), strict=True))


def above_baseline(beat: Floats, onset: int, end: int) -> Floats:
    """The baseline is the straight line from onset to end."""
    return beat[onset : end + 1] - np.linspace(beat[onset], beat[end], end - onset + 1)


def _qrs_onset(beat: Floats, r_wave: int) -> int:
    """The end of the last quiet 15 ms before the steepest part of the QRS complex."""
    speed = np.abs(np.gradient(beat))
    steepest = r_wave - 60 + int(speed[r_wave - 60 : r_wave + 60].argmax())
    earliest = steepest - 140
    unrest = maximum_filter1d(speed, 15)[earliest:steepest]
    return earliest + int(np.flatnonzero(unrest <= max(0.04 * speed[steepest], 1.5 * unrest.min()))[-1]) + 7


def _top(wave: Floats) -> int:
    """The turning point that stands out most, both from its surroundings and from the level before the QRS."""
    heights: dict[int, float] = {}
    for upright in (wave, -wave):
        places, found = find_peaks(upright, prominence=0)
        heights.update(zip(places, np.minimum(found["prominences"], upright[places]), strict=True))
    if not heights:
        raise Unmeasurable(NO_WAVE)
    return int(max(heights, key=heights.__getitem__))


def _edge(height: float, away: Floats, slope: Floats) -> int:
    """How far the wave reaches from its top, which is the first sample. `away` is from the baseline."""
    main = int((-np.sign(height) * slope[:_LIMB_MS]).argmax())

    def end_of(limb: int) -> int:
        is_flat = slope[limb:] * np.sign(slope[limb]) < _FLAT * abs(slope[limb])
        return limb + int(is_flat.argmax()) if is_flat.any() else len(slope) - 1

    edge = reached = end_of(main)
    # A notched or two-phase wave has further limbs. Unlike those of a T wave, they lead back to the baseline.
    for limb in find_peaks(np.abs(slope), height=_LEAST_LIMB * abs(slope[main]))[0]:
        if reached < limb <= reached + _PAUSE_MS:
            reached = end_of(limb)
            if away[reached] < away[edge] - 0.15 * abs(height):
                edge = reached
    return edge
