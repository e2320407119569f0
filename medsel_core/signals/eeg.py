"""Spectral features, entropies and burst suppression of EEG epochs. Each row of `epochs` is one, in µV."""

import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d
from scipy.signal import welch
from scipy.special import entr

from medsel_core.arrays import Bools, Floats
from medsel_core.signals.filters import filtered, resampled
from medsel_core.signals.window import Window

BANDS = {"delta": (0.5, 4), "theta": (4, 8), "alpha": (8, 13), "beta": (13, 30), "gamma": (30, 45)}
FEATURES = (
    *(f"{band}_power_uv2" for band in BANDS),
    *(f"{band}_relative" for band in BANDS),
    "median_frequency_hz",
    "edge_95_hz",
    "spectral_entropy",
    "permutation_entropy",
    "burst_suppression_ratio",
)
_LOWEST, _HIGHEST, _STEP_HZ = 0.5, 45, 0.25
_EDGES = np.arange(_LOWEST, _HIGHEST + _STEP_HZ, _STEP_HZ)
FREQUENCIES = _EDGES[:-1] + _STEP_HZ / 2  # of a window's spectrum
_RATE = 100  # patterns are read at one rate, so that the recorder's own cannot show in a feature
_SUPPRESSED_UV, _SUPPRESSED_SECONDS = 10, 0.5
_FLAT_UV = 0.1


def measure_epochs(epochs: Floats, rate: float, artefact_uv: float) -> list[Window]:
    reasons = _artefacts(epochs, rate, artefact_uv)
    windows = [Window(reason=reason) for reason in reasons]
    good = np.flatnonzero(reasons == "")
    if len(good):
        clean = epochs[good] - epochs[good].mean(axis=1, keepdims=True)
        power = _power(clean, rate)
        slow = resampled(filtered(clean, rate, "lowpass", _HIGHEST, 8, notch_hz=2), rate, _RATE)
        rows = np.column_stack([*_spectral_features(power), permutation_entropy(slow), _suppressed(slow).mean(axis=1)])
        for place, row, spectrum in zip(good, rows, power / _STEP_HZ, strict=True):
            windows[place] = Window(dict(zip(FEATURES, row, strict=True)), curve=spectrum)
    return windows


def _artefacts(epochs: Floats, rate: float, limit: float) -> np.ndarray:
    """The reason for each epoch, or an empty text."""
    known = np.isfinite(epochs)
    epochs = np.where(known, epochs, 0)
    low, high = epochs.min(axis=1, keepdims=True), epochs.max(axis=1, keepdims=True)
    # A suppressed EEG may rest on its extremes too, as it spans few steps of the converter.
    is_held = ((epochs == low) | (epochs == high))[:, 1:] & (np.diff(epochs) == 0) & (high - low > 5 * _SUPPRESSED_UV)
    checks = {
        "missing samples": ~known.all(axis=1),
        "flat: lead off, or a wrong unit": _within(epochs, _FLAT_UV, round(rate)).any(axis=1),
        "artefact: too large": np.abs(epochs - np.median(epochs, axis=1, keepdims=True)).max(axis=1) > limit,
        "artefact: clipped": is_held.mean(axis=1) > 0.02,
    }
    return np.select(list(checks.values()), list(checks), "").astype(object)


def _power(epochs: Floats, rate: float) -> Floats:
    """Between each two neighbouring `_EDGES`, in µV²."""
    length = min(round(4 * rate), epochs.shape[1])
    # Segments overlap by half or more, and reach the end of the epoch.
    hops = max(-(-2 * (epochs.shape[1] - length) // length), 1)
    hop = (epochs.shape[1] - length) // hops or length
    frequencies, density = welch(epochs, rate, nperseg=length, noverlap=length - hop, detrend="linear")
    step = frequencies[1]
    return np.diff([np.interp(_EDGES, frequencies + step / 2, below) for below in density.cumsum(axis=1) * step])


def _spectral_features(power: Floats) -> list[Floats]:
    total = power.sum(axis=1, keepdims=True)
    bands = np.add.reduceat(power, np.searchsorted(_EDGES, [low for low, _ in BANDS.values()]), axis=1)
    below = np.pad((power / total).cumsum(axis=1), ((0, 0), (1, 0)))
    edges = np.array([np.interp([0.5, 0.95], shares, _EDGES) for shares in below])
    return [bands, bands / total, edges, _entropy(power / total)]


def permutation_entropy(epochs: Floats) -> Floats:
    """Of the six orders in which three successive samples can stand."""
    a, b, c = epochs[:, :-2], epochs[:, 1:-1], epochs[:, 2:]
    orders = 3 * (a > b) + (a > c) + (b > c)
    return _entropy(np.column_stack([(orders == order).mean(axis=1) for order in range(6)]))


def _entropy(shares: Floats) -> Floats:
    """From 0 to 1."""
    return entr(shares).sum(axis=1) / np.log(shares.shape[1])


def _suppressed(epochs: Floats) -> Bools:
    return _within(epochs, _SUPPRESSED_UV, round(_SUPPRESSED_SECONDS * _RATE))


def _within(epochs: Floats, span: float, samples: int) -> Bools:
    """Which samples lie in a stretch of at least `samples` whose range is at most `span`."""
    samples |= 1  # an odd stretch has a middle
    ranges = maximum_filter1d(epochs, samples, mode="constant", cval=np.inf) - minimum_filter1d(epochs, samples)
    return maximum_filter1d(ranges <= span, samples, mode="constant")
