"""The Risk factors page."""


def click_front(visitor, nth):
    point = visitor.page.locator(".scatterlayer .trace").nth(2).locator(".point").nth(nth)
    point.hover(force=True)
    visitor.page.locator(".hoverlayer .hovertext").first.wait_for()
    point.click(force=True)


def test_linked_sliders_and_a_point_picked_by_hand(visitor):
    visitor.example().go("risk_factors").sees("the search kept").sees("AUC, validated")
    q1, q2 = (visitor.page.get_by_role("slider", name=name).first for name in ("Q1", "Q2"))
    for name, steps, expected in (("Q2", -1, ("0.11", "0.89")), ("Q1", 1, ("0.12", "0.88"))):
        visitor.slide(name, steps)
        assert (q1.input_value(), q2.input_value()) == expected
    visitor.sees("Picked by Q1 = 0.12")

    click_front(visitor, 0)
    visitor.sees("on 1 factor picked by hand").settle().sees("AUC, held out")
    assert "AUC, validated" not in visitor.text
    visitor.click("Back to the search's choice").sees("AUC, validated")


def test_every_view(user):
    user.example().go("risk_factors")
    user.click("Effects").sees("Risk of heart disease").click("Stability").sees("Share of folds that chose it")
    user.click("Against all factors").sees("All 13 factors: AUC").click("Network and zone").sees("tanh")
    user.click("Search").sees("Population mean").slide("Population in generation", -1).sees("fittest first")
