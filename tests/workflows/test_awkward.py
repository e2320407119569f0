"""Any table gives a result or a sentence: never a traceback or a NaN."""

import json

import numpy as np
import pandas as pd
import pytest

from benchmarks.harness import reference_cohort
from medsel_core import InputError, effectiveness
from medsel_core.render.documents import document_bytes
from medsel_core.scoring.answers import score_table
from medsel_core.scoring.frozen import freeze
from medsel_core.scoring.population import Summary
from medsel_core.storage.model_file import model_bytes, read_model
from medsel_core.views.compare import statements as compare_statements
from medsel_core.views.compare.view import comparison_report, comparison_summary
from medsel_core.views.markers.ranking import marker_summary
from medsel_core.views.model import statements
from medsel_core.views.model.view import model_report, result_summary
from medsel_core.views.yes_no.tables import performance_table
from medsel_core.workflows.catalogue import METHODS, REGRESSION
from medsel_core.workflows.compare import compare
from medsel_core.workflows.markers import rank_markers
from medsel_core.workflows.result import fit
from tests.cohorts import cohort_of, planted
from tests.programmes import LONG, long_form, programme

pytestmark = pytest.mark.usefixtures("one_round")

KINDS = [
    "tiny",
    "rare",
    "mostly missing",
    "categories",
    "duplicates",
    "infinite",
    "non-Latin",
    "one column",
    "extreme",
    "mixed patients",
]


def awkward(kind, seed):
    rng = np.random.default_rng(seed)
    n = {"tiny": 10, "rare": 250}.get(kind, 50)
    y = rng.permutation(np.arange(n) < (5 if kind == "rare" else n // 2))
    X, patient = pd.DataFrame(rng.normal(size=(n, 4)) + np.outer(y, rng.uniform(0, 2, 4))).add_prefix("m"), None
    if kind == "mostly missing":
        X = X.mask(rng.random(X.shape) < [0.8, 0.9, 0.7, 0.95])
    elif kind == "categories":
        X = X.round().map("level {}".format).mask(rng.random(X.shape) < 0.1)
    elif kind == "duplicates":
        rows = np.tile(np.arange(n), 3)
        X, y = X.assign(twin=X.m0).iloc[rows], y[rows]
    elif kind == "infinite":
        X = X.mask(X > 1.5, np.inf).mask(X < -1.5, -np.inf)
    elif kind == "non-Latin":
        X.columns = ["Возраст", "血压", "عمر", 'a, "b" = <c>']
    elif kind == "one column":
        X = (X[["m0"]] > 1.8) * 1.0
    elif kind == "extreme":
        X = X * [1e-12, 1e15, 1, 1] + [0, 0, 1e9, 0]
        X.iloc[0, 3] = 1e30
    elif kind == "mixed patients":
        patient = rng.integers(0, 9, n)
    return cohort_of(X, y, patient)


def check_all_of(cohort):
    json.dumps(list(map(marker_summary, rank_markers(cohort))), allow_nan=False)
    comparison = compare(cohort)
    assert not any("fault of its own" in why for why in comparison.failures.values()), comparison.failures
    json.dumps(comparison_summary(comparison, 0.02), allow_nan=False)
    document_bytes(comparison_report(comparison, 0.02))
    sentences = [compare_statements.recommendation(comparison, 0.02)]
    for result in comparison.results.values():
        document_bytes(model_report(result))
        model = read_model("model.json", model_bytes(freeze(result)))
        assert model.predictor == result.predictor
        assert score_table(model, cohort.table).rows.decision.notna().all()
        sentences += [statements.headline(result), *model.predictor.lines(cohort.labels), *result.notes]
        sentences += performance_table(statements.performances(result), 0.1).to_numpy().ravel().tolist()
    assert not {"nan", "inf", "nan%"} & set(" ".join(sentences).replace("(", " ").replace(")", " ").split())


@pytest.mark.parametrize("kind", KINDS)
def test_awkward_tables_give_a_result_or_a_sentence(kind):
    try:
        check_all_of(awkward(kind, seed=1))
    except InputError as error:
        assert kind in ("one column", "mixed patients"), error


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("unit", [1e300, 1e-300])
def test_numbers_whose_squares_are_out_of_range_give_the_same_answer_or_a_sentence(unit):
    X, y = planted(0, patients=120, noise=2)
    plain, scaled = cohort_of(X, y), cohort_of(X * unit, y)
    for method in METHODS.values():
        expected, result = fit(method, plain), fit(method, scaled)
        assert result.apparent.auc.value == pytest.approx(expected.apparent.auc.value, abs=0.01)
    assert 0.5 < Summary.of(scaled.sample.features[0], scaled.sample.values[:, 0], scaled.outcomes.ill).sd / unit < 2
    with pytest.raises(InputError, match="another unit"):
        fit(REGRESSION, scaled, {"terms": (scaled.sample.features[0].name,)})
    visits = long_form(programme(0, 1))
    with pytest.raises(InputError, match="another unit"):
        effectiveness(visits.assign(m0=visits.m0 * unit), **LONG)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["panel", "logistic"])
@pytest.mark.parametrize("seed", range(3))
def test_groups_that_do_not_differ_give_no_points_in_any_row_order(name, seed):
    rng = np.random.default_rng(seed)
    group = pd.DataFrame({"smoker": (np.arange(25) < 7) * 1.0, "level": rng.normal(size=25)})
    order = rng.permutation(50)
    X, y = pd.concat([group, group]).iloc[order], np.repeat([0, 1], 25)[order]
    model = METHODS[name].estimator(random_state=0).fit(X, y)
    assert {term.weight for term in model.predictor_.formula.terms} == {0}
    assert set(model.decide(X)) == {None}


@pytest.mark.parametrize("name", ["asah", "parkinsons_voice", "opt_preterm_risk", "colon_alon"])
def test_every_method_fits_real_cohorts(shared, name):
    cohort = reference_cohort(name)
    for method in METHODS.values():
        summary = result_summary(fit(method, cohort))
        json.dumps(summary, allow_nan=False)
        assert summary["apparent"]["auc"] >= 0.5
