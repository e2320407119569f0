"""The calculator for the ward gives the model's own answers."""

import numpy as np
import pandas as pd
import pytest

from medsel_core.wording import as_text

# Types each patient into the page, as a German would, and reads the answer.
_ASK = """patients => patients.map(patient => {
    for (const box of document.querySelectorAll(".field")) {
        const input = box.querySelector("input, select"), text = patient[box.querySelector("label").textContent];
        if (input.readOnly) continue;
        const chosen = [...input.options ?? []].find(option => option.textContent === text);
        input.value = input.options ? chosen?.value ?? "" : text.replace(".", ",");
        input.dispatchEvent(new Event("input", {bubbles: true}));
    }
    const {verdict, risk} = document.getElementById("result").dataset;
    return [verdict, risk];
})"""
HOSTILE = "</script><img src=x onerror=alert(1)>"
MODELS = [
    ("cutoff", "--set", "marker=urea"),
    ("cutoff", "--set", "marker=rhythm"),
    ("cutoff", "--set", "marker=pain"),
    ("panel", "--derive", "bmi = kg / (cm / 100) ^ 2", "--ignore", "kg", "--ignore", "cm"),
    ("points",),
    ("rules",),
    ("regression", "--set", "terms=log2(urea),spline(kg),trend(pain),rhythm,factor(af)"),
]


def patients(seed, n):
    random = np.random.default_rng(seed)
    ill = random.integers(0, 2, n)
    cm = random.normal(170, 8, n).round()
    table = pd.DataFrame(
        {
            "urea": random.lognormal(1.6 + 0.4 * ill, 0.3).round(1),
            "cm": cm,
            "kg": (random.normal(28 - 4 * ill, 3) * (cm / 100) ** 2).round(1),
            "af": (random.random(n) < 0.2 + 0.4 * ill) * 1.0,
            "pain": np.array(["none", "mild", "moderate", "severe"])[random.binomial(3, 0.3 + 0.3 * ill)],
            "rhythm": np.array(["sinus", "paced", HOSTILE])[random.binomial(2, 0.3 + 0.35 * ill)],
        }
    )
    return table.mask(random.random(table.shape) < 0.08).assign(ill=np.array(["no", "yes"])[ill])


@pytest.fixture
def ward(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    patients(0, 150).to_csv("ward.csv", index=False)
    return ["ward.csv", "--outcome", "ill", "--positive", "yes", "--missing", "urea=88.8"]


def test_it_gives_the_models_own_answers_and_asks_nothing_of_anyone(ward, medsel, browser, tmp_path):
    new = patients(1, 120).drop(columns="ill").assign(id=[f"p{i}" for i in range(120)])
    new.loc[:4, "urea"] = [88.8, 999, 0, 400, 0.1]
    new.loc[5:7, "kg"] = [7000, 99, 0]
    new.loc[8, new.columns[:-1]] = np.nan
    new.to_csv("new.csv", index=False)
    typed = new.map(lambda cell: "" if pd.isna(cell) else as_text(cell)).to_dict("records")

    page, events = browser.new_page(viewport={"width": 360, "height": 640}), []
    page.on("request", lambda request: request.url.endswith("/c.html") or events.append(request.url))
    page.on("pageerror", lambda error: events.append(error))
    for method, *options in MODELS:
        medsel("run", method, *ward, *options, "--save", "m.json")
        medsel("predict", "m.json", "new.csv", "--output", "out.csv", "--calculator", "c.html")
        page.goto((tmp_path / "c.html").as_uri())
        verdicts, risks = zip(*page.evaluate(_ASK, typed), strict=True)
        expected = pd.read_csv("out.csv")
        assert list(verdicts) == expected["decision"].replace({"yes": "ill", "no": "well"}).tolist(), method
        np.testing.assert_allclose(np.array(risks, float), expected["risk"], rtol=1e-9, err_msg=method)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert not page.locator("img").count()

    medsel("run", "cutoff", *ward, "--set", "marker=urea", "--calculator", "c.html")
    page.goto((tmp_path / "c.html").as_uri())
    assert page.get_by_label("It really is this value").is_hidden()
    for text in ("1,250", "5 mg", "400"):
        page.get_by_label("urea").fill(text)
        assert "No decision" in page.inner_text("#answer")
    page.get_by_label("It really is this value").check()
    assert "The model says: ill" in page.inner_text("#answer")
    page.get_by_text("Next patient").click()
    assert (page.get_by_label("urea").input_value(), events) == ("", [])
    page.close()


def test_a_network_is_refused_before_it_is_fitted(ward, medsel, tmp_path):
    assert "A calculator is made for" in medsel("run", "genetic", *ward, "--calculator", "c.html", fails=True)
    assert not (tmp_path / "c.html").exists()


def test_the_page_offers_it_beside_the_card(user):
    assert "Next patient" in user.example().go("markers").download("Calculator").read_text()
