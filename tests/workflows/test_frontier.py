import pytest

from medsel_core.workflows.catalogue import METHODS
from medsel_core.workflows.frontier.steps import frontier
from medsel_core.workflows.result import run
from tests.cohorts import cohort_of, planted


def test_a_dear_measurement_comes_last_and_each_step_can_be_run_again():
    cohort = cohort_of(*planted(0, patients=300, noise=1, shifts=(1.8, 0.8, 0.6)))
    found = frontier(cohort, ["signal0=100"])
    cheap, dear = ([step for step in found.steps if ("signal0" in step.features) == has] for has in (False, True))
    assert set(cheap[1].features) == {"signal1", "signal2"} and cheap[1].cost == 2 and dear[0].cost >= 100
    assert dear[0].auc.value > cheap[-1].auc.value + 0.1
    assert found.without["signal0"].less(found.recommended).high < 0
    assert found.ceiling.auc.value == pytest.approx(0.92, abs=0.03)  # the planted distance of 2.06 gives 0.927
    again = run(METHODS["points"], cohort, dear[0].settings)
    assert again.validated.auc.value == pytest.approx(dear[0].auc.value) and again.set_by_hand
    assert again.model.selected_features_ == list(dear[0].features)


def test_the_command_gives_steps_and_a_report(medsel, cleveland, tmp_path):
    answer = medsel("frontier", *cleveland, "--json", "--report", tmp_path / "r.html")
    steps = answer["steps"]
    assert [(step["size"], step["cost"]) for step in steps[:5]] == [(size, size) for size in range(1, 6)]
    assert steps[0]["auc"] < steps[2]["auc"] < answer["ceiling"]["auc"]
    assert answer["summary"] in (tmp_path / "r.html").read_text("utf-8")


def test_a_published_score_stays_until_something_is_shown_to_beat_it(medsel, cleveland):
    def compared(*lines):
        typed = [f"--published={line}" for line in lines]
        return medsel("compare", *cleveland, "--method=points", *typed, "--json")

    weak = compared("age (years) >= 55: 1", "sex = male: 1")
    assert weak["recommended"] == "points" and "shown to beat the published score: points score" in weak["summary"]
    strong = compared("thallium scan = normal: -1", "chest pain = asymptomatic: 1", "vessels on fluoroscopy > 0: 1")
    assert strong["recommended"] == "published"
