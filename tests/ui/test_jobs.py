"""Background work, Stop and the life of a workspace."""

import logging
import time
from threading import Event

import pytest

from medsel_core.progress import Monitor, Stopped, each, each_finished, watched_by
from medsel_core.ui.server import logs
from medsel_core.ui.server.jobs import Jobs
from medsel_core.ui.state import workspace


def test_a_new_key_stops_the_old_job_and_a_finished_one_is_remembered():
    jobs, release = Jobs(), Event()
    slow = jobs.request("fit", 1, release.wait)
    slow.start(urgent=True)
    quick = jobs.request("fit", 2, lambda: "two")
    release.set()
    assert slow.was_stopped
    assert quick.start(urgent=True).result() == "two"
    assert jobs.request("fit", 1, lambda: "afresh").start(urgent=True).result() == "afresh"
    assert jobs.request("fit", 2, lambda: "refitted") is quick


def test_stop_keeps_what_finished_but_never_passes_it_off_as_whole():
    def work(item):
        if item == 3:
            monitor.stop.set()
        return item

    with watched_by(Monitor(is_inner=True)) as monitor:
        assert each_finished(work, range(9)) == [0, 1, 2]
    with watched_by(Monitor()) as monitor, pytest.raises(Stopped):
        each(work, range(9))


def test_an_idle_workspace_is_forgotten():
    kept = workspace.workspace()
    kept.study.choices["marker"] = "troponin"
    workspace.forget_idle(time.monotonic() + workspace.IDLE_SECONDS - 60)
    assert workspace.study().choices
    workspace.forget_idle(time.monotonic() + workspace.IDLE_SECONDS + 60)
    assert not kept.study.choices
    assert workspace.workspace() is not kept


def test_a_logged_exception_loses_its_message(caplog, monkeypatch):
    monkeypatch.setattr("warnings.formatwarning", None)
    factory, value = logging.getLogRecordFactory(), "Ivanova"
    logs.hide_messages()
    try:
        float(value)
    except ValueError:
        logging.getLogger("test").exception("failed")
    finally:
        logging.setLogRecordFactory(factory)
    assert "ValueError" in caplog.text
    assert value not in caplog.text
