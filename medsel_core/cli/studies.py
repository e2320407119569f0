"""A saved study in place of FILE. Each group of options starts from the study, and what is typed overrides it."""

from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from medsel_core.data.dictionary.entries import Dictionary
    from medsel_core.data.overrides import ReadOptions
    from medsel_core.data.table import Table
    from medsel_core.storage.study_file import SavedStudy

type _Study = SavedStudy | None  # an alias is lazy, so Typer can read the annotations without that import


class StartsFromStudy:
    """A dataclass of options. `with_groups` gives it the study, where FILE is one."""

    study: _Study = None

    def typed(self: Any) -> dict[str, Any]:
        """The options that were given."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return {
            name: value for name, value in values.items() if value is not None and value is not False and value != []
        }


def study_in(file: Path | None) -> SavedStudy | None:
    if file is None or file.suffix.lower() != ".medsel":
        return None
    from medsel_core.storage.study_file import open_study

    return open_study(file)


def table_of(study: SavedStudy, typed: ReadOptions, like: Dictionary | None) -> Table:
    """The stored table; or, under other options or for a model, its file read and prepared again."""
    from medsel_core.data.prepare.other_files import following
    from medsel_core.data.prepare.prepared import others_of, prepare, steps_of, unprepared
    from medsel_core.data.reading import reread

    table = study.table
    options = replace(table.options, **{name: _over(table.options, name, value) for name, value in vars(typed).items()})
    if options == table.options and like is None:
        return table
    others = {name: following(other, table.options, options) for name, other in others_of(table).items()}
    return prepare(reread(unprepared(table), options, like), steps_of(table), others)


def _over(saved: ReadOptions, name: str, typed: Any) -> Any:
    """Column by column. Codes and meanings add to the study's, so that a 999 never becomes a value unasked."""
    kept = getattr(saved, name)
    if not isinstance(typed, dict):
        return kept if typed is None else typed
    if name in ("missing", "real"):
        typed = {column: tuple(dict.fromkeys([*kept.get(column, ()), *codes])) for column, codes in typed.items()}
    if name == "meanings":
        typed = {column: kept.get(column, {}) | meanings for column, meanings in typed.items()}
    return kept | typed
