"""Run a reader in a process of its own.

A few kilobytes of a packed format can unfold to gigabytes, and native readers then abort or hold Python's lock for
minutes. Apart, they can be watched and ended, and take nobody with them.
"""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any

from medsel_core.data.cells import limits
from medsel_core.errors import InputError

_SECONDS_BETWEEN_LOOKS = 0.01


class Unreadable(Exception):
    """A reader failed. The message is a cause that quotes nothing of the file, or empty if none is known."""


def run_apart[Result](reader: Callable[..., Result], *arguments: Any) -> Result:
    pipe = subprocess.PIPE
    command = [sys.executable, "-P", "-c", f"from {__name__} import answer; answer()"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
    process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment)
    with process, ThreadPoolExecutor(1) as thread:
        exchange = thread.submit(process.communicate, pickle.dumps((reader, arguments)))
        try:
            _watch(process.pid, exchange)
        finally:
            process.kill()
    output, complaints = exchange.result()
    if process.returncode:
        raise limits.too_much_memory() if b"alloc" in complaints else Unreadable()
    result = pickle.loads(output)
    if isinstance(result, Exception):
        raise result
    return result


def _watch(pid: int, exchange: Any) -> None:
    import psutil

    deadline = time.monotonic() + limits.READER_SECONDS
    while wait([exchange], _SECONDS_BETWEEN_LOOKS).not_done:
        if time.monotonic() > deadline:
            raise InputError(f"Reading took more than {limits.READER_SECONDS} s; save the table alone, as CSV.")
        with suppress(psutil.NoSuchProcess):
            reader = psutil.Process(pid)
            # On Windows, a virtual environment's Python starts the real one as its child.
            family = [reader, *reader.children()] if sys.platform == "win32" else [reader]
            if sum(each.memory_info().rss for each in family) > limits.READER_MEGABYTES * 2**20:
                raise limits.too_much_memory()


def answer() -> None:
    """The reader's side."""
    reader, arguments = pickle.load(sys.stdin.buffer)
    try:
        result = reader(*arguments)
    except (InputError, Unreadable, ImportError) as error:
        result = error
    except MemoryError:
        result = limits.too_much_memory()
    except Exception as error:  # the library's own message may quote a patient's row
        result = limits.too_much_memory() if "limit exceeded" in str(error) else Unreadable()
    pickle.dump(result, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
