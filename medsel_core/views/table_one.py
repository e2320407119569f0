"""Table 1: the patients' characteristics, in all and by outcome, arm, centre or any other category."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from medsel_core.arrays import Bools, Floats, Ints
from medsel_core.data.cohort.building import Cohort
from medsel_core.data.design import weighted_quantiles
from medsel_core.data.dictionary.entries import Entry
from medsel_core.data.features import encode, features_of
from medsel_core.data.table import Table as PatientTable
from medsel_core.errors import InputError
from medsel_core.outcomes.outcome import UNKNOWN
from medsel_core.outcomes.patients import Patients
from medsel_core.stats.groups.balance import difference_of_means, difference_of_shares, moments
from medsel_core.views.blocks import Table
from medsel_core.wording import as_text, listing, percent

TITLE = "Characteristics of the patients"
METHOD = (
    "Characteristics are given as n (%), as mean (SD) or, where skewed or coarse, as median (quartiles). Groups are "
    "compared by standardised differences (Yang and Dalton, 2012)."
)
_MOST_GROUPS = 20
_MOST_GRADES = 5  # whole numbers with no more values than this are counted, as levels are
_MOST_SKEW, _FEWEST_FOR_A_MEAN = 1, 8  # more skew, or fewer different values, bring median and quartiles
_QUARTILES = [0.5, 0.25, 0.75]


def outcome_groups(cohort: Cohort) -> dict[str, Bools]:
    """The rows with each answer, and those whose answer was never seen."""
    outcomes, labels = cohort.outcomes, cohort.labels
    names = {1: labels.ill, 0: labels.well} if outcomes.classes == 2 else dict(enumerate(labels.levels))
    groups = {name: outcomes.truth == answer for answer, name in (names | {UNKNOWN: "censored before then"}).items()}
    return {name: rows for name, rows in groups.items() if rows.any()}


def group_columns(cohort: Cohort) -> list[str]:
    """By which, besides the outcome, the patients can be described. The centre comes first."""
    table, centre = cohort.table, cohort.roles.centre
    categories = [name for name, kind in table.kinds.items() if kind == "category" and name != centre]
    others = (name for name in categories if name not in (*cohort.roles.outcome_columns, cohort.patient_column))
    names = [*filter(None, [centre]), *others]
    return [name for name in names if 1 < table.frame[name].loc[cohort.X.index].nunique() <= _MOST_GROUPS]


def cohort_table_one(cohort: Cohort, by: str | None = None) -> Table:
    """By outcome, unless `by` names a column. Then the outcome is among the characteristics."""
    X, groups = cohort.X, outcome_groups(cohort)
    # A column that the user put back may still name patients.
    X = X[[name for name in X if cohort.table.kinds[name] in ("number", "category") and name != by]]
    if by is None:
        return table_one(cohort.table, X, groups, cohort.outcomes.who, "outcome")
    if by not in group_columns(cohort):
        choices = listing(group_columns(cohort), last="or") or "none in this table"
        raise InputError(f"Table 1 needs a category of 2 to {_MOST_GROUPS} levels to divide by: {choices}.")
    outcome = pd.Categorical.from_codes(np.argmax(list(groups.values()), axis=0), list(groups))
    column = cohort.table.frame[by].loc[X.index].astype("category").cat.remove_unused_categories()
    levels = {f"{by}: {as_text(level)}": (column == level).to_numpy() for level in column.cat.categories}
    X = X.assign(**{cohort.roles.outcome: outcome})
    return table_one(cohort.table, X, levels, cohort.outcomes.who, by)


@dataclass(frozen=True, eq=False)
class _Group:
    heading: str
    values: Floats
    weights: Floats


def table_one(table: PatientTable, X: pd.DataFrame, groups: Mapping[str, Bools], who: Patients, by: str) -> Table:
    """`groups` marks rows of `X`. Within a group each patient weighs the same, however many rows they have."""
    features = features_of(X)
    values, entries = encode(X, features), table.dictionary.by_name()
    members = {"All": np.ones(len(X), bool)} | (dict(groups) if len(groups) > 1 else {})
    columns = []
    for name, rows in members.items():
        patients = who.take(rows)
        repeats = f"; {rows.sum():,} rows" if len(patients) < rows.sum() else ""
        columns.append(_Group(f"{name} (n = {len(patients):,}{repeats})", values[rows], patients.shares))

    distinct = 1 + (np.diff(np.sort(values, axis=0), axis=0) > 0).sum(axis=0)
    numbers, lines = _number_lines(columns, distinct), []
    for place, feature in enumerate(features):
        name, column = _described(feature.name, entries.get(feature.name)), values[:, place]
        gaps = f"{np.isnan(column).sum():,}"
        if feature.levels is not None:
            levels = dict(enumerate(feature.levels))
        elif distinct[place] <= _MOST_GRADES and np.nansum(column % 1) == 0 and not np.isnan(column).all():
            levels = {int(grade): as_text(grade) for grade in np.unique(column[~np.isnan(column)])}
        else:
            summary, cells, difference = numbers[place]
            lines.append([f"{name}, {summary}", *cells, gaps, difference])
            continue
        for row, (level, cells, difference) in enumerate(_level_lines(columns, place, levels)):
            lines.append([f"{name}: {level}", *cells, *(["", ""] if row else [gaps, difference])])

    is_repeated = len(who) < len(X)
    headings = ["Characteristic", *(each.heading for each in columns), "Rows missing" if is_repeated else "Missing"]
    rows_shown = pd.DataFrame(lines, columns=[*headings, "SMD"])
    notes = ["A level has n (%) of those with a value."]
    if is_repeated:
        notes.append("Rows are weighted so that each patient counts once.")
    if len(columns) == 1:
        return Table(TITLE, rows_shown.drop(columns="SMD"), " ".join(notes))
    averaged = ", averaged over pairs of groups" if len(groups) > 2 else ""
    notes.append(f"SMD: absolute standardised difference{averaged}.")
    if (rows_shown["SMD"] == "–").any():
        notes.append("It is not given where a group has too few values, or two groups have none in common.")
    return Table(f"{TITLE}, by {by}", rows_shown, " ".join(notes))


def _described(name: str, entry: Entry | None) -> str:
    if entry is None or not entry.label:
        return name
    return f"{entry.label} ({entry.unit})" if entry.unit and f"({entry.unit})" not in entry.label else entry.label


def _number_lines(columns: Sequence[_Group], distinct: Ints) -> list[tuple[str, list[str], str]]:
    """For every column at once, as a table may have thousands: the summary's name, its cells and the difference."""
    means, variances, skews = zip(*(moments(each.values, each.weights) for each in columns), strict=True)
    quartiles = np.array([_quartiles(each.values, each.weights) for each in columns])
    differences = difference_of_means(means[1:], variances[1:]) if len(columns) > 1 else means[0] * np.nan
    lines = []
    for j, difference in enumerate(differences):
        if abs(skews[0][j]) < _MOST_SKEW and distinct[j] >= _FEWEST_FOR_A_MEAN:
            places = _places(np.sqrt(variances[0][j : j + 1]))
            cells = [_mean(mean[j], variance[j], places) for mean, variance in zip(means, variances, strict=True)]
            lines.append(("mean (SD)", cells, _difference(difference)))
        else:
            lines.append(("median (quartiles)", _medians(quartiles[:, :, j]), _difference(difference)))
    return lines


def _quartiles(values: Floats, weights: Floats) -> Floats:
    if np.ptp(weights):
        return weighted_quantiles(values, weights, _QUARTILES)
    if np.isnan(values).any():
        return pd.DataFrame(values).quantile(_QUARTILES).to_numpy()
    return np.quantile(values, _QUARTILES, axis=0)


def _mean(mean: float, variance: float, places: int) -> str:
    spread = "–" if np.isnan(variance) else f"{np.sqrt(variance):.{places}f}"
    return "not measured" if np.isnan(mean) else f"{mean:z.{places}f} ({spread})"


def _medians(quartiles: Floats) -> list[str]:
    """A row for each group. All get the places that the finest spread or median needs, short of mere zeros."""
    medians, lows, highs = quartiles.T
    places = _places(np.abs([*medians, *(highs - lows)]))
    while places and np.array_equal(quartiles.round(places - 1), quartiles.round(places), equal_nan=True):
        places -= 1
    return [
        "not measured" if np.isnan(median) else f"{median:z.{places}f} ({low:z.{places}f} to {high:z.{places}f})"
        for median, low, high in quartiles
    ]


def _places(sizes: Floats) -> int:
    """Enough for two digits of each."""
    return max(1 - int(np.floor(np.log10(sizes[sizes > 0].min(initial=10)))), 0)


def _level_lines(columns: Sequence[_Group], j: int, levels: Mapping[int, str]) -> Iterator[tuple[str, list[str], str]]:
    counts = [np.array([each.weights[each.values[:, j] == code].sum() for code in levels]) for each in columns]
    difference = _difference(difference_of_shares(counts[1:])) if len(columns) > 1 else ""
    for level, *cells in zip(levels.values(), *map(_shares, counts), strict=True):
        yield level, cells, difference


def _shares(patients: Floats) -> list[str]:
    """A patient whose rows differ is shared between levels, and then there is no count to give."""
    if not patients.sum():
        return ["not measured"] * len(patients)
    shares = [percent(n / patients.sum()) for n in patients]
    if not np.allclose(patients, patients.round()):
        return shares
    return [f"{n:,.0f} ({share})" for n, share in zip(patients, shares, strict=True)]


def _difference(value: float) -> str:
    return f"{value:.2f}" if np.isfinite(value) else "–"
