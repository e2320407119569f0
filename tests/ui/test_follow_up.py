"""A timed outcome on the Data page, in a saved study, and in its lesson."""

from medsel_core.data.examples import EXAMPLES
from medsel_core.views.timed.lesson import censoring_lesson


def test_follow_up_is_proposed_and_the_horizon_is_chosen_beside_the_curve(user, tmp_path):
    frame = EXAMPLES["heart_failure"].load().frame
    frame.to_csv(tmp_path / "register.csv", index=False)
    user.go().upload(tmp_path / "register.csv").choose("Outcome", "death").sees("looks like follow-up")
    user.click("Ask for the risk by a given time").click(f"yes ({(frame.death == 'yes').sum()} rows)")
    user.sees("numbers at risk").type("Horizon", 500).sees("choose an earlier horizon")
    deaths = ((frame.death == "yes") & (frame["follow-up (months)"] <= 24)).sum()
    user.type("Horizon", 24).sees(f"{deaths} of them with death by 24 months")

    roles, saved = user.study.cohort.roles, user.download("Save study (holds patient data)")
    user.click("Clear data").upload(saved.rename(tmp_path / "saved.medsel"))
    assert user.study.cohort.roles == roles


def test_the_lesson_shows_that_only_kaplan_meier_stays_true(user):
    assert len({round(risk, 9) for risk in censoring_lesson(0).risks.values()}) == 1
    truth, as_alive, left_out, weighted = censoring_lesson(20).risks.values()
    assert as_alive + 0.08 < truth < left_out - 0.08 and abs(weighted - truth) < 0.04
    user.go("learn?lesson=censoring").sees("The true five-year risk")


def test_codes_of_follow_up_are_not_taken_for_classes_unasked(user, shared):
    user.go().upload(shared / "outcomes" / "pbc.csv").choose("Outcome", "status").sees("looks like follow-up")
    assert user.study.cohort is None
    user.click("As separate classes").sees("25 with status 1")
