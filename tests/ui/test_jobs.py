"""Background work, Stop and the life of a workspace."""

import logging
import time
from threading import Event

import pytest

from medsel_core.progress import Monitor, Stopped, each, each_finished, stop_requested, watched_by
from medsel_core.ui.server import logs
from medsel_core.ui.server.jobs import UNWATCHED_SECONDS, Jobs
from medsel_core.ui.server.turns import Owner, Ticket, Turns, turns
from medsel_core.ui.state import workspace

SOON = 60  # seconds; reached only by a failure


def started(jobs, key, work, slot="fit", tab="tab", urgent=False):
    job = jobs.request(slot, key, work)
    turns.watch(job.ticket, tab)
    job.start(urgent)
    return job


def endless():
    while not stop_requested():
        pass
    return "best so far"


def test_a_new_key_stops_the_old_job_and_a_finished_one_is_remembered():
    jobs = Jobs()
    slow = started(jobs, 1, endless)
    quick = started(jobs, 2, lambda: "two")
    assert slow.was_stopped
    assert quick.future.result(SOON) == "two"
    assert started(jobs, 1, lambda: "afresh").future.result(SOON) == "afresh"
    assert jobs.request("fit", 2, lambda: "refitted") is quick


def test_a_newcomer_is_served_while_others_run_endless_folds():
    others = [Jobs() for _ in range(3)]
    long = [started(jobs, 1, lambda: each(lambda _: endless(), range(4)), str(n)) for jobs in others for n in range(3)]
    assert started(Jobs(), 1, lambda: each(abs, [-1, -2])).future.result(SOON) == [1, 2]
    assert not any(job.is_done for job in long)
    for jobs in others:
        jobs.clear()
    assert all(isinstance(job.future.exception(SOON), Stopped) for job in long)


def test_turns_go_by_visitor_and_not_by_job():
    line, greedy, modest = Turns(seats=1), Owner(), Owner()
    tickets = [Ticket(owner, Event()) for owner in (greedy, greedy, greedy, modest)]
    for ticket in tickets:
        line.watch(ticket, "tab")
    for ticket in tickets:
        line.enter(ticket)
    seated = []
    for _ in range(60):
        line.deal()
        seated.append(max(tickets, key=lambda ticket: ticket.last_turn))
    assert list(map(seated.count, tickets)) == [10, 10, 10, 30]
    assert line.other_visitors(tickets[-1]) == 1


def test_a_fit_keeps_its_head_start_however_often_a_busy_server_deals(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr("medsel_core.ui.server.turns.monotonic", lambda: clock[0])
    line = Turns(seats=1)
    validation, fit = Ticket(Owner(), Event()), Ticket(Owner(), Event(), is_urgent=True)
    for ticket in (validation, fit):
        line.watch(ticket, "tab")
        line.enter(ticket)
    had = validation.last_turn
    for _ in range(50):
        clock[0] += 0.01
        line.deal()
    assert validation.last_turn == had
    for _ in range(3):
        clock[0] += 0.1
        line.deal()
    assert validation.last_turn > had


def test_work_that_nobody_watches_is_held_then_goes_on_or_is_dropped():
    jobs, begun, left = Jobs(), Event(), Event()

    def two_steps():
        begun.set()
        left.wait()
        return stop_requested()

    held = started(jobs, 1, two_steps, tab="leaver")
    assert begun.wait(SOON)
    turns.look_away("leaver")
    left.set()
    never_watched = jobs.request("other", 1, endless)
    jobs.start_waiting()
    assert started(jobs, 1, lambda: "in view", "third").future.result(SOON) == "in view"
    assert not held.is_done
    turns.watch(held.ticket, "leaver")
    assert held.future.result(SOON) is False
    jobs.drop_unwatched(time.monotonic() + UNWATCHED_SECONDS + 1)
    assert isinstance(never_watched.future.exception(SOON), Stopped)
    assert (jobs.current("other"), jobs.current("fit")) == (None, held)


def test_work_that_is_deaf_to_stop_does_not_pile_up():
    jobs, release = Jobs(), Event()
    for key in range(2):
        begun = Event()
        started(jobs, key, lambda begun=begun: begun.set() or release.wait())
        assert begun.wait(SOON)
    third = started(jobs, 2, lambda: "at last")
    assert turns.is_behind_own(third.ticket)
    release.set()
    assert third.future.result(SOON) == "at last"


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
