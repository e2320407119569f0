"""Run the benchmarks named, or all, each in its own process, and rewrite their tables in docs/performance.md."""

import pkgutil
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

HERE = Path(__file__).parent
PAGE = HERE.parent / "docs" / "performance.md"


def main(names: list[str]) -> None:
    for name in names or [module.name for module in pkgutil.iter_modules([str(HERE)])]:
        if name.startswith("_") or not hasattr(import_module(f"benchmarks.{name}"), "measure"):
            continue
        table = subprocess.check_output([sys.executable, "-m", "benchmarks.harness", name], encoding="utf-8")
        section = f"## {name}\n\n{table}\n"
        print(section, flush=True)
        before, *after = re.split(rf"^## {name}\n.*?(?=^## |\Z)", PAGE.read_text() + "\n", flags=re.S | re.M)
        PAGE.write_text((before + section + "".join(after)).rstrip() + "\n")


if __name__ == "__main__":
    main(sys.argv[1:])
