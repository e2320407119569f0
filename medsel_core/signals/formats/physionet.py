"""WFDB records, through wfdb.

wfdb opens whatever address it is given. It is only ever given one that is made here, of a folder in memory, so it
reaches neither the network nor the disk.
"""

import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import numpy as np

from medsel_core.errors import InputError
from medsel_core.signals.recording import Recording, Signal

_HEADER = "record.hea"
_FRAMES_AT_ONCE = 1_000_000  # wfdb unpacks every channel of the frames that it reads


def open_wfdb(name: str, content: bytes, find: Callable[[str], bytes | None]) -> Recording:
    import wfdb

    with _in_memory({_HEADER: content}) as address:
        header = wfdb.read_header(address)
    if isinstance(header, wfdb.MultiSegmentHeader):
        raise InputError(f"{name} only lists segments; open the segments themselves, as recordings of one patient.")

    def read(index: int) -> Signal:
        channel, files = header.signals[index], {_HEADER: content}
        if channel.adc_gain is None:  # wfdb would assume 200
            raise InputError(
                f"Channel {channel.name or index + 1} of {name} is not calibrated: its gain is 0 or absent, so its "
                "voltages are unknown; write the gain into the header, or choose another channel."
            )
        # Where the header omits the length, wfdb takes it from the first signal file.
        for file in {channel.file_name, (channel if header.n_frames else header.signals[0]).file_name}:
            samples = find(file)
            if samples is None:
                raise InputError(f"{name} has no signal file; add {file} beside it.")
            files[file] = samples
        starts = range(0, header.n_frames or 1, _FRAMES_AT_ONCE)
        with _in_memory(files) as address:
            parts = [
                wfdb.read_record(address, layout="expanded", channels=[index], start=start, stop=stop, resolution=32)
                for start, stop in zip(starts, [*starts[1:], None], strict=True)
            ]
        values = np.concatenate([part.signals.values[0] for part in parts])
        return Signal(values, header.fs * channel.samples_per_frame, channel.units or "")

    return Recording(tuple(each.name or str(number) for number, each in enumerate(header.signals, 1)), read)


@contextmanager
def _in_memory(files: Mapping[str, bytes]) -> Iterator[str]:
    """Yields the address of the header."""
    import fsspec

    memory, folder = fsspec.filesystem("memory"), f"memory://{secrets.token_hex(16)}"
    for name, content in files.items():
        memory.pipe_file(f"{folder}/{name}", content)
    try:
        yield f"{folder}/{_HEADER}"
    finally:
        for name in files:
            memory.rm_file(f"{folder}/{name}")
