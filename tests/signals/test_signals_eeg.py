import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from medsel_core.signals.eeg import BANDS, measure_epochs, permutation_entropy
from medsel_core.signals.measuring import measure
from medsel_core.signals.options import Options
from medsel_core.signals.sources import on_disk
from medsel_core.signals.table import windows_table
from tests.recordings import eeg

TONES = dict(zip(BANDS, [2.1, 6, 10.3, 20, 37.7], strict=True))


def epoch(values, rate=250):
    return measure_epochs(values[None], rate, 500)[0]


@given(st.lists(st.floats(5, 60), min_size=5, max_size=5), st.sampled_from([100, 128, 250, 512]), st.integers(2, 30))
def test_a_tone_puts_half_its_squared_amplitude_in_its_band(sizes, rate, seconds):
    cells = epoch(eeg(dict(zip(TONES.values(), sizes, strict=True)), 0, rate, seconds), rate).cells
    for band, size in zip(BANDS, sizes, strict=True):
        assert cells[f"{band}_power_uv2"] == pytest.approx(size**2 / 2, rel=0.03)
        assert cells[f"{band}_relative"] == pytest.approx(size**2 / np.square(sizes).sum(), rel=0.03)


def test_white_noise_has_an_even_spectrum():
    cells = epoch(eeg({}, noise=20, seconds=1200)).cells
    for band, (low, high) in BANDS.items():
        assert cells[f"{band}_power_uv2"] == pytest.approx(400 * (high - low) / 125, rel=0.05)
    assert cells["median_frequency_hz"] == pytest.approx(0.5 + 0.5 * 44.5, abs=0.4)
    assert cells["edge_95_hz"] == pytest.approx(0.5 + 0.95 * 44.5, abs=0.2)
    assert cells["spectral_entropy"] > 0.999 and cells["permutation_entropy"] > 0.99


def test_edges_and_entropy_of_tones():
    cells = epoch(eeg({10: 50}, noise=0, seconds=10)).cells
    assert cells["median_frequency_hz"] == pytest.approx(10, abs=0.01)
    shares = np.array([1, 5, 5, 1]) / 12  # a Hann window's 1:4:1, over bins that lie half a step aside
    assert cells["spectral_entropy"] == pytest.approx(-shares @ np.log(shares) / np.log(178), abs=0.001)
    cells = epoch(eeg({3: 30, 25: 10}, noise=0, seconds=10)).cells  # the last tenth of the power is at 25 Hz
    assert cells["edge_95_hz"] == pytest.approx(25, abs=0.02)


@given(st.integers(0, 999))
def test_permutation_entropy_agrees_with_counting_orders(seed):
    values = np.random.default_rng(seed).normal(size=200).cumsum()
    counts = np.unique([np.argsort(values[at : at + 3]) for at in range(198)], axis=0, return_counts=True)[1]
    assert permutation_entropy(values[None])[0] == pytest.approx(-(counts / 198) @ np.log(counts / 198) / np.log(6))


@pytest.mark.parametrize(("quiet", "ratio"), [(0, 0), (0.3, 0), (2, 0.2), (7, 0.7), (10, 1)])
def test_burst_suppression_ratio_despite_hum_and_offset(quiet, ratio):
    bursts = eeg({11: 60}, noise=0, seconds=10)
    start = round((10 - quiet) * 125)
    bursts[start : start + round(quiet * 250)] = 0
    cells = epoch(bursts + eeg({50: 8}, seconds=10) + 300).cells
    assert cells["burst_suppression_ratio"] == pytest.approx(ratio, abs=0.025)


def test_artefacts_get_a_reason_and_no_values():
    epochs = eeg({6: 80, 11: 30}, noise=3, seconds=50).reshape(5, -1)
    epochs[1, 100:150] += 900
    epochs[2, 500:1000] = 12
    epochs[3] = epochs[3].clip(-70, 70)
    epochs[4, 7] = np.nan
    good, *bad = measure_epochs(epochs, 250, 500)
    assert good.reason is None and len(good.cells) == 15
    for window, word in zip(bad, ["too large", "flat", "clipped", "missing"], strict=True):
        assert word in window.reason and not window.cells


@pytest.mark.parametrize("channel", ["frontal_uv", "occipital_uv"])
def test_awake_and_high_dose_propofol_do_not_overlap(shared, channel):
    table = windows_table(measure("eeg", on_disk([shared / "signals" / "eeg_propofol.csv"]), Options(channel)))
    awake, asleep = (table[table.label == state] for state in ("awake", "unconscious_high_dose"))
    assert len(awake) == len(asleep) == 3
    assert awake.delta_relative.max() < asleep.delta_relative.min()
    for feature in ("median_frequency_hz", "edge_95_hz", "spectral_entropy"):
        assert awake[feature].min() > asleep[feature].max()
