"""`medsel` on its own: open the dashboard."""

import errno
import socket
import threading
import time
import webbrowser
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from medsel_core import __version__
from medsel_core.errors import InputError

_LOOPBACK = "127.0.0.1"
_EVERYWHERE = ("0.0.0.0", "::")
_PACKAGE = Path(__file__).parents[1]


def serve(
    context: typer.Context,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default, the first free one from 8501.")
    ] = None,
    host: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Serve other machines, behind an access token.")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Which few measurements matter, what rule to use, and how far to trust it. With no command, open the dashboard."""
    if version:
        print(f"medsel {__version__}")
        raise typer.Exit
    if context.invoked_subcommand:
        return
    from medsel_core.ui.server.token import access_token
    from medsel_core.ui.server.warmup import compile_ahead

    address = host or _LOOPBACK
    port = _free_port(address, [port] if port else range(8501, 9501))
    name = _LOOPBACK if address in _EVERYWHERE else f"[{address}]" if ":" in address else address
    link = f"http://{name}:{port}/"
    token = access_token(required=bool(host))
    if token:
        link += f"?token={quote(token)}"
        others = f" Others use this machine's name in place of {name}." if address in _EVERYWHERE else ""
        print(f"Only this link lets anyone in.{others}")
    print(f"medsel is at {link}\nPress Ctrl+C to stop it.", flush=True)
    compile_ahead()
    if not no_browser:
        threading.Thread(target=_open_when_ready, args=(name.strip("[]"), port, link), daemon=True).start()

    from streamlit.web.cli import main as streamlit

    # A wheel carries the app inside the package; a checkout has it beside the package.
    app = (_PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent) / "app.py"
    # Flags outrank STREAMLIT_* variables, which outrank the app's own config.toml.
    flags = {"server.address": address, "server.port": port, "browser.gatherUsageStats": "false"}
    flags["logger.hideWelcomeMessage"] = "true"  # for 0.0.0.0, that message looks up the public address
    streamlit(["run", str(app), *(f"--{key}={value}" for key, value in flags.items())], prog_name="medsel")


def _free_port(address: str, ports: Iterable[int]) -> int:
    for port in ports:
        try:
            socket.create_server((address, port), family=socket.AF_INET6 if ":" in address else socket.AF_INET).close()
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):  # Windows reserves whole ranges of ports
                raise InputError(f"medsel cannot listen on {address}, port {port}; check --host and --port.") from None
        else:
            return port
    raise InputError("That port is in use or reserved; choose another with --port.")


def _open_when_ready(address: str, port: int, link: str) -> None:
    while True:
        with suppress(OSError), socket.create_connection((address, port)):
            break
        time.sleep(0.1)
    webbrowser.open(link)
