"""A saved study in place of FILE. Each group of options starts from the study, and what is typed overrides it."""

from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from medsel_core.data.overrides import ReadOptions
    from medsel_core.storage.study_file import SavedStudy


class StartsFromStudy:
    """A dataclass of options. `with_groups` gives it the study, where FILE is one."""

    study: "SavedStudy | None" = None

    def typed(self: Any) -> dict[str, Any]:
        """The options that were given."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return {
            name: value for name, value in values.items() if value is not None and value is not False and value != []
        }


def study_in(file: Path | None) -> "SavedStudy | None":
    if file is None or file.suffix.lower() != ".medsel":
        return None
    from medsel_core.storage.study_file import open_study

    return open_study(file)


def overridden(saved: "ReadOptions", typed: "ReadOptions") -> "ReadOptions":
    """Column by column, where an option has an entry for each."""
    changes = {
        name: getattr(saved, name) | value if isinstance(value, dict) else value
        for name, value in vars(typed).items()
        if value is not None
    }
    return replace(saved, **changes)
