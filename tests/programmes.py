"""Simulated before-and-after studies."""

import json

import numpy as np
import pandas as pd

from medsel_core import effectiveness
from medsel_core.views.blocks import Figure, Table, unfolded
from medsel_core.views.effect.summary import effect_summary
from medsel_core.views.effect.view import effect_view

QUICK = {"resamples": 100, "permutations": 100}
LONG = {"group": "arm", "treated": "school", "patient": "id", "visit": "visit", "before": "pre", "after": "post"}
TRIAL = {
    "group": "arm",
    "treated": "treated",
    "patient": "patient_id",
    "visit": "visit",
    "before": "baseline",
    "after": "visit5",
}


def programme(seed, measures=12, effect=0.0, gap=0.0, lasting=1.0, arms=(36, 33)):
    """A row per patient. The treated start `gap` SD higher, and keep the share `lasting` of that without any effect.

    Visits correlate 0.6. At `lasting` 1 only the difference in differences is unbiased, and at 0.6 only ANCOVA.
    """
    rng = np.random.default_rng(seed)
    treated = np.repeat([1, 0], arms)[:, None]
    first, fresh = rng.normal(size=(2, sum(arms), measures))
    values = {"pre": first + gap * treated, "post": 0.6 * first + 0.8 * fresh + (gap * lasting + effect) * treated}
    columns = {f"m{j}_{visit}": values[visit][:, j] for j in range(measures) for visit in values}
    return pd.DataFrame({"arm": np.where(treated[:, 0], "school", "usual"), **columns})


def pairs_of(wide):
    return [(name, name.replace("_pre", "_post")) for name in wide if name.endswith("_pre")]


def analysed(wide, **settings):
    return effectiveness(wide, group="arm", treated="school", pairs=pairs_of(wide), **(QUICK | settings))


def long_form(wide):
    stubs = [first.removesuffix("_pre") for first, _ in pairs_of(wide)]
    numbered = wide.assign(id=[f"P{row}" for row in range(len(wide))])
    return pd.wide_to_long(numbered, stubs, "id", "visit", "_", r"\w+").copy().reset_index()


def followed(seed, measures=1, effects=(0.0,), patients=40, visits=4, leaving=0.0):
    """A row per visit, with an arm for each of `effects` and a control. An effect grows evenly to its size.

    After each visit, the share `leaving` of those above the mean leave the treated arms, and of those below it the
    control. That makes the treated who stay look lower, with no effect at all.
    """
    rng = np.random.default_rng(seed)
    arms = [f"dose {number}" for number in range(1, len(effects) + 1)] + ["usual"]
    arm = np.repeat(range(len(arms)), patients)
    own, passing = rng.normal(size=(2, len(arm), measures))
    is_here, rows = np.ones(len(arm), bool), []
    for visit in range(visits):
        passing = 0.5 * passing + 0.87 * rng.normal(size=passing.shape)
        values = 0.7 * (own + passing) + np.append(effects, 0)[arm, None] * visit / (visits - 1)
        about = {"id": [f"P{row}" for row in range(len(arm))], "arm": np.take(arms, arm), "visit": f"week {4 * visit}"}
        rows.append(pd.DataFrame(about).join(pd.DataFrame(values).add_prefix("m"))[is_here])
        is_at_risk = (values[:, 0] > 0) == (arm < len(effects))
        is_here = is_here & ~(is_at_risk & (rng.random(len(arm)) < leaving))
    return pd.concat(rows, ignore_index=True)


def in_schools(seed, measures=1):
    """No effect, but each of twelve schools moves its ten pupils together."""
    study, school = programme(seed, measures, arms=(60, 60)), np.arange(120) // 10
    later = [name for name in study if name.endswith("_post")]
    study[later] += np.random.default_rng([seed, 1]).normal(0, 0.6, (12, measures))[school]
    return study.assign(place=[f"school {number}" for number in school])


def drawn(result):
    return {block.title: block.draw() for block in unfolded(effect_view(result)) if isinstance(block, Figure)}


def everything_said(result):
    """Every rendering, which must work whatever the data."""
    assert all(figure.to_json() for figure in drawn(result).values())
    blocks = [block for block in unfolded(effect_view(result)) if not isinstance(block, Figure)]
    texts = [block.rows.to_csv() if isinstance(block, Table) else getattr(block, "text", block) for block in blocks]
    return " ".join([json.dumps(effect_summary(result), allow_nan=False, ensure_ascii=False), *texts])


def as_answers(wide, above):
    """Yes/no answers, as 1 and 0."""
    return wide.assign(**{name: (wide[name] > above).astype(float) for pair in pairs_of(wide) for name in pair})
