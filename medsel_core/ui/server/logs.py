"""Keep patients' values out of the console: the message of an exception or a warning may quote one."""

import logging
import traceback
import warnings
from typing import Any


def hide_messages() -> None:
    """Log where an exception or a warning arose and its type, and never its text."""
    make_record = logging.getLogRecordFactory()

    def without_message(*args: Any, **kwargs: Any) -> logging.LogRecord:
        record = make_record(*args, **kwargs)
        if record.exc_info and (error := record.exc_info[1]):
            frames = "".join(traceback.format_tb(error.__traceback__))
            record.msg, record.args, record.exc_info = f"{type(error).__name__} (message withheld)\n{frames}", (), None
        return record

    logging.setLogRecordFactory(without_message)
    warnings.formatwarning = lambda message, category, filename, lineno, line=None: (
        f"{filename}:{lineno}: {category.__name__} (message withheld)\n"
    )
