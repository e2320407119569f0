"""Inside scikit-learn's wrappers, which recode y as 0 and 1."""

import numpy as np
import pytest
from sklearn.ensemble import VotingClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_predict

from medsel_core import InputError, PanelClassifier
from tests.cohorts import planted


def test_probabilities_follow_the_wrappers_classes():
    X, ill = planted(0, noise=1)
    voting = VotingClassifier([("panel", PanelClassifier(positive=1))], voting="soft").fit(X, 2 - ill)
    assert list(voting.classes_) == [1, 2]
    assert roc_auc_score(ill, voting.predict_proba(X)[:, 0]) > 0.8


def test_a_positive_that_was_recoded_is_not_guessed():
    X, ill = planted(0, noise=1)
    with pytest.raises(InputError, match="code ill as 1"):
        cross_val_predict(PanelClassifier(positive="yes"), X, np.where(ill, "yes", "no"), method="predict_proba")
