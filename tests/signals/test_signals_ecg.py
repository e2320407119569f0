import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from medsel_core.signals.ecg import measure_minute
from medsel_core.signals.measuring import measure
from medsel_core.signals.pwave import FEATURES
from medsel_core.signals.sources import on_disk
from medsel_core.signals.table import windows_table
from tests.recordings import SHAPES, ecg


def duration(values, rate=250):
    return measure_minute(values, rate).cells["p_duration_ms"]


@pytest.mark.parametrize(("record", "marked"), [("sel100", 113.5), ("sel16265", 111.3), ("sele0106", 118.8)])
def test_duration_agrees_with_the_marks_of_the_qt_database(shared, record, marked):
    table = windows_table(measure("ecg", on_disk([shared / "signals" / record])))
    assert table.window_start_s.tolist() == list(range(0, 900, 60))
    assert table.p_duration_ms.notna().all()
    assert table.p_duration_ms[10] == pytest.approx(marked, abs=15)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("width", [80, 105, 130])
def test_duration_of_waves_of_known_width_in_noise(shape, width):
    assert duration(ecg(width, shape=shape, noise=0.03, seed=1000 + width)) == pytest.approx(width, abs=15)


@given(st.floats(70, 160), st.floats(0.08, 0.3), st.sampled_from([1, -1]), st.floats(40, 105), st.integers(0, 999))
def test_all_four_features_of_an_arch(width, height, sign, pulse, seed):
    cells = measure_minute(ecg(width, sign * height, pulse=pulse, seed=seed), 250).cells
    assert cells["p_duration_ms"] == pytest.approx(width, abs=15)
    assert cells["p_inflection_ms"] == pytest.approx(width / 2, abs=15)
    assert cells["p_amplitude_mv"] == pytest.approx(sign * height, rel=0.15)
    assert cells["p_energy_mv2_ms"] == pytest.approx(height**2 * width / 2, rel=0.3)


def test_inflection_follows_the_peak():
    cells = measure_minute(ecg(120, shape="skewed", noise=0.005), 250).cells
    assert cells["p_inflection_ms"] / cells["p_duration_ms"] == pytest.approx(0.65, abs=0.04)


@pytest.mark.parametrize("rate", [128, 360, 1000])
def test_the_sampling_rate_does_not_show(rate):
    assert duration(ecg(rate=rate, noise=0.005), rate) == pytest.approx(duration(ecg(noise=0.005)), abs=3)


def test_ectopic_beats_and_those_after_them_are_not_averaged():
    cells = measure_minute(ecg(ectopic_every=5), 250).cells
    assert cells["beats_averaged"] == pytest.approx(0.6 * 75, abs=3)
    assert cells["p_amplitude_mv"] == pytest.approx(0.15, rel=0.1)


def test_a_short_gap_costs_only_its_beats():
    values = ecg()
    whole = measure_minute(values, 250).cells
    values[5000:6250] = np.nan
    cells = measure_minute(values, 250).cells
    assert 5 <= whole["beats_averaged"] - cells["beats_averaged"] <= 9
    assert cells["p_duration_ms"] == pytest.approx(whole["p_duration_ms"], abs=3)


@pytest.mark.parametrize("pulse", [55, 80, 120])
def test_fibrillation_never_gets_values(pulse):
    minutes = [measure_minute(ecg(fibrillation=True, pulse=pulse, seed=seed), 250) for seed in range(100, 115)]
    assert all(minute.reason and not set(FEATURES) & set(minute.cells) for minute in minutes)
    assert sum(minute.reason == "irregular rhythm" for minute in minutes) >= 10


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        (ecg(height=0), "P wave"),
        (ecg(pq=0), "P wave"),
        (ecg(noise=0.4), "noise"),
        (ecg(pulse=15), "too few"),
        (ecg(ectopic_every=2), "too few normal beats"),
        (np.full(15000, 0.3), "lead off"),
        (0.5 * np.sin(np.arange(15000) * 2 * np.pi / 5), ""),  # an open lead picks up only hum
        (np.full(15000, np.nan), "missing"),
        (ecg() * 1000, "check the unit"),
    ],
)
def test_a_minute_without_a_consistent_wave_gets_a_reason_and_no_values(values, reason):
    minute = measure_minute(values, 250)
    assert reason in minute.reason
    assert not set(FEATURES) & set(minute.cells)
