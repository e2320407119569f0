"""The report of a programme."""

from medsel_core.data.prepare.flow import flow
from medsel_core.methods.effectiveness import Effect, EffectSettings
from medsel_core.views import report
from medsel_core.views.blocks import Document, Table
from medsel_core.views.effect import grounds, tables
from medsel_core.views.effect.command import command_options
from medsel_core.views.effect.view import effect_view
from medsel_core.views.prepare.flow import preparation
from medsel_core.wording import listing

_MOST_REPORTED = 1000


def effect_report(result: Effect) -> Document:
    return report.study_report(
        f"Before and after: {listing(result.programme.treated_arms)}",
        effect_view(result, _MOST_REPORTED),
        participants=[
            *preparation(result.table, flow(result.table, result.design.patient)),
            grounds.basis(result),
            Table("Patient flow", tables.attendance_table(result.programme)),
        ],
        ledger=report.ledger(result.table, result.notes),
        methods=[grounds.methods(result)],
        limits=grounds.limits(result),
        reproducing=[
            report.settings_table(EffectSettings, vars(result.settings)),
            *report.reproduction(result.table, ["effect"], command_options(result), result.seed),
        ],
    )
