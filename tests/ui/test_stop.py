"""Stop, in Chromium, on a server whose work cannot finish before the click."""

import sys
from pathlib import Path

import pytest

from tests.browsing import serving


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """In place of the shared one, for `visitor`."""
    log = tmp_path_factory.mktemp("held") / "log"
    with serving(log, command=[sys.executable, "-m", "tests.held"], cwd=Path(__file__).parents[2]) as address:
        yield address


def test_validation_can_be_stopped_and_is_then_not_shown(visitor):
    visitor.example().head_for("panels").sees("Validating…").click("Stop")
    visitor.sees("Validating was stopped").sees("panel score =")
    assert "it had not seen" not in visitor.text
    visitor.page.get_by_role("button", name="Run again").click()
    visitor.sees("Validating…").click("Stop").sees("Validating was stopped")


def test_a_search_is_drawn_live_and_stop_keeps_the_best_so_far(visitor):
    visitor.example().head_for("risk_factors").sees("Factors in which two lists differ").sees("fittest first")
    visitor.click("Stop").sees("this is the best model found so far").sees("the search kept")
    assert "it had not seen" not in visitor.text
