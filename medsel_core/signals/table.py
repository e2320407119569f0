"""The table of a measured batch, and what a reader should know about it."""

from collections.abc import Mapping

import pandas as pd

from medsel_core.signals.columns import BOOKKEEPING, CHANNEL, LABEL, PATIENT, REASON, RECORDING, START
from medsel_core.signals.measuring import Batch
from medsel_core.wording import listing, plural


def windows_table(
    batch: Batch, labels: Mapping[str, str] | None = None, patients: Mapping[str, str] | None = None
) -> pd.DataFrame:
    """A row for every window. `labels` and `patients`, by the name of a recording, replace its own.

    A window without values has no label either: artefacts are commoner in some states, and a model would learn that.
    """
    labels, patients = labels or {}, patients or {}
    rows = [
        {
            PATIENT: patients.get(each.name, "").strip() or each.patient,
            LABEL: None if window.reason else labels.get(each.name, "").strip() or label,
            RECORDING: each.name,
            CHANNEL: each.channel,
            START: place * batch.seconds,
            REASON: window.reason,
            **window.cells,
        }
        for each in batch.recordings
        for place, (window, label) in enumerate(zip(each.windows, each.labels, strict=True))
    ]
    return pd.DataFrame(rows, columns=[PATIENT, LABEL, RECORDING, CHANNEL, START, *batch.kind.columns, REASON])


def for_analysis(table: pd.DataFrame) -> pd.DataFrame:
    """The windows that have values, without the bookkeeping."""
    usable = table[table[REASON].isna()]
    return usable.drop(columns=list(BOOKKEEPING), errors="ignore").dropna(axis="columns", how="all")


def headline(batch: Batch, table: pd.DataFrame) -> str:
    usable = table[table[REASON].isna()]
    return (
        f"{len(usable):,} of {plural(len(table), batch.kind.noun)} could be measured, "
        f"from {plural(usable[PATIENT].nunique(), 'patient')}."
    )


def cautions(batch: Batch, table: pd.DataFrame) -> list[str]:
    noun, notes = batch.kind.noun, []
    usable = table[table[REASON].isna()]
    lost = len(table) - len(usable)
    if lost:
        reasons = "; ".join(f"{reason} ({n:,})" for reason, n in table[REASON].value_counts().items())
        notes.append(f"No values, and so not analysed, in {plural(lost, noun)}: {reasons}.")
    absent = sorted(set(table[PATIENT]) - set(usable[PATIENT]))
    if absent:
        notes.append(f"No {noun} could be measured in {plural(len(absent), 'patient')}; a result will not cover them.")
    unlabelled = int(usable[LABEL].isna().sum())
    if 0 < unlabelled < len(usable):
        notes.append(f"No label, or one that changes midway, in {plural(unlabelled, f'measured {noun}')}.")
    channels = usable[CHANNEL].unique()
    if len(channels) > 1:
        notes.append(
            f"The recordings were measured on different channels ({listing(channels)}); "
            "a model may tell the channels apart instead of the patients."
        )
    return notes
