"""`medsel effect`."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated

from typer import Option

from medsel_core.cli.files import FileOptions
from medsel_core.cli.options import Json, Report, Seed, SettingOptions, with_groups
from medsel_core.cli.studies import StartsFromStudy
from medsel_core.errors import InputError

if TYPE_CHECKING:
    from medsel_core.data.visits.design import VisitDesign

Better = Annotated[list[str] | None, Option(metavar="MEASURE", help="Repeatable; * stands for every other measure.")]
Randomised = Annotated[bool, Option("--randomised", help="Chance decided the arms, which allows causal wording.")]
Smallest = Annotated[
    list[str] | None, Option(metavar="MEASURE=SIZE", help="The smallest change that matters; repeatable.")
]
_MOST_ROWS = 100
# What a study said of the first no longer holds once the command names another.
_GOES_WITH = {
    "group": ("treated", "control", "alone"),
    "treated": ("control",),
    "control": ("alone",),
    "alone": ("control",),
    "visit": ("before", "after", "visits", "pairs"),
    "visits": ("before", "after"),
    "pairs": ("visit", "before", "after", "visits"),
}


@dataclass
class DesignOptions(StartsFromStudy):
    group: Annotated[str | None, Option(metavar="COL", help="Says the arm; without it there is one arm.")] = None
    treated: Annotated[
        list[str] | None,
        Option(metavar="LEVEL", help="Had the programme; repeatable. By default, all but the control."),
    ] = None
    control: Annotated[str | None, Option(metavar="LEVEL", help="The arm to compare with.")] = None
    alone: Annotated[bool, Option("--alone", help="Take the treated arm by itself.")] = False
    patient: Annotated[str | None, Option(metavar="COL", help="Says whose row it is.")] = None
    visit: Annotated[str | None, Option(metavar="COL", help="Says which visit a row is.")] = None
    before: Annotated[str | None, Option(metavar="LEVEL", help="The first visit.")] = None
    after: Annotated[str | None, Option(metavar="LEVEL", help="The primary visit; by default the last.")] = None
    visits: Annotated[str | None, Option(metavar="A,B,C", help="All the visits, earliest first.")] = None
    pairs: Annotated[
        list[tuple[str, str]] | None,
        Option("--pair", metavar="COL0 COL1", help="With a row per patient: a measure before and after; repeatable."),
    ] = None
    ignore: Annotated[list[str] | None, Option(metavar="COL", help="A column that is no measure; repeatable.")] = None
    primary: Annotated[str | None, Option(metavar="MEASURE", help="The measure named ahead of the rest.")] = None
    covariates: Annotated[
        list[str] | None, Option("--covariate", metavar="COL", help="Adjust for it, as for the centre; repeatable.")
    ] = None
    log: Annotated[list[str] | None, Option(metavar="MEASURE", help="Analyse it on a log scale; repeatable.")] = None

    def design(self) -> VisitDesign:
        from medsel_core.data.visits.design import VisitDesign
        from medsel_core.settings import split_list

        given = self.typed()
        given |= {name: tuple(value) for name, value in given.items() if isinstance(value, list)}
        if self.treated and len(self.treated) == 1:
            given["treated"] = self.treated[0]
        if self.visits:
            given["visits"] = tuple(split_list(self.visits))
        if self.study is None or self.study.design is None:
            if self.study and not given:
                raise InputError("This study has no finished Effectiveness design; name its arms or visits here.")
            return VisitDesign(**given)
        saved, blank = self.study.design, VisitDesign()
        changed = [name for name, value in given.items() if value != getattr(saved, name)]
        void = {other: getattr(blank, other) for name in changed for other in _GOES_WITH.get(name, ())}
        given["ignore"] = tuple(dict.fromkeys([*saved.ignore, *given.get("ignore", ())]))
        return replace(saved, **(void | given))


@with_groups
def effect(
    source: FileOptions,
    options: DesignOptions,
    given: SettingOptions,
    randomised: Randomised = False,
    lower_is_better: Better = None,
    higher_is_better: Better = None,
    smallest_change: Smallest = None,
    seed: Seed = 0,
    report: Report = None,
    as_json: Json = False,
) -> None:
    """Judge a programme: one arm or several, before and after."""
    from medsel_core.cli import output
    from medsel_core.methods.effectiveness import EffectSettings, analyse
    from medsel_core.storage.files import check_destinations
    from medsel_core.views.blocks import Note
    from medsel_core.views.effect.summary import effect_summary
    from medsel_core.views.effect.view import effect_view

    check_destinations([report], source.paths)
    flags = {
        "randomised": randomised,
        "lower_is_better": lower_is_better,
        "higher_is_better": higher_is_better,
        "smallest_change": smallest_change,
    }
    settings = EffectSettings(**given.of(EffectSettings, **{name: value for name, value in flags.items() if value}))
    table = source.table()
    result = output.with_progress("Resampling and shuffling", lambda: analyse(table, options.design(), settings, seed))
    if report:
        from medsel_core.render.documents import write_document
        from medsel_core.views.effect.report import effect_report

        write_document(report, effect_report(result))
    if as_json:
        output.print_json(effect_summary(result))
    else:
        output.print_blocks([*effect_view(result, _MOST_ROWS), *map(Note, result.notes)])
