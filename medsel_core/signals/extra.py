"""The libraries that only recordings need."""

from importlib.util import find_spec

INSTALL_LINE = 'pip install ".[signals]"'
NEEDED = "Recordings need two more libraries; in medsel's folder, run"


def is_installed() -> bool:
    return all(map(find_spec, ("edfio", "wfdb")))
