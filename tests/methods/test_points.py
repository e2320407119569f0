import re
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_score

from medsel_core import InputError, PointsClassifier
from medsel_core.methods.points.banding import _best_starts
from medsel_core.methods.points.typed import as_typed
from medsel_core.stats.regression.ridge import ridge_logistic
from medsel_core.wording import percent
from tests.cohorts import example_cohort, planted


def in_band(band, value):
    if band == "missing" or pd.isna(value):
        return band == "missing" and pd.isna(value)
    if isinstance(value, str):
        return band == value
    parts = re.findall(r"(<|≤|>|≥)? ?(-?[\d.]+)", band)
    signs = [sign or ("=" if len(parts) == 1 else "≥≤"[place]) for place, (sign, _) in enumerate(parts)]
    checks = {"<": np.less, "≤": np.less_equal, ">": np.greater, "≥": np.greater_equal, "=": np.equal}
    return all(checks[sign](value, float(limit)) for sign, (_, limit) in zip(signs, parts, strict=True))


def totals_by_hand(text, X):
    totals = np.zeros(len(X))
    for name, bands in re.findall(r"^    (.+?):  (.*\])$", text, re.M):
        bands = [re.fullmatch(r"(.*) \[(.*)\]", band).groups() for band in bands.split(";  ")]
        for row, value in enumerate(X[name]):
            (points,) = [float(points) for band, points in bands if in_band(band, value)]
            totals[row] += points
    return totals


def test_the_printed_table_gives_every_total_risk_and_decision_gaps_included():
    cohort = example_cohort()
    X, y = cohort.X, cohort.outcomes.ill
    model = PointsClassifier(max_measurements=7, penalty=0).fit(X, y)
    X = X.mask(np.random.default_rng(0).random(X.shape) < 0.08)
    text = model.describe()
    totals = totals_by_hand(text, X)
    risks = dict(re.findall(r"(\d+): ([<>]?\d+%)", text.partition("by total")[2]))
    assert [risks[f"{total:g}"] for total in totals] == list(map(percent, model.predict_proba(X)[:, 1]))
    low, high = map(float, re.search(r"IF (\d+) ≤ total ≤ (\d+) THEN undecided", text).groups())
    assert list(model.decide(X)) == [None if low <= total <= high else total > high for total in totals]


@pytest.mark.parametrize("seed", range(6))
def test_a_score_keeps_its_limits_and_finds_what_was_planted(seed):
    X, y = planted(seed, patients=400)
    X["signal0"] = (100 + 15 * X["signal0"]).round(1)
    table = PointsClassifier(max_measurements=3, max_bands=4, max_points=6).fit(X, y).points_
    assert {"signal0", "signal1"} <= set(table.measurement) and table.measurement.nunique() <= 3
    assert table.points.dtype.kind == "i" and (table.points.min(), table.points.max()) == (0, 6)
    bands = table[table.band != "missing"]
    assert bands.groupby("measurement").size().max() <= 4
    own = bands[bands.measurement == "signal0"]
    assert own.points.is_monotonic_increasing
    assert all(float(limit) % 0.5 == 0 for limit in re.findall(r"[\d.]+", " ".join(own.band)))


def test_a_u_shape_gets_points_at_both_ends_but_an_ordered_scale_keeps_its_order():
    rng = np.random.default_rng(0)
    pulse = rng.normal(80, 15, 1500).round()
    y = rng.random(1500) < 0.1 + 0.5 * (abs(pulse - 80) > 20)
    points = PointsClassifier().fit(pd.DataFrame({"pulse": pulse}), y).points_.points[:-1].tolist()
    assert min(points[0], points[-1]) >= 6 and 0 in points[1:-1]
    scale = pd.DataFrame({"grade": pd.cut(pulse, [0, 55, 70, 90, 100, 200], labels=list("abcde"))})
    points = PointsClassifier().fit(scale, y).points_.points[:-1]
    assert points.is_monotonic_increasing or points.is_monotonic_decreasing


def test_five_vital_signs_of_support2(shared):
    table = pd.read_csv(shared / "cohorts" / "support2.csv")
    X = table[["meanbp", "hrt", "resp", "temp", "sod"]]
    assert cross_val_score(PointsClassifier(), X, table.hospdead, scoring="roc_auc").mean() >= 0.63


@given(st.lists(st.tuples(st.floats(-3, 3), st.floats(0.1, 5)), min_size=1, max_size=8), st.integers(1, 4))
def test_bands_are_the_best_of_every_way_to_cut(steps, most):
    means, masses = map(np.array, zip(*steps, strict=True))

    def error(starts):
        bands = [slice(*ends) for ends in pairwise([*starts, len(means)])]
        return sum(masses[b] @ (means[b] - np.average(means[b], weights=masses[b])) ** 2 for b in bands)

    ways = [(0, *cuts) for size in range(most) for cuts in combinations(range(1, len(means)), size)]
    assert error(_best_starts(means, masses, most)) == pytest.approx(min(map(error, ways)), abs=1e-7)


def test_the_ridge_fit_is_scikit_learns():
    X, y = planted(0, noise=2)
    weights, design = np.linspace(0.5, 2, len(y)), np.vstack([np.ones(len(y)), X.T])
    peer = LogisticRegression(alpha=8, tol=1e-10).fit(X, y, sample_weight=weights)
    slopes = ridge_logistic(design, y, weights, np.array([0, 8, 8, 8, 8.0]), np.zeros(5))
    assert slopes == pytest.approx([*peer.intercept_, *peer.coef_[0]], abs=1e-4)


def test_a_published_score_is_added_up_as_typed():
    rng = np.random.default_rng(1)
    X = pd.DataFrame(
        {"Age": rng.integers(60, 70, 300), "urea": rng.integers(5, 10, 300), "sbp": rng.integers(65, 205, 300)}
    )
    X["confusion"] = rng.choice(["yes", "no"], 300)
    expected = (X.Age >= 65) + 1.5 * (X.urea > 7) + (X.confusion == "yes")
    expected += np.select([X.sbp <= 70, X.sbp <= 100, X.sbp >= 200], [3, 1, 2], 0)
    y = rng.random(300) < expected / 7
    lines = ("age ≥ 65: 1", "urea>7:1.5", "confusion = Yes: 1", "sbp <= 100: 1", "sbp <= 70: 3", "sbp >= 200: 2")
    model = PointsClassifier(table=lines).fit(X, y)
    assert totals_by_hand(model.describe(), X).tolist() == expected.tolist()
    assert roc_auc_score(y, model.predict_proba(X)[:, 1]) == pytest.approx(roc_auc_score(y, expected))
    again = [line for item in model.predictor_.table.items for line in as_typed(item)]
    assert PointsClassifier(table=tuple(again)).fit(X, y).points_.equals(model.points_)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"table": ("signal0 > 1",)}, "does not end in points"),
        ({"table": ("signal > 1: 1",)}, "none of the measurements"),
        ({"table": ("signal0 > 1,5: 1",)}, "a point for decimals"),
        ({"forced": ("noise0",), "excluded": ("noise0",)}, "both always and never"),
        ({"costs": ("noise0=-1",)}, "cannot be negative"),
    ],
)
def test_a_slip_is_named(settings, cause):
    with pytest.raises(InputError, match=cause):
        PointsClassifier(**settings).fit(*planted(0))


def test_the_clinician_has_the_last_word():
    X, y = planted(2, patients=400)
    edits = {"band_limits": ("signal0=0", "signal0=1"), "own_points": ("signal1 >= 0.25: 4",)}
    table = PointsClassifier(forced=("noise3",), **edits).fit(X, y).points_.set_index("measurement")
    assert table.band["signal0"].tolist() == ["< 0", "0 to < 1", "≥ 1", "missing"]
    assert table.loc["signal1"].to_numpy().tolist() == [["< 0.25", 0], ["≥ 0.25", 4], ["missing", 0]]
    assert "noise3" in table.index
    assert "signal0" not in PointsClassifier(excluded=("signal0",)).fit(X, y).selected_features_
