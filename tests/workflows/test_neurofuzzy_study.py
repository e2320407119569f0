"""Votes, experiments, figures, the command and the page."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from medsel_core import NeuroFuzzyClassifier, read_table
from medsel_core.data.cohort.building import build_cohort
from medsel_core.data.cohort.roles import Roles
from medsel_core.data.examples import p_waves
from medsel_core.data.reading import from_frame
from medsel_core.methods.neurofuzzy import classifier
from medsel_core.render.documents import document_bytes
from medsel_core.validation.folds import patient_folds
from medsel_core.views.model.figures import patients_figure
from medsel_core.views.model.view import model_report
from medsel_core.views.neurofuzzy import experiments, figures
from medsel_core.views.neurofuzzy import network as analysis
from medsel_core.views.yes_no.votes import votes_table
from medsel_core.workflows.catalogue import METHODS
from medsel_core.workflows.result import fit, run
from medsel_core.workflows.votes import by_patient, correct_by_patient, why_no_vote
from tests.cohorts import cohort_of, example_cohort, planted
from tests.views.reading import charts

METHOD = METHODS["neurofuzzy"]
QUICK = {"population_size": 10, "generations": 5}


@pytest.fixture(scope="module")
def holter():
    return run(METHOD, example_cohort("p_waves"))


def test_the_example_has_the_papers_groups_and_differences_between_patients(holter):
    outcomes, duration = holter.cohort.outcomes, holter.cohort.X["P duration (ms)"]
    assert (outcomes.cases, outcomes.controls, len(outcomes.ill)) == (37, 18, 55 * 60)
    of_controls = duration[~outcomes.ill].groupby(outcomes.patient[~outcomes.ill])
    assert of_controls.mean().std() > 0.7 * of_controls.std().mean()


def test_votes_agree_with_a_count_by_hand_and_beat_single_rows(holter):
    outcomes, votes, areas, right = holter.cohort.outcomes, by_patient(holter), [], []
    for fold in holter.validation.folds:
        rows = pd.DataFrame(
            {"risk": fold.assessment.risk, "call": fold.assessment.call, "ill": outcomes.ill[fold.test]}
        )
        patients = rows.groupby(outcomes.patient[fold.test]).mean()
        areas.append(roc_auc_score(patients.ill, patients.risk))
        right += ((patients.call >= 0.5) == patients.ill).tolist()
    assert votes.validated.auc.value == pytest.approx(np.mean(areas))
    assert votes.validated.forced.accuracy.value == pytest.approx(np.mean(right))
    assert votes.validated.auc.value > holter.validated.auc.value + 0.03
    assert correct_by_patient(holter).validated.mean() == pytest.approx(holter.validated.forced.accuracy.value)


def test_there_is_no_vote_for_single_rows_or_an_outcome_that_changes():
    X, y = planted(0, patients=60, noise=1)
    assert "needs several rows" in why_no_vote(cohort_of(X, y))
    changing = fit(METHOD, cohort_of(X, y, np.arange(60) // 3), QUICK)
    assert "outcome changes from row to row" in why_no_vote(changing.cohort) and by_patient(changing) is None
    assert "both outcomes" in patients_figure(changing).to_json()


def test_no_parkinsons_subject_is_on_both_sides_of_any_split(shared, monkeypatch):
    table = from_frame("voice", read_table(shared / "cohorts" / "parkinsons_voice.csv"))
    cohort = build_cohort(table, Roles("parkinsons", "1", patient="subject"))
    marker, subject = cohort.sample.values[:, 0], table.frame["subject"].to_numpy()
    start, splits = classifier.NeuroFuzzyClassifier._start, []

    def spy(self, sample, seed, unseen=None):
        if unseen:
            splits.append([np.isin(marker, part.values[:, 0]) for part in (sample, unseen)])
        return start(self, sample, seed, unseen)

    monkeypatch.setattr(classifier.NeuroFuzzyClassifier, "_start", spy)
    result = run(METHOD, cohort, QUICK)
    splits += [(np.delete(np.arange(len(subject)), fold.test), fold.test) for fold in result.validation.folds]
    assert len(splits) == 16 * 3 + 15
    assert not any(set(subject[train]) & set(subject[test]) for train, test in splits)


def test_an_experiment_tabulates_what_separate_fits_give():
    cohort = cohort_of(*planted(0, patients=60, noise=1))
    settings = QUICK | experiments.SEARCH_ALONE
    done = experiments.experiment("variant", cohort, settings, seeds=2)
    parts = [cohort.sample.take(train) for train, _ in patient_folds(cohort.outcomes, 5)]
    models = [NeuroFuzzyClassifier(**settings, variant="r-bbo", random_state=seed) for seed in (0, 1)]
    errors = [np.mean([model.fit_sample(part).curves_.training[-1] for part in parts]) for model in models]
    line = experiments.experiment_table(done).set_index("Variant").loc["R-BBO"]
    assert line["Training error, best"] == f"{min(errors):.3f}"
    assert line["Training error, mean ± SD"] == f"{np.mean(errors):.3f} ± {np.std(errors, ddof=1):.3f}"
    assert experiments.experiment_sentence(done).endswith("commoner answer scores 50.0%.")
    assert figures.experiment_ccr_figure(done).data[-1].y == (0.5, 0.5)


def test_an_experiment_with_one_seed_claims_no_spread():
    done = experiments.experiment("n_rules", cohort_of(*planted(0, patients=40, noise=0)), QUICK, seeds=1)
    assert "±" not in experiments.experiment_table(done).to_string(header=False)
    assert "seed alone" not in experiments.experiment_sentence(done)


def test_the_surface_is_the_models_own_risk():
    X, y = planted(0, noise=0)
    model = NeuroFuzzyClassifier(inputs=tuple(X)).fit(X, y)
    grid = analysis.surface(model.predictor_, across=1, up=0)
    point = pd.DataFrame({"signal1": [grid.x[10]], "signal0": [grid.y[60]]})
    assert grid.risk[60, 10] == pytest.approx(model.predict_proba(point)[0, 1])


def test_only_the_screen_names_patients(holter):
    assert "P07" in votes_table(holter).Patient.tolist()
    report = document_bytes(model_report(holter)).decode()
    assert "Percent correct for each patient" in report and not re.search(r"\bP07\b", report.split("</main>")[0])


@pytest.mark.parametrize("inputs", [["<b>a</b>"], ["flat"], ["kind", "<b>a</b>", "flat"]])
def test_figures_take_awkward_inputs_and_escape_names(inputs):
    X, y = planted(0, patients=60, noise=0)
    X = pd.DataFrame({"<b>a</b>": X.signal0, "kind": np.where(X.signal1 > 0, "<i>x</i>", "y")})
    cohort = cohort_of(X.assign(flat=[1.0] * 59 + [2.0]), y)
    drawn = charts(fit(METHOD, cohort, QUICK | {"inputs": inputs, "n_rules": 10}), "Rules", "Training", "Surface")
    text = str([figure.to_dict() for figure in drawn.values()])
    assert len(drawn) == 3 + (len(inputs) > 1) and "<b>" not in text and "<i>" not in text


def test_the_command_runs_with_a_patient_column(medsel, tmp_path):
    p_waves.frame(minutes=5).to_csv(tmp_path / "holter.csv", index=False)
    roles = "--outcome", "cardiomyopathy", "--positive", "yes", "--patient", "patient"
    command = "run", "neurofuzzy", tmp_path / "holter.csv", *roles
    printed = medsel(*command, "--set", "variant=r-bbo", "--set", "n_rules=2", "--json")
    assert printed["patients"] == 55 and printed["validated"]["auc"] > 0.65
    assert printed["summary"].startswith("2 soft rules")
    assert "a number from 0 to 0.5" in medsel(*command, "--set", "mutation_rate=2", fails=True)


def test_the_page_shows_every_view_by_patient(user):
    user.example("P waves (simulated)").go("neurofuzzy").sees("By a majority vote").sees("THEN lean to")
    for view, text in {
        "Patients": "of 37",
        "Training": "Held out, refined",
        "Surface": "Cut-off",
        "ROC": "95% band",
    }.items():
        user.click(view).sees(text)


def test_an_experiment_is_one_click_and_goes_when_its_settings_change(user):
    user.example().go("neurofuzzy").click("Experiments").click("Vary the variant").sees("Majority class")
    assert "Mean test CCR" in user.text
    assert "Mean test CCR" not in user.slide("Number of rules", 1).text
