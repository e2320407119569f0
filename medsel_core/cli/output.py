"""Results go to standard output and progress to standard error. Users' text is never read as markup."""

import json
import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TYPE_CHECKING, Any, TypeVar

from rich import box
from rich.console import Console
from rich.progress import Progress
from rich.table import Table

from medsel_core.cli.workers import workers
from medsel_core.progress import Monitor, watched_by

if TYPE_CHECKING:
    import pandas as pd

Value = TypeVar("Value")


def printable(text: object) -> str:
    """Without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", str(text))


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def print_lines(lines: Iterable[str]) -> None:
    print(*map(printable, lines), sep="\n", end="\n\n")


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"Note: {printable(note)}")


def print_table(frame: "pd.DataFrame") -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for name in frame.columns:
        table.add_column(printable(name), overflow="fold")
    for row in frame.itertuples(index=False):
        table.add_row(*map(printable, row))
    console = Console(markup=False, emoji=False, highlight=False)
    console.width = console.width if console.is_terminal else 200
    console.print(table, "")


def with_progress(doing: str, work: Callable[[], Value], scheduler: str | None = None) -> Value:
    """Run `work` under a progress bar. Ctrl+C stops it."""
    monitor, console = Monitor(), Console(stderr=True)

    def watched() -> Value:
        with watched_by(monitor), workers(scheduler):
            return work()

    with (
        ThreadPoolExecutor(1) as pool,
        Progress(console=console, transient=True, disable=not console.is_terminal) as bar,
    ):
        future, task = pool.submit(watched), bar.add_task(doing, total=1)
        try:
            while wait([future], timeout=0.1).not_done:
                bar.update(task, completed=monitor.fraction)
        finally:
            monitor.stop.set()
        return future.result()
