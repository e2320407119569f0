"""Results go to standard output and progress to standard error. Users' text is never read as markup."""

import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from rich.console import Console
from rich.progress import Progress

from medsel_core.cli.workers import workers
from medsel_core.progress import Monitor, watched_by
from medsel_core.render.terminal import print_blocks, print_lines, printable

__all__ = ["print_blocks", "print_json", "print_lines", "printable", "with_progress"]


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def with_progress[Value](doing: str, work: Callable[[], Value], scheduler: str | None = None) -> Value:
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
