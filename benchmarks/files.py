"""Simulated CSV files: measurements to two places, with 2% gaps and a word in every tenth column. A time covers
reading from disk, typing and cleaning. Memory is the peak of a new process beyond its imports. Each unfit file is
opened in a new process under a 2 GB cap on its data, timed from the call; its memory is the larger of that process's
and its reader's. medsel is slower than pandas because it first reads every cell as text, which is how it sees
titles, ragged rows and stray words; pandas parses straight to numbers."""

import io
import json
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Row, duration, seconds, within

_ALONE = """import json, re, resource, sys, time
resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
from medsel_core import InputError, read_table
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024
before, start, refused = peak(), time.perf_counter(), False
try:
    read_table(sys.argv[1])
except InputError:
    refused = True
reader = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
print(json.dumps([time.perf_counter() - start, max(peak() - before, reader), refused]))"""


def _alone(path: Path) -> tuple[float, float, bool]:
    """Seconds, megabytes, and whether the file was refused."""
    return json.loads(subprocess.check_output([sys.executable, "-c", _ALONE, path]))


def _simulated(path: Path, rows: int, columns: int) -> Path:
    random = np.random.default_rng(0)
    values = random.normal(50, 10, (rows, columns)).round(2)
    frame = pd.DataFrame(np.where(random.random(values.shape) < 0.02, np.nan, values))
    words = pd.DataFrame(random.choice(["yes", "no", "unknown"], (rows, columns // 10)), columns=frame.columns[::10])
    pd.concat([frame.drop(columns=words.columns), words], axis=1).add_prefix("x").to_csv(path, index=False)
    return path


def _unfit_files() -> Iterator[tuple[str, str, bytes]]:
    import pyarrow as pa
    from openpyxl import Workbook
    from pyarrow.parquet import write_table

    yield "2,000,000 rows", "csv", b"a,b\n" + b"1,2\n" * 2_000_000
    yield "30,000 columns", "csv", (b"1," * 30_000 + b"\n") * 100
    yield "40,000,000 cells", "csv", (b"1," * 100 + b"\n") * 400_000
    book, content = Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1000000"] = 1
    book.save(content)
    yield "a workbook with one far-off cell", "xlsx", content.getvalue()
    yield "a workbook cut short", "xlsx", content.getvalue()[:2000]
    yield "a workbook named as CSV", "csv", content.getvalue()
    book, stray = Workbook(), io.BytesIO()
    book.active["A1"] = book.active["X999000"] = 1
    book.save(stray)
    yield "a workbook with a stray value in X999000", "xlsx", stray.getvalue()
    texts, packed = pa.DictionaryArray.from_arrays(np.zeros(200_000, "int32"), ["x" * 10_000]), io.BytesIO()
    write_table(pa.table({"note": texts}), packed, store_schema=False)
    yield "Parquet with one 10 kB text in 200,000 rows", "parquet", packed.getvalue()
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive, archive.open("padding", "w") as part:
        for _ in range(500):
            part.write(bytes(2**20))
    yield "a workbook that unpacks to 500 MB", "xlsx", content.getvalue()


def measure() -> Iterator[Row]:
    from medsel_core import read_table

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        tall, half = _simulated(folder / "tall.csv", 100_000, 50), _simulated(folder / "half.csv", 50_000, 50)
        ours, plain = seconds(lambda: read_table(tall)), seconds(lambda: pd.read_csv(tall))
        yield within("100,000 × 50, read and typed", ours, 2)
        ratio = ours / plain
        yield Row("The same, against `pandas.read_csv`", f"{ratio:.1f}× its {duration(plain)}", "≤ 5×", ratio <= 5)
        wide = _simulated(folder / "wide.csv", 100, 20_000)
        yield within("100 × 20,000, read and typed", seconds(lambda: read_table(wide), runs=1, warm=False), 3)

        growth = ours / seconds(lambda: read_table(half))
        yield Row("Time for twice the rows", f"{growth:.1f}×", "≤ 2.5×", growth <= 2.5)
        header, body = tall.read_bytes().split(b"\n", 1)
        (tenfold := folder / "tenfold.csv").write_bytes(header + b"\n" + body * 10)
        growth = seconds(lambda: read_table(tenfold), runs=2, warm=False) / ours
        yield Row("Time for ten times the rows", f"{growth:.1f}×", "≤ 12.5×", growth <= 12.5)
        small, large = _alone(half)[1], _alone(tall)[1]
        yield Row("Memory for twice the rows", f"{small:,.0f} MB to {large:,.0f} MB", "≤ 2.5×", large <= 2.5 * small)

        for what, extension, content in _unfit_files():
            (path := folder / f"unfit.{extension}").write_bytes(content)
            taken, megabytes, refused = _alone(path)
            found = f"{duration(taken)}, {megabytes:,.0f} MB" if refused else "opened"
            yield Row(f"Refusal of {what}", found, "≤ 2 s, 1 GB", refused and taken <= 2 and megabytes <= 1000)
