"""CSV with a row for each sample and a column for each channel."""

import io
import re
from typing import Any

import numpy as np
import pandas as pd

from medsel_core.arrays import Floats, Ints
from medsel_core.errors import InputError
from medsel_core.signals.options import Options
from medsel_core.signals.recording import Recording, Signal
from medsel_core.text_files import encoding_of, separator_of
from medsel_core.wording import listing, number

_TIME = re.compile(r"(elapsed[\W_]*)?(t|times?|timestamp|seconds|sec|ms)([\W_]+(s|secs?|seconds|ms))?\W*", re.I)
_MILLISECONDS = re.compile(r"(.*[\W_])?ms\W*", re.I)
_LABEL = re.compile(r"label|state|stage", re.I)
_COUNTER = re.compile(r"\W*(sample|index|patient|subject|id|unnamed)([\W_]*(id|no|number|\d+))?\W*", re.I)
_NOT_SIGNALS = _TIME, _LABEL, _COUNTER
_CODE_PAGES = ("cp1252", "cp1251")  # a lone "µV" would pass for a Korean letter
_UNIT = re.compile(r"[\W_]([uµμm]?v)\W*$", re.I)


def open_csv(name: str, content: bytes, options: Options) -> Recording:
    layout = _layout(content)

    def parse(**more: Any) -> pd.DataFrame:
        return pd.read_csv(io.BytesIO(content), **layout, **more)

    head = parse(nrows=1000)
    label = options.label_column or next(filter(_LABEL.fullmatch, head), None)
    if label and label not in head:
        raise InputError(f"{name} has no label column {label}; choose from {listing(head, last='or')}.")
    numbers = [column for column in head if column != label and _is_numbers(head[column])]
    time = next(filter(_TIME.fullmatch, numbers), None)
    channels = tuple(column for column in numbers if not any(role.fullmatch(column) for role in _NOT_SIGNALS))

    def read(index: int) -> Signal:
        channel = channels[index]
        frame = parse(usecols=list(filter(None, [channel, time, label])), dtype={label: "str"} if label else None)
        rate, jumps = _timing(name, time, _floats(frame[time]) if time else np.empty(0), options.rate)
        labels = pd.Categorical(frame[label].str.strip()) if label else None
        unit = _UNIT.search(channel)
        return Signal(_floats(frame[channel]), rate, unit[1] if unit else "", labels, jumps)

    return Recording(channels, read)


def _layout(content: bytes) -> dict[str, Any]:
    encoding = encoding_of(content, _CODE_PAGES) or "utf-8"
    head = content[:20_000].decode(encoding, "ignore").removeprefix("\ufeff")
    first = head.splitlines()[0]
    # Below a lone name, commas are decimal ones.
    separator = separator_of(head, [mark for mark in "\t;," if mark in first] or ";") or ";"
    cells = first.split(separator)
    has_names = not all(re.fullmatch(r"[-+\d.,eE\s]*", cell) for cell in cells)
    return {
        "sep": separator,
        "keep_default_na": False,  # "None" may be a label
        "na_values": ["", "NA", "NaN", "nan"],
        "names": None if has_names else [str(place) for place in range(1, len(cells) + 1)],
        "skip_blank_lines": False,  # a blank line is a missing sample
        "index_col": False,
        "encoding": encoding,
    }


def _floats(column: pd.Series) -> Floats:
    if not pd.api.types.is_numeric_dtype(column):
        column = column.astype("str").str.replace(",", ".")
    return pd.to_numeric(column, errors="coerce").to_numpy(float)


def _is_numbers(column: pd.Series) -> bool:
    return bool(np.isfinite(_floats(column)).sum() >= column.count() / 2)


def _timing(name: str, column: str | None, times: Floats, stated: float | None) -> tuple[float, Ints]:
    """The sampling rate, and the samples at which the clock jumps."""
    steps = np.diff(times) / (1000 if column and _MILLISECONDS.fullmatch(column) else 1)
    usual = np.median(steps[steps > 0]) if (steps > 0).any() else np.inf
    is_jump = (steps < 0) | (steps > 2.5 * usual)  # rounded times make uneven steps
    # Slower steps than this are not seconds, but a count or an unknown unit.
    timed = float(f"{1 / np.nanmean(steps[~is_jump]):.5g}") if usual < 0.25 else None
    if stated and timed and abs(stated / timed - 1) > 0.02:
        raise InputError(
            f"{name} is sampled at {number(timed)} Hz by its column {column}, not at {number(stated)} Hz; "
            "correct the sampling rate or leave it out."
        )
    rate = stated or timed
    if not rate:
        raise InputError(f"{name} does not say its sampling rate; state the rate, or add a column time_s.")
    return rate, np.flatnonzero(is_jump) + 1
