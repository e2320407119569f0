"""`medsel effect`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from medsel_core.cli.files import FileOptions
from medsel_core.cli.options import Json, Report, Seed, SettingOptions, with_groups

if TYPE_CHECKING:
    from medsel_core.data.visits.design import VisitDesign

Better = Annotated[list[str] | None, Option(metavar="MEASURE", help="Repeatable; * stands for every other measure.")]
Randomised = Annotated[bool, Option("--randomised", help="Chance decided the arms, which allows causal wording.")]


@dataclass
class DesignOptions:
    group: Annotated[str, Option(metavar="COL", help="Says which arm a patient is in.")]
    treated: Annotated[str, Option(metavar="LEVEL", help="The arm that had the programme.")]
    control: Annotated[str | None, Option(metavar="LEVEL", help="The arm to compare with, if there are more.")] = None
    patient: Annotated[str | None, Option(metavar="COL", help="Says whose row it is.")] = None
    visit: Annotated[str | None, Option(metavar="COL", help="Says which visit a row is.")] = None
    before: Annotated[str | None, Option(metavar="LEVEL", help="The first visit.")] = None
    after: Annotated[str | None, Option(metavar="LEVEL", help="The second visit.")] = None
    pairs: Annotated[
        list[tuple[str, str]] | None,
        Option("--pair", metavar="COL0 COL1", help="With a row per patient: a measure before and after; repeatable."),
    ] = None
    ignore: Annotated[list[str] | None, Option(metavar="COL", help="A column that is no measure; repeatable.")] = None

    def design(self) -> "VisitDesign":
        from medsel_core.data.visits.design import VisitDesign

        lists: dict[str, Any] = {"pairs": tuple(self.pairs or ()), "ignore": tuple(self.ignore or ())}
        return VisitDesign(**(vars(self) | lists))


@with_groups
def effect(
    source: FileOptions,
    options: DesignOptions,
    given: SettingOptions,
    randomised: Randomised = False,
    lower_is_better: Better = None,
    higher_is_better: Better = None,
    seed: Seed = 0,
    report: Report = None,
    as_json: Json = False,
) -> None:
    """Compare two arms before and after a programme."""
    from medsel_core.cli import output
    from medsel_core.methods.effectiveness import EffectSettings, analyse
    from medsel_core.storage.files import check_destinations, write_new
    from medsel_core.views.effect import statements
    from medsel_core.views.effect.summary import effect_summary
    from medsel_core.views.effect.tables import report_tables

    check_destinations([report], [source.file])
    flags = {"randomised": randomised, "lower_is_better": lower_is_better, "higher_is_better": higher_is_better}
    settings = EffectSettings(**given.of(EffectSettings, **{name: value for name, value in flags.items() if value}))
    table = source.table()
    result = output.with_progress("Resampling and shuffling", lambda: analyse(table, options.design(), settings, seed))
    if report:
        from medsel_core.render.reports.effect import effect_report

        write_new(report, effect_report(result))
    if as_json:
        output.print_json(effect_summary(result))
        return
    output.print_lines([statements.headline(result), statements.basis(result)])
    for caption, rows in report_tables(result).items():
        output.print_lines([caption])
        output.print_table(rows)
    searched = [statements.search_sentence(result)] if result.search else []
    output.print_notes([*statements.cautions(result), statements.ABOUT_E, *searched, *result.notes])
