"""Default settings on the nine reference cohorts, against peers on the same folds (`../shared/check_quality.py`).
Figures are means over the cohorts. The defaults were chosen with these cohorts in view, so expect a little less on
others. Size is measurements, or conditions for the rules. The peer is the lasso, or a tuned CART tree for the rules."""

import re
import subprocess
import sys
from collections.abc import Iterator

from benchmarks.harness import SHARED, Row


def measure() -> Iterator[Row]:
    printed = subprocess.run(
        [sys.executable, SHARED.parent / "check_quality.py"], capture_output=True, text=True
    ).stdout
    for method, verdict, figures in re.findall(r"^(\w+) (meets|MISSES) its target: (.*)$", printed, re.M):
        parts = [part for part in re.findall(r"(\w[\w ]*) ([\d.]+) \((\S+) ([\d.]+)\)", figures) if float(part[3])]
        measured = ", ".join(f"{name} {value}" for name, value, _, _ in parts)
        target = ", ".join(f"{'≥' if sign == '>=' else '≤'} {limit}" for _, _, sign, limit in parts)
        yield Row(method, measured, target, verdict == "meets")
