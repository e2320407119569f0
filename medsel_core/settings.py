"""A setting is declared once, as a dataclass field. Widgets, `--set`, sweeps, checks and reports read it here."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache, cached_property
from typing import Any, get_args, get_origin

from pydantic import ConfigDict, TypeAdapter, ValidationError

from medsel_core.errors import InputError
from medsel_core.wording import as_text, listing

PRESETS = {"recommended": "Recommended", "published": "As published"}
_AS_DEFAULT: Any = object()


@dataclass(frozen=True)
class Setting:
    default: Any
    published: Any
    label: str
    help: str
    low: float | None
    high: float | None
    below: float | None  # an upper limit that is itself refused
    step: float | None
    choices: Mapping[str, str]  # value -> label; a number may have some too, such as "auto"
    columns: bool  # the value names one column of the data, or several
    by_hand: bool  # giving it replaces a choice that validation would otherwise repeat in every fold
    in_force: Callable[[Mapping[str, Any]], bool] | None  # given the other settings; None if it always is
    name: str = ""
    annotation: Any = None

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.annotation, config=ConfigDict(allow_inf_nan=False))

    @property
    def is_list(self) -> bool:
        return any(get_origin(kind) is tuple for kind in (self.annotation, *get_args(self.annotation)))

    @property
    def noun(self) -> str:
        """The label without its gloss, to stand before a value."""
        return re.split("[:,]", self.label)[0]

    @property
    def is_whole(self) -> bool:
        return int in (self.annotation, *get_args(self.annotation))

    @property
    def allowed(self) -> str:
        options = list(self.choices)
        if self.low is not None:
            noun = "a whole number" if self.is_whole else "a number"
            top = f"{self.high:g}" if self.below is None else f"below {self.below:g}"
            options.insert(0, f"{noun} from {self.low:g} to {top}")
        if self.columns:
            options.append("column names" if self.is_list else "a column name")
        elif self.is_list:
            options.append("a list with commas")
        return listing(options, last="or") or ("true or false" if self.annotation is bool else "a number")

    def parse(self, value: Any) -> Any:
        """Return the value in its declared type, from Python or from text, or refuse it with the range."""
        if isinstance(value, str) and self.is_list:
            value = split_list(value)
        try:
            value = self._adapter.validate_python(value)
        except ValidationError:
            raise self._refusal from None
        if not self._in_range(value):
            raise self._refusal
        return value

    def check(self, value: Any) -> None:
        """Refuse what `parse` refuses, and text that it would have had to convert."""
        parsed = self.parse(value)
        if isinstance(value, str) and parsed != value:
            raise self._refusal

    def show(self, value: Any) -> str:
        if value is None or (self.is_list and not value):
            return "not set"
        if isinstance(value, str):
            return self.choices.get(value, value)
        return ", ".join(map(as_text, value)) if self.is_list else as_text(value)

    def _in_range(self, value: Any) -> bool:
        if isinstance(value, str):
            return not self.choices or value in self.choices
        if value is None or self.low is None:
            return True
        return self.low <= value and (value <= self.high if self.below is None else value < self.below)

    @property
    def _refusal(self) -> InputError:
        return InputError(f"The setting {self.name} must be {self.allowed}.")


def setting(
    default: Any,
    label: str,
    help: str,
    *,
    published: Any = _AS_DEFAULT,
    low: float | None = None,
    high: float | None = None,
    below: float | None = None,
    step: float | None = None,
    choices: Mapping[str, str] | None = None,
    columns: bool = False,
    by_hand: bool = False,
    in_force: Callable[[Mapping[str, Any]], bool] | None = None,
) -> Any:
    """Declare a field. `help` is one sentence that a clinician understands."""
    published = default if published is _AS_DEFAULT else published
    declaration = Setting(
        default, published, label, help, low, high, below, step, choices or {}, columns, by_hand, in_force
    )
    return field(default=default, metadata={"setting": declaration})


def declared(owner: type) -> dict[str, Setting]:
    return _declared(owner)


@cache
def _declared(owner: Any) -> dict[str, Setting]:
    return {
        each.name: replace(each.metadata["setting"], name=each.name, annotation=each.type)
        for each in fields(owner)
        if "setting" in each.metadata
    }


def check_all(owner: object) -> None:
    for name, declaration in declared(type(owner)).items():
        declaration.check(getattr(owner, name))


def find(owner: type, name: str) -> Setting:
    known = declared(owner)
    if name not in known:
        raise InputError(f"There is no setting {name}; choose from {listing(known, most=40, last='or')}.")
    return known[name]


def switches(owner: type, name: str, values: Mapping[str, Any]) -> list[tuple[Setting, Any]]:
    """Each other setting and value of it that would put this one in force; nothing if it already is."""
    settings = declared(owner)
    in_force = settings[name].in_force
    if in_force is None or in_force(values):
        return []
    return [
        (other, value)
        for other in settings.values()
        for value in other.choices or ((False, True) if other.annotation is bool else ())
        if in_force({**values, other.name: value})
    ]


def resolve(owner: type, changes: Mapping[str, Any] | None = None, preset: str = "recommended") -> dict[str, Any]:
    """Every setting of `owner`: the preset's values, with the checked changes on top."""
    if preset not in PRESETS:
        raise InputError(f"The preset must be {listing(PRESETS, last='or')}.")
    values = {name: s.published if preset == "published" else s.default for name, s in declared(owner).items()}
    return values | {name: find(owner, name).parse(value) for name, value in (changes or {}).items()}


def split_list(text: str) -> list[str]:
    """Commas part the items; an item that holds a comma goes in double quotes."""
    return [
        item.strip() for row in csv.reader(text.splitlines(), skipinitialspace=True) for item in row if item.strip()
    ]


def typed(value: Any) -> str:
    """A value as `--set` takes it."""
    if not isinstance(value, tuple | list):
        return as_text(value)
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(map(as_text, value))
    return line.getvalue()


def assignments(texts: Iterable[str]) -> dict[str, str]:
    """Split `name=value` texts."""
    parts = [text.partition("=") for text in texts]
    if not all(sign for _, sign, _ in parts):
        raise InputError("Write each one as NAME=VALUE.")
    values = {name.strip(): value.strip() for name, _, value in parts}
    if len(values) < len(parts):
        raise InputError("A setting is named twice; name it once, with commas between several values.")
    return values
