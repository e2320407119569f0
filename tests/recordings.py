"""Simulated ECG and EEG whose true features are known, and files that hold them."""

import edfio
import numpy as np

# Each runs from 0 to 1 in time, and has height 1.
SHAPES = {
    "rounded": lambda u: np.sin(np.pi * u) ** 2,
    "arch": lambda u: np.sin(np.pi * u),
    "triangle": lambda u: 1 - np.abs(2 * u - 1),
    "skewed": lambda u: np.sin(np.pi * np.interp(u, [0, 0.65, 1], [0, 0.5, 1])) ** 2,
    "notched": lambda u: (np.sin(np.pi * u) + 0.35 * np.sin(3 * np.pi * u)) / 0.955,
    "shouldered": lambda u: np.interp(u, [0, 0.15, 0.25, 0.45, 0.65, 0.8, 1], [0, 0.3, 0.35, 1, 0.35, 0.3, 0]),
    "two-phase": lambda u: np.sin(2 * np.pi * u),
}


def ecg(width=110, height=0.15, shape="arch", noise=0.02, pulse=70, rate=250, seconds=60, seed=0, **rhythm):
    """In mV, with drift and hum. `rhythm`: `fibrillation=True`, `ectopic_every=n`, or the PQ segment `pq` in s."""
    rng, t = np.random.default_rng(seed), np.arange(round(seconds * rate)) / rate
    values = 0.2 * np.sin(2 * np.pi * 0.2 * t + seed) + noise * (rng.normal(size=len(t)) + np.sin(2 * np.pi * 50 * t))
    if fibrillation := rhythm.get("fibrillation"):
        values += 0.05 * np.sin(2 * np.pi * np.cumsum(rng.normal(6, 8, len(t))) / rate)
    interval, r_wave, count = 60 / pulse, 0.0, 0
    while r_wave < seconds:
        count += 1
        is_ectopic = count % rhythm.get("ectopic_every", 10**9) == 0
        r_wave += interval * (0.65 if is_ectopic else rng.normal(1, 0.2 if fibrillation else 0.02))
        near = slice(*np.searchsorted(t, [r_wave - 0.5, r_wave + 0.7]))
        since = t[near] - r_wave
        qrs = [(-0.025, 0.006, -0.1), (0, 0.009, 1.1), (0.025, 0.008, -0.25), (0.25 * interval**0.5, 0.04, 0.3)]
        for at, spread, size in [(0, 0.03, -1.4), (0.25, 0.06, 0.5)] if is_ectopic else qrs:
            values[near] += size * np.exp(-0.5 * ((since - at) / spread) ** 2)
        if not (fibrillation or is_ectopic):
            u = 1 + (since + 0.04 + rhythm.get("pq", 0.05)) / (width / 1000)
            values[near] += height * SHAPES[shape](u) * ((u > 0) & (u < 1))
            # The atria repolarise: a long, shallow wave of the opposite sign, which tilts the PQ segment.
            values[near] -= 0.2 * height * np.sin(np.pi * np.clip((u - 0.7) / 2.5, 0, 1))
    return values


def eeg(tones, noise=1.0, rate=250, seconds=60, seed=0):
    """In µV. `tones` maps a frequency to its amplitude."""
    rng, t = np.random.default_rng(seed), np.arange(round(seconds * rate)) / rate
    waves = (size * np.sin(2 * np.pi * hertz * t + rng.uniform(0, 6)) for hertz, size in tones.items())
    return sum(waves) + noise * rng.normal(size=len(t))


def write_edf(path, channels, unit="mV", rate=250, annotations=(), **header):
    signals = [edfio.EdfSignal(values, rate, label=name, physical_dimension=unit) for name, values in channels.items()]
    edfio.Edf(signals, annotations=[edfio.EdfAnnotation(*each) for each in annotations], **header).write(path)
    return path


def write_wfdb(folder, name, values, rate=250):
    """Written by hand, so that the reader is not tested against its own library."""
    (folder / f"{name}.dat").write_bytes(np.round(values * 1000).astype("<i2").tobytes())
    (folder / f"{name}.hea").write_text(f"{name} 1 {rate} {len(values)}\n{name}.dat 16 1000/mV 16 0 0 0 0 II\n")
    return folder / f"{name}.hea", folder / f"{name}.dat"
