"""Whole commands on the simulated tables of `interfaces`, one run each, with kernels compiled. The release runs on the
same Python and libraries, and its Compare lacks the points score. It is the checkout or the commit that
`MEDSEL_RELEASE` names, or else cd9f04a."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import ROOT, Row, command, faster, seconds
from benchmarks.interfaces import ROLES, write_table


def _checkout(release: str, folder: Path) -> Path:
    if Path(release).is_dir():
        return Path(release).resolve()
    subprocess.run(["git", "archive", "--output", folder / "release.tar", release], cwd=ROOT, check=True)
    shutil.unpack_archive(folder / "release.tar", folder / "release")
    return folder / "release"


def _run(checkout: Path, *arguments: object) -> tuple[float, dict[str, float]]:
    """The time, and each method's validated AUC."""
    printed = []
    taken = seconds(lambda: printed.append(command(*arguments, *ROLES, "--json", checkout=checkout)), 1, False)
    summary = json.loads(printed[0])
    return taken, {each["method"]: each["validated"]["auc"] for each in summary.get("methods", [summary])}


def _against_release(release: Path, small: Path, long: Path) -> Iterator[Row]:
    for checkout in (ROOT, release):
        _run(checkout, "compare", small)
    for title, words, times in (("Compare", ["compare"], 4), ("Genetic selection", ["run", "genetic"], 5)):
        (ours, now), (theirs, before) = (_run(checkout, *words, long) for checkout in (ROOT, release))
        yield faster(f"{title}, 10,000 × 30", ours, "the release", theirs, times)
        changes = {name: now[name] - area for name, area in before.items()}
        listed = "; ".join(f"{name} {change:+.4f}" for name, change in changes.items())
        yield Row(f"{title}: change in validated AUC", listed, "≥ −0.003", min(changes.values()) >= -0.003)


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        small, long = write_table(folder / "small.csv", 300, 12), write_table(folder / "long.csv", 10_000, 30)
        yield from _against_release(_checkout(os.environ.get("MEDSEL_RELEASE", "cd9f04a"), folder), small, long)
