"""SPSS, Stata and SAS files, through pyreadstat."""

import io
import re
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np

from medsel_core.data.cells import limits
from medsel_core.data.cells.binary.apart import Unreadable
from medsel_core.text_files import decoded

READERS = {"sav": "read_sav", "zsav": "read_sav", "dta": "read_dta", "sas7bdat": "read_sas7bdat", "xpt": "read_xport"}
WITHOUT_ENCODING = ("dta", "xpt")
_BYTE_FOR_BYTE = "ISO-8859-1"
_XPORT_RECORD = 80
# Formats of dates that pyreadstat does not know by itself.
_DATE = re.compile(r"%-?t?d.*|(MONYY|MOYR|QYR|WKYR|WORDDAT[EX]|JULIAN|NLDATE|EURDF(DD|DE|MY)|YY(MM|MON|Q)[A-Z]?)[\d.]*")
_DATE_AND_TIME = re.compile(r"%-?t[cC].*[DYy].*|%-t[cC]|(NLDATM|EURDFDT|[BE]8601DZ)[\d.]*")
_MONTHS_IN = {"%tm": 1, "%tq": 3, "%th": 6}  # Stata counts these periods from 1960


@dataclass
class Variable:
    name: str
    values: np.ndarray  # floats, dates, or else objects; what the file declares missing is a gap
    label: str
    value_labels: dict[Any, str]
    measure: str
    missing_codes: list[Any]
    declared_missing: int  # how many values


def read_variables(extension: str, content: bytes, encoding: str | None) -> tuple[list[Variable], str | None]:
    """With the encoding of the text, whether chosen, declared or detected."""
    import pyreadstat

    if extension == "xpt" and len(content) % _XPORT_RECORD:  # the format has no row count to check
        raise Unreadable
    is_declared = encoding is None and extension not in WITHOUT_ENCODING

    def read(**options: Any) -> tuple[dict[str, list[Any]], Any]:
        reader = getattr(pyreadstat, READERS[extension])
        given = None if is_declared else _BYTE_FOR_BYTE
        try:
            return reader(io.BytesIO(content), encoding=given, output_format="dict", **options)
        except (UnicodeError, pyreadstat.ReadstatError) as error:
            if isinstance(error, UnicodeError) or "encoding" in str(error):
                raise Unreadable("its text is not in the encoding that it declares (name the true one)") from None
            raise

    _, about = read(metadataonly=True)
    limits.check_shape(about.number_rows or 0, about.number_columns)
    formats = set(filter(None, about.original_variable_types.values()))
    options = {
        "row_limit": limits.ROWS + 1,
        "extra_date_formats": _format_names(formats, _DATE),
        "extra_datetime_formats": _format_names(formats, _DATE_AND_TIME),
    }
    columns, about = read(**options) if extension == "xpt" else read(**options, user_missing=True)
    limits.check_text(sum(len(value) for name in _texts(about) for value in columns[name] if value))
    variables = [_variable(name, columns.pop(name), about) for name in list(columns)]
    return variables, about.file_encoding if is_declared else _decode(variables, encoding)


def _format_names(formats: set[str], pattern: re.Pattern[str]) -> list[str]:
    """SAS and SPSS add a width to the name."""
    return [each if each[0] == "%" else each.rstrip("0123456789.") for each in formats if pattern.fullmatch(each)]


def _texts(about: Any) -> list[str]:
    return [name for name, kind in about.readstat_variable_types.items() if kind == "string"]


def _variable(name: str, cells: list[Any], about: Any) -> Variable:
    spans, tags = about.missing_ranges.get(name, []), about.missing_user_values.get(name, [])
    codes = [span["lo"] for span in spans if span["lo"] == span["hi"]]
    declared = 0
    if spans or tags:
        found = {cell for cell in set(cells) if any(_is_within(cell, span) for span in spans)}
        codes += sorted(found - set(codes))  # of a range, those that occur
        found.update(tags)
        declared = sum(cell in found for cell in cells)
        cells = [None if cell in found else cell for cell in cells]
    return Variable(
        name,
        _as_array(cells, about.readstat_variable_types[name], about.original_variable_types[name] or ""),
        about.column_names_to_labels.get(name) or "",
        about.variable_value_labels.get(name, {}),
        about.variable_measure.get(name, "").removeprefix("unknown"),
        codes,
        declared,
    )


def _is_within(cell: Any, span: dict[str, Any]) -> bool:
    return isinstance(cell, type(span["lo"])) and span["lo"] <= cell <= span["hi"]


def _as_array(cells: list[Any], stored_as: str, shown_as: str) -> np.ndarray:
    first = next((cell for cell in cells if cell is not None), 0.0)
    if isinstance(first, date):
        return np.array(cells, "datetime64[us]")
    if not isinstance(first, int | float):
        return np.array(cells, object)
    numbers = np.array(cells, float)
    months = _MONTHS_IN.get(shown_as[:3])
    if months:
        return (np.datetime64("1960-01") + (numbers * months).astype("timedelta64[M]")).astype("datetime64[us]")
    if stored_as == "float":  # single precision: 3.7 would show as 3.70000005
        distinct, places = np.unique(numbers.astype(np.float32), return_inverse=True)
        return distinct.astype(str).astype(float)[places]
    return numbers


def _decode(variables: list[Variable], encoding: str | None) -> str:
    """Give the texts, which were read byte for byte, their true letters."""
    found: dict[Any, None] = {}
    for each in variables:
        cells = each.values if each.values.dtype == object else ()
        labels = [*each.value_labels, *each.value_labels.values()]
        found.update(dict.fromkeys([each.name, each.label, *labels, *each.missing_codes, *cells]))
    texts = [text for text in found if isinstance(text, str)]
    _, encoding = decoded("\n".join(texts).encode(_BYTE_FOR_BYTE), encoding)
    true = {text: text.encode(_BYTE_FOR_BYTE).decode(encoding) for text in texts}
    for each in variables:
        each.name, each.label = true[each.name], true[each.label]
        each.value_labels = {true.get(code, code): true[label] for code, label in each.value_labels.items()}
        each.missing_codes = [true.get(code, code) for code in each.missing_codes]
        if each.values.dtype == object:
            each.values = np.array([true.get(cell, cell) for cell in each.values], object)
    return encoding
