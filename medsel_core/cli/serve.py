"""`medsel` on its own: open the dashboard."""

import socket
import threading
import time
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from medsel_core.errors import InputError

_LOOPBACK = "127.0.0.1"
_PACKAGE = Path(__file__).parents[1]


def serve(
    context: typer.Context,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default, the first free one from 8501.")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Which few measurements matter, what rule to use, and how far to trust it. With no command, open the dashboard."""
    if context.invoked_subcommand:
        return
    port = next((each for each in ([port] if port else range(8501, 8601)) if not _answers(each)), None)
    if port is None:
        raise InputError("That port is in use; choose another with --port.")
    if not no_browser:
        threading.Thread(target=_open_when_ready, args=(port,), daemon=True).start()

    from streamlit.web.cli import main as streamlit

    # A wheel carries the app inside the package; a checkout has it beside the package.
    app = (_PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent) / "app.py"
    # Flags outrank STREAMLIT_* variables, which outrank the app's own config.toml.
    flags = [f"--server.address={_LOOPBACK}", f"--server.port={port}", "--browser.gatherUsageStats=false"]
    streamlit(["run", str(app), *flags], prog_name="medsel")


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((_LOOPBACK, port)) == 0


def _open_when_ready(port: int) -> None:
    while not _answers(port):
        time.sleep(0.1)
    webbrowser.open(f"http://{_LOOPBACK}:{port}")
