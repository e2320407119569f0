"""What every benchmark shares. A benchmark is a module here whose `measure()` yields rows."""

import inspect
import json
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared" / "data"


@dataclass(frozen=True)
class Row:
    what: str
    measured: str
    target: str = ""
    met: bool | None = None


def seconds(work: Callable[[], Any], runs: int = 3, warm: bool = True) -> float:
    """The median of `runs`, after one run that is not timed."""
    times = []
    for _ in range(runs + warm):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times[warm:])


def command(*arguments: object, checkout: Path = ROOT) -> bytes:
    """With Python's bytecode kept, as it is in an installed package."""
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    line = [sys.executable, "-m", "medsel_core", *map(str, arguments)]
    return subprocess.run(line, cwd=checkout, env=env, check=True, capture_output=True).stdout


def in_own_environment(requirement: str, script: str, task: Any) -> Any:
    """For a peer that pins an old NumPy or pandas. The script reads its task, and prints its answer last, as JSON."""
    line = [sys.executable, "-m", "uv", "run", "--no-project", "--isolated", "--python", "3.11", "--with", requirement]
    printed = subprocess.check_output([*line, "python", "-c", script], input=json.dumps(task), text=True)
    return json.loads(printed.splitlines()[-1])


def duration(value: float) -> str:
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def timed(what: str, **ways: Callable[[], Any] | None) -> Row:
    """One run of each way to do the same thing."""
    return Row(what, "; ".join(f"{way} {duration(seconds(work, 1, False))}" for way, work in ways.items() if work))


def within(what: str, taken: float, limit: float) -> Row:
    return Row(what, duration(taken), f"≤ {duration(limit)}", taken <= limit)


def faster(what: str, ours: float, peer_name: str, peer: float, times: float) -> Row:
    measured = f"{duration(ours)}; {peer_name} {duration(peer)}: {peer / ours:,.0f}×"
    return Row(what, measured, f"≥ {times:g}×", peer / ours >= times)


def peak_memory(what: str, limit_mb: float) -> Row:
    """Of this whole process so far, imports included. Each benchmark has a process of its own."""
    used = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return Row(what, f"{used:,.0f} MB", f"≤ {limit_mb:,.0f} MB", used <= limit_mb)


def against_peers(kind: str) -> Iterator[Row]:
    """The verdicts of the reference data's own check, for `timed` outcomes or several `classes`."""
    check = [sys.executable, SHARED.parent / "check_outcomes.py", kind]
    printed = subprocess.run(check, capture_output=True, text=True).stdout
    pattern = rf"^{kind} (\w+) (\w+) its target: AUC (\S+) \(>= (\S+)\), size (\S+) \(<= (\S+)\)"
    for method, verdict, auc, least, size, most in re.findall(pattern, printed, re.M):
        what = f"{method}, against {'a tuned CART tree' if method == 'rules' else 'the lasso'}"
        yield Row(what, f"AUC {auc}, size {size}", f"≥ {least}, ≤ {most}", verdict == "meets")


def reference_cohort(name: str) -> Any:
    """With the roles that the reference data's manifest gives it."""
    from medsel_core.data.cohort.building import build_cohort
    from medsel_core.data.cohort.roles import Roles
    from medsel_core.data.reading import open_file

    entry = json.loads((SHARED / "manifest.json").read_text())[name]
    roles = Roles(entry["target"], str(entry["positive"]), patient=entry["id"], ignore=tuple(entry["drop"]))
    return build_cohort(open_file(SHARED / entry["path"]), roles)


@contextmanager
def visitor() -> Iterator[Any]:
    """A real server and Chromium."""
    from tests.browsing import Visitor, chromium, serving

    with tempfile.TemporaryDirectory() as folder, serving(Path(folder) / "log") as address, chromium() as browser:
        yield Visitor(browser, address)


_WATCH = """selector => { window.medselTimes = new Promise((resolve, reject) => {
    const one = css => document.querySelector(css), times = {};
    const read = () => [...document.querySelectorAll(selector)].map(each => each.innerHTML).join();
    const before = read();
    document.addEventListener('keyup', () => { times.start = performance.now() }, {capture: true, once: true});
    setTimeout(() => reject('nothing was redrawn'), 60000);
    const look = () => {
        const taken = performance.now() - times.start;
        if (times.start && !times.drawn && read() && read() !== before) times.drawn = taken;
        const validated = /[0-9]/.test(one('[data-testid=stMetricValue]')?.innerText ?? '');
        if (times.drawn && validated && !one('[data-stale=true]')) resolve({drawn: times.drawn, done: taken});
        else requestAnimationFrame(look);
    };
    look();
})}"""


def slider_seconds(user: Any, label: str, watched: str, key: str = "PageUp", moves: int = 5) -> tuple[float, float]:
    """Median time from letting go of a slider until the elements `watched` (CSS) change, and until validation shows.

    Every move must reach a new value, and change what is watched.
    """
    times = []
    for _ in range(moves):
        user.settle().page.evaluate(_WATCH, watched)
        user.page.get_by_role("slider", name=label).first.press(key)
        times.append(user.page.evaluate("() => window.medselTimes"))
    return statistics.median(t["drawn"] for t in times) / 1000, statistics.median(t["done"] for t in times) / 1000


def table_of(name: str) -> str:
    """A benchmark's docstring, which states its method, and its rows, as Markdown."""
    module = import_module(f"benchmarks.{name}")
    marks = {True: "met", False: "**missed**", None: ""}
    with redirect_stdout(sys.stderr):  # peers print their progress
        rows = [f"| {row.what} | {row.measured} | {row.target} | {marks[row.met]} |" for row in module.measure()]
    return "\n".join([inspect.getdoc(module) or "", "", "| What | Measured | Target | |", "|---|---|---|---|", *rows])


if __name__ == "__main__":  # try one benchmark without touching the docs
    print(table_of(sys.argv[1]))
