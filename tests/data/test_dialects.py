"""A random table, written in each dialect, reads back equal."""

import csv
from functools import partial

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from medsel_core import read_table

WORDS = {
    "latin": ["fièvre", "Übelkeit", "douleur, légère", 'said "no"', "None", "a;b"],
    "cyrillic": ["кашель", "одышка", "боль, слабость", "нет жалоб", "None", "a;b"],
}


def random_table(seed, alphabet):
    random = np.random.default_rng(seed)
    n = random.integers(12, 60)
    columns = {
        f"x{j}": (random.normal(size=n) * 10.0 ** random.integers(-2, 5)).round(random.integers(0, 7))
        for j in range(random.integers(1, 6))
    }
    columns["dose"] = random.integers(1, 80, n) / 4
    columns["sign"] = random.choice(WORDS[alphabet], n)
    columns["seen"] = np.datetime64("2020-01-01", "ns") + random.integers(0, 2000, n).astype("timedelta64[D]")
    frame = (
        pd.DataFrame(columns).mask(random.random((n, len(columns))) < 0.1).assign(ill=random.integers(0, 2, n) * 1.0)
    )
    return frame[random.permutation(frame.columns)]


def text(**dialect):
    return lambda frame, path: frame.to_csv(path, index=False, **dialect)


DIALECTS = {
    "plain.csv": text(),
    "excel.csv": text(encoding="utf-8-sig", lineterminator="\r\n"),
    "quoted.csv": text(quoting=csv.QUOTE_ALL),
    "r.csv": text(na_rep="NA", quoting=csv.QUOTE_NONNUMERIC),
    "mac.csv": text(lineterminator="\r"),
    "western.csv": text(sep=";", decimal=",", encoding="cp1252", date_format="%d.%m.%Y"),
    "cyrillic.csv": text(sep=";", decimal=",", encoding="cp1251"),
    "quoted commas.csv": text(decimal=","),
    "tabs.tsv": text(sep="\t"),
    "unicode.txt": text(sep="\t", encoding="utf-16"),
    "bars.txt": text(sep="|"),
    "spaces.txt": text(sep=" ", na_rep="NA"),
    "book.xlsx": partial(pd.DataFrame.to_excel, index=False, startrow=2, startcol=1),
    "columns.parquet": pd.DataFrame.to_parquet,
    "spss.sav": pyreadstat.write_sav,
    "stata.dta": pyreadstat.write_dta,
    "sas.xpt": pyreadstat.write_xport,
}


@pytest.mark.parametrize("name", DIALECTS)
def test_a_random_table_reads_back_equal(name, tmp_path):
    for seed in range(6):
        frame = random_table(seed, "cyrillic" if name == "cyrillic.csv" else "latin")
        DIALECTS[name](frame, tmp_path / name)
        back = read_table(tmp_path / name).astype({"sign": "str", "seen": "datetime64[ns]"})
        pd.testing.assert_frame_equal(back, frame, check_dtype=False, rtol=1e-15, atol=0, obj=f"seed {seed}")
