"""Moving a limit on a page changes the answers, and refits nothing."""

import pytest

from medsel_core.workflows.catalogue import METHODS


@pytest.mark.parametrize(("name", "limit"), [("genetic", 70), ("rules", 3)])
def test_a_moved_limit_restarts_no_search(user, monkeypatch, name, limit):
    method = METHODS[name]
    user.example("Magnetocardiography (simulated)").go(method.page).sees("AUC, validated")
    monkeypatch.delattr(method.estimator, "_learn")
    user.click("Move or round the limits").type("Zone to", limit).sees("AUC, held out")
    if name == "genetic":
        user.click("Network and zone")
    user.sees(f"> {limit} THEN")
