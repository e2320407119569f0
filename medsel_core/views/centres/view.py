"""Centres that were left out in turn, and the split by date: as sections, and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from medsel_core.data.cohort.roles import Roles
from medsel_core.stats.estimate import Estimate, flattened
from medsel_core.stats.pooling import FEWEST_TO_PREDICT, pooled_ratio, pooled_slope
from medsel_core.views.blocks import Block, Caution, Figure, Note, Section, Slow, Table
from medsel_core.views.by_outcome import by_class, views_for
from medsel_core.views.centres.figures import forest_figure
from medsel_core.wording import hundredths, listing, plural, two_places
from medsel_core.workflows.centres.held_out import ByCentre, ByDate, HeldOut, leave_out_centres, split_by_date
from medsel_core.workflows.result import Result

_RATIO, _SLOPE = "Observed / expected", "Calibration slope"
_HOW_TO_READ = (
    "Brackets hold 95% intervals. Observed / expected and the slope are ideally 1: a ratio above 1 means that the "
    "risks were too low there, and a slope below 1 that they were too extreme."
)
_MANY_UNMEASURED = 0.2


def held_out_sections(result: Result) -> list[Section]:
    """None unless the roles name a centre or a date."""
    roles, sections = result.cohort.roles, []

    def slow(title: str, doing: str, work: Any, then: Any) -> Section:
        key = tuple(result.settings.items()), result.seed
        job = Slow(f"{result.method.name}/{title}", key, doing, partial(work, result), partial(then, result))
        return Section(title, lambda: [job])

    if roles.centre:
        sections.append(slow("Centres", "Leaving out each centre", leave_out_centres, _centres))
    if roles.split_by:
        sections.append(slow("Later patients", "Training on the earlier patients", split_by_date, _later))
    return sections


def compared_sections(results: Sequence[Result]) -> list[Section]:
    """Every method side by side, above the details of the first."""

    def side_by_side(title: str) -> list[Block]:
        key = tuple((result.method.title, *result.settings.items(), result.seed) for result in results)
        work = partial(_auc_table, results, title)
        return [
            Slow(f"compared/{title}", key, "Repeating every method", work, lambda rows: [Table(f"{title}: AUC", rows)]),
            f"{results[0].method.title} in detail:",
        ]

    def contents(own: Section) -> list[Block]:
        return [*side_by_side(own.title), *own.contents()]

    return [Section(own.title, partial(contents, own)) for own in held_out_sections(results[0])]


def _auc_table(results: Sequence[Result], title: str) -> pd.DataFrame:
    rows = []
    for result in results:
        if title == "Centres":
            found = _in_words(leave_out_centres(result), result.cohort.roles.centre)
            areas = {f"In {centre.name}": centre.auc.alone for centre in found.centres} | {"Pooled": found.auc.mean}
        else:
            later = split_by_date(result).later
            areas = {later.name: later.auc}
        rows.append({"Method": result.method.title} | {name: area.text(two_places) for name, area in areas.items()})
    return pd.DataFrame(rows)


def held_out_methods(roles: Roles) -> list[str]:
    """For the Methods of a report."""
    sentences = []
    if roles.centre:
        sentences.append(
            f"Each centre in {roles.centre} was left out in turn, and the whole search was repeated on the others. "
            "AUCs were pooled on the logit scale by random effects (Paule and Mandel), with Hartung and Knapp's "
            f"interval and, from {FEWEST_TO_PREDICT} centres, a prediction interval (Debray and colleagues, 2017)."
        )
    if roles.split_by:
        sentences.append(f"The whole search was repeated on patients earlier in {roles.split_by}, and tested on later.")
    return sentences


def _centres(result: Result, found: ByCentre) -> Iterator[Block]:
    found = _in_words(found, result.cohort.roles.centre)
    judged = [centre for centre in found.centres if centre.figures]
    yield centres_sentence(found)
    yield from map(Caution, _cautions(found.centres))
    if judged:
        areas = [(f"{centre.name} ({plural(centre.patients, 'patient')})", centre.auc) for centre in judged]
        draw = partial(forest_figure, areas, found.auc, "AUC, with its 95% interval; 0.5 is chance", 0.5)
        yield Figure("AUC by centre", draw, note="Each centre is judged by a model made from the others alone.")
    table = _table(found.centres, "Centre")
    pooled = {"AUC": found.auc}
    if judged and len(judged[0].risks) == 1:
        ratios = [(centre.name, centre.risks[0].observed_over_expected) for centre in judged]
        pooled[_RATIO] = pooled_ratio([ratio for _, ratio in ratios])
        pooled[_SLOPE] = pooled_slope([centre.risks[0].slope for centre in judged])
        draw = partial(forest_figure, ratios, pooled[_RATIO], f"{_RATIO}; 1 is ideal", 1, is_ratio=True)
        yield Figure("Observed over expected by centre", draw)
    totals = [
        {"Centre": "Pooled"} | {name: each.mean.text(two_places) for name, each in pooled.items()},
        {"Centre": "Range in a new centre"} | {name: _range(each.new_centre) for name, each in pooled.items()},
    ]
    yield Table("Each centre left out", pd.DataFrame([*table, *totals]).fillna(""), _HOW_TO_READ)
    if found.unplaced:
        yield Note(f"Left out here, as {result.cohort.roles.centre} is missing: {plural(found.unplaced, 'row')}.")


def _in_words(found: ByCentre, column: str | None) -> ByCentre:
    """Beside an AUC, a centre's bare number would read as a figure."""
    named = (replace(each, name=f"{column} {each.name}") if each.name.isdecimal() else each for each in found.centres)
    return replace(found, centres=tuple(named))


def centres_sentence(found: ByCentre) -> str:
    judged = sorted((centre for centre in found.centres if centre.figures), key=lambda centre: centre.auc.value or 0)
    if len(judged) < 2:
        return "Fewer than two centres could be judged, so nothing is known of a new one."
    worst, best = (f"{centre.auc.alone.text(two_places)} in {centre.name}" for centre in (judged[0], judged[-1]))
    sentence = (
        f"In a centre that it had not seen, the AUC was {found.auc.mean.text(two_places)}, pooled over "
        f"{len(judged)} centres: from {worst} to {best}."
    )
    expected = found.auc.new_centre
    if expected.low is None:
        return f"{sentence} It takes {FEWEST_TO_PREDICT} centres to say what range to expect in a new one."
    doubt = ", which includes no better than chance" if expected.low <= 0.5 else ""
    return f"{sentence} In a new centre, expect {_range(expected)}{doubt}."


def _later(result: Result, found: ByDate) -> Iterator[Block]:
    later, column = found.later, result.cohort.roles.split_by
    who = (
        f"Made from the {plural(later.trained_on, 'patient')} with {column} before {found.start}, and tested on the "
        f"{later.patients:,} from then on"
    )
    if later.figures:
        yield views_for(later.figures).trust(later.figures, result.cohort.labels, who)
    yield from map(Caution, _cautions([later]))
    yield Table("Earlier patients train, later ones test", pd.DataFrame(_table([later], "Tested on")), _HOW_TO_READ)
    if found.unplaced:
        yield Note(f"Left out here, as {column} is missing: {plural(found.unplaced, 'row')}.")


def _cautions(parts: Sequence[HeldOut]) -> Iterator[str]:
    for part in parts:
        if not part.figures:
            yield f"No figures for {part.name}: {part.why_not.rstrip('.')}."
        elif part.unmeasured > _MANY_UNMEASURED * part.patients:
            yield f"In {part.name}, {plural(part.unmeasured, 'row')} lacked most of the model's measurements."


def _table(parts: Sequence[HeldOut], heading: str) -> list[dict[str, str]]:
    rows = []
    for part in parts:
        figures = {"AUC": part.auc.text(two_places) if part.figures else "–"}
        if part.risks:
            figures[_RATIO] = by_class(
                part.figures, [each.observed_over_expected.text(hundredths) for each in part.risks]
            )
            figures[_SLOPE] = by_class(part.figures, [each.slope.text(hundredths) for each in part.risks])
            figures["Measurements chosen"] = listing(part.features, most=8)
        if len(part.counts) == 2:
            patients = {"Patients (ill)": f"{part.patients:,} ({part.counts[1]:,})"}
        else:
            patients = {"Patients (by class)": f"{part.patients:,} ({'; '.join(map(str, part.counts))})"}
        rows.append({heading: part.name} | patients | figures)
    return rows


def _range(estimate: Estimate) -> str:
    if estimate.low is None or estimate.high is None:
        return "–"
    return f"{two_places(estimate.low)} to {two_places(estimate.high)}"


def held_out_summary(result: Result) -> dict[str, Any]:
    roles, summary = result.cohort.roles, dict[str, Any]()
    if roles.centre:
        found = leave_out_centres(result)
        summary["centres"] = [_summary(centre) for centre in found.centres]
        summary["pooled"] = flattened(auc=found.auc.mean, new_centre_auc=found.auc.new_centre)
    if roles.split_by:
        split = split_by_date(result)
        summary["later"] = _summary(split.later) | {"start": split.start}
    return summary


def _summary(part: HeldOut) -> dict[str, Any]:
    summary = {"name": part.name, "patients": part.patients, "trained_on": part.trained_on} | flattened(auc=part.auc)
    if part.figures is None:
        return summary | {"reason": part.why_not}
    risks = flattened(**part.risks[0].estimates) if len(part.risks) == 1 else {}
    return summary | views_for(part.figures).summary(part.figures) | risks | {"selected_features": part.features}
