"""The dictionary on the Data page."""

import pandas as pd

from tests.data.test_dictionary_files import REDCAP


def test_cells_are_edited_and_each_answer_is_undone(user, tmp_path):
    rows = [f"{30 + i * i},{['slight', 'bad', 'awful'][i % 3]},{['yes', 'Y', 'no'][i % 3]}" for i in range(12)]
    (tmp_path / "t.csv").write_text("\n".join(["Ward 4", "age,pain,ill", *rows]))
    user.go().upload(tmp_path / "t.csv").sees("14 rows in the file = 12 in the table + 2 left out")
    assert not user.app.warning
    first = user.study.table.frame

    user.edit("pain", {"Levels": "slight, bad"}).sees("lacks awful").click("Keep the table as it is")
    user.edit("age", {"Valid range": "old"}).sees("old is not a range")
    user.edit("pain", {"Levels": "slight, bad, awful"}).sees("the order slight < bad < awful")
    user.edit("age", {"Codes for missing": "30, 31", "Valid range": "..150"}).edit("ill", {"Spellings": None})
    frame = user.sees("Your 4 answers").study.table.frame
    assert (frame["age"].count(), frame["pain"].max(), frame["ill"].nunique()) == (9, "awful", 3)
    assert not user.edit("pain", {"Ordered": "no"}).study.table.frame["pain"].cat.ordered

    for _ in range(4):
        user.click("Undo")
    pd.testing.assert_frame_equal(user.study.table.frame, first)


def test_a_dictionary_is_uploaded_saved_and_searched(user, tmp_path):
    others = pd.DataFrame({f"gene{j}": [0.5, 1.5] * 2 for j in range(400)})
    others.assign(sex=[1, 2, 2, 2]).to_csv(tmp_path / "t.csv", index=False)
    (tmp_path / "redcap.csv").write_text(REDCAP)
    user.go().upload(tmp_path / "t.csv").upload(tmp_path / "t.csv", nth=1).sees("neither REDCap's")
    user.upload(tmp_path / "redcap.csv", nth=1).sees("as redcap.csv declares").sees("300 of 401 columns")
    user.type("Find a column", "GENDER").edit("sex", {"Label": "Sex at birth"})
    saved = pd.read_csv(user.download("Save the dictionary"), index_col="Name")
    assert saved.loc["sex", ["Label", "Levels"]].tolist() == ["Sex at birth", 'Female, "Male, as born"']


def test_a_guessed_encoding_is_changed_and_a_code_with_a_decimal_comma_stays_whole(user, tmp_path):
    rows = [f"{['mężczyzna', 'kobieta'][i % 2]};{4 + i % 7},5" for i in range(20)]
    (tmp_path / "t.csv").write_text("\n".join(["płeć;WBC", "kobieta;99,9", "kobieta;-1", *rows]), "cp1250")
    assert "płeć" not in user.go().upload(tmp_path / "t.csv").click("Read it as Greek").study.table.frame
    user.click("Read it as Central European")
    user.edit("WBC", {"Codes for missing": "99,9"}).sees("WBC: “99,9” declared missing")
    frame = user.edit("WBC", {"Codes for missing": '"99,9", -1'}).study.table.frame
    assert frame.count().to_dict() == {"płeć": 22, "WBC": 20}
