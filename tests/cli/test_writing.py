"""What the command leaves on the disk and in a pipe."""

import io
import os
import signal
import sys
from pathlib import Path

import pytest

from medsel_core import __version__, cli

MODEL = Path(__file__).parents[1] / "formats" / "clinic-1" / "panel.json"
PREDICT = ["predict", MODEL, MODEL.with_name("new.csv"), "--output"]
on_posix = pytest.mark.skipif(os.name != "posix", reason="modes and signals are POSIX's")


def test_the_version_is_printed(medsel):
    assert medsel("--version") == f"medsel {__version__}\n"


@on_posix
def test_a_replaced_file_keeps_its_permissions_and_a_read_only_one_stays(medsel, tmp_path):
    scored = tmp_path / "scored.csv"
    scored.touch(0o600)
    medsel(*PREDICT, scored)
    assert (scored.stat().st_mode & 0o777, "decision" in scored.read_text("utf-8")) == (0o600, True)
    scored.write_text("kept")
    scored.chmod(0o400)
    assert "read-only" in medsel(*PREDICT, scored, fails=True)
    assert scored.read_text() == "kept"


@on_posix
def test_nothing_is_left_when_the_command_is_ended_as_it_writes(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "replace", lambda *_: signal.raise_signal(signal.SIGTERM))
    monkeypatch.setattr(sys, "argv", ["medsel", *map(str, PREDICT), str(tmp_path / "scored.csv")])
    with pytest.raises(SystemExit) as stop:
        cli.main()
    assert (stop.value.code, list(tmp_path.iterdir())) == (130, [])


def test_an_unwritable_folder_is_found_before_the_table_is_read(medsel, tmp_path, monkeypatch):
    def refuse(**_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("tempfile.TemporaryFile", refuse)  # a mode would not stop the superuser
    command = ["run", "panel", "absent.csv", "--outcome=a", "--positive=b", "--save", tmp_path / "m.json"]
    assert "m.json cannot be written" in medsel(*command, fails=True)


def test_redirected_output_is_utf_8_whatever_the_code_page(cleveland, monkeypatch):
    piped = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", piped)
    monkeypatch.setattr(sys, "argv", ["medsel", "run", "panel", *map(str, cleveland)])
    with pytest.raises(SystemExit):
        cli.main()
    assert "−" in piped.buffer.getvalue().decode()
