"""One reader for each format."""

from pathlib import PurePath

from medsel_core.errors import InputError
from medsel_core.signals.formats.delimited import open_csv
from medsel_core.signals.formats.edf import open_edf
from medsel_core.signals.formats.physionet import open_wfdb
from medsel_core.signals.options import Options
from medsel_core.signals.recording import Recording
from medsel_core.signals.sources import Source


def open_recording(source: Source, options: Options) -> Recording:
    content, path = source.content, PurePath(source.name)
    match path.suffix.lower():
        case ".edf":
            return open_edf(source.name, content)
        case ".hea":
            return open_wfdb(source.name, content, source.find)
        case ".csv" | ".tsv" | ".txt":
            return open_csv(source.name, content, options)
        case ".dat":
            raise InputError(f"{source.name} has no header file; add {path.stem}.hea beside it.")
    raise InputError(f"{source.name} is not a recording; use EDF, WFDB (.hea with .dat) or CSV.")
