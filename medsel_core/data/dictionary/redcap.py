"""A REDCap data dictionary, as its Project Setup page or its API gives it."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from medsel_core.data.overrides import DateOrder, Declared, Kind, Range

_HEADINGS = {
    "name": "variable.*name|field_name",
    "form": "form.name",
    "type": "field.type",
    "label": "field.label",
    "choices": "(select_)?choices.*",
    "validation": "text.validation.type.*",
    "min": "text.validation.min",
    "max": "text.validation.max",
    "identifier": "identifier.?",
}
_YES_NO = {"0": "No", "1": "Yes"}
_FIXED_CHOICES = {"yesno": _YES_NO, "truefalse": {"0": "False", "1": "True"}}
_TICKED = _YES_NO | {"Unchecked": "No", "Checked": "Yes"}
FORM_STATUS = {"0": "Incomplete", "1": "Unverified", "2": "Complete"}
_KIND_BY_TYPE: dict[str, Kind] = {"calc": "number", "slider": "number", "notes": "text", "file": "text"}
_DATE_ORDERS: dict[str, DateOrder] = {"dmy": "day-first", "mdy": "month-first"}
_IDENTIFYING = re.compile("phone|email|zipcode|postalcode|ssn|mrn")
_TAG = re.compile(r"</?[a-z][a-z\d]*(\s+[\w-]+=[^<>]*)?\s*/?>", re.I)

Field = Mapping[str, str]


def fields_in(rows: Sequence[Field]) -> list[Field]:
    """Under short headings; none if these rows are not REDCap's."""
    found = {
        short: heading
        for short, pattern in _HEADINGS.items()
        for heading in rows[0]
        if re.fullmatch(pattern, heading, re.I)
    }
    if not found.keys() >= {"name", "type"}:
        return []
    return [{short: row[found[short]] if short in found else "" for short in _HEADINGS} for row in rows]


def declared_by(fields: Sequence[Field]) -> dict[str, Declared]:
    """By the names that the columns have in an export."""
    columns = {name: declared for field in fields for name, declared in _columns_of(field)}
    for form in dict.fromkeys(field["form"] for field in fields):
        columns[f"{form}_complete"] = Declared("category", choices=FORM_STATUS)
    record = fields[0]["name"]  # REDCap's first field always names the record
    return columns | {record: Declared("identifier", label=_plain(fields[0]["label"]))}


def _columns_of(field: Field) -> Iterator[tuple[str, Declared]]:
    name, label = field["name"], _plain(field["label"])
    if field["type"] == "checkbox":
        for code, choice in _choices(field).items():
            suffix = re.sub(r"\W", "_", code.lower())
            ticked = Declared("category", label=f"{label}: {choice}", choices=_TICKED)
            yield f"{name}___{suffix}", _guarded(ticked, field)
    elif field["type"] != "descriptive":
        yield name, _guarded(replace(_declared(field), label=label), field)


def _declared(field: Field) -> Declared:
    kind, validation = field["type"], field["validation"]
    if kind in ("radio", "dropdown", *_FIXED_CHOICES):
        choices = _FIXED_CHOICES.get(kind) or _choices(field)
        is_a_score = sum(code == label and code.isdecimal() for code, label in choices.items()) > len(choices) / 2
        if is_a_score and all(label.startswith(code) for code, label in choices.items()):
            return Declared("number")
        return Declared("category", choices=choices)
    if validation.startswith("date"):
        return Declared("date", dates=_DATE_ORDERS.get(validation[-3:]))
    if _IDENTIFYING.match(validation):
        return Declared("identifier")
    if kind == "slider":
        return Declared("number", valid=(_limit(field["min"]) or 0, _limit(field["max"]) or 100))
    if validation.startswith(("integer", "number")):  # the kind is left open, as a record number is a number too
        return Declared(valid=_valid(field), mark="comma" if "comma" in validation else None)
    return Declared(_KIND_BY_TYPE.get(kind))


def _guarded(declared: Declared, field: Field) -> Declared:
    """A flagged date stays a date: an age can be derived from it, and no model takes it."""
    if field["identifier"].lower() in ("y", "yes", "1") and declared.kind != "date":
        return Declared("identifier", label=declared.label)
    return declared


def _choices(field: Field) -> dict[str, str]:
    pairs = (choice.partition(",") for choice in re.split(r"\||\n|\\n", field["choices"]) if choice.strip())
    return {code.strip(): _plain(label) or code.strip() for code, _, label in pairs}


def _valid(field: Field) -> Range | None:
    ends = _limit(field["min"]), _limit(field["max"])
    return None if ends == (None, None) else ends


def _limit(text: str) -> float | None:
    """None also where it is another field's value, as in [age]."""
    return float(text.replace(",", ".")) if re.fullmatch(r"-?\d*[.,]?\d+", text) else None


def _plain(label: str) -> str:
    return " ".join(html.unescape(_TAG.sub(" ", label)).split())
