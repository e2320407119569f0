"""The Wisconsin diagnostic breast cancer table, from scikit-learn."""

import pandas as pd
from sklearn.datasets import load_breast_cancer


def frame() -> pd.DataFrame:
    data = load_breast_cancer(as_frame=True)
    return data.data.assign(diagnosis=data.target_names[data.target])
