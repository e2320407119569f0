"""P waves: the first lead of the QT Database's `sel100` (15 minutes, 250 Hz), on one core. medsel's time includes
reading the record and building the table; NeuroKit2's is `ecg_clean`, `ecg_peaks` and `ecg_delineate`, with their
defaults, on an array. The long ECG is that two-lead record repeated for 24 hours, and the long EEG is simulated.
Errors of P duration are against the database's own marks in the minute from 600 s, and against simulated waves of
seven shapes, 80 to 150 ms wide and 0.08 to 0.25 mV high, in noise of 0.01 to 0.05 mV, at 50 to 100 beats a minute."""

import resource
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.harness import SHARED, Row, command, duration, faster, seconds, timed, visitor, within

_FOLDER = SHARED / "signals"
_MARKED = {"sel100": 113.5, "sel16265": 111.3, "sele0106": 118.8}
_DAY = 24 * 60 * 60


def _command(kind: str, file: Path, folder: Path) -> float:
    return seconds(lambda: command("features", kind, file, "--output", folder / "out.csv"), runs=1, warm=False)


def _table(kind: str, record: Path) -> Any:
    from medsel_core.signals import measuring, sources, table

    return table.windows_table(measuring.measure(kind, sources.on_disk([record])))


def _upload(user: Any, record: Path) -> None:
    user.upload(record.with_suffix(".hea"), record.with_suffix(".dat")).sees("could be measured")


def _long_records(folder: Path) -> Iterator[Row]:
    from tests.recordings import eeg

    (folder / "day.dat").write_bytes((_FOLDER / "sel100.dat").read_bytes() * 96)
    (folder / "day.hea").write_text(f"day 2 250 {250 * _DAY}\nday.dat 212 200\nday.dat 212 200\n")
    yield within("`medsel features ecg`, 24 hours", _command("ecg", folder / "day.hea", folder), 30)
    used = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    yield Row("Its peak memory", f"{used:,.0f} MB", "≤ 1,024 MB", used <= 1024)
    yield Row("`medsel features ecg`, 15 minutes", duration(_command("ecg", _FOLDER / "sel100.hea", folder)))

    (folder / "eeg.dat").write_bytes((10 * eeg({2: 30, 10: 20}, 8, seconds=3600)).astype("<i2").tobytes() * 24)
    (folder / "eeg.hea").write_text(f"eeg 1 250 {250 * _DAY}\neeg.dat 16 10/uV\n")
    yield Row("`medsel features eeg`, 24 hours", duration(_command("eeg", folder / "eeg.hea", folder)))

    records = {
        "ECG, 24 hours": folder / "day",
        "ECG, 15 minutes": _FOLDER / "sel100",
        "EEG, 24 hours": folder / "eeg",
    }
    with visitor() as user:
        user.go("recordings")
        for what, record in records.items():
            ways = {"Python": partial(_table, what[:3].lower(), record), "page": partial(_upload, user, record)}
            user.page.get_by_role("radio", name=what[:3]).click()
            user.settle()
            yield timed(what, **ways)
            user.click("Remove recordings")


def _simulated_errors() -> Row:
    import numpy as np

    from medsel_core.signals.ecg import measure_minute
    from tests.recordings import SHAPES, ecg

    rng, errors = np.random.default_rng(2), []
    for seed, shape in enumerate([*SHAPES] * 50, 5000):
        width, height, noise, pulse = rng.uniform([80, 0.08, 0.01, 50], [150, 0.25, 0.05, 100])
        cells = measure_minute(ecg(width, height, shape, noise, pulse, seed=seed), 250).cells
        errors.append(cells.get("p_duration_ms", np.nan) - width)
    sizes = np.abs(errors)
    found = f"mean {np.nanmean(errors):+.1f} ms, mean size {np.nanmean(sizes):.1f} ms; {(sizes <= 15).mean():.0%}"
    return Row(f"Error of P duration, {len(errors)} simulated minutes", f"{found} within 15 ms")


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:  # first, since a child's peak memory starts from its parent's
        yield from _long_records(Path(folder))

    import neurokit2 as nk
    import wfdb

    def ours(record: str) -> Any:
        return _table("ecg", _FOLDER / record)

    lead = wfdb.read_record(_FOLDER / "sel100", layout="expanded").signals.values[0]

    def peer() -> None:
        clean = nk.ecg_clean(lead, 250)
        nk.ecg_delineate(clean, nk.ecg_peaks(clean, 250)[1], 250)

    yield faster("P waves of 15 minutes", seconds(lambda: ours("sel100")), "NeuroKit2", seconds(peer), 20)
    for record, marked in _MARKED.items():
        error = ours(record).p_duration_ms[10] - marked
        yield Row(f"Error of P duration, `{record}`", f"{error:+.1f} ms", "within 15 ms", abs(error) <= 15)
    yield _simulated_errors()
