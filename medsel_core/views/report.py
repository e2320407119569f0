"""A report: a view, with what a reader needs to judge and repeat it."""

import platform
import shlex
from collections.abc import Collection, Mapping, Sequence
from importlib.metadata import version
from typing import Any

import pandas as pd

from medsel_core import __version__
from medsel_core.data.cohort.building import Cohort
from medsel_core.data.overrides import ReadOptions
from medsel_core.data.prepare.arguments import step_arguments
from medsel_core.data.prepare.flow import Count
from medsel_core.data.prepare.other_files import for_all_files
from medsel_core.data.prepare.prepared import others_of, steps_of, unprepared
from medsel_core.data.table import Table as PatientTable
from medsel_core.settings import declared, typed
from medsel_core.views.blocks import Block, Bullets, Document, Lead, Printed, Table, section
from medsel_core.views.prepare.flow import preparation
from medsel_core.views.table_one import cohort_table_one, group_columns, outcome_groups
from medsel_core.wording import plural

_LIBRARIES = ("numpy", "pandas", "scipy", "scikit-learn", "numba")
UNSAVED_TABLE = "table.csv"
GENERAL_LIMITS = (
    "Cross-validation speaks only for patients like these; other clinics, devices or times need external validation.",
    "Predictive values and risks hold only where the outcome is as common as in this study.",
    "A measurement that predicts the outcome need not cause it.",
)


def study_report(
    title: str,
    view: Sequence[Block],
    *,
    participants: Sequence[Block],
    ledger: Sequence[Block],
    methods: Sequence[Block],
    limits: Sequence[str],
    reproducing: Sequence[Block],
) -> Document:
    """The whole view stands under Results, so a report cannot lack what the screen shows."""
    results = [block.text if isinstance(block, Lead) else block for block in view]
    return Document(
        title,
        [
            *(block for block in view if isinstance(block, Lead)),
            section("Participants", participants),
            section("Data ledger", ledger),
            section("Methods", methods),
            section("Results", results),
            section("Limits", [Bullets(limits)]),
            section("Reproducing it", reproducing),
        ],
    )


def ledger(table: PatientTable, notes: Sequence[str]) -> list[Block]:
    rows, columns = unprepared(table).frame.shape
    source = f"{table.name} holds {plural(rows, 'row')} and {plural(columns, 'column')}. {table.credit}"
    return [source, Bullets(notes) if notes else "No value was changed and nothing was left out."]


def participants(cohort: Cohort) -> list[Block]:
    outcomes = cohort.outcomes
    by_outcome = outcome_groups(cohort).items()
    groups = [Count(name, len(outcomes.who.take(rows)), int(rows.sum())) for name, rows in by_outcome]
    sizes = "; ".join(f"{group.step}: {group.patients:,}" for group in groups)
    blocks: list[Block] = [
        *preparation(cohort.table, cohort.flow, groups),
        f"The analysis had {plural(outcomes.patients, 'patient')} ({sizes}).",
    ]
    both = sum(group.patients for group in groups) - outcomes.patients
    if both:
        blocks.append(f"Counted in both groups, as they have rows in both: {plural(both, 'patient')}.")
    blocks.append(cohort_table_one(cohort))
    if cohort.roles.centre in group_columns(cohort):
        blocks.append(cohort_table_one(cohort, cohort.roles.centre))
    return blocks


def changed_settings(owner: type, settings: Mapping[str, Any]) -> list[str]:
    """The `--set` options that turn the recommended settings into these."""
    defaults = {name: typed(setting.default) for name, setting in declared(owner).items()}
    return [f"--set={name}={typed(value)}" for name, value in settings.items() if typed(value) != defaults[name]]


def settings_table(owner: type, settings: Mapping[str, Any], idle: Collection[str] = ()) -> Table:
    """Those that had a value, and an effect."""
    known = declared(owner)
    values = {name: each.default for name, each in known.items()} | dict(settings)
    used = [s for s in known.values() if settings.get(s.name) not in (None, (), []) and s.name not in idle]
    rows = [(f"{s.label} ({s.name})", s.show(values[s.name])) for s in used if not s.in_force or s.in_force(values)]
    return Table("Settings", pd.DataFrame(rows, columns=["Setting", "Value"]))


def _lost_in_csv(table: PatientTable) -> ReadOptions:
    """The user's choices that the saved table does not show. Codes for missing and units are already applied."""

    def renamed(chosen: Mapping[str, Any]) -> dict[str, Any]:
        return {how.name: chosen[how.plain_name] for how in table.dictionary.entries if how.plain_name in chosen}

    options = table.options
    declared = options.dictionary.columns if options.dictionary else {}
    kinds = {name: each.kind for name, each in declared.items() if each.kind} | options.kinds
    orders = {name: tuple(dict.fromkeys(each.choices.values())) for name, each in declared.items() if each.ordered}
    return ReadOptions(kinds=renamed(kinds), real=renamed(options.real), orders=renamed(orders | options.orders))


def reproduction(table: PatientTable, verb: Sequence[str], options: Sequence[str], seed: int | None) -> list[Block]:
    """`verb` is the command before the file name, and `options` what follows it."""
    has_file, steps = table.source is not None, step_arguments(steps_of(table))
    name, reading = (table.name, table.options) if has_file else (UNSAVED_TABLE, _lost_in_csv(table))
    reading = for_all_files(reading, others_of(table).values())
    file = [f"./{name}" if name.startswith("-") else name, *reading.arguments(), *steps]
    seeds = [] if seed is None else [seed]
    command = shlex.join(["medsel", *verb, *file, *options, *(f"--seed={each}" for each in seeds)])
    place = "On the Prepare page, under As it came" if steps else "On the Data page, under First rows"
    where = "In the folder of the file, run:" if has_file else f"{place}, save the table as {UNSAVED_TABLE}; then run:"
    versions = ", ".join(
        [
            f"medsel {__version__}",
            *(f"{name} {version(name)}" for name in _LIBRARIES),
            f"Python {platform.python_version()}",
        ]
    )
    return [
        where,
        Printed([command]),
        Bullets([*map("Seed: {}".format, seeds), f"Data fingerprint: {table.fingerprint}", f"Versions: {versions}"]),
        "This report follows the topics of STARD and TRIPOD+AI, and does not claim to comply with either: recruitment, "
        "the reference standard, blinding and ethics are for the authors to add.",
    ]
