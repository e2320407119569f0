"""`medsel regress`."""

from typing import Annotated

from typer import Option

from medsel_core.cli.files import FileOptions
from medsel_core.cli.options import Json, Report, RoleOptions, Seed, with_groups
from medsel_core.errors import InputError

Texts = list[str] | None
_TERM = "A column, or log(COL), log2(COL), spline(COL), factor(COL) or trend(COL); repeatable."


@with_groups
def regress(
    source: FileOptions,
    roles: RoleOptions,
    terms: Annotated[Texts, Option("--term", metavar="COL", help=_TERM)] = None,
    added: Annotated[Texts, Option(metavar="COL", help="Does this marker add to the terms? Repeatable.")] = None,
    rank: Annotated[bool, Option("--rank", help="Rank every other marker by what it adds to the terms.")] = False,
    ratio_per: Annotated[Texts, Option(metavar="COL=N", help="Give a ratio per N units, or per sd.")] = None,
    reference: Annotated[Texts, Option(metavar="COL=LEVEL", help="The level to compare with; else the first.")] = None,
    subgroup: Annotated[Texts, Option(metavar="COL", help="The first term's ratio by this column.")] = None,
    imputations: Annotated[
        int | None, Option(min=0, max=200, help="How often gaps are imputed, 20 by default; 0 leaves rows out.")
    ] = None,
    treat_from: Annotated[
        float | None, Option(min=0.001, max=0.999, metavar="RISK", help="For net benefit; else the overall risk.")
    ] = None,
    seed: Seed = 0,
    report: Report = None,
    as_json: Json = False,
) -> None:
    """Odds or hazard ratios of the terms that you name, and what a marker adds to them."""
    from medsel_core.cli import output
    from medsel_core.render.documents import write_document
    from medsel_core.settings import assignments
    from medsel_core.storage.files import check_destinations
    from medsel_core.storage.saved_plan import saved_plan
    from medsel_core.views.blocks import Note
    from medsel_core.views.regression.summary import regression_summary
    from medsel_core.views.regression.view import regression_report, regression_view
    from medsel_core.workflows.regress.analysis import regress as analyse
    from medsel_core.workflows.regress.plan import Plan

    saved = saved_plan(roles.study) if roles.study and not terms else Plan(())
    if not (terms or saved.terms):
        raise InputError("Name each term with --term, as in --term age --term 'log(marker)'.")
    check_destinations([report], source.paths)
    table = source.table()
    cohort = roles.cohort(table)

    def spelt(names: Texts) -> tuple[str, ...]:
        return tuple(map(table.spelt, names or ()))

    def by_column(texts: Texts) -> tuple[tuple[str, str], ...]:
        return tuple((table.spelt(name), value) for name, value in assignments(texts or ()).items())

    plan = Plan(
        spelt(terms) or saved.terms,
        spelt(added) or saved.added,
        by_column(ratio_per) or saved.per,
        by_column(reference) or saved.reference,
        saved.imputations if imputations is None else imputations,
        treat_from or saved.treat_from,
        spelt(subgroup) or saved.subgroups,
        rank or saved.rank,
        seed,
    )
    regression = output.with_progress("Fitting", lambda: analyse(cohort, plan))
    if report:
        write_document(report, regression_report(regression))
    if as_json:
        output.print_json(regression_summary(regression))
    else:
        output.print_blocks([*regression_view(regression), *map(Note, cohort.all_notes)])
