"""Recordings -> table -> validated result, on simulated patients."""

import shlex
import sys
import tomllib

import numpy as np
import pandas as pd

from medsel_core.signals import extra
from tests.in_process import ROOT
from tests.recordings import ecg, eeg, write_edf, write_wfdb


def validated_auc(user, path):
    user.go(path).sees("AUC, validated")
    return float(user.app.metric[0].value)


def test_from_ecg_to_a_validated_result(user, tmp_path):
    for n in range(10):
        minutes = [ecg(90 + 35 * (n % 2) + n, seed=n), ecg(seed=n, fibrillation=True), ecg(92 + 35 * (n % 2), seed=n)]
        write_wfdb(tmp_path, f"p{n}", np.concatenate(minutes))
    (tmp_path / "lost.dat").write_bytes(b"\0\0")
    user.go("recordings").upload(*sorted(tmp_path.iterdir()))
    user.sees("20 of 30 minutes could be measured, from 10 patients.").sees("add lost.hea").sees("Onset")
    for n in range(10):
        user.type(f"Label of p{n}.hea", ["control", "ill"][n % 2])
    assert pd.read_csv(user.download("Download every row")).label.value_counts().tolist() == [10, 10]
    user.click("Use as data").click("ill (10 rows)").sees("10 patients, 5 of them with label = ill, and 4 measurements")
    assert validated_auc(user, "neurofuzzy") > 0.9

    user.go("recordings").sees("20 of 30 minutes")
    assert user.named("Label of p1.hea", "text_input").value == "ill"
    assert "minutes could be measured" not in user.click("Remove recordings").text


def test_from_eeg_to_a_validated_result(user, tmp_path):
    for n in range(6):
        states = [eeg({10: 10, 22: 8}, 6, seconds=30, seed=n), eeg({1.5: 60, 11: 25}, 4, seconds=30, seed=n)]
        channels = {"Marker": np.zeros(15000), "Fz": np.concatenate(states)}
        write_edf(tmp_path / f"p{n}.edf", channels, "uV", annotations=[(0, 30, "awake"), (30, 30, "anaesthetised")])
    user.go("recordings").click("EEG").upload(*sorted(tmp_path.iterdir())).sees("Channel Marker of p0.edf is flat")
    user.choose("Channel", "Fz").sees("36 of 36 epochs could be measured, from 6 patients.").sees("Frequency (Hz)")
    user.click("Use as data").click("anaesthetised (18 rows)").sees("6 patients")
    assert validated_auc(user, "rules") > 0.9


def test_without_the_libraries_the_page_gives_the_install_line(user, monkeypatch):
    monkeypatch.setattr(extra, "find_spec", lambda name: None)
    page = user.go("recordings").app
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]["signals"]
    assert shlex.split(page.code[0].value) == [sys.executable, "-m", "pip", "install", *needed]


def test_each_kind_has_its_own_files_and_one_can_be_removed(user, tmp_path):
    for n in range(3):
        write_wfdb(tmp_path, f"p{n}", ecg(90 + 10 * n, seed=n))
    user.go("recordings").upload(*sorted(tmp_path.iterdir())).type("Label of p2.hea", "ill")
    user.choose("File to remove", "p1.hea").click("Remove this file").sees("from 2 patients")
    assert sorted(user.study.recordings["ecg"]) == ["p0.dat", "p0.hea", "p2.dat", "p2.hea"]
    assert "could be measured" not in user.click("EEG").sees("Read the 4 files under ECG as EEG").text

    user.click("ECG").click("Use as data").go().edit("patient", {"Codes for missing": "x"})
    user.click("Cleveland heart disease").go("recordings").sees("from 2 patients")
    assert user.named("Label of p2.hea", "text_input").value == "ill"
