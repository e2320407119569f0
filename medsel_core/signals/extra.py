"""The libraries that only recordings need."""

import sys
from importlib.util import find_spec

# A bare `pip` may belong to another Python than the one that runs medsel.
_PYTHON = f'"{sys.executable}"' if " " in sys.executable else sys.executable
INSTALL_LINE = f'{_PYTHON} -m pip install edfio "wfdb>=7.4" fsspec'
NEEDED = "Recordings need more libraries; run"


def is_installed() -> bool:
    return all(map(find_spec, ("edfio", "wfdb")))
