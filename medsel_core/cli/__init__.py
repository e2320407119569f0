"""The `medsel` command. Each command imports what it needs as it runs, so that `--help` is instant."""

import atexit
import gc
import signal
import sys

import typer

from medsel_core.cli import serve
from medsel_core.cli.commands import (
    compare,
    effect,
    features,
    frontier,
    inspect,
    manuscript,
    markers,
    predict,
    regress,
    run,
    sample_size,
    sweep,
)
from medsel_core.errors import InputError
from medsel_core.progress import keep_blas_serial

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.callback(invoke_without_command=True)(serve.serve)
for command in (
    inspect.inspect,
    markers.markers,
    run.run,
    regress.regress,
    sample_size.sample_size,
    compare.compare,
    frontier.frontier,
    sweep.sweep,
    effect.effect,
    predict.predict,
    manuscript.manuscript,
    features.features,
):
    app.command()(command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):  # redirected on Windows, they would get a code page without − or ≥
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a file being written is cleared away
    keep_blas_serial()
    # The libraries' own objects never become garbage; looking them over took a quarter of a short command.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        app(windows_expand_args=False)  # * is a level or a column here
    except InputError as error:
        from medsel_core.cli.answers import as_flags
        from medsel_core.cli.output import printable

        for line in (error, *as_flags(getattr(error, "answers", ()))):
            print(printable(line), file=sys.stderr)
        sys.exit(2)
