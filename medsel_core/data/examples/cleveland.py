"""The Cleveland heart disease table (UCI, CC BY 4.0)."""

from pathlib import Path

import pandas as pd


def frame() -> pd.DataFrame:
    return pd.read_csv(Path(__file__).with_suffix(".csv"))
