import numpy as np
import pandas as pd
import pytest

from medsel_core.errors import InputError
from medsel_core.workflows.catalogue import METHODS

SEARCHES = [(name, {}) for name in ("panel", "points", "rules", "genetic", "neurofuzzy")]


def study(seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(150, 4)), columns=["useless", "strong", "other", "spare"])
    return X, X["strong"] + rng.normal(size=150) / 2 > 0


@pytest.mark.parametrize(("name", "settings"), [*SEARCHES, ("panel", {"search": "exhaustive"})])
def test_every_search_keeps_the_base_and_finds_what_adds_to_it(name, settings):
    for seed in range(2):
        model = METHODS[name].estimator(forced=("useless",), **settings).fit(*study(seed))
        assert {"useless", "strong"} <= set(model.selected_features_)


def test_a_base_larger_than_the_model_is_refused():
    with pytest.raises(InputError, match="raise max_markers"):
        METHODS["panel"].estimator(forced=("useless", "other"), max_markers=1).fit(*study(0))
