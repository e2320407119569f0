"""Short lessons on built-in data. Each has one control."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from medsel_core.data.cohort.building import Cohort, build_cohort
from medsel_core.data.cohort.roles import Roles
from medsel_core.data.examples import EXAMPLES, SIMULATED, stroke_school
from medsel_core.data.reading import from_frame
from medsel_core.data.visits.design import VisitDesign
from medsel_core.methods.effectiveness import Effect, EffectSettings, analyse
from medsel_core.settings import resolve
from medsel_core.workflows.catalogue import METHODS
from medsel_core.workflows.result import Result, fit


@dataclass(frozen=True)
class Lesson:
    title: str
    idea: str
    formula: str  # LaTeX
    task: str
    control: str
    values: tuple[float, ...]
    start: float
    example: str | None = None
    method: str | None = None
    setting: str | None = None
    fixed: tuple[tuple[str, object], ...] = ()  # departures from the published preset
    figure: str = "ROC curve"  # its title in the model's view


LESSONS = {
    "zones": Lesson(
        "Cut-offs and zones",
        "Any cut-off trades missed patients against false alarms. A zone lets the marker say “I do not know” where the "
        "groups overlap. S is the share of the well above a value, and F the share of the ill below it.",
        r"S(X_{cr}) = F(X_{cr}) = \alpha \qquad V = 1 - \alpha",
        "Raise the target. The answers get safer, and fewer patients get one.",
        "Target sensitivity and specificity",
        (0.75, 0.8, 0.85, 0.9, 0.95, 0.99),
        0.9,
        "magnetocardiography",
        "cutoff",
        "target",
        (("zone", "target"),),
        "Integral PDFs and risk zone",
    ),
    "beta": Lesson(
        "Rules and beta",
        "Patients who look alike form a block. A block yields a rule if at most a share beta of it disagrees with "
        "the rest. At beta 0, one odd patient spoils a block, so the rules grow long and learn the noise.",
        r"1 - \frac{|\text{block} \cap \text{class}|}{|\text{block}|} \le \beta",
        "Raise beta from 0. Watch the number of rules, and the gap between the two sides.",
        "Beta",
        (0.0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45),
        0.0,
        "cleveland",
        "rules",
        "beta",
        figure="How often each rule is right",
    ),
    "q1": Lesson(
        "Risk factors, Q1 and Q2",
        "A genetic search breeds lists of factors and trains a network on each. Q1 is the price of collecting a "
        "factor, and Q2 = 1 − Q1 the price of error. X counts factors and E is error, for one list (i) and for all "
        "factors (n).",
        r"\text{minimise} \quad Q_1 \frac{X_i}{X_n} + Q_2 \frac{E_i}{E_n}",
        "Raise Q1. The list gets shorter; see how long the validated AUC holds.",
        "Q1",
        (0.0, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9),
        0.1,
        "cleveland",
        "genetic",
        "q1",
        figure="Pareto front",
    ),
    "mutation": Lesson(
        "Fuzzy rules and the mutation rate",
        "Each fuzzy rule has a centre, a width and a verdict z. Candidate networks copy parameters from better ones, "
        "and mutation redraws a parameter at random. Too little and the search stalls; too much and it forgets what "
        "it found.",
        r"y = \frac{\sum_i z_i a_i}{\sum_i a_i} \qquad "
        r"a_i = \exp\Big(-\sum_j \frac{(x_j - c_{ij})^2}{\sigma_{ij}^2}\Big)",
        "Try both ends and the middle. A lower training error need not mean a better validated AUC.",
        "Mutation rate, per parameter",
        (0.0, 0.001, 0.01, 0.02, 0.05, 0.1, 0.3, 0.5),
        0.02,
        "cleveland",
        "neurofuzzy",
        "mutation_rate",
        figure="Training and held-out error",
    ),
    "effect": Lesson(
        "Effectiveness E",
        "J says how far apart two arms are: all the scatter over the scatter within the arms. The paper reads E "
        "above 1 as an effect. But E has no sign, and chance alone puts it above 1 half of the time.",
        r"J = \frac{\operatorname{tr} S_m}{\operatorname{tr} S_w} \qquad E = \frac{J_\text{after}}{J_\text{before}}",
        "Set the programme's strength to 0, and then below 0, where it does harm. E applauds both.",
        "True strength of the programme",
        (-1.0, -0.5, 0.0, 0.5, 1.0),
        1.0,
    ),
    "overfitting": Lesson(
        "Overfitting",
        "These 60 patients have random numbers for measurements, so nothing can predict their outcome. Among many "
        "useless columns some look good by luck, and a search finds exactly those. Only patients held out of the "
        "search tell the truth.",
        r"P(\text{one of } m \text{ useless tests has } p < 0.05) = 1 - 0.95^m",
        "Add useless measurements. The figure that a paper would print climbs towards perfect.",
        "Useless measurements",
        (1, 3, 10, 30, 100, 300),
        30,
        method="panel",
    ),
    "censoring": Lesson(
        "Why censoring matters",
        "A patient who is lost after a year did not survive five: nobody knows. Counting the lost as alive hides "
        "deaths. Leaving them out keeps every early death and drops only survivors. Kaplan and Meier count each "
        "patient for as long as they were seen: at each time, d die of the n still at risk.",
        r"\text{risk by } h = 1 - \prod_{t \le h} \Big(1 - \frac{d_t}{n_t}\Big)",
        "Lose more patients. The two plain counts drift apart, and Kaplan-Meier only grows less sure.",
        "Patients lost each year (%)",
        (0, 5, 10, 15, 20, 30),
        20,
    ),
}


@cache
def _example_cohort(name: str) -> Cohort:
    return EXAMPLES[name].cohort()


def _noise_cohort(columns: int) -> Cohort:
    values = np.random.default_rng(0).normal(size=(columns, 60)).T.round(2)
    frame = pd.DataFrame(values).add_prefix("noise ").assign(disease=["yes", "no"] * 30)
    return build_cohort(from_frame("Random numbers", frame, SIMULATED), Roles("disease", "yes"))


def fit_lesson(lesson: Lesson, value: float) -> Result:
    """With the paper's own settings."""
    method = METHODS[lesson.method or ""]
    cohort = _example_cohort(lesson.example) if lesson.example else _noise_cohort(int(value))
    changes = dict(lesson.fixed) | ({lesson.setting: value} if lesson.setting else {})
    return fit(method, cohort, resolve(method.estimator, changes, "published"))


def effect_lesson(strength: float) -> Effect:
    table = from_frame(EXAMPLES["stroke_school"].title, stroke_school.frame(strength), SIMULATED)
    design = VisitDesign("group", "school", patient="patient", visit="visit", before="before", after="after")
    higher = tuple(name for name in table.kinds if name.startswith(("stroke knowledge", "treatment", "quality")))
    return analyse(table, design, EffectSettings(randomised=True, lower_is_better=("*",), higher_is_better=higher))
