"""Stop, in Chromium, on a server whose work cannot finish before the click."""

import sys
from pathlib import Path

import pytest

from tests.browsing import Visitor, serving


@pytest.fixture(scope="module")
def held_server(tmp_path_factory):
    log = tmp_path_factory.mktemp("held") / "log"
    with serving(log, command=[sys.executable, "-m", "tests.held"], cwd=Path(__file__).parents[1]) as address:
        yield address


@pytest.fixture
def visitor(browser, held_server):
    new = Visitor(browser, held_server)
    yield new.example()
    new.context.close()


def test_validation_can_be_stopped_and_is_then_not_shown(visitor):
    visitor.head_for("panels").sees("Validating…").click("Stop").sees("Validating was stopped").sees("panel score =")
    assert "it had not seen" not in visitor.text
    visitor.page.get_by_role("button", name="Run again").click()
    visitor.sees("Validating…").click("Stop").sees("Validating was stopped")


def test_a_search_is_drawn_live_and_stop_keeps_the_best_so_far(visitor):
    visitor.head_for("risk_factors").sees("Factors in which two lists differ").sees("fittest first").click("Stop")
    visitor.sees("this is the best model found so far").sees("the search kept")
    assert "it had not seen" not in visitor.text
