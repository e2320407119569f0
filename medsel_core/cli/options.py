"""Groups of options that several commands share, each declared once."""

import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass, replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from medsel_core.cli.studies import StartsFromStudy, study_in
from medsel_core.errors import InputError
from medsel_core.storage.files import ReportFiles
from medsel_core.workflows.catalogue import EVERY_METHOD, Method

if TYPE_CHECKING:
    from medsel_core.data.cohort.building import Cohort
    from medsel_core.data.cohort.roles import Roles
    from medsel_core.data.table import Table
    from medsel_core.storage.chosen import ChosenSettings

Json = Annotated[bool, Option("--json", help="Print JSON.")]
Seed = Annotated[int, Option(min=0, max=2**31 - 1, help="Fixes the folds and every random step; 0, or a study's own.")]
MethodName = Annotated[str, Argument(metavar="METHOD", help=", ".join(EVERY_METHOD))]
Card = Annotated[Path | None, Option(metavar="C.html", help="Write the bedside card.")]
Calculator = Annotated[Path | None, Option(metavar="C.html", help="Write the calculator for the ward.")]
Changes = Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help="Change a setting; repeatable.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Use a Dask cluster; the data travels to its workers.")
]


@dataclass
class ReportOptions(ReportFiles):
    report: Annotated[Path | None, Option(metavar="R.html", help="Write the report; R.docx for Word.")] = None
    figures: Annotated[
        Path | None, Option(metavar="FOLDER", help="Write each figure as SVG, PDF and PNG, with its data.")
    ] = None


Report = ReportOptions | None  # a group that is None unless one of its options is given


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of each dataclass parameter as the command's own arguments and options.

    Where FILE is a saved study, the groups start from it, and so does `seed`.
    """
    own = inspect.signature(command).parameters
    groups: dict[str, Any] = {name: p.annotation for name, p in own.items() if is_dataclass(p.annotation)}
    groups |= {name: ReportOptions for name, p in own.items() if p.annotation == Report}
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @wraps(command)
    def flat(**values: Any) -> None:
        study = study_in(values.get("file"))
        built = {name: group(**{field: values.pop(field) for field in members[name]}) for name, group in groups.items()}
        for group in built.values():
            if isinstance(group, StartsFromStudy):
                group.study = study
        if "seed" in values and values["seed"] is None:
            values["seed"] = study.seed if study else 0
        command(**values, **{name: None if group == ReportOptions() else group for name, group in built.items()})

    parameters = [p.replace(kind=p.KEYWORD_ONLY) for name in own for p in members.get(name, {name: own[name]}).values()]
    parameters = [p.replace(default=None) if p.name == "seed" else p for p in parameters]
    flat.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    flat.__annotations__ = {p.name: p.annotation for p in parameters}
    return flat


def names_what_to_predict(roles: Roles, table: Table) -> bool:
    """The ill level, or an outcome of several classes."""
    return bool(roles.positive or (roles.outcome and roles.has_classes and table.column(roles.outcome).nunique() > 2))


@dataclass
class RoleOptions(StartsFromStudy):
    outcome: Annotated[str | None, Option(metavar="COL", help="The diagnosis column; a study has its own.")] = None
    positive: Annotated[
        str | None,
        Option(metavar="LEVEL", help="The level that means ill, or above or below; omit it for all classes."),
    ] = None
    negative: Annotated[str | None, Option(metavar="LEVEL", help="The level to compare with; * pools the others.")] = (
        None
    )
    threshold: Annotated[float | None, Option(help="Make the outcome from a number; the threshold is positive.")] = None
    patient: Annotated[str | None, Option(metavar="COL", help="Says whose row it is.")] = None
    ignore: Annotated[list[str] | None, Option(metavar="COL", help="Leave a column out; repeatable.")] = None
    keep: Annotated[list[str] | None, Option(metavar="COL", help="Put back a column that was left out.")] = None
    centre: Annotated[str | None, Option(metavar="COL", help="Also leave out one centre at a time.")] = None
    split_by: Annotated[str | None, Option(metavar="COL", help="A date or year; also test on later patients.")] = None
    split_at: Annotated[str | None, Option(metavar="DATE", help="Where they begin; else the last third.")] = None
    time: Annotated[
        str | None, Option(metavar="COL", help="The follow-up time; with --start, the date on which it ended.")
    ] = None
    start: Annotated[str | None, Option(metavar="COL", help="The date on which follow-up began.")] = None
    time_unit: Annotated[
        str | None, Option(metavar="UNIT", help="Of the times and the horizon: hours, days, weeks, months or years.")
    ] = None
    horizon: Annotated[float | None, Option(metavar="X", help="The time by which the risk is wanted.")] = None
    competing: Annotated[
        list[str] | None, Option(metavar="LEVEL", help="A level that rules the event out; repeatable.")
    ] = None
    merge: Annotated[
        list[str] | None, Option(metavar="LEVEL=LEVEL", help="Make one class of two levels; repeatable.")
    ] = None
    omit: Annotated[list[str] | None, Option(metavar="LEVEL", help="Leave a class out; repeatable.")] = None

    def cohort(self, table: Table) -> Cohort:
        from medsel_core.cli.answers import open_findings
        from medsel_core.cli.output import printable
        from medsel_core.data.cohort.building import build_cohort

        roles = self._roles(table)
        if not roles.outcome:
            raise InputError("Name the diagnosis column with --outcome, and the level that means ill with --positive.")
        if not names_what_to_predict(roles, table):
            raise InputError(f"Name the level of {roles.outcome} that means ill with --positive.")
        if roles.is_timed and not (roles.time and roles.horizon is not None):
            raise InputError(
                "A timed outcome needs both --time, the follow-up, and --horizon, by when the risk is wanted."
            )
        cohort = build_cohort(table, roles)
        for line in open_findings(each for each in (*table.raised, *cohort.findings) if each.weight == "question"):
            print(printable(line), file=sys.stderr)
        return cohort

    def _roles(self, table: Table) -> Roles:
        from medsel_core.data.cohort.roles import COLUMN_ROLES, Roles, new_names

        saved = Roles("", "")
        if self.study and self.study.roles:
            saved = self.study.roles.renamed(new_names(self.study.table, table))
        typed = self.typed()
        ignore, keep = (tuple(map(table.spelt, typed.pop(name, ()))) for name in ("ignore", "keep"))
        typed |= {name: table.spelt(typed[name]) for name in COLUMN_ROLES if name in typed}
        typed |= {name: tuple(value) for name, value in typed.items() if isinstance(value, list)}
        if typed.get("outcome", saved.outcome) != saved.outcome:  # what was said about another outcome goes with it
            dividers = {name: getattr(saved, name) for name in ("centre", "split_by", "split_at")}
            saved = Roles("", "", patient=saved.patient, ignore=saved.ignore, keep=saved.keep, **dividers)
        if "positive" in typed:
            saved = replace(saved, order=(), merge=(), omit=())
        if saved.patient in (*ignore, *keep):
            saved = replace(saved, patient=None)
        roles = replace(saved, **typed).putting_back(*keep).leaving_out(*ignore)
        # A column that is typed under both stays under both, to be refused.
        return replace(roles, keep=tuple(dict.fromkeys([*roles.keep, *keep])))


@dataclass
class SettingOptions(StartsFromStudy):
    changes: Changes = None
    preset: Annotated[str | None, Option(help="recommended, published, or a study's own.")] = None

    def of(self, owner: type, **more: Any) -> dict[str, Any]:
        from medsel_core.settings import assignments

        return self._saved(owner).resolved(owner, assignments(self.changes or []) | more, self.preset)

    def with_own_limits(self, method: Method, cohort: Cohort, settings: dict[str, Any], seed: int) -> dict[str, Any]:
        """`settings` with the limits that the study had set by hand, if they still lie on the same score."""
        if not (self.study and self._saved(method.estimator).limits):
            return settings
        from medsel_core.storage.own_limits import own_limits

        limits = own_limits(self.study, method, cohort, settings, seed)
        if limits is None:
            print("The study's limits set by hand are not used, as the outcome or the score differs.", file=sys.stderr)
        return settings | {name: value for name, value in (limits or {}).items() if settings[name] is None}

    def _saved(self, owner: type) -> ChosenSettings:
        from medsel_core.storage.chosen import EFFECT, ChosenSettings

        name = next(
            (name for name, method in EVERY_METHOD.items() if method.home.endswith(f":{owner.__name__}")), EFFECT
        )
        return self.study.settings.get(name, ChosenSettings()) if self.study else ChosenSettings()
