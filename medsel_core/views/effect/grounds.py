"""What the verdicts rest on: who was seen, how they were compared, and the reasons for doubt."""

import numpy as np

from medsel_core.data.visits.programme import Course, Programme
from medsel_core.methods.effectiveness import Effect
from medsel_core.methods.effectiveness.mixed import MOST_LOST
from medsel_core.wording import listing, percent, plural

ABOUT_E = (
    "J says how far apart the arms are (1: not at all), and E is J after over J before. E has no sign: harm raises it "
    "too, and chance alone puts it above 1 half of the time. The verdicts therefore rest on the adjusted differences."
)
_SKEWED = 2


def basis(result: Effect) -> str:
    programme = result.programme
    analysed = [f"{plural(arm.analysed, 'patient')} in “{arm.arm}”" for arm in result.attendance]
    if programme.has_control:
        who = f"{listing(analysed[:-1])} against {result.attendance[-1].analysed:,} in “{programme.arms[-1]}”"
        how = f"Differences are adjusted for {listing(['the first visit', *result.design.covariates])}, with"
    else:
        who = analysed[0] if result.design.group else plural(result.attendance[0].analysed, "patient")
        how = "Changes come with"
    visits = listing((f"“{programme.visits[visit]}”" for visit in (0, *programme.judged_visits)), 6)
    lost = "; ".join(filter(None, (_lacking(programme, visit) for visit in range(len(programme.visits)))))
    if not lost:
        is_whole = all(pair.known.all() for pair in programme.judged)
        lost = "nobody was lost" if is_whole else "everyone came, but some lack a measure"
    return (
        f"{who}, at the visits {visits}; {lost}. {how} 95% intervals; verdicts allow for the number of "
        f"{'arms and ' if result.has_several_arms else ''}measures."
    )


def cautions(result: Effect) -> list[str]:
    programme = result.programme
    columns = {name for pair in result.design.pairs for name in pair} or {pair.name for pair in programme.pairs}
    said = [*programme.cautions, *result.table.doubts(columns)]
    if programme.has_control and not result.settings.randomised:
        said.append(
            "The arms are not stated to be randomised, so a difference may come from who joined the programme. "
            "A verdict is given only where the adjusted difference and the difference in changes agree."
        )
    if programme.cluster is not None:
        said.append(
            f"Each {programme.cluster_column} lies within one arm, so the differences compare the means of these "
            f"{len(set(programme.cluster))} clusters; E and the subsets still count patients. If patients were "
            f"allocated one by one, leave {programme.cluster_column} out."
        )
    return said + _about_losses(result)


def skew_notes(result: Effect) -> list[str]:
    courses = dict.fromkeys(pair.course for pair in result.programme.judged)
    skewed = [course.name for course in courses if _is_skewed(course)]
    return [f"A few high values dominate {listing(skewed, 4)}; a log scale may suit better."] if skewed else []


def methods(result: Effect) -> str:
    """For the report."""
    programme, settings, design = result.programme, result.settings, result.design
    measures = plural(len({pair.course for pair in programme.judged}), "measure")
    if programme.has_control:
        arms = listing(f"“{arm}”" for arm in programme.treated_arms)
        agreement = "" if settings.randomised else ", and required the difference in differences to agree"
        said = [
            f"We compared {arms} with “{programme.arms[-1]}” on {measures}, in patients seen at both visits. "
            f"Differences at the later visit were adjusted for {listing(['the first', *design.covariates])} by one "
            "ANCOVA of all these arms, with HC3 intervals. A verdict needed a p below 0.05, after Holm's adjustment "
            f"over arms and measures, by both the HC3 and the ordinary test{agreement}. Effectiveness E (Kutikova and "
            f"colleagues, 2016) carries a percentile interval from {settings.resamples:,} patient resamples; the "
            f"subset search was repeated in {settings.permutations:,} permutations of the arms."
        ]
    else:
        said = [
            f"We estimated the mean change in {measures} in one arm, in patients seen at both visits, with paired t "
            "intervals. A verdict needed a Holm-adjusted p below 0.05, and for yes/no answers McNemar's exact test too."
        ]
    if programme.cluster_column:
        said.append(f"As each {programme.cluster_column} lay within one arm, their adjusted means were compared.")
    if design.primary:
        said.append(f"The primary measure, {design.primary}, was tested first; the others were judged only if it was.")
    logged = dict.fromkeys(pair.course.name for pair in programme.pairs if pair.course.is_log)
    if logged:
        said.append(f"The logarithm was taken of {listing(logged)}, so means are geometric and differences are ratios.")
    if any(measure.mixed for measure in result.measures):
        said.append(
            "Where an arm lost over a tenth of its patients, the verdict also needed a linear mixed model of all "
            "visits, with the same terms at each visit, a variance for each visit and an intercept for each patient."
        )
    return " ".join(said)


def limits(result: Effect) -> list[str]:
    gaps = "Nothing is imputed. No analysis can allow for patients who left for reasons that were not measured."
    if result.programme.has_control:
        return [gaps, "Clinics or classes that joined an arm whole are allowed for only if a column names them."]
    return [gaps, "One arm shows a change, but not what caused it."]


def _lacking(programme: Programme, visit: int) -> str:
    counts = [
        f"{arm.lacking(visit):,} of {arm.enrolled:,}{f' in “{arm.arm}”' if programme.has_control else ''}"
        for arm in programme.attendance
        if arm.lacking(visit)
    ]
    return f"{listing(counts)} lack “{programme.visits[visit]}”" if counts else ""


def _about_losses(result: Effect) -> list[str]:
    programme, said = result.programme, []
    roles = [f"“{arm}”" for arm in programme.arms]
    if len(roles) <= 2:
        roles = ["the treated arm", "the controls"] if programme.has_control else ["the patients"]
    lossy = []
    for visit in (0, *programme.judged_visits):
        shares = [arm.lacking(visit) / arm.enrolled for arm in programme.attendance]
        if max(shares) > MOST_LOST:
            lossy.append(visit)
            each = listing(f"{percent(share)} of {role}" for share, role in zip(shares, roles, strict=True))
            said.append(f"{each} lack “{programme.visits[visit]}”.")
    gappy = dict.fromkeys(m.name for m in result.measures if m.mixed and {0, m.pair.visit}.isdisjoint(lossy))
    if gappy:
        said.append(f"Over a tenth of an arm lack {listing(gappy, 4)} at one of its visits.")
    if not said:
        return []
    bias = "A verdict needs the mixed model too. If they fared worse or better than their earlier visits suggest, "
    return [f"{' '.join(said)} {bias}the result is biased."]


def _is_skewed(course: Course) -> bool:
    first = course.values[:, 0]
    first = first[~np.isnan(first)]
    if course.is_log or course.levels or (course.values <= 0).any() or not np.ptp(first):
        return False
    return bool(np.mean(((first - first.mean()) / first.std()) ** 3) > _SKEWED)
