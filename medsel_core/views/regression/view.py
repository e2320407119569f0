"""A regression laid out: for page and terminal, and as a report."""

from collections.abc import Iterator, Sequence
from functools import partial

from medsel_core.views import methods, report
from medsel_core.views.blocks import Block, Caution, Document, Figure, Lead, Note, Section, Table
from medsel_core.views.regression import statements, tables
from medsel_core.views.regression.figures import curve_figure, forest
from medsel_core.views.sample_size import enough_patients
from medsel_core.wording import listing, number, p_is
from medsel_core.workflows.regress.added import Added
from medsel_core.workflows.regress.analysis import Regression
from medsel_core.workflows.regress.ranking import Ranked
from medsel_core.workflows.regress.ratios import Ratios
from medsel_core.workflows.regress.subgroups import Subgroups

_MOST_RANKED = 50
_ABOUT_ADDED = (
    "Each marker is added to the terms on its own, in the patients who have them all. Gains are held out, and paired "
    "fold by fold."
)
_ABOUT_BENEFIT = " A net benefit of +0.010 is worth one more true case found in 100 patients."
_ADDED_METHOD = (
    "was tested against the model of the terms alone, in the patients with no gap in either, with Holm's "
    "adjustment over the markers. Gains were paired over the same folds."
)
_PROPORTIONAL = {
    "hazards": "Ties were handled by Efron's method, and proportionality tested on Schoenfeld residuals.",
    "odds": "Proportional odds were tested for each term by Brant's method.",
}
_SUBGROUP_METHOD = "Subgroup ratios came from one model of the complete cases, with a single test of interaction."
_LIMITS = (
    "A ratio is adjusted only for the terms that were named, and an association need not be a cause.",
    "The p-values hold only if the terms and their shapes were chosen before the results were seen.",
)


def regression_view(regression: Regression) -> list[Block]:
    found, added = regression.ratios, regression.added
    answers = [statements.added_sentence(each, found.plan.terms, len(added)) for each in added]
    answers = [answer for _, answer in sorted(zip((each.test.p for each in added), answers, strict=True))]
    lead, *others = [*answers, statements.ratios_sentence(found)]
    view: list[Block] = [Lead(lead), *others, *map(Caution, cautions(regression))]
    view.append(Section("Ratios", partial(_ratios, found)))
    if added:
        view.append(Section("Added value", partial(_added, found, added)))
    if regression.ranked is not None:
        view.append(Section("Markers by added value", partial(_ranking, found, regression.ranked)))
    if regression.subgroups:
        view.append(Section("Subgroups", partial(_subgroups, found, regression.subgroups)))
    return view


def cautions(regression: Regression) -> list[str]:
    of_markers = (caution for each in regression.added for caution in each.cautions)
    return list(dict.fromkeys([*regression.ratios.cautions, *of_markers]))


def _ratios(found: Ratios) -> Iterator[Block]:
    ratio = statements.ratio_name(found)
    yield Table(f"{ratio.capitalize()}s", tables.ratios_table(found), statements.basis(found))
    names = [f"{row.term.text}, {statements.compared(found, row.contrast.text, row.equation)}" for row in found.rows]
    series = {"Adjusted": [r.adjusted.estimate for r in found.rows], "Crude": [r.crude.estimate for r in found.rows]}
    yield Figure("Forest plot", partial(forest, names, series, ratio))
    for curve in found.curves:
        title = statements.compared(found, f"Curve of {curve.term.feature.name}", curve.equation)
        yield Figure(title, partial(curve_figure, curve, ratio))
        yield (
            f"The curve of {curve.term.feature.name} is against its median, {number(curve.median)}, with knots at "
            f"{', '.join(map(number, curve.term.points))}. Test against a straight line: {p_is(curve.p_bend)}."
        )


def _added(found: Ratios, added: Sequence[Added]) -> Iterator[Block]:
    has_benefit = any(each.gain.treat_from for each in added)
    yield Table("Added value", tables.added_table(found, added), _ABOUT_ADDED + (_ABOUT_BENEFIT if has_benefit else ""))


def _ranking(found: Ratios, ranked: Sequence[Ranked]) -> Iterator[Block]:
    yield statements.ranking_sentence(ranked, found.plan.terms)
    if ranked:
        note = "Each is added alone, a number as a straight line, in the rows that have it and every term."
        if len(ranked) > _MOST_RANKED:
            note += f" These are the best {_MOST_RANKED}; the adjustment counts all."
        yield Table("Markers by added value", tables.ranking_table(ranked[:_MOST_RANKED]), note)
        yield from map(Caution, found.cohort.doubts([each.name for each in ranked[:3]]))


def _subgroups(found: Ratios, subgroups: Sequence[Subgroups]) -> Iterator[Block]:
    ratio = statements.ratio_name(found)
    for groups in subgroups:
        yield statements.subgroups_sentence(groups, ratio)
        rows, title = tables.subgroups_table(found, groups), f"{groups.term.text} by {groups.column}"
        names = [f"{subgroup}, {text}" for subgroup, text in zip(rows["Subgroup"], rows["Comparison"], strict=True)]
        series = {"Adjusted": [each.ratio for each in groups.within]}
        yield Figure(f"Forest plot of {title}", partial(forest, names, series, ratio))
        note = "In the complete cases. An interval that holds 1 in only one subgroup is no sign of a difference."
        if groups.used_firth:
            note += " The groups were separated, so Firth's penalty was used."
        yield Table(title, rows, note)
    if len(subgroups) > 1:
        yield Note(f"Of {len(subgroups)} tests of interaction, one is likelier to pass by luck than a single one.")


def regression_report(regression: Regression) -> Document:
    found = regression.ratios
    cohort, plan = found.cohort, found.plan
    terms = listing((term.text for term in found.terms), most=len(found.terms))
    named = f"The outcome was {statements.outcome_name(found)}, and the model held {terms}."
    said = [f"{named} {statements.basis(found)}"]
    if found.drift_p:
        said[0] += f" {_PROPORTIONAL[found.kind.proportional]}"
    if regression.added:
        added = listing((each.term.text for each in regression.added), most=len(regression.added))
        said += [f"The added value of {added} {_ADDED_METHOD}", methods.validation(cohort)]
    if regression.subgroups:
        said.append(_SUBGROUP_METHOD)
    return report.study_report(
        f"Regression: {statements.outcome_name(found)}",
        regression_view(regression),
        participants=report.participants(cohort),
        ledger=report.ledger(cohort.table, cohort.all_notes),
        methods=said,
        limits=[enough_patients(cohort, sum(term.width for term in found.terms)), *_LIMITS],
        reproducing=report.reproduction(
            cohort.table, ["regress"], [*cohort.roles.arguments(), *plan.arguments()], plan.seed
        ),
    )
