"""The report of a programme."""

from medsel_core.data.prepare.flow import Count, flow
from medsel_core.data.visits.first_visit import first_visit
from medsel_core.methods.effectiveness import Effect, EffectSettings
from medsel_core.outcomes.patients import Patients
from medsel_core.views import report
from medsel_core.views.blocks import Document, Table
from medsel_core.views.effect import grounds, tables
from medsel_core.views.effect.command import command_options
from medsel_core.views.effect.view import effect_view
from medsel_core.views.prepare.flow import preparation
from medsel_core.views.table_one import table_one
from medsel_core.wording import listing

_MOST_REPORTED = 1000


def effect_report(result: Effect) -> Document:
    at_first, arms = first_visit(result.table, result.design)
    groups = [
        Count(f"{arm.arm}; {arm.analysed:,} analysed", arm.enrolled, arm.enrolled)
        for arm in result.programme.attendance
    ]
    return report.study_report(
        f"Before and after: {listing(result.programme.treated_arms)}",
        effect_view(result, _MOST_REPORTED),
        participants=[
            *preparation(result.table, flow(result.table, result.design.patient), groups),
            grounds.basis(result),
            Table("Patient flow", tables.attendance_table(result.programme)),
            table_one(result.table, at_first, arms, Patients.of(len(at_first)), "arm, at the first visit"),
        ],
        ledger=report.ledger(result.table, result.notes),
        methods=[grounds.methods(result)],
        limits=grounds.limits(result),
        reproducing=[
            report.settings_table(EffectSettings, vars(result.settings)),
            *report.reproduction(result.table, ["effect"], command_options(result), result.seed),
        ],
    )
