"""Tell numbers, categories, dates, free text and identifiers apart."""

import re

import numpy as np
import pandas as pd

from medsel_core.data.table import Kind

MOST_LEVELS = 30
_PERSON = r"patient|pat|pt|subject|subj|participant|person|record|study|case"
PATIENT_NAME = re.compile(rf"(({_PERSON})[\W_]*(id|no|nr|number|code)|patient|subject|participant|id|pid|mrn)\W*", re.I)
_IDENTIFIER_NAME = re.compile(r"(^|[\W_])(id|mrn|ssn|name|surname|phone|email|address)($|[\W_])|^(no|nr|#|№)\.?$", re.I)


def kind_of(name: str, column: pd.Series) -> Kind:
    values = column.dropna()
    distinct = values.nunique()
    if pd.api.types.is_datetime64_any_dtype(column):
        return "date"
    if distinct > 2 and (
        PATIENT_NAME.fullmatch(name) or (_IDENTIFIER_NAME.search(name) and distinct > len(values) / 2)
    ):
        return "identifier"
    if pd.api.types.is_float_dtype(column):
        return "identifier" if _is_running_number(values.to_numpy()) else "number"
    if distinct <= MOST_LEVELS and (distinct < 8 or distinct <= len(values) / 2):
        return "category"
    if pd.to_datetime(values.head(50), errors="coerce", format="mixed", utc=True).notna().all():
        return "date"
    return "text" if values.str.contains(" ").mean() > 0.5 else "identifier"


def _is_running_number(values: np.ndarray) -> bool:
    if len(values) < 10 or (values % 1).any():
        return False
    return bool((np.diff(np.sort(values)) == 1).all() or (len(values) >= 20 and (np.diff(values) > 0).all()))
