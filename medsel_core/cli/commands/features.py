"""`medsel features`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from medsel_core.cli.options import Changes
from medsel_core.errors import InputError
from medsel_core.wording import plural

_EACH = "Give it once for all recordings, or once for each, in their order."


def features(
    kind: Annotated[Literal["ecg", "eeg"], Argument(metavar="ecg|eeg", help="P waves by minute, or EEG by epoch.")],
    files: Annotated[list[Path], Argument(metavar="FILE...", help="EDF, WFDB or CSV recordings.")],
    destination: Annotated[Path, Option("--output", metavar="OUT.csv", help="The table to write.")],
    channel: Annotated[str | None, Option(metavar="NAME", help="By default, each file's first.")] = None,
    rate: Annotated[float | None, Option(metavar="HZ", help="Of CSV files that have no time column.")] = None,
    label: Annotated[list[str] | None, Option(metavar="TEXT", help=f"Replaces a file's labels. {_EACH}")] = None,
    patient: Annotated[list[str] | None, Option(metavar="TEXT", help=f"By default, the file's name. {_EACH}")] = None,
    changes: Changes = None,
) -> None:
    """Turn recordings into a table, with a row for each window."""
    from medsel_core.cli import output
    from medsel_core.render.tables import csv_bytes
    from medsel_core.settings import assignments, resolve
    from medsel_core.signals import extra
    from medsel_core.signals.columns import LABEL, PATIENT
    from medsel_core.signals.measuring import measure
    from medsel_core.signals.options import Options
    from medsel_core.signals.sources import on_disk
    from medsel_core.signals.table import cautions, headline, windows_table
    from medsel_core.storage.files import check_destination, write_new
    from medsel_core.views.blocks import Caution, Lead, Note

    if not extra.is_installed():
        raise InputError(f"{extra.NEEDED} {extra.INSTALL_LINE}")
    files = [found for pattern in files for found in _matching(pattern)]
    # A header names further files, which are inputs too.
    if destination.suffix.lower() != ".csv":
        raise InputError(f"{destination} is not a CSV file; give --output a name that ends in .csv.")
    check_destination(destination, files)
    options = Options(**resolve(Options, {"channel": channel, "rate": rate} | assignments(changes or [])))
    sources = on_disk(files)
    names = [source.name for source in sources]
    labels, patients = _for_each(names, label, "--label"), _for_each(names, patient, "--patient")

    batch = output.with_progress("Measuring", lambda: measure(kind, sources, options))
    for problem in batch.problems:
        print(output.printable(problem), file=sys.stderr)
    if not batch.recordings:
        sys.exit(2)
    table = windows_table(batch, labels, patients)
    write_new(destination, csv_bytes(table), files)
    wrote = f"Wrote {plural(len(table), 'row')} to {destination}."
    advice = Note(f"Analyse it with --outcome {LABEL} --patient {PATIENT}")
    output.print_blocks([Lead(headline(batch, table)), wrote, *map(Caution, cautions(batch, table)), advice])


def _matching(pattern: Path) -> list[Path]:
    """Windows leaves `*.edf` to the program."""
    return [pattern] if pattern.exists() else sorted(pattern.parent.glob(pattern.name)) or [pattern]


def _for_each(names: list[str], values: list[str] | None, option: str) -> dict[str, str]:
    if not values:
        return {}
    if len(values) not in (1, len(names)):
        recordings = plural(len(names), "recording")
        raise InputError(f"{option} is given {len(values)} times for {recordings}; give it once, or once for each.")
    return dict(zip(names, values * len(names), strict=False))
