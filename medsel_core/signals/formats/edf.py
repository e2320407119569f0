"""EDF and EDF+, through edfio."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from medsel_core.errors import InputError
from medsel_core.signals.recording import Recording, Signal


def open_edf(name: str, content: bytes) -> Recording:
    import edfio

    edf = edfio.read_edf(content, header_encoding="latin-1")  # for "µV"
    if edf.reserved.startswith("EDF+D") and not edf.is_continuous:
        raise InputError(f"{name} was recorded with interruptions (EDF+D); export each continuous part on its own.")

    def read(index: int) -> Signal:
        signal = edf.signals[index]
        values, rate = signal.data, signal.sampling_frequency
        return Signal(values, rate, signal.physical_dimension, _labels(edf.annotations, len(values), rate))

    return Recording(edf.labels, read)


def _labels(annotations: Sequence[Any], samples: int, rate: float) -> pd.Categorical | None:
    spans = [(each.onset, each.onset + each.duration, each.text) for each in annotations if each.duration]
    if not spans and len({each.text for each in annotations}) > 1:  # marks of a change of state
        ends = [each.onset for each in annotations[1:]] + [samples / rate]
        spans = [(each.onset, end, each.text) for each, end in zip(annotations, ends, strict=True)]
    if not spans:
        return None
    code_of = {text: code for code, text in enumerate(dict.fromkeys(text for *_, text in spans))}
    codes = np.full(samples, -1, np.int32)
    for start, end, text in sorted(spans, key=lambda span: span[0] - span[1]):  # the shorter one wins an overlap
        codes[max(round(start * rate), 0) : max(round(end * rate), 0)] = code_of[text]
    return pd.Categorical.from_codes(codes, list(code_of))
