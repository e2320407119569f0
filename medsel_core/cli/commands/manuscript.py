"""`medsel manuscript`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from medsel_core.cli.options import Report, names_what_to_predict, with_groups
from medsel_core.errors import InputError


class Checklist(StrEnum):
    stard = "stard"
    tripod = "tripod"


@with_groups
def manuscript(
    study_file: Annotated[Path, Argument(metavar="STUDY", help="A .medsel file with pinned results.")],
    report: Report = None,
    by: Annotated[str | None, Option(metavar="COL", help="Divide Table 1 by this column, not the outcome.")] = None,
    checklist: Annotated[Checklist | None, Option(help="In place of the one that suits the results.")] = None,
) -> None:
    """Write the manuscript of a study's pinned results. With no --report or --figures, print it."""
    from medsel_core.cli import output
    from medsel_core.data.cohort.building import build_cohort
    from medsel_core.render.documents import write_document
    from medsel_core.storage.files import check_destinations
    from medsel_core.storage.study_file import open_study
    from medsel_core.views.blocks import Caution
    from medsel_core.views.manuscript import document as draft
    from medsel_core.views.manuscript.checklists import CHECKLISTS
    from medsel_core.views.table_one import cohort_table_one, group_columns

    check_destinations([report], [study_file])
    study = open_study(study_file)
    characteristics, saved_by = None, study.page.get(draft.BY)
    if (by or saved_by) and study.roles and names_what_to_predict(study.roles, study.table):
        cohort = build_cohort(study.table, study.roles)
        if by or saved_by in group_columns(cohort):
            characteristics = cohort_table_one(cohort, study.table.spelt(by) if by else saved_by)
    elif by:
        raise InputError("This study has no outcome, so its Table 1 is by arm; leave out --by.")
    names = dict(zip(Checklist, CHECKLISTS, strict=True))
    guideline = names[checklist] if checklist else study.page.get(draft.GUIDELINE)
    document = draft.manuscript(study.pins, study.table.fingerprint, study.history, guideline, characteristics)
    if report:
        write_document(report, document)
    output.print_blocks(block for block in document.blocks if not report or isinstance(block, Caution))
