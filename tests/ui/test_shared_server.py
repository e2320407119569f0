"""A class on one server, tried on loopback."""

import re

import pytest

from medsel_core import InputError
from medsel_core.data.examples import EXAMPLES
from medsel_core.ui.state import workspace
from tests.browsing import Visitor, serving
from tests.ui.test_server import UPGRADE, ask


@pytest.fixture(scope="module")
def classroom(tmp_path_factory):
    log = tmp_path_factory.mktemp("classroom") / "log"
    with serving(log, "--host", "127.0.0.1") as address:
        yield address, re.search(r"token=(\S+)", log.read_text())[1]


def test_pages_socket_uploads_and_downloads_all_demand_the_token(classroom):
    address, token = classroom
    for cookie in ({}, {"Cookie": "medsel_access=guess"}):
        for path in ("/", "/learn?token=guess", "/media/some.csv", "/_stcore/health"):
            assert ask(address, path, **cookie).status == 403
        assert ask(address, "/_stcore/upload_file/a/b", "PUT", **cookie).status == 403
        assert ask(address, "/_stcore/stream", **UPGRADE, **cookie).status == 403
    entry = ask(address, f"/learn?lesson=beta&token={token}")
    assert (entry.status, entry.getheader("Location")) == (303, "/learn?lesson=beta")
    cookie = re.search(r"medsel_access=\w+", entry.getheader("Set-Cookie"))[0]
    assert ask(address, "/_stcore/stream", **UPGRADE, Cookie=cookie).status == 101


def test_visitors_with_the_token_work_apart(browser, classroom, cleveland):
    address, token = classroom
    first, second = (Visitor(browser, address).go(f"?token={token}") for _ in range(2))
    assert token not in first.page.url
    first.upload(cleveland[0]).click("Columns")
    assert "thallium scan" in first.download("CSV").read_text()
    second.go().sees("Or open an example")


def test_a_weak_token_is_refused(medsel, monkeypatch):
    monkeypatch.setenv("MEDSEL_TOKEN", "class")
    assert "too easy to guess" in medsel("--host", "127.0.0.1", "--no-browser", fails=True)


@pytest.mark.parametrize(("limit", "sentence"), [("VISITOR_MB", "that a visitor has"), ("SERVER_MB", "server is full")])
def test_memory_is_bounded_and_the_loaded_study_stays(monkeypatch, limit, sentence):
    monkeypatch.setenv("MEDSEL_TOKEN", "sixteen letters or more")
    monkeypatch.setattr(workspace, limit, 2)
    mine = workspace.workspace()
    mine.open(small := EXAMPLES["cleveland"].load())
    with pytest.raises(InputError, match=sentence):
        mine.open(EXAMPLES["breast_cancer"].load())
    assert mine.study.table is small
    mine.clear()
