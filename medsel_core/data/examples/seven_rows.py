"""The worked example of Ningler and colleagues (2009): three attributes and a decision."""

import pandas as pd


def frame() -> pd.DataFrame:
    rows = ("1121", "1121", "1122", "1231", "1232", "2112", "2121")
    return pd.DataFrame([[int(digit) for digit in row] for row in rows], columns=["c1", "c2", "c3", "d"])
