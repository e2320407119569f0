"""Choose a few inputs, then let BBO place Gaussian rules on them."""

from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from medsel_core.arrays import Floats
from medsel_core.data.design import Design
from medsel_core.data.sample import Sample
from medsel_core.errors import InputError
from medsel_core.methods.cut import Cut
from medsel_core.methods.estimator import clip_setting, estimator
from medsel_core.methods.forced import forced_first, forced_positions, forced_setting
from medsel_core.methods.neurofuzzy.inputs import choose_inputs
from medsel_core.methods.neurofuzzy.network import SquaredError, output
from medsel_core.methods.neurofuzzy.predictor import LOG_ODDS, NeuroFuzzyPredictor, SoftRules
from medsel_core.methods.neurofuzzy.training import Cost, Training, train_together
from medsel_core.methods.neurofuzzy.vote import majority, patient_means
from medsel_core.methods.thresholds import ThresholdClassifier
from medsel_core.outcomes.yes_no import YesNo
from medsel_core.search.bbo import VARIANTS, evolve
from medsel_core.settings import setting
from medsel_core.stats.calibration import Calibration
from medsel_core.stats.diagnostic import ILL, UNDECIDED
from medsel_core.validation.folds import inner_folds
from medsel_core.validation.optimism import shrinkage

_INNER_FOLDS = 3
_INNER_ROWS = 200  # of one patient, on average; more would slow the inner searches and tell them little


@estimator
class NeuroFuzzyClassifier(ThresholdClassifier):
    """Soft rules whose weighted mean is a score with its own cut-off. `vote` gives one answer for each patient.

    Parameters
    ----------
    {settings}

    Attributes
    ----------
    {attributes}
    curves_ : Curves
        The training and held-out errors, generation by generation.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> X, benign = load_breast_cancer(return_X_y=True, as_frame=True)
    >>> NeuroFuzzyClassifier(n_rules=2).fit(X, 1 - benign).predict(X[:2]).tolist()
    [1, 1]
    """

    predictor_type = NeuroFuzzyPredictor

    mutation_rate: float = setting(
        0.02,
        "Mutation rate, per parameter",
        "The chance that each single parameter of each candidate network is redrawn in a generation; 0.02 is 2%.",
        low=0,
        high=0.5,
        step=0.001,
    )
    variant: str = setting(
        "bbo",
        "Variant",
        "Q-BBO now and then also tries quasi-opposite (mirrored) networks, and R-BBO quasi-reflected (milder) ones.",
        choices=VARIANTS,
    )
    n_rules: int = setting(
        3, "Number of rules, p", "More rules can follow a more winding boundary, and also more noise.", low=1, high=10
    )
    population_size: int = setting(
        40, "Population", "How many candidate networks the search keeps.", published=100, low=4, high=500
    )
    generations: int = setting(
        40, "Generations", "How many times a whole population is tried.", published=100, low=1, high=1000
    )
    inputs: tuple[str, ...] = setting(
        (), "Your own inputs", "Use exactly these measurements, with no selection.", columns=True, by_hand=True
    )
    forced: tuple[str, ...] = forced_setting()
    max_inputs: int = setting(
        6, "Most inputs", "Selection never takes more measurements than this.", published=4, low=1, high=20
    )
    penalty: float = setting(
        0.7,
        "Cost of an input",
        "How much a measurement must add to be selected; higher gives fewer.",
        published=0.0,
        low=0,
        high=5,
        step=0.1,
    )
    blend: bool = setting(
        True,
        "Blended migration",
        "A borrowed parameter lands near its donor's value, not on it, and a network changes only if it improves.",
        published=False,
    )
    refine: bool = setting(
        True, "Gradient refinement", "After the search, fine-tune its best network by going downhill.", published=False
    )
    smoothing: float = setting(
        2.0,
        "Smoothing",
        "How strongly rules are kept broad and central, which steadies a small study.",
        published=0.0,
        low=0,
        high=10,
        step=0.1,
    )
    clip: float = clip_setting()
    cut_at_zero: bool = setting(
        False,
        "Cut at 0",
        "Call ill from an output of 0, midway between the targets, in place of the cut-off rule and its zone.",
        published=True,
    )

    def vote(self, X: ArrayLike, groups: ArrayLike) -> pd.DataFrame:
        """One line for each patient in `groups`: `rows`, `share_positive` of them, and the majority's `decision`.

        The decision is None unless more than half of the patient's rows get the same answer from `decide`.
        """
        rows, (patient, names) = self._assess(X), pd.factorize(np.asarray(groups).ravel())
        if len(patient) != len(rows.risk) or (patient < 0).any():
            raise InputError("A vote needs to know whose row each one is; give groups one patient for every row of X.")
        verdict = majority(rows, patient).verdict
        decision = pd.Series(self._classes(verdict == ILL), names, dtype=object).where(verdict != UNDECIDED, None)
        counts = {"rows": np.bincount(patient), "share_positive": patient_means(rows.call, patient)}
        return pd.DataFrame(counts, names).assign(decision=decision)

    def measures(self) -> dict[str, float]:
        return {"training_error": float(self.curves_.training[-1])}

    def _learn(self, sample: Sample, seed: int) -> NeuroFuzzyPredictor:
        chosen, design, final = self._start(sample, seed)
        kept = shrinkage(final.cost.error.straight_score(), sample, len(final.cost.low))
        splits = inner_folds(sample.outcomes, _INNER_FOLDS, seed) if self._is_traced or not kept else []
        is_used = np.random.default_rng(seed).random(len(sample.values)) < _INNER_ROWS * sample.outcomes.weights
        inner = [self._start(sample.take(train[is_used[train]]), seed, sample.take(test))[2] for train, test in splits]
        self.curves_ = train_together(final, inner, self.generations, self.refine)

        held_out = np.empty(len(sample.values))
        for (_, test), training in zip(splits, inner, strict=True):
            held_out[test] = LOG_ODDS(output(training.network, training.judged.x))
        rules = SoftRules.of(chosen.features, design, final.network)
        score = rules(chosen.values)
        tempered = LOG_ODDS(score) / kept if kept else held_out if splits else None
        calibration = Calibration.learn(score, sample.outcomes, tempered, LOG_ODDS)
        self._note_constants(chosen, design)
        return NeuroFuzzyPredictor(chosen.features, calibration, self._cut_output(score, sample.outcomes), rules)

    def _start(self, sample: Sample, seed: int, unseen: Sample | None = None) -> tuple[Sample, Design, Training]:
        """Inner folds choose their own inputs, so that their held-out rows show the luck of selection too."""
        own = sample.positions(dict.fromkeys(self.inputs))
        forced = forced_positions(self.forced, sample, self.max_inputs, "max_inputs")
        positions = forced_first(forced, own or choose_inputs(sample, self.max_inputs, self.penalty, self.clip, forced))
        chosen = sample.select(positions)
        design = Design.learn(chosen, self.clip)
        cost = Cost(design.apply(chosen.values), sample.outcomes, self.n_rules, self.smoothing)
        search = partial(
            evolve,
            size=self.population_size,
            mutation_rate=self.mutation_rate,
            variant=self.variant,
            blend=self.blend,
            seed=seed,
        )
        judged = SquaredError(design.apply(unseen.values[:, positions]), unseen.outcomes) if unseen else None
        return chosen, design, Training(cost, search, judged)

    def _cut_output(self, score: Floats, outcomes: YesNo) -> Cut:
        if self.cut_at_zero and np.ptp(score) > 0:
            return Cut(0.0)
        return self._cut(score, outcomes)

    def _note_constants(self, chosen: Sample, design: Design) -> None:
        for j, feature in enumerate(chosen.features):
            if all(design.low[column] == design.high[column] for column in design.columns_of([j])):
                self.notes_.append(
                    f"{feature.name} does not vary, so it tells the rules nothing; choose another input."
                )
