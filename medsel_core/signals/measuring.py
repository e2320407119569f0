"""Cut each recording of a batch into windows, and measure them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from medsel_core import progress
from medsel_core.arrays import Floats, Ints
from medsel_core.errors import InputError
from medsel_core.signals import ecg, eeg, pwave
from medsel_core.signals.columns import BEATS_AVERAGED, BEATS_FOUND
from medsel_core.signals.formats import open_recording
from medsel_core.signals.options import Options
from medsel_core.signals.recording import Recording, Signal
from medsel_core.signals.sources import Source
from medsel_core.signals.window import Window
from medsel_core.wording import listing, number

LOWEST_RATE = 100
_VOLTS = {"v": 1, "mv": 1e-3, "uv": 1e-6, "μv": 1e-6, "nv": 1e-9}  # casefold turns the micro sign into this mu
_NEARLY_WHOLE = 0.99
_SAMPLES_AT_ONCE = 250_000


@dataclass(frozen=True)
class Kind:
    noun: str  # for one window
    unit: str
    columns: tuple[str, ...]
    seconds: Callable[[Options], int]
    measure: Callable[[Floats, float, Options], list[Window]]


KINDS = {
    "ecg": Kind(
        "minute",
        "mV",
        (*pwave.FEATURES, BEATS_FOUND, BEATS_AVERAGED),
        lambda options: 60,
        lambda minutes, rate, options: [ecg.measure_minute(minute, rate) for minute in minutes],
    ),
    "eeg": Kind(
        "epoch",
        "uV",
        eeg.FEATURES,
        lambda options: options.epoch_seconds,
        lambda epochs, rate, options: eeg.measure_epochs(epochs, rate, options.artefact_uv),
    ),
}


@dataclass(frozen=True, eq=False)
class Measured:
    name: str
    patient: str
    channel: str
    windows: list[Window]  # one after another, from time zero
    labels: list[str | None]  # the file's own


@dataclass(frozen=True, eq=False)
class Batch:
    kind: Kind
    seconds: int  # of a window
    recordings: list[Measured]
    problems: list[str]  # a sentence for each recording that did not go through
    channels: tuple[str, ...]  # of every recording that could be opened


def measure(kind_name: str, sources: Sequence[Source], options: Options | None = None) -> Batch:
    """One recording at a time, since a day of signal fills much memory."""
    if kind_name not in KINDS:
        raise InputError(f"The kind of recording must be {listing(KINDS, last='or')}.")
    kind, options = KINDS[kind_name], options or Options()
    recordings, problems, channels = [], [], list[str]()
    for done, source in enumerate(sources):
        try:
            channel, signal = _read(source, options, channels)
            scale = _scale(f"{channel} of {source.name}", signal.unit, kind, options)
            starts, length = _cut(f"{channel} of {source.name}", signal, kind, options)
        except InputError as error:
            problems.append(str(error))
            continue
        windows: list[Window] = []
        for block in np.array_split(starts, min(len(starts) * length // _SAMPLES_AT_ONCE + 1, len(starts))):
            progress.raise_if_stopped()
            values = sliding_window_view(signal.values, length)[block].astype(float) * scale
            windows += kind.measure(values, signal.rate, options)
            progress.report((done + len(windows) / len(starts)) / len(sources))
        is_broken = np.searchsorted(signal.jumps, starts + length) > np.searchsorted(signal.jumps, starts, "right")
        for place in np.flatnonzero(is_broken):
            windows[place] = Window(reason="the clock jumps")
        labels = [_label(signal, start, length) for start in starts]
        recordings.append(Measured(source.name, source.patient, channel, windows, labels))
        del signal
    return Batch(kind, kind.seconds(options), recordings, problems, tuple(dict.fromkeys(channels)))


def _read(source: Source, options: Options, seen: list[str]) -> tuple[str, Signal]:
    """Adds the recording's channels to `seen`, also if the one asked for is not among them."""
    try:
        recording = open_recording(source, options)
        seen += recording.channels
        index = _channel_index(source.name, recording, options.channel)
        return recording.channels[index], recording.read(index)
    except InputError:
        raise
    except Exception:  # the library's own message may quote the header, and with it a name
        raise InputError(
            f"{source.name} could not be read; it may be damaged or cut short, so export it again."
        ) from None


def _channel_index(name: str, recording: Recording, wanted: str | None) -> int:
    channels = recording.channels
    if not channels:
        raise InputError(f"{name} holds no signal; open a file with at least one channel.")
    if wanted is None:
        return 0
    if wanted not in channels:
        raise InputError(f"{name} has no channel {wanted}; choose {listing(channels, 40, 'or')}.")
    return channels.index(wanted)


def _scale(what: str, unit: str, kind: Kind, options: Options) -> float:
    unit = unit or (kind.unit if options.unit == "usual" else options.unit)
    if unit.casefold() not in _VOLTS:
        raise InputError(f"Channel {what} is in {unit}, which is not a voltage; choose another channel.")
    return _VOLTS[unit.casefold()] / _VOLTS[kind.unit.casefold()]


def _cut(what: str, signal: Signal, kind: Kind, options: Options) -> tuple[Ints, int]:
    """The first sample of each window, and their length. A last window that is nearly whole starts a little early."""
    seconds, samples = kind.seconds(options), len(signal.values)
    if signal.rate < LOWEST_RATE:
        raise InputError(
            f"Channel {what} has too low a sampling rate, {signal.rate:g} Hz; use one of at least {LOWEST_RATE} Hz."
        )
    count = int(samples / (seconds * signal.rate) + 1 - _NEARLY_WHOLE)
    if not count:
        raise InputError(
            f"Channel {what} is too short, {number(samples / signal.rate)} s; "
            f"use a recording of at least one {kind.noun}, {seconds} s."
        )
    if not np.fmax.reduce(signal.values) > np.fmin.reduce(signal.values):
        raise InputError(f"Channel {what} is flat; check that the lead was on, or choose another channel.")
    length = min(round(seconds * signal.rate), samples)
    return np.minimum(np.round(np.arange(count) * seconds * signal.rate).astype(int), samples - length), length


def _label(signal: Signal, start: int, length: int) -> str | None:
    """A window in which the label changes has none."""
    if signal.labels is None:
        return None
    codes = signal.labels.codes[start : start + length]
    return signal.labels.categories[codes[0]] if codes.min() == codes.max() >= 0 else None
