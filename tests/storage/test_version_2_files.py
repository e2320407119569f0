"""Files of format version 2 open whole, and give the answers that they gave when they were written."""

from pathlib import Path

import pandas as pd
import pytest

from medsel_core.storage.study_file import open_study

KEPT = Path(__file__).parents[1] / "formats" / "clinic-2"
ANSWERS = pd.read_csv(KEPT / "answers.csv", index_col="model")


@pytest.mark.parametrize("name", ANSWERS.index.unique())
def test_a_model_scores_a_new_file_as_it_did(name, medsel, tmp_path):
    then = ANSWERS.loc[name].dropna(axis="columns", how="all").reset_index(drop=True)
    medsel("predict", KEPT / f"{name}.json", KEPT / "new.csv", "--output", tmp_path / "scored.csv")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "scored.csv")[then.columns], then, atol=1e-9)


def test_a_study_keeps_its_steps_roles_settings_and_pins():
    study = open_study(KEPT / "study.medsel")
    frame = study.table.frame
    assert frame.age.min() >= 18
    assert list(frame.bmi) == pytest.approx(list(frame["weight (kg)"] / frame["height (m)"] ** 2))
    assert (study.roles.outcome, study.roles.positive, study.roles.horizon) == ("ending", "relapse", 24)
    assert study.settings["points"].changes["recommended"] == {"max_measurements": 3}
    (pin,) = study.pins
    assert "Points" in [item.title for item in pin.items]
