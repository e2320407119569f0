"""Every tab, switch, expander, button and download of every page in `app.py`, so that none can always crash."""

import re
from copy import copy

import numpy as np
import pytest

from tests.cohorts import planted
from tests.in_process import ROOT, shown

PAGES = sorted(path.stem for path in (ROOT / "pages").glob("*.py"))  # one that `app.py` lacks fails its test
_PARTICULAR = re.compile(r"[\d.]+|signal|sbp_\w+|\barm$|(?<=^Vary ).*")
_ALIKE_EVERYWHERE = ("SVG", "PDF", "PNG")  # and slow; every reported figure is drawn by `checking_figures`
_PRESSED = ("button", "toggle", "checkbox", "expander")


def clinic(path, seed=0):
    """Small, with something for every page: a signal, a category, a suspect code, two arms and two visits."""
    X, y = planted(seed, patients=40, noise=0, shifts=(2.0,))
    before = np.random.default_rng(0).normal(140, 9, 40).round()
    table = X.assign(arm=["treated", "control"] * 20, sbp_before=before, sbp_after=before[::-1], ill=y)
    table.to_csv(path, index=False)
    return path


def controls(user):
    """The text of all that can be clicked. One will do for those that differ only in a number, column or rule."""
    found = {}
    for each in user.app:
        if getattr(each, "disabled", False):
            continue
        if each.type in ("button_group", "radio"):
            texts = each.options
        elif each.type in _PRESSED and (each.key or each.type != "expander"):  # without a key, it is drawn while closed
            texts = [] if (each.key or "").startswith("example/") else [each.label]
        else:
            continue
        for text in map(shown, texts):
            found[_PARTICULAR.sub("", text)[: 4 if each.type == "expander" else None]] = text
    return found


def check(user, fetched):
    assert all(each.proto.data_type == each.proto.INT for each in user.app.number_input), "use `remembered`"
    typed = {each.label for each in user.app.text_input}
    assert {each.label for each in user.of("slider", "select_slider")} <= typed, "use `remembered`"
    for label in {shown(each.label) for each in user.app.link_button if "/download/" in each.proto.url} - fetched:
        fetched.add(label)
        assert user.download(label).stat().st_size


def press_all(user, page, seen, fetched):
    """Each control is pressed from the same state, and then so are those that it has brought into view."""
    check(user, fetched)
    fresh = {name: text for name, text in controls(user).items() if name not in seen}
    seen.update(fresh)
    study, title = user.study, user.app.title[0].value
    before = {name: copy(value) if isinstance(value, dict | list) else value for name, value in vars(study).items()}
    address = "&".join(f"{name}={value}" for name, value in user.app.query_params.items())
    for text in fresh.values():
        if user.go(f"{page}?{address}").click(text).app.title[0].value == title:
            press_all(user, page, seen, fetched)
        user.workspace.study = study
        study.use(before["cohort"])
        vars(study).update(
            {name: copy(value) if isinstance(value, dict | list) else value for name, value in before.items()}
        )


@pytest.mark.parametrize("page", PAGES)
def test_every_control_works(user, tmp_path, page):
    user.go().upload(clinic(tmp_path / "clinic.csv")).choose("Outcome", "ill").click("1 (20 rows)")
    if page in ("predict", "another_hospital", "manuscript"):
        user.go("markers")
    if page == "manuscript":
        user.click("Pin result")
    if page == "another_hospital":
        user.go(page).upload(clinic(tmp_path / "other.csv", seed=1), nth=1)
    seen, fetched = set(), set() if page == "markers" else set(_ALIKE_EVERYWHERE)
    press_all(user.go(page), page, seen, fetched)
    assert seen or fetched - set(_ALIKE_EVERYWHERE)
