"""Run the benchmarks named, or all, each in its own process, and rewrite their tables in docs/performance.md."""

import pkgutil
import re
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

from benchmarks.harness import table_of

HERE = Path(__file__).parent
PAGE = HERE.parent / "docs" / "performance.md"


def main(names: list[str]) -> None:
    for name in names or [module.name for module in pkgutil.iter_modules([str(HERE)])]:
        if name.startswith("_") or not hasattr(import_module(f"benchmarks.{name}"), "measure"):
            continue
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            section = f"## {name}\n\n{process.submit(table_of, name).result()}\n\n"
        print(section, flush=True)
        before, *after = re.split(rf"^## {name}\n.*?(?=^## |\Z)", PAGE.read_text() + "\n", flags=re.S | re.M)
        PAGE.write_text((before + section + "".join(after)).rstrip() + "\n")


if __name__ == "__main__":
    main(sys.argv[1:])
