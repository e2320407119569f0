"""EDF and EDF+, through edfio."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from medsel_core.errors import InputError
from medsel_core.signals.recording import Recording, Signal
from medsel_core.text_files import decoded

_PROMISED_RECORDS = slice(236, 244)  # of the header; edfio replaces the count with the one that it finds
_ANNOTATION_TEXT = re.compile(rb"(?<=\x14)[^\x14\x00]+")


def open_edf(name: str, content: bytes) -> Recording:
    import edfio

    edf = edfio.read_edf(content, header_encoding="latin-1")  # for "µV"
    if edf.num_data_records < int(content[_PROMISED_RECORDS]):
        raise InputError(f"{name} is cut short, as it holds less than its header says; copy or export it again.")
    _recode_annotations(edf)
    if edf.reserved.startswith("EDF+D") and not edf.is_continuous:
        raise InputError(f"{name} was recorded with interruptions (EDF+D); export each continuous part on its own.")

    def read(index: int) -> Signal:
        signal = edf.signals[index]
        if not _is_calibrated(signal):
            raise InputError(
                f"Channel {signal.label} of {name} is not calibrated: its physical or digital range is empty or not a "
                "number, so its voltages are unknown; export it again, or choose another channel."
            )
        values, rate = signal.data, signal.sampling_frequency
        return Signal(values, rate, signal.physical_dimension, _labels(edf.annotations, len(values), rate))

    return Recording(edf.labels, read)


def _is_calibrated(signal: Any) -> bool:
    """Otherwise edfio gives the converter's counts, as if they were in the stated unit."""
    try:
        return bool(abs(signal.physical_max - signal.physical_min) > 0 and signal.digital_max != signal.digital_min)
    except ValueError:
        return False


def _recode_annotations(edf: Any) -> None:
    """edfio takes them for UTF-8, as the standard asks, but recorders also write their own code page.

    UTF-8 is longer, so the records grow. edfio has no public way to say so.
    """
    for signal in edf._annotation_signals:
        written = signal.digital.tobytes()
        if written.isascii():
            continue
        _, encoding = decoded(b" ".join(_ANNOTATION_TEXT.findall(written)))
        records = signal.digital.reshape(edf.num_data_records, -1)
        recoded = np.array([record.tobytes().decode(encoding).encode() for record in records], "S")
        samples = recoded.itemsize // 2 + 1
        signal._digital = recoded.astype(f"S{2 * samples}").view(records.dtype)
        signal._sampling_frequency *= samples / signal.samples_per_data_record
        signal._set_samples_per_data_record(samples)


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
