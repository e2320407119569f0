"""Groups of options that several commands share, each declared once."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from medsel_core.workflows.catalogue import METHODS

if TYPE_CHECKING:
    from medsel_core.data.cohort.building import Cohort
    from medsel_core.data.table import Table

Json = Annotated[bool, Option("--json", help="Print JSON.")]
Seed = Annotated[int, Option(min=0, max=2**31 - 1, help="Fixes the folds and every random step.")]
MethodName = Annotated[str, Argument(metavar="METHOD", help=", ".join(METHODS))]
Report = Annotated[Path | None, Option(metavar="R.html", help="Write the report.")]
Card = Annotated[Path | None, Option(metavar="C.html", help="Write the bedside card.")]
Changes = Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help="Change a setting; repeatable.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Use a Dask cluster; the data travels to its workers.")
]


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of each dataclass parameter as the command's own arguments and options."""
    own = inspect.signature(command).parameters
    groups: dict[str, Any] = {name: p.annotation for name, p in own.items() if is_dataclass(p.annotation)}
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @wraps(command)
    def flat(**values: Any) -> None:
        built = {name: group(**{field: values.pop(field) for field in members[name]}) for name, group in groups.items()}
        command(**values, **built)

    parameters = [p.replace(kind=p.KEYWORD_ONLY) for name in own for p in members.get(name, {name: own[name]}).values()]
    flat.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    flat.__annotations__ = {p.name: p.annotation for p in parameters}
    return flat


@dataclass
class RoleOptions:
    outcome: Annotated[str, Option(metavar="COL", help="The diagnosis column.")]
    positive: Annotated[
        str, Option(metavar="LEVEL", help="The level that means ill; with --threshold, above or below.")
    ]
    negative: Annotated[str | None, Option(metavar="LEVEL", help="The level to compare with; * pools the others.")] = (
        None
    )
    threshold: Annotated[float | None, Option(help="Make the outcome from a number; the threshold is positive.")] = None
    patient: Annotated[str | None, Option(metavar="COL", help="Says whose row it is.")] = None
    ignore: Annotated[list[str] | None, Option(metavar="COL", help="Leave a column out; repeatable.")] = None
    keep: Annotated[list[str] | None, Option(metavar="COL", help="Put back a column that was left out.")] = None

    def cohort(self, table: "Table") -> "Cohort":
        from medsel_core.data.cohort.building import build_cohort
        from medsel_core.data.cohort.roles import Roles

        names: dict[str, Any] = {
            name: tuple(map(table.spelt, getattr(self, name) or ())) for name in ("ignore", "keep")
        }
        names |= {"outcome": table.spelt(self.outcome), "patient": self.patient and table.spelt(self.patient)}
        return build_cohort(table, Roles(**(vars(self) | names)))


@dataclass
class SettingOptions:
    changes: Changes = None
    preset: Annotated[str, Option(help="recommended or published.")] = "recommended"

    def of(self, owner: type, **more: Any) -> dict[str, Any]:
        from medsel_core.settings import assignments, resolve

        return resolve(owner, assignments(self.changes or []) | more, self.preset)
