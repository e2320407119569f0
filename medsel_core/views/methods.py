"""The Methods paragraphs of a classifier. Each says what these settings did with this outcome, and nothing else."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from medsel_core.data.cohort.building import Cohort
from medsel_core.data.cohort.roles import Roles
from medsel_core.outcomes.outcome import Form
from medsel_core.outcomes.timed import Timed
from medsel_core.settings import declared
from medsel_core.validation.crossvalidation import FOLDS, REPEATS
from medsel_core.wording import listing, plural
from medsel_core.workflows.catalogue import Method

_GAPS = "A gap took the training median or, in a category, the shares of its levels."
_MODELS = {"classes": "multinomial logistic", "grades": "proportional odds"}
_CUTS = {
    "equal_error": "where the smoothed error rates of the two groups were equal",
    "youden": "at the highest Youden's index",
    "sensitivity": "to reach a sensitivity of {target}",
    "specificity": "to reach a specificity of {target}",
    "density": "where the densities of the two groups crossed",
    "counts": "where the numbers of errors in the two groups were equal",
}
_ZONES = {
    "risk": "the risk zone of the two groups' cumulative distributions (Budnyk and colleagues, 2006)",
    "intermediate": "the intermediate band of the two groups' cumulative distributions (Budnyk and colleagues, 2006)",
    "target": "the range between the cut-offs for a sensitivity and a specificity of {target}",
}


def analysed(cohort: Cohort) -> str:
    candidates = plural(len(cohort.X.columns), "candidate measurement")
    return f"We analysed {plural(cohort.outcomes.patients, 'patient')} with {candidates}. {_outcome(cohort)}"


def _outcome(cohort: Cohort) -> str:
    outcomes, labels = cohort.outcomes, cohort.labels
    if outcomes.form != "yes_no":
        kind = "the grades, in rising order," if outcomes.form == "grades" else "the classes"
        return f"The outcome was {labels.ill}, with {kind} {listing(labels.levels)}."
    text = f"The outcome was {labels.ill}."
    if isinstance(outcomes, Timed) and outcomes.has_competing:
        text += f" A competing event ({listing(cohort.roles.competing, last='or')}) counted as no event."
    if isinstance(outcomes, Timed) and outcomes.lost:
        risk = "Aalen-Johansen" if outcomes.has_competing else "Kaplan-Meier"
        text += (
            f" To allow for the {plural(outcomes.lost, 'patient')} censored before then, the others were weighted by "
            f"the inverse probability of remaining in follow-up. Observed risks are {risk} estimates."
        )
    return text


def validation(cohort: Cohort) -> str:
    outcomes = cohort.outcomes
    repeated = ", with all rows of a patient in one fold and each patient weighing the same"
    text = (
        f"Performance was estimated by stratified {FOLDS}-fold cross-validation, repeated {REPEATS} times"
        f"{repeated if outcomes.is_repeated else ''}. Every step that the method learned from data was repeated in "
        "every fold. The AUC is the mean over folds; its 95% interval is the wider of the corrected resampled t "
        "interval (Nadeau and Bengio, 2003) and a score interval with the same correction. Counts were averaged over "
        "repeats, and proportions carry Wilson intervals."
    )
    if outcomes.form != "yes_no":
        text += " The AUC is also averaged over the levels of the outcome, each against the rest."
    return text + (" Kappa has quadratic weights." if outcomes.form == "grades" else "")


@dataclass(frozen=True)
class _Fit:
    settings: Mapping[str, Any]
    form: Form  # "yes_no" also where each class has a model of its own
    is_timed: bool
    has_competing: bool

    @property
    def clipping(self) -> str:
        share = self.settings["clip"]
        return f"Numbers were winsorised by {_percent(share)} at each end. " if share else ""


def how(method: Method, settings: Mapping[str, Any], form: Form, roles: Roles, with_cut: bool = True) -> str:
    """How the model was made. A setting that is not given was at its recommended value."""
    known = declared(method.estimator)
    settings = {name: each.default for name, each in known.items()} | dict(settings)
    is_split = form != "yes_no" and form not in method.estimator.predictor_types()
    fit = _Fit(settings, "yes_no" if is_split else form, bool(roles.time), bool(roles.competing))
    sentences = [_LEARNING[method.name](fit)]
    if is_split:
        sentences.append("This was done for each level of the outcome against the rest, and the highest risk won.")
    elif form == "grades":
        sentences.append("The score was cut so that each grade is given about as often as it occurs.")
    elif form == "yes_no" and with_cut:
        sentences += cutting(settings)
    own = [each for name, each in known.items() if each.by_hand and settings[name] not in (each.default, [])]
    if own:
        chosen = "; ".join(f"{s.label.removeprefix('Your own ').lower()}: {s.show(settings[s.name])}" for s in own)
        sentences.append(f"We set the following ourselves, so validation could not repeat the choice ({chosen}).")
    return " ".join(sentences)


def cutting(settings: Mapping[str, Any]) -> list[str]:
    if "rule" not in settings:
        return []
    if settings.get("cut_at_zero"):
        return [] if settings["cutoff"] is not None else ["The output was cut at 0."]
    sentences = []
    if settings["cutoff"] is None:
        sentences.append(f"The cut-off was set {_CUTS[settings['rule']]}.")
    if settings["zone_low"] is None and settings["zone"] in _ZONES:
        sentences.append(f"Values within {_ZONES[settings['zone']]}, if there was one, were left undecided.")
    return [sentence.format(target=_percent(settings["target"])) for sentence in sentences]


def _percent(share: float) -> str:
    return f"{100 * share:g}%"


def _marker(fit: _Fit) -> str:
    chosen = "One named marker was assessed." if fit.settings["marker"] else "The best single marker was chosen by AUC."
    return f"{chosen} Its risks came from a {_MODELS.get(fit.form, 'logistic')} model."


def _panel(fit: _Fit) -> str:
    if fit.settings["markers"]:
        chosen = "Named markers were"
    elif fit.form == "yes_no" and fit.settings["search"] == "exhaustive":
        chosen = "Markers were chosen by trying every combination of the best ones in inner folds, and"
    else:
        chosen = "Markers were chosen by forward selection, and"
    if fit.form != "yes_no":
        model = f"a ridge {_MODELS[fit.form]} model"
    elif fit.is_timed and not fit.has_competing:
        model = "a Cox model, with skewed amounts as logarithms, whose score was calibrated to the risk by the horizon"
    else:
        model = "a linear discriminant, whose score was calibrated to a risk by logistic regression"
    return f"{chosen} joined in {model}. {fit.clipping}{_GAPS}"


def _points(fit: _Fit) -> str:
    risk = f"The total was calibrated to a risk by {_MODELS.get(fit.form, 'logistic')} regression."
    if fit.settings["table"]:
        return f"An existing points score was applied as written. {risk}"
    return (
        "Measurements were added one at a time by the score test of a ridge logistic model with a smooth shape for "
        f"each. Each contribution was cut into bands and scaled to whole points. {risk}"
    )


def _rules(fit: _Fit) -> str:
    bins = "where the outcome changed" if fit.settings["cuts"] == "supervised" else "of equal size"
    kept = "The rules that added most were kept" if fit.settings["prune"] else "All rules were kept"
    answer = {
        "yes_no": ", and a patient for whom none held, or whose rules tied, was undecided",
        "classes": ", and each voted for its class",
        "grades": ", and their points made one score",
    }
    return (
        f"Numbers were cut into bins {bins}, and decision rules were induced from a reduct of a variable precision "
        f"rough set (Ningler and colleagues, 2009). {kept}{answer[fit.form]}. A gap met no condition."
    )


def _genetic(fit: _Fit) -> str:
    error = "error in inner folds" if fit.settings["error"] == "folds" else "training error"
    searched = (
        f"A genetic algorithm chose the inputs of a feed-forward network, trading their number against its {error} "
        "(Vasyaeva, Ivanov and Sokov, 2011)."
    )
    chosen = "A feed-forward network was trained on named factors." if fit.settings["factors"] else searched
    return f"{chosen} {fit.clipping}{_GAPS}"


def _neurofuzzy(fit: _Fit) -> str:
    inputs = "named" if fit.settings["inputs"] else "selected"
    refined = ", then refined by gradient descent" if fit.settings["refine"] else ""
    return (
        f"A neuro-fuzzy network with Gaussian rules on {inputs}, standardised inputs was trained by "
        f"biogeography-based optimisation (Ovreiu and Simon, 2010){refined}. {fit.clipping}{_GAPS}"
    )


def _logistic(fit: _Fit) -> str:
    penalty = "log loss in three inner folds" if fit.form == "yes_no" else "marginal likelihood"
    return (
        f"Ridge {_MODELS.get(fit.form, 'logistic')} regression used all measurements, winsorised and standardised. "
        f"Its penalty was chosen by {penalty}. {_GAPS}"
    )


def _cox(fit: _Fit) -> str:
    causes = " A cause-specific model for each event gave the cumulative incidence." if fit.has_competing else ""
    return (
        "Ridge Cox regression with Efron's ties used all measurements, winsorised and standardised. Its penalty was "
        f"chosen by partial likelihood in three inner folds. {_GAPS}{causes}"
    )


def _regression(fit: _Fit) -> str:
    terms = "Named terms" if fit.settings["terms"] else "All measurements"
    model = f"{_MODELS.get(fit.form, 'logistic')} regression"
    if fit.has_competing:
        model = "logistic regression of the event by the horizon"
    elif fit.is_timed:
        model = "Cox regression, whose score was calibrated to the risk by the horizon"
    return (
        f"{terms} were fitted by {model}. A gap took its term's mean. There was no penalty, except Firth's where the "
        "groups were separated."
    )


_LEARNING: dict[str, Callable[[_Fit], str]] = {
    "cutoff": _marker,
    "panel": _panel,
    "points": _points,
    "rules": _rules,
    "genetic": _genetic,
    "neurofuzzy": _neurofuzzy,
    "logistic": _logistic,
    "cox": _cox,
    "regression": _regression,
}
