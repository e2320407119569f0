"""Gradient boosting on every measurement. It only shows what a model with no limit on its form could reach."""

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from medsel_core.arrays import Floats
from medsel_core.data.sample import Sample

_MOST_LEVELS = 255  # scikit-learn's limit for a category


def boosted_risk(train: Sample, test: Sample, seed: int) -> Floats:
    """Shallow trees, since the library's deep ones overfit a cohort of a few hundred."""
    measured = np.flatnonzero(~np.isnan(train.values).all(axis=0))
    is_category = [0 < len(train.features[j].levels or ()) <= _MOST_LEVELS for j in measured]
    model = HistGradientBoostingClassifier(
        max_depth=3, max_iter=60, max_bins=_MOST_LEVELS, categorical_features=is_category, random_state=seed
    )
    model.fit(train.values[:, measured], train.outcomes.truth, sample_weight=train.outcomes.weights)
    risks = np.zeros((train.outcomes.classes, len(test.values)))
    risks[model.classes_] = model.predict_proba(test.values[:, measured]).T
    return risks[1] if len(risks) == 2 else risks
