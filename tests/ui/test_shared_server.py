"""A class on one real server, tried on loopback. Its long work cannot finish before Stop: see `tests/held.py`."""

import re
import sys
import time

import pytest
from playwright.sync_api import expect

from medsel_core.ui.state import workspace
from tests.browsing import Visitor, serving
from tests.in_process import ROOT, User
from tests.ui.test_server import UPGRADE, ask

pytestmark = pytest.mark.xdist_group("server")  # after those tests, the kernels are compiled


@pytest.fixture(scope="module")
def classroom(tmp_path_factory):
    log = tmp_path_factory.mktemp("classroom") / "log"
    with serving(log, "--host", "127.0.0.1", command=[sys.executable, "-m", "tests.held"], cwd=ROOT) as address:
        yield address, re.search(r"token=(\S+)", log.read_text())[1]


def let_pass(classroom, hours):
    address, token = classroom
    cookie = re.search(r"medsel_access=\w+", ask(address, f"/?token={token}").getheader("Set-Cookie"))[0]
    assert ask(address, f"/later?hours={hours}", Cookie=cookie).status == 200


@pytest.fixture
def enter(browser, classroom):
    """Lets one more visitor in. The server is left empty afterwards."""
    address, token = classroom
    entered = []

    def one_more():
        entered.append(Visitor(browser, address))
        return entered[-1].go(f"?token={token}")

    yield one_more
    for visitor in entered:
        visitor.context.close()
        assert visitor.outside_requests == []
    let_pass(classroom, hours=3)


def test_pages_socket_uploads_and_downloads_all_demand_the_token(classroom):
    address, token = classroom
    for cookie in ({}, {"Cookie": "medsel_access=guess"}):
        for path in ("/", "/learn?token=guess", "/download/some", "/_stcore/health"):
            assert ask(address, path, **cookie).status == 403
        assert ask(address, "/_stcore/upload_file/a/b", "PUT", **cookie).status == 403
        assert ask(address, "/_stcore/stream", **UPGRADE, **cookie).status == 403
    entry = ask(address, f"/learn?lesson=beta&token={token}")
    assert (entry.status, entry.getheader("Location")) == (303, "/learn?lesson=beta")
    cookie = re.search(r"medsel_access=\w+", entry.getheader("Set-Cookie"))[0]
    assert ask(address, "/_stcore/stream", **UPGRADE, Cookie=cookie).status == 101


def test_a_typed_token_opens_the_linked_lesson_and_a_wrong_one_is_told(browser, classroom):
    address, token = classroom
    visitor = Visitor(browser, address, width=390, height=800, is_mobile=True).head_for("learn?lesson=beta&value=0.2")
    assert visitor.page.evaluate("innerWidth") == 390
    for typed, answer in (("a guess", "not this server's token"), (token, "Try it")):
        visitor.page.get_by_label("Token").fill(typed)
        visitor.page.get_by_role("button", name="Enter").click()
        visitor.sees(answer)
    expect(visitor.page.get_by_role("slider", name="Beta")).to_have_attribute("aria-valuetext", "0.2")
    assert token not in visitor.page.url
    visitor.context.close()


def test_a_download_goes_to_its_own_visitor_alone_and_clear_data_ends_it_in_every_tab(enter, cleveland):
    owner, other = enter(), enter()
    assert "thallium scan" in owner.upload(cleveland[0]).download("Save the dictionary").read_text()
    other.go().sees("Or open an example")
    second_tab = owner.context.new_page()
    second_tab.goto(owner.address)
    address = owner.address + second_tab.get_by_role("link", name="Save study").get_attribute("href")
    assert [each.context.request.get(address).status for each in (owner, other)] == [200, 404]
    owner.click("Clear data")
    assert owner.context.request.get(address).status == 404
    expect(second_tab.get_by_text("Or open an example")).to_be_visible()


def test_a_wait_is_named_stop_answers_in_the_queue_and_a_closed_browser_makes_way(enter):
    first, second = enter().example(), enter().example()
    first.head_for("panels").sees("Validating…")
    second.head_for("panels").sees("Taking turns with 1 other visitor").click("Stop")
    second.sees("Validating was stopped").sees("panel score =")
    assert "it had not seen" not in second.text
    second.page.get_by_role("button", name="Run again").click()
    second.sees("Taking turns with 1 other visitor")
    first.context.close()
    expect(second.page.get_by_text("Taking turns")).to_have_count(0)
    second.sees("Validating…").click("Stop").sees("Validating was stopped")

    second.head_for("risk_factors").sees("Factors in which two lists differ").sees("fittest first")
    second.click("Stop").sees("this is the best model found so far").sees("the search kept")
    assert "it had not seen" not in second.text


def test_memory_is_bounded_for_each_and_for_all_and_idle_studies_make_room(user, tmp_path, monkeypatch):
    monkeypatch.setattr(workspace, "VISITOR_MB", 2)  # the Cleveland table counts as 1.1
    monkeypatch.setattr(workspace, "SERVER_MB", 3)
    monkeypatch.setattr(workspace, "access_token", lambda: "a shared server has one")
    second, third = User(tmp_path, monkeypatch), User(tmp_path, monkeypatch)
    user.example(), second.example(), third.example().sees("This server is full")
    user.click("Open another table").click("Wisconsin breast cancer").sees("that a visitor has")
    workspace.forget_idle(time.monotonic() + 1.9 * 3600)
    user.go().sees("303 patients")
    workspace.forget_idle(time.monotonic() + 2.1 * 3600)
    user.go("markers").sees("Open a table")
    third.example().sees("303 patients").workspace.clear()


def test_a_weak_token_is_refused(medsel, monkeypatch):
    monkeypatch.setenv("MEDSEL_TOKEN", "class")
    assert "too easy to guess" in medsel("--host", "127.0.0.1", "--no-browser", fails=True)
