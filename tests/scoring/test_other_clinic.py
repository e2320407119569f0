"""Another clinic's file scores as the clean one does, or gets no decision until its user has settled it."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from pytest import approx

from medsel_core import LogisticClassifier, load_model, read_table, save_model


def simulated(seed, patients):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "age": rng.integers(35, 85, patients),
            "urea": rng.lognormal(1.6, 0.3, patients).round(1),
            "af": (rng.random(patients) < 0.3) * 1,
            "grade": rng.integers(1, 6, patients),
        }
    )
    odds = 0.05 * table.age + 0.4 * table.urea + 2.5 * table.af + 0.7 * table.grade - 8.5
    return table.assign(ill=np.where(rng.logistic(size=patients) < odds, "yes", "no"))


FIRST, NEW = simulated(0, 200), simulated(1, 100)


class Clinic:
    def __init__(self, medsel, folder):
        self.medsel, self.folder, self.model = medsel, folder, folder / "model.json"

    def file(self, table, **spss):
        path = self.folder / ("table.sav" if spss else "table.csv")
        pyreadstat.write_sav(table, path, **spss) if spss else table.to_csv(path, index=False)
        return path

    def train(self, table=FIRST, *options, markers="age,urea,af,grade", **spss):
        options = "--outcome", "ill", "--positive", "yes", "--set", f"markers={markers}", *options
        self.medsel("run", "panel", self.file(table, **spss), *options, "--save", self.model)
        return self

    def score(self, table, *options, **spss):
        """The scored rows, without their numbers; `said` gets the JSON."""
        command = "predict", self.model, self.file(table, **spss), "--output", self.folder / "out.csv"
        self.said = self.medsel(*command, "--json", *options)
        return pd.read_csv(self.folder / "out.csv").drop(columns="row")

    def holds_back(self, table, why):
        return self.score(table).risk.isna().all() and not self.said["external"] and why in " ".join(self.said["notes"])


@pytest.fixture
def clinic(medsel, tmp_path):
    return Clinic(medsel, tmp_path)


def matches(column, pairs):
    return [word for pair in pairs.items() for word in ("--level", column, *pair)]


def af_as(no, yes):
    return NEW.assign(af=np.where(NEW.af, yes, no))


def test_the_training_code_for_missing_does_not_erase_an_answer(clinic):
    labels = {"af": {0: "no", 1: "yes", 2: "unknown"}}
    first = FIRST.assign(af=FIRST.af.mask(FIRST.index < 5, 2))
    clean = clinic.train(first, variable_value_labels=labels, missing_ranges={"af": [2]}).score(af_as("no", "yes"))
    assert clinic.score(af_as(1, 2), variable_value_labels={"af": {1: "no", 2: "yes"}}).equals(clean)
    assert clinic.holds_back(af_as(1, 2), "“2”")
    assert clinic.score(af_as(1, 2), *matches("af", {1: "no", 2: "yes"})).equals(clean)

    def with_gaps(table, gap):
        return clinic.score(table.assign(af=table.af.mask(table.index < 5, gap)))

    gaps = with_gaps(af_as("no", "yes"), None)
    assert with_gaps(af_as("no", "yes"), "unknown").equals(gaps)
    assert with_gaps(NEW, 2).equals(gaps)
    assert any("as in the training file" in note for note in clinic.said["notes"])


def test_a_finding_of_0_and_1_is_read_in_other_codings(clinic):
    clean = clinic.train().score(NEW)
    for no, yes in [("no", "Yes"), (False, True), ("0,00", "1,00")]:
        assert clinic.score(af_as(no, yes)).equals(clean)
    assert clinic.score(af_as(1, 2), variable_value_labels={"af": {1: "no", 2: "yes"}}).equals(clean)
    assert clinic.score(NEW, variable_value_labels={"af": {0: "yes", 1: "no"}}).risk.isna().all()
    assert clinic.score(NEW.assign(af=["yes" if NEW.af[0] else "no", *NEW.af[1:] * 1.0])).equals(clean)
    assert clinic.holds_back(af_as(1, 2), "so “1” may mean something else too")
    assert clinic.holds_back(NEW.assign(af=["unclear", *NEW.af[1:] + 1.0]), "so “1” may mean something else too")
    assert clinic.holds_back(af_as("absent", "present"), "“present”")
    assert clinic.score(af_as(1, 2), *matches("af", {1: 0, 2: 1})).equals(clean)
    assert "af is missing" in clinic.score(NEW.assign(af=["n.d.", *NEW.af[1:]])).note[0]


@pytest.mark.parametrize("labels", [{1: "AF"}, {0: "yes", 1: "no"}])
def test_labels_of_a_column_that_was_read_as_numbers_keep_their_meaning(clinic, labels):
    spss = {"variable_value_labels": {"af": labels}}
    clean = clinic.train(FIRST, "--kind", "af=number", **spss).score(NEW)
    assert clean.risk.notna().all()
    assert clinic.score(NEW, **spss).equals(clean)
    assert clinic.score(NEW.assign(af=[labels.get(code, code) for code in NEW.af])).equals(clean)


@pytest.mark.parametrize("labels", [{2: "yes"}, {2: "AF"}, {9: "unknown"}])
def test_shifted_codes_are_in_doubt_where_only_some_are_labelled(clinic, labels):
    shifted = af_as(1, 2).assign(af=lambda table: table.af.mask(table.index == 0, 9 if 9 in labels else table.af))
    scored = clinic.train().score(shifted, variable_value_labels={"af": labels})
    assert scored.risk[shifted.af == 1].isna().all()
    assert clinic.said["external"] is None


def test_labels_that_agree_with_the_codes_change_nothing(clinic):
    clean = clinic.train(FIRST, variable_value_labels={"af": {1: "yes", 9: "unknown"}}).score(NEW)
    assert clinic.score(af_as("no", "yes")).equals(clean)
    assert clinic.train().score(NEW, variable_value_labels={"af": {1: "yes"}}).equals(clean)
    assert clinic.score(NEW, variable_value_labels={"af": {0: "yes"}}).risk.isna().all()


def test_an_outcome_written_with_a_decimal_point_can_be_saved(clinic, medsel):
    first = FIRST.assign(ill=["unclear", *np.where(FIRST.ill[1:] == "yes", "1.0", "0.0")])
    roles = "--kind", "ill=category", "--outcome", "ill", "--positive", "1.0", "--negative", "0.0"
    medsel("run", "panel", clinic.file(first), *roles, "--save", clinic.model)
    assert load_model(clinic.model).classes_.tolist() == ["0.0", "1.0"]


def test_a_tick_is_an_answer_and_no_gap(clinic):
    clean, ticked = clinic.train().score(NEW), af_as("0", "x")
    assert clinic.score(ticked).risk.isna().equals(ticked.af == "x")
    assert clinic.score(ticked, *matches("af", {"x": 1})).equals(clean)
    clinic.train(FIRST.assign(af=np.where(FIRST.af, "x", "0")))
    assert clinic.score(ticked).risk.to_numpy() == approx(clean.risk.to_numpy())


def test_a_word_among_codes_is_a_level_and_no_gap(clinic):
    scored = clinic.train(FIRST, "--kind", "grade=category").score(NEW.assign(grade=["5b", *NEW.grade[1:] * 1.0]))
    assert scored.risk.isna().tolist() == [True] + [False] * 99
    assert clinic.said["external"]["patients"] == 99


def test_an_unseen_code_holds_its_column_until_the_others_are_confirmed(clinic):
    clean, new = clinic.train().score(NEW), NEW.assign(af=[3, *NEW.af[1:]])
    assert clinic.holds_back(new, "so “0” and “1” may mean something else too")
    scored = clinic.score(new, "--real", "af=codes")
    assert np.isnan(scored.risk[0]) and scored[1:].equals(clean[1:])
    assert clinic.said["external"]["patients"] == 99


def test_a_number_that_cannot_be_read_holds_back_its_own_row(clinic):
    flagged = NEW.assign(urea=["approx 31.5", "haemolysed", *NEW.urea[2:]])
    scored = clinic.train().score(flagged)
    assert scored.note[0] == "no decision, as urea is not a plain number"
    assert scored.risk.isna().tolist() == [True] + [False] * 99
    assert clinic.score(flagged, "--missing", "urea=approx 31.5").risk.notna().all()
    with pytest.warns(UserWarning, match="urea: 1 value with no plain number"):
        patients = read_table(clinic.file(flagged))
    decided = load_model(clinic.model).decide(patients[::-1].reset_index(drop=True))[::-1]
    assert decided.tolist() == [None if each == "undecided" else each for each in scored.decision]
    assert np.isfinite(load_model(clinic.model).predict_proba(patients)).all()


def test_an_unreadable_pressure_is_declared_missing_as_it_is_written(clinic):
    def with_pressures(table):
        return table.assign(bp=[f"{100 + age + row % 9}/{40 + age // 2}" for row, age in table.age.items()])

    clinic.train(with_pressures(FIRST), markers="bp systolic,urea")
    new = with_pressures(NEW).assign(bp=lambda table: ["70/palp", *table.bp[1:]])
    assert clinic.score(new).risk.isna().sum() == 1
    assert clinic.score(new, "--missing", "bp=70/palp").risk.notna().all()


def test_a_unit_is_accepted_for_a_name_with_other_words_in_brackets(clinic):
    first, new = (table.rename(columns={"urea": "urea (serum)"}) for table in (FIRST, NEW))
    clean = clinic.train(first, markers="age,urea (serum)").score(new)
    with_units = new.assign(**{"urea (serum)": NEW.urea.astype(str) + " mmol/L"})
    assert clinic.score(with_units, "--unit", "urea (serum)=mmol/L").equals(clean)


def test_an_outcome_that_is_awaited_stops_only_the_validation(clinic, medsel):
    roles = ["--outcome", "urea", "--threshold", "5", "--positive", "above"]
    medsel("run", "panel", clinic.file(FIRST), *roles, "--save", clinic.model)
    assert clinic.score(NEW.assign(urea="awaited")).risk.notna().all()
    assert clinic.said["external"] is None


def test_shifted_categories_wait_until_each_is_matched(clinic):
    clean, shifted = clinic.train(FIRST, "--kind", "grade=category").score(NEW), NEW.assign(grade=NEW.grade - 1)
    assert clinic.holds_back(shifted, "“0”")
    assert clinic.score(shifted, *matches("grade", {0: 1})).risk.notna().equals(shifted.grade == 0)
    assert clinic.score(shifted, *matches("grade", {code: code + 1 for code in range(5)})).equals(clean)


def test_a_column_in_another_unit_decides_nothing(clinic):
    converted = NEW.assign(urea=(NEW.urea * 2.8).round(1))
    assert (converted.urea < FIRST.urea.max()).any()
    assert clinic.train().holds_back(converted, "urea: most values lie outside the training range")
    assert clinic.score(converted, "--real", "urea=range").risk.notna().all()
    with_units = NEW.assign(urea=NEW.urea.astype(str) + " mmol/L")
    assert clinic.holds_back(with_units, "urea: 100 values with words or another unit")
    assert clinic.score(with_units, "--unit", "urea=mmol/L").equals(clinic.score(NEW))


def test_one_code_can_be_real_while_another_stays_in_doubt(clinic):
    scored = clinic.train().score(NEW.assign(age=[999, 888, *NEW.age[2:]]), "--real", "age=888")
    assert scored.risk[:3].isna().tolist() == [True, False, False]


def test_results_stay_beside_their_patients_across_a_blank_row(clinic):
    clean = clinic.train().score(NEW)
    scored = clinic.score(NEW.reindex([0, -1, *NEW.index[1:]]))
    assert pd.read_csv(clinic.folder / "out.csv").row.tolist() == list(range(2, 103))
    assert scored.risk.drop(1).tolist() == clean.risk.tolist()
    assert "holds no patient" in scored.note[1]
    assert clinic.said["rows"] == 100


def test_a_patient_counts_once_in_an_external_validation(clinic):
    def twice(table, name):
        return pd.concat([table.assign(**{name: [f"K{n}" for n in table.index]}, age=table.age + n) for n in (0, 1)])

    clinic.train(twice(FIRST, "visitor"), "--patient", "visitor")
    for table, *options in [(twice(NEW, "VISITOR"),), (twice(NEW, "who"), "--column", "visitor", "who")]:
        clinic.score(table, *options)
        assert clinic.said["external"]["patients"] == 100
    clinic.score(pd.concat([NEW] * 3))
    assert clinic.said["external"]["patients"] == len(NEW.drop_duplicates())
    assert any("no patient column visitor" in note for note in clinic.said["notes"])


def test_the_training_patients_are_recognised_after_tidying(clinic):
    first = FIRST.assign(age=FIRST.age.mask(FIRST.index < 3, 999), ill=FIRST.ill.mask(FIRST.index == 50))
    clinic.train(first)
    for table, *options in [(first, "--missing", "age=999"), (first.dropna(),), (first.fillna("no"),)]:
        clinic.score(table, *options)
        assert "patients that it was made from" in clinic.said["notes"][-1]


def test_a_model_from_python_scores_its_own_untidy_names_and_levels(clinic):
    def untidy(table):
        af = np.where(table.af, np.where(table.index % 3, "yes", "Yes"), "no ")
        return table.assign(af=af).rename(columns={"age": "age "}).drop(columns="ill")

    model = LogisticClassifier().fit(untidy(FIRST), FIRST.ill)
    save_model(model, clinic.model)
    assert clinic.score(untidy(NEW)).risk.to_numpy() == approx(model.predict_proba(untidy(NEW))[:, 1])


def test_a_scale_that_is_numbered_from_0_waits(clinic):
    assert clinic.train().holds_back(NEW.assign(grade=NEW.grade - 1), "both of its ends lie one step away")


def test_a_code_that_was_left_in_training_vouches_for_no_new_patient(clinic):
    clinic.train(FIRST.assign(age=FIRST.age.mask(FIRST.index < 3, 999)))
    assert clinic.score(NEW.assign(age=[999, *NEW.age[1:]])).risk.isna().sum() == 1


def test_the_users_answers_travel_in_the_model(clinic):
    def untidy(table):
        return table.assign(grade=(table.grade - 1).astype(object).replace(0, "nil"), af=np.where(table.af, "AF", "SR"))

    answers = "--level", "grade", "nil", "0", "--level", "af", "AF", "yes", "--level", "af", "SR", "no"
    clinic.train(untidy(FIRST), *answers, "--valid", "age=30..100")
    plain = NEW.assign(grade=NEW.grade - 1, af=np.where(NEW.af, "yes", "no"))
    assert clinic.score(untidy(NEW)).equals(clinic.score(plain))
    assert clinic.score(plain[:3].assign(age=[29, 30, 101])).risk.isna().tolist() == [True, False, True]


@pytest.mark.parametrize("name", ["glucose", "Glukose", "FPG"])
def test_file_decide_and_card_agree_under_any_name(clinic, medsel, tmp_path, name):
    glucose = np.linspace(72, 184, 57)
    first = pd.DataFrame({name: [0, 0, *glucose], "ill": ["no", "yes", *np.where(glucose > 130, "yes", "no")]})
    roles = "--outcome", "ill", "--positive", "yes", "--missing", f"{name}=0"
    medsel("run", "cutoff", clinic.file(first), *roles, "--save", clinic.model, "--card", tmp_path / "card.html")
    new = pd.DataFrame({name: [11, 0, 60, 600], "age": 50})
    scored = clinic.score(new)
    assert scored.decision.tolist() == ["undecided", "undecided", "no", "undecided"] and "missing" in scored.note[1]
    assert load_model(clinic.model).decide(new).tolist() == [None, None, "no", None]
    card = (tmp_path / "card.html").read_text("utf-8")
    assert f"{name}: 72 to 184 (valid 24 to 552), and 0 means missing" in card
