"""Recordings -> table -> validated result, on simulated patients."""

from pathlib import Path

import numpy as np
import pandas as pd
from streamlit.testing.v1 import AppTest

from medsel_core.signals import extra
from medsel_core.ui.widgets.text import plain
from tests.recordings import ecg, eeg, write_edf, write_wfdb


def validated_auc(visitor, path):
    visitor.go(path).sees("AUC, validated")
    return float(visitor.page.get_by_test_id("stMetricValue").first.inner_text())


def test_from_ecg_to_a_validated_result(visitor, tmp_path):
    for n in range(10):
        minutes = [ecg(90 + 35 * (n % 2) + n, seed=n), ecg(seed=n, fibrillation=True), ecg(92 + 35 * (n % 2), seed=n)]
        write_wfdb(tmp_path, f"p{n}", np.concatenate(minutes))
    (tmp_path / "lost.dat").write_bytes(b"\0\0")
    visitor.go("recordings").upload(*sorted(tmp_path.iterdir()))
    visitor.sees("20 of 30 minutes could be measured, from 10 patients.").sees("add lost.hea").sees("Onset")
    for n in range(10):
        visitor.type(plain(f"Label of p{n}.hea"), ["control", "ill"][n % 2])
    assert pd.read_csv(visitor.download("Download every row")).label.value_counts().tolist() == [10, 10]
    visitor.click("Use as data").click("ill (10 rows)").sees(
        "10 patients, 5 of them with label = ill, and 4 measurements"
    )
    assert validated_auc(visitor, "neurofuzzy") > 0.9

    visitor.go("recordings").sees("20 of 30 minutes")
    assert visitor.page.get_by_label(plain("Label of p1.hea")).input_value() == "ill"
    assert "minutes could be measured" not in visitor.click("Remove recordings").text


def test_from_eeg_to_a_validated_result(visitor, tmp_path):
    for n in range(6):
        states = [eeg({10: 10, 22: 8}, 6, seconds=30, seed=n), eeg({1.5: 60, 11: 25}, 4, seconds=30, seed=n)]
        channels = {"Marker": np.zeros(15000), "Fz": np.concatenate(states)}
        write_edf(tmp_path / f"p{n}.edf", channels, "uV", annotations=[(0, 30, "awake"), (30, 30, "anaesthetised")])
    visitor.go("recordings").page.get_by_role("radio", name="EEG").click()
    visitor.settle().upload(*sorted(tmp_path.iterdir())).sees("Channel Marker of p0.edf is flat")
    visitor.choose("Channel", "Fz").sees("36 of 36 epochs could be measured, from 6 patients.").sees("Frequency (Hz)")
    visitor.click("Use as data").click("anaesthetised (18 rows)").sees("6 patients")
    assert validated_auc(visitor, "rules") > 0.9


def test_without_the_libraries_the_page_gives_the_install_line(monkeypatch):
    monkeypatch.setattr(extra, "find_spec", lambda name: None)
    page = AppTest.from_file(Path(__file__).parents[2] / "pages" / "recordings.py", default_timeout=60).run()
    assert page.code[0].value == 'pip install ".[signals]"'
