"""A button that saves a file. The file is made on the click, by the route in `ui/routes.py`."""

import hashlib
from collections.abc import Callable
from typing import Any

import streamlit as st

from medsel_core.ui.state.study import Download
from medsel_core.ui.state.workspace import study, this_tab


def offer(label: str, make: Callable[[], bytes], file_name: str, **options: Any) -> None:
    """`file_name` must be unique on the page. The study holds `make`, so that the download ends with the data."""
    current = study()
    key = hashlib.sha256(f"{current.identity}/{this_tab()}/{file_name}".encode()).hexdigest()[:32]
    current.hold(key, Download(file_name, make))
    options.setdefault("icon", ":material/download:")
    st.link_button(label, f"/download/{key}", **options)
