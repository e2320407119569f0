"""The Rules page in a browser."""

from playwright.sync_api import expect


def test_a_clinician_reads_the_rules_opens_one_and_types_a_cut(visitor):
    visitor.example().go("rules").sees("Found again in")
    visitor.page.get_by_text("1. IF").click()
    expect(visitor.page.get_by_test_id("stDataFrame")).to_be_visible()
    visitor.choose("Your own cuts", "vessels on fluoroscopy").page.keyboard.press("Escape")
    field = visitor.page.get_by_placeholder("140; 160")
    field.fill("0.75")
    field.press("Enter")
    visitor.sees("Set by hand").sees("vessels on fluoroscopy ≥ 0.75")


def test_the_reducts_and_the_effects_of_beta_and_mode_are_shown(user):
    user.example().go("rules").click("Reducts").sees("Exact search")
    user.click("Against beta").sees("Coverage: patients decided")
    user.click("Modes").sees("Gamma of the reduct")


def test_rows_of_the_papers_table_enter_the_positive_region(user):
    user.example("The rough-set paper's seven rows").go("rules").sees("too few patients to validate")
    assert "2 of 7 rows lie in the positive region" in user.text
    assert "5 of 7 rows lie in the positive region" in user.slide("Beta", 15).text
