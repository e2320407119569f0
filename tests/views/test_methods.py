"""A Methods paragraph says what was done, and not what might have been."""

import pytest

from medsel_core.data.cohort.roles import Roles
from medsel_core.views.methods import how
from medsel_core.workflows.catalogue import EVERY_METHOD

PLAIN, TIMED = Roles("ill", "yes"), Roles("ill", "yes", time="days", horizon=30)
COMPETING = Roles("ill", "yes", time="days", horizon=30, competing=("died",))


@pytest.mark.parametrize(
    ("method", "settings", "form", "roles", "said", "unsaid"),
    [
        ("panel", {}, "yes_no", PLAIN, "linear discriminant", "Cox"),
        ("panel", {}, "yes_no", TIMED, "Cox model", "discriminant"),
        ("panel", {}, "yes_no", COMPETING, "linear discriminant", "Cox"),
        ("panel", {"search": "exhaustive", "clip": 0}, "yes_no", PLAIN, "every combination", "winsorised"),
        ("panel", {"search": "exhaustive"}, "classes", PLAIN, "forward selection", "cut-off"),
        ("panel", {"markers": ("a", "b")}, "yes_no", PLAIN, "could not repeat the choice (panel: a, b)", "selection"),
        ("cutoff", {"rule": "sensitivity", "zone": "none"}, "yes_no", PLAIN, "sensitivity of 90%", "undecided"),
        ("cutoff", {"marker": "crp", "cutoff": 5.0}, "yes_no", PLAIN, "cut-off: 5; marker: crp", "cut-off was set"),
        ("points", {"table": ("age >= 65: 1",)}, "yes_no", PLAIN, "as written", "one at a time"),
        ("genetic", {}, "grades", PLAIN, "against the rest", "each grade is given"),
        ("regression", {}, "yes_no", TIMED, "Cox regression", "logistic"),
        ("regression", {}, "yes_no", COMPETING, "logistic regression of the event", "Cox"),
        ("regression", {}, "grades", PLAIN, "proportional odds", "against the rest"),
    ],
)
def test_it_follows_the_settings_and_the_outcome(method, settings, form, roles, said, unsaid):
    text = how(EVERY_METHOD[method], settings, form, roles)
    assert said in text and unsaid not in text


def test_every_method_has_its_own_paragraph():
    assert len({how(method, {}, "yes_no", PLAIN) for method in EVERY_METHOD.values()}) == len(EVERY_METHOD)
