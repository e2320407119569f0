"""The file argument that every command takes, with the options that say how to read it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from medsel_core.cli.preparing import StepOptions
from medsel_core.cli.studies import StartsFromStudy, table_of

if TYPE_CHECKING:
    from medsel_core.data.dictionary.entries import Dictionary
    from medsel_core.data.overrides import ReadOptions
    from medsel_core.data.table import Table


def _for_a_column(values: str, about: str) -> Any:
    return Option(metavar=f"COL={values}", help=f"{about}; repeatable.")


@dataclass
class FileOptions(StepOptions, StartsFromStudy):
    file: Annotated[Path, Argument(help="Text, workbook, SPSS, Stata, SAS, Parquet, ARFF, or a saved study.")]
    sheet: Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook.")] = None
    header_row: Annotated[int | None, Option(metavar="N", min=0, help="The row of column names; 0 for none.")] = None
    last_row: Annotated[int | None, Option(metavar="N", min=1, help="The last patient's row.")] = None
    separator: Annotated[str | None, Option(metavar="NAME", help="comma, semicolon, tab, bar or space.")] = None
    encoding: Annotated[str | None, Option(metavar="NAME", help="Such as utf-8 or cp1251.")] = None
    decimal: Annotated[str | None, Option(metavar="MARK", help="point or comma; settles 1,250.")] = None
    dates: Annotated[str | None, Option(metavar="ORDER", help="day-first or month-first.")] = None
    dictionary: Annotated[
        Path | None, Option(metavar="FILE", help="Says what each column is: REDCap's data dictionary, or medsel's.")
    ] = None
    kind: Annotated[list[str] | None, _for_a_column("KIND", "number, category, date, text or identifier")] = None
    missing: Annotated[list[str] | None, _for_a_column("A,B", "Codes for missing; * is every column")] = None
    real: Annotated[list[str] | None, _for_a_column("A,B", "Suspect values that are real")] = None
    unit: Annotated[list[str] | None, _for_a_column("UNIT", "Labels a column; converts nothing")] = None
    order: Annotated[list[str] | None, _for_a_column("A,B", "Levels, lowest first")] = None
    level: Annotated[
        list[tuple[str, str, str]] | None,
        Option(metavar="COL TEXT MEANING", help="The level or number that a cell's text stands for; repeatable."),
    ] = None
    valid: Annotated[list[str] | None, _for_a_column("LOW..HIGH", "The range of possible values")] = None
    label: Annotated[list[str] | None, _for_a_column("TEXT", "Describes a column")] = None
    mark: Annotated[list[str] | None, _for_a_column("MARK", "As --decimal, for one column")] = None

    @property
    def paths(self) -> list[Path]:
        """All that is read, which nothing may overwrite."""
        return [self.file, *self.other_paths(), *filter(None, [self.dictionary])]

    def table(self, like: Dictionary | None = None, sources: dict[str, str] | None = None) -> Table:
        from medsel_core.data.overrides import FOR_THE_FILE, ReadOptions, by_column, typed_range
        from medsel_core.data.reading import open_dictionary, open_file

        def single(assignments: list[str] | None) -> dict[str, Any]:
            return {column: ", ".join(values) for column, values in by_column(assignments or ()).items()}

        meanings: dict[str, dict[str, str]] = {}
        for column, text, meaning in self.level or ():
            meanings.setdefault(column, {})[text] = meaning
        options = ReadOptions(
            **{name: getattr(self, name) for name in FOR_THE_FILE},
            kinds=single(self.kind),
            missing=by_column(self.missing or ()),
            real=by_column(self.real or ()),
            units=single(self.unit),
            orders=by_column(self.order or ()),
            meanings=meanings,
            valid={column: typed_range(text) for column, text in single(self.valid).items()},
            labels=single(self.label),
            marks=single(self.mark),
            sources=sources or {},
            dictionary=open_dictionary(self.dictionary) if self.dictionary else None,
        )
        # A column that is bridged to a model meets the model's dictionary only once it is derived.
        bridged, vouched = self.bridged(like) if like else {}, options.real
        if like and bridged:
            like = like.only(like.by_name().keys() - bridged.values())
            options = replace(options, real={name: vouched[name] for name in vouched.keys() - bridged.values()})
        others = self.other_tables(self.file, options)
        if others and (options.columns or options.dictionary):
            options = self._for_this_file(options, others.values())
        table = table_of(self.study, options, like) if self.study else open_file(self.file, options, like)
        table = self.prepared(table, others, bridged)
        return replace(table, options=replace(table.options, real=table.options.real | vouched)) if bridged else table

    def _for_this_file(self, options: ReadOptions, others: Iterable[Table]) -> ReadOptions:
        """Without what is said of columns that only the stacked or joined files have."""
        from medsel_core.data.prepare.other_files import said_of
        from medsel_core.data.reading import open_file

        own = said_of(self.study.table if self.study else open_file(self.file, options.without_columns()), options)
        for answer in [answer for other in others for answer in said_of(other, options) if answer not in own]:
            options = options.without(answer)
        return options
