"""The frontier laid out: for page and terminal, as a report, and as JSON."""

from functools import partial
from typing import Any

import pandas as pd

from medsel_core.stats.estimate import flattened
from medsel_core.views import methods, report
from medsel_core.views.blocks import Block, Caution, Chart, Document, Figure, Lead, RestsOn, Table
from medsel_core.views.prepare.flow import flow_summary
from medsel_core.views.sample_size import enough_patients
from medsel_core.views.theme import APPARENT, SERIES, VALIDATED, add_guide, label, new_figure, with_intervals
from medsel_core.wording import listing, number, plural, two_places, with_sign
from medsel_core.workflows.frontier.steps import CEILINGS, Frontier, Step

_HELD_OUT = (
    "Each fold finds its own score of that size and cost, so the measurements named are those found in all the "
    "patients. A step that you pick from this curve is held out, not validated: the best of them is flattered."
)


def frontier_sentence(frontier: Frontier) -> str:
    step, ceiling = frontier.recommended, frontier.ceiling
    cost = f" that cost {number(step.cost)}" if frontier.costs else ""
    sentence = (
        f"A {frontier.method.title.lower()} on {plural(len(step.features), 'measurement')}{cost} validates at AUC "
        f"{step.auc.text(two_places)}; with all {len(ceiling.features):,}, {frontier.ceiling_name} reaches "
        f"{two_places(ceiling.auc.value or 0)}."
    )
    return sentence if (step.auc.low or 0) > 0.5 else f"Not shown to be better than chance. {sentence}"


def frontier_view(frontier: Frontier) -> list[Block]:
    used = dict.fromkeys(name for step in (frontier.recommended, *frontier.steps) for name in step.features)
    blocks: list[Block] = [
        Lead(frontier_sentence(frontier)),
        *map(Caution, frontier.cohort.doubts(list(used))),
        RestsOn(frontier.recommended.features, "That score"),
        Figure("AUC against size or cost", partial(frontier_figure, frontier)),
        Table("Steps", _steps_table(frontier), _HELD_OUT),
    ]
    if frontier.without:
        about = "The search is repeated without it, so another measurement may take its place."
        blocks.append(Table("If one measurement is dropped", _without_table(frontier), about))
    return blocks


def _row(frontier: Frontier, step: Step) -> dict[str, object]:
    cost = {"Cost": number(step.cost)} if frontier.costs else {}
    return {"Size": len(step.features), **cost, "Measurements": listing(step.features)}


def _steps_table(frontier: Frontier) -> pd.DataFrame:
    return pd.DataFrame(
        _row(frontier, step)
        | {"Held-out AUC": step.auc.text(two_places), "Less the ceiling": step.less(frontier.ceiling).text(with_sign)}
        for step in frontier.steps
    )


def _without_table(frontier: Frontier) -> pd.DataFrame:
    return pd.DataFrame(
        {"Without": name, "Change in AUC": step.less(frontier.recommended).text(with_sign)} | _row(frontier, step)
        for name, step in frontier.without.items()
    )


def frontier_figure(frontier: Frontier) -> Chart:
    """A point's `customdata` is its place among the steps."""
    steps, recommended, ceiling = frontier.steps, frontier.recommended, frontier.ceiling.auc.value or 0
    costs = [step.cost for step in steps]
    figure = new_figure("Cost" if frontier.costs else "Measurements", "AUC, with its 95% interval", 420)
    if not frontier.costs:
        figure.update_xaxes(dtick=1)
    ends = [min([*costs, recommended.cost]), max([*costs, recommended.cost])]
    add_guide(figure, ends, [ceiling, ceiling], f"Ceiling: {frontier.ceiling_name} on everything")
    figure.add_scatter(
        x=costs,
        **with_intervals("y", [step.auc for step in steps], APPARENT),
        customdata=list(range(len(steps))),
        text=[label(listing(step.features)) for step in steps],
        hoverinfo="y+text",
        mode="lines+markers",
        marker={"size": 12, "color": SERIES[4]},
        name="Held out, at each step",
    )
    star = {"size": 17, "color": VALIDATED, "symbol": "star"}
    name = "Validated: each fold chose its size"
    figure.add_scatter(
        x=[recommended.cost], y=[recommended.auc.value], mode="markers", marker=star, name=name, hoverinfo="skip"
    )
    return figure


def frontier_report(frontier: Frontier) -> Document:
    cohort = frontier.cohort
    how = methods.how(frontier.method, {}, cohort.outcomes.form, cohort.roles)
    search = (
        "For each size and cost, the best affordable measurements were added one at a time, again in every fold. "
        f"The ceiling is the better of {listing(CEILINGS)} on all measurements, on the same folds."
    )
    options = [*cohort.roles.arguments(), *(f"--cost={cost}" for cost in frontier.costs)]
    return report.study_report(
        f"The price of each measurement: {cohort.labels.ill}",
        frontier_view(frontier),
        participants=report.participants(cohort),
        ledger=report.ledger(cohort.table, cohort.all_notes),
        methods=[methods.analysed(cohort), how, search, methods.validation(cohort)],
        limits=[enough_patients(cohort), *cohort.few_cases, *report.GENERAL_LIMITS],
        reproducing=report.reproduction(cohort.table, ["frontier"], options, frontier.seed),
    )


def frontier_summary(frontier: Frontier) -> dict[str, Any]:
    def summary(step: Step) -> dict[str, Any]:
        return {"size": len(step.features), "cost": step.cost, "features": step.features} | flattened(auc=step.auc)

    return {
        "summary": frontier_sentence(frontier),
        **flow_summary(frontier.cohort.flow),
        "steps": list(map(summary, frontier.steps)),
        "recommended": summary(frontier.recommended),
        "without": {name: summary(step) for name, step in frontier.without.items()},
        "ceiling": {"method": frontier.ceiling_name} | flattened(auc=frontier.ceiling.auc),
        "notes": [*frontier.cohort.all_notes, _HELD_OUT],
    }
