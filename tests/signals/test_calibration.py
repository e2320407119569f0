"""A recording gives true voltages and labels, or is refused."""

import edfio
import pytest

from medsel_core.signals.measuring import measure
from medsel_core.signals.options import Options
from medsel_core.signals.sources import uploaded
from medsel_core.signals.table import windows_table
from tests.recordings import eeg

ALPHA = eeg({10: 20}, seconds=20)
PHYSICAL_MIN, DIGITAL_MIN = 256 + 104, 256 + 120  # in the header of one signal


def edf(annotations=None):
    signal = edfio.EdfSignal(ALPHA, 250, label="Fz", physical_dimension="uV", physical_range=(-250, 250))
    return edfio.Edf([signal], annotations=annotations).to_bytes()


@pytest.mark.parametrize(
    ("place", "text"), [(PHYSICAL_MIN, "-250,0"), (PHYSICAL_MIN, "250"), (PHYSICAL_MIN, "nan"), (DIGITAL_MIN, "32767")]
)
def test_an_edf_without_a_range_is_refused(place, text):
    spoilt = edf()[:place] + text.ljust(8).encode() + edf()[place + 8 :]
    batch = measure("eeg", uploaded({"good.edf": edf(), "bad.edf": spoilt}))
    assert windows_table(batch).alpha_power_uv2.tolist() == pytest.approx([200, 200], rel=0.02)
    assert len(batch.problems) == 1 and "bad.edf is not calibrated" in batch.problems[0]


@pytest.mark.filterwarnings("ignore:.*(data record|Updating header)")
@pytest.mark.parametrize("lost", [500, 777])
def test_an_edf_cut_short_is_refused(lost):
    assert "a.edf is cut short" in measure("eeg", uploaded({"a.edf": edf()[:-lost]})).problems[0]


def test_an_annotation_in_a_code_page_is_a_label():
    content = edf([edfio.EdfAnnotation(0, 20, "Augen geXffnet")]).replace(b"geXffnet", "geöffnet".encode("latin-1"))
    assert windows_table(measure("eeg", uploaded({"a.edf": content}))).label.tolist() == ["Augen geöffnet"] * 2


def test_a_wfdb_gain_is_needed_and_is_per_millivolt():
    def measured(gain):
        header = f"a 1 250 {len(ALPHA)}\na.dat 16 {gain} 16 0 0 0 0 Fz\n".encode()
        return measure("eeg", uploaded({"a.hea": header, "a.dat": (ALPHA * 100).astype("<i2").tobytes()}))

    assert "not calibrated" in measured(0).problems[0]
    assert windows_table(measured(100_000)).alpha_power_uv2.tolist() == pytest.approx([200, 200], rel=0.02)


def test_microvolts_in_a_windows_file_keep_their_name():
    text = "Fz_µV;Cz_µV\n" + "".join(f"{value:.1f};3\n".replace(".", ",") for value in ALPHA)
    assert measure("eeg", uploaded({"a.csv": text.encode("cp1252")}), Options(rate=250)).channels == ("Fz_µV", "Cz_µV")
