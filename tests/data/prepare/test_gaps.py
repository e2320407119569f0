import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

from medsel_core.data.prepare.gaps import following, gaps_of, patterns, shares_by


def test_gaps_are_counted_and_tested_as_pandas_and_scipy_do():
    rng = np.random.default_rng(0)
    ill = pd.Series(rng.choice(["no", "yes"], 200))
    chances = {f"x{extra}": 0.2 + (ill == "yes") * extra / 100 for extra in range(0, 60, 5)}
    frame = pd.DataFrame({name: np.where(rng.random(200) < chance, np.nan, 1) for name, chance in chances.items()})
    gaps = gaps_of(frame.assign(whole=1))
    p = {name: chi2_contingency(pd.crosstab(frame[name].isna(), ill), correction=False).pvalue for name in frame}
    assert set(following(gaps, ill)) == {name for name in frame if p[name] * 12 < 0.05} >= {"x55"}
    assert patterns(gaps)[1].tolist() == frame.isna().value_counts().tolist()
    assert shares_by(gaps, ill).loc["x55", "yes"] == pytest.approx(frame.x55[ill == "yes"].isna().mean())
