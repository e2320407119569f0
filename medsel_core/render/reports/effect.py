"""The report of a before-and-after analysis."""

from medsel_core.methods.effectiveness import Effect, EffectSettings
from medsel_core.render.html import html_bytes
from medsel_core.render.reports import pictures, sectioned
from medsel_core.views import report as parts
from medsel_core.views.blocks import Block, Bullets, Document, Lead, Table
from medsel_core.views.effect import statements
from medsel_core.views.effect.command import command_options
from medsel_core.views.effect.figures import report_figures
from medsel_core.views.effect.tables import attendance_table, report_tables
from medsel_core.wording import plural


def effect_report(result: Effect) -> bytes:
    settings, attendance = result.settings, attendance_table(result)
    agreement = "" if settings.randomised else ", and required the difference in differences to agree"
    methods = (
        f"We compared “{result.design.treated}” with the controls on {plural(len(result.findings), 'measure')}, in "
        "patients seen at both visits. Differences at the second visit were adjusted for the first by ANCOVA, with "
        "HC3 intervals. A verdict needed a Holm-adjusted p below 0.05 by both the HC3 and the ordinary "
        f"test{agreement}. Effectiveness E (Kutikova and colleagues, 2016) carries a percentile interval from "
        f"{settings.resamples:,} patient resamples; the subset search was repeated in {settings.permutations:,} "
        "permutations of the arms."
    )
    tables = [Table(caption, rows) for caption, rows in report_tables(result).items() if not rows.equals(attendance)]
    sections: dict[str, list[Block]] = {
        "": [Lead(statements.headline(result))],
        "Participants": [statements.basis(result), Table("Patient flow", attendance)],
        "Data ledger": parts.ledger(result.table, result.notes),
        "Methods": [methods],
        "Results": [
            f"{statements.headline(result)} {statements.search_sentence(result)}",
            *tables,
            *pictures(report_figures(result)),
        ],
        "Limits": [
            Bullets([*statements.cautions(result), statements.ABOUT_E, "Patients who lack a visit are not imputed."])
        ],
        "Reproducing it": [
            parts.settings_table(EffectSettings, vars(settings)),
            *parts.reproduction(result.table, ["effect"], command_options(result), result.seed),
        ],
    }
    return html_bytes(Document(f"Before and after: {result.design.treated}", sectioned(sections)))
