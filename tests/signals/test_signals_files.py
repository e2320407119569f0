import datetime
import sys
import tempfile

import edfio
import fsspec
import numpy as np
import pandas as pd
import pytest

from medsel_core.progress import Monitor, Stopped, watched_by
from medsel_core.signals import eeg as eeg_features
from medsel_core.signals import extra, pwave
from medsel_core.signals.formats import open_recording, physionet
from medsel_core.signals.measuring import measure
from medsel_core.signals.options import Options
from medsel_core.signals.sources import on_disk, uploaded
from medsel_core.signals.table import cautions, for_analysis, windows_table
from tests.recordings import ecg, eeg, write_edf, write_wfdb

ECG, EEG = ecg(seconds=130), eeg({10: 20}, seconds=40)


def table_of(kind, *paths, **options):
    batch = measure(kind, on_disk(paths), Options(**options))
    assert batch.problems == []
    return windows_table(batch)


def labels_of(table):
    return table.label.fillna("").tolist()


def test_every_format_and_unit_gives_the_same_features(tmp_path):
    time = np.arange(len(ECG)) / 250
    pd.DataFrame({"time_s": time, "II": ECG}).to_csv(tmp_path / "a.csv")
    pd.DataFrame({"Time (ms)": time * 1000, "II (µV)": ECG * 1000}).to_csv(tmp_path / "b.csv", sep=";", decimal=",")
    np.savetxt(tmp_path / "c.txt", ECG)
    write_edf(tmp_path / "d.EDF", {"II": ECG * 1000}, unit="uV")
    write_wfdb(tmp_path, "e", ECG)
    microvolts = pd.DataFrame({"II (µV)": ECG * 1000})
    microvolts.to_csv(tmp_path / "f.txt", sep="\t", encoding="utf-16")
    microvolts.to_csv(tmp_path / "g.csv", sep=";", decimal=",", index=False, encoding="cp1252")
    (tmp_path / "h.txt").write_text("II, mV\tV1, mV\n" + "".join(f"{x:.4f}\t0.5\t\n".replace(".", ",") for x in ECG))
    table = table_of("ecg", *sorted(tmp_path.iterdir()), rate=250)
    assert table.patient.tolist() == list("aabbccddeeffgghh") and table.window_start_s.tolist() == [0, 60] * 8
    for _, rows in table.groupby("patient"):
        assert np.allclose(rows[list(pwave.FEATURES)], table.loc[:1, list(pwave.FEATURES)], rtol=0.02)


def test_a_long_wfdb_record_is_joined_from_its_parts(tmp_path, monkeypatch):
    monkeypatch.setattr(physionet, "_FRAMES_AT_ONCE", 7001)
    (source,) = on_disk(write_wfdb(tmp_path, "a", ECG))
    assert np.allclose(open_recording(source, Options()).read(0).values, ECG, atol=0.00051)


def test_the_rate_comes_from_rounded_times_and_a_jump_voids_its_epoch(tmp_path):
    time = np.arange(360 * 40) / 360
    frame = pd.DataFrame(
        {"time": (time + 500 * (time >= 15)).round(3), "Fz": eeg({10: 20}, rate=360, seconds=40) / 1e6}
    )
    frame.to_csv(tmp_path / "a.csv", index=False)
    table = table_of("eeg", tmp_path / "a.csv", unit="V")
    assert table.no_values_reason.fillna("").tolist() == ["", "the clock jumps", "", ""]
    assert np.allclose(table[["median_frequency_hz", "alpha_power_uv2"]].dropna(), [10, 200], rtol=0.02)


@pytest.mark.parametrize(
    ("annotations", "labels"),
    [
        ([(0, 5, "awake"), (5, 10, "awake"), (15, 15, "asleep"), (3, None, "cough")], ["awake", "", "asleep", ""]),
        ([(0, 40, "study"), (10, 10, "asleep")], ["study", "asleep", "study", "study"]),
        ([(0, None, "awake"), (20, None, "asleep")], ["awake", "awake", "asleep", "asleep"]),
        ([(0, None, "Recording starts")], [""] * 4),
    ],
)
def test_labels_from_annotations(tmp_path, annotations, labels):
    path = write_edf(tmp_path / "a.edf", {"Fz": EEG}, "uV", annotations=annotations)
    assert labels_of(table_of("eeg", path)) == labels


def test_labels_from_a_column(tmp_path):
    frame = pd.DataFrame({"stage": np.repeat(["0", "1", "", "1"], 2500), "Fz": EEG, "pain": "None"})
    frame.to_csv(tmp_path / "a.csv", index=False)
    assert labels_of(table_of("eeg", tmp_path / "a.csv", rate=250)) == ["0", "1", "", "1"]
    assert labels_of(table_of("eeg", tmp_path / "a.csv", rate=250, label_column="pain")) == ["None"] * 4


def test_equal_names_in_different_folders_are_different_patients(tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        write_edf(tmp_path / folder / "eeg.edf", {"Fz": EEG}, "uV")
    assert set(table_of("eeg", *tmp_path.glob("*/*")).patient) == {"a/eeg", "b/eeg"}


def test_only_features_of_measured_windows_reach_an_analysis(tmp_path):
    spoilt = np.where(np.arange(len(EEG)) == 3000, 2000, EEG)
    paths = [
        write_edf(tmp_path / "a.edf", {"Fz": spoilt}, "uV"),
        write_edf(tmp_path / "b.edf", {"Cz": EEG}, "uV"),
        write_edf(tmp_path / "c.edf", {"Fz": EEG * 100}, "uV"),
    ]
    batch = measure("eeg", on_disk(paths))
    table = windows_table(batch, {"a.edf": "ill"}, {"b.edf": "a"})
    assert labels_of(table)[:4] == ["ill", "", "ill", "ill"]
    usable = for_analysis(table)
    assert list(usable) == ["patient", "label", *eeg_features.FEATURES] and usable.patient.tolist() == ["a"] * 7
    expected = ["5 epochs: artefact: too large (5)", "in 1 patient", "in 4 measured epochs", "(Fz and Cz)"]
    assert all(part in note for part, note in zip(expected, cautions(batch, table), strict=True))


def test_an_upload_is_read_in_memory_and_leaves_nothing(tmp_path, monkeypatch):
    files = {path.name: path.read_bytes() for path in write_wfdb(tmp_path, "a", ECG)}
    opened, real_open = [], fsspec.open
    monkeypatch.setattr(
        fsspec, "open", lambda path, *more, **named: opened.append(path) or real_open(path, *more, **named)
    )
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    batch = measure("ecg", uploaded(files | {"a.atr": b""}))
    assert (len(batch.recordings), batch.problems) == (1, [])
    assert opened and all(path.startswith("memory://") for path in opened)
    assert not fsspec.filesystem("memory").store


def test_a_header_cannot_name_a_file_in_another_folder(tmp_path):
    (tmp_path / "inner").mkdir()
    header, _ = write_wfdb(tmp_path, "a", ECG)
    (tmp_path / "inner" / "a.hea").write_text(header.read_text().replace("a.dat", "../a.dat"))
    (problem,) = measure("ecg", on_disk([tmp_path / "inner" / "a.hea"])).problems
    assert "could not be read" in problem


def test_progress_and_stop(tmp_path):
    sources = on_disk(write_wfdb(tmp_path, "a", ECG))
    with watched_by(Monitor()) as monitor:
        measure("ecg", sources)
        assert monitor.fraction == 1
        monitor.stop.set()
        with pytest.raises(Stopped):
            measure("ecg", sources)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recordings")
    patient = edfio.Patient(code="MRN77", name="Ada_Quill", birthdate=datetime.date(1951, 8, 2))
    good = write_edf(folder / "good.edf", {"II": ECG, "V1": -ECG}, patient=patient).read_bytes()
    (folder / "damaged.edf").write_bytes(good[:200])
    (folder / "paused.edf").write_bytes(good.replace(b"EDF+C", b"EDF+D").replace(b"+129\x14\x14", b"+500\x14\x14"))
    write_edf(folder / "slow.edf", {"II": ECG[::5]}, rate=50)
    write_edf(folder / "short.edf", {"II": ECG[:2500]})
    write_edf(folder / "warm.edf", {"Temp": ECG}, unit="degC")
    write_wfdb(folder, "flat", ECG * 0)
    write_wfdb(folder, "headless", ECG)[0].unlink()
    write_wfdb(folder, "bare", ECG)[1].unlink()
    write_wfdb(folder, "cut", ECG)[1].write_bytes(b"\0\1" * 100)
    (folder / "parts.hea").write_text("parts/2 1 250 200\none 100\ntwo 100\n")
    (folder / "untimed.csv").write_text("II\n1\n2\n")
    (folder / "timed.csv").write_text("time_s,II\n0,1\n0.004,2\n")
    (folder / "words.csv").write_text("a,b\nx,y\n")
    (folder / "empty.csv").touch()
    (folder / "letter.pdf").touch()
    return folder


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("headless.dat", [], "add headless.hea"),
        ("bare.hea", [], "add bare.dat"),
        ("absent.edf", [], "There is no file"),
        ("good.edf", ["--channel", "aVF"], "no channel aVF; choose II or V1"),
        ("flat.hea", [], "is flat"),
        ("short.edf", [], "too short, 10 s"),
        ("slow.edf", [], "too low a sampling rate, 50 Hz"),
        ("warm.edf", [], "not a voltage"),
        ("damaged.edf", [], "could not be read"),
        ("cut.hea", [], "could not be read"),
        ("empty.csv", [], "could not be read"),
        ("paused.edf", [], "interruptions"),
        ("parts.hea", [], "segments"),
        ("untimed.csv", [], "does not say its sampling rate"),
        ("timed.csv", ["--rate", 500], "250 Hz by its column time_s"),
        ("timed.csv", ["--set", "label_column=x"], "no label column x"),
        ("words.csv", [], "holds no signal"),
        ("letter.pdf", [], "not a recording"),
    ],
)
def test_bad_input_gets_one_sentence(medsel, folder, tmp_path, name, options, words):
    said = medsel("features", "ecg", folder / name, "--output", tmp_path / "out.csv", *options, fails=True)
    assert name in said and words in said and said.count("\n") == 1 and "Quill" not in said
    assert not (tmp_path / "out.csv").exists()


def test_the_rest_of_a_batch_goes_through_without_the_names_in_its_headers(medsel, folder, tmp_path):
    printed = medsel("features", "ecg", *sorted(folder.iterdir()), "--output", tmp_path / "out.csv", "--label", "=ill")
    assert "2 of 2 minutes could be measured, from 1 patient." in printed
    written = (tmp_path / "out.csv").read_text()
    assert written.replace('"', "").count("good,'=ill,good.edf,II,") == 2
    assert not any(secret in written + printed for secret in ("Quill", "MRN77", "AUG-1951", "1951-08"))


def test_mistakes_in_the_command(medsel, folder, tmp_path, monkeypatch):
    def said(*more, output=tmp_path / "out.csv"):
        return medsel("features", "eeg", folder / "timed.csv", "--output", output, *more, fails=True)

    assert "overwritten" in said(output=folder / "timed.csv")
    assert "ends in .csv" in said(output=folder / "flat.dat")
    assert "2 times for 1 recording" in said("--label", "a", "--label", "b")
    assert "from 2 to 60" in said("--set", "epoch_seconds=0")
    monkeypatch.setattr(extra, "find_spec", lambda name: None)
    assert f"{sys.executable} -m pip install edfio" in said().replace('"', "")


def test_the_printed_roles_leave_only_features_to_analyse(medsel, tmp_path):
    paths = [write_wfdb(tmp_path, f"p{n}", ecg(90 + 30 * (n % 2), seconds=120, seed=n))[0] for n in range(10)]
    labels = [part for n in range(10) for part in ("--label", ["well", "ill"][n % 2])]
    printed = medsel("features", "ecg", *paths, *labels, "--output", tmp_path / "out.csv")
    roles = printed.partition("Analyse it with")[2].split()
    ranked = medsel("markers", tmp_path / "out.csv", *roles, "--positive", "ill", "--json")
    aucs = {marker["name"]: marker["auc"] for marker in ranked["markers"]}
    assert ranked["patients"] == 10 and set(aucs) == set(pwave.FEATURES) and aucs["p_duration_ms"] == 1
