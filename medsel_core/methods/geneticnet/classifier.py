"""Evolve a subset of factors, judging each by a network trained on it."""

from collections.abc import Callable
from functools import partial

import numpy as np

from medsel_core.arrays import Floats
from medsel_core.data.sample import Sample
from medsel_core.methods.estimator import clip_setting, estimator
from medsel_core.methods.forced import forced_positions, forced_setting
from medsel_core.methods.geneticnet.network import AS_IT_IS, PLACES, Network, NetworkPredictor
from medsel_core.methods.geneticnet.trainer import Recipe, Trainer
from medsel_core.methods.thresholds import ThresholdClassifier
from medsel_core.progress import report
from medsel_core.search.chromosomes import Genome
from medsel_core.search.genetic import GeneticSearch, Trace
from medsel_core.settings import setting
from medsel_core.stats.calibration import Calibration
from medsel_core.validation.folds import held_out_scores
from medsel_core.validation.optimism import shrinkage

ERRORS = {"folds": "Error on held-out patients", "training": "Training error"}
INNER_FOLDS = 3
_SEARCH_SHARE = 0.55  # of the time of a fit; calibration takes the rest


@estimator
class GeneticNetClassifier(ThresholdClassifier):
    """A small neural network on the factors that a genetic search keeps.

    Parameters
    ----------
    {settings}

    Attributes
    ----------
    {attributes}
    trace_ : Trace or None
        The course of the search, with its Pareto `front`; None if the factors were named.

    Examples
    --------
    >>> from sklearn.datasets import load_breast_cancer
    >>> X, benign = load_breast_cancer(return_X_y=True, as_frame=True)
    >>> model = GeneticNetClassifier(max_factors=4).fit(X, 1 - benign)
    >>> len(model.selected_features_) <= 4
    True
    """

    predictor_type = NetworkPredictor

    q1: float = setting(
        0.1,
        "Q1: weight on few factors",
        "How much a short list matters against a low error, whose weight is Q2 = 1 − Q1.",
        low=0,
        high=1,
        step=0.01,
    )
    mutation_rate: float = setting(
        0.7,
        "Mutation rate, per chromosome",
        "The chance that a new chromosome has one factor switched on or off; it is not a rate per factor.",
        low=0,
        high=1,
        step=0.05,
    )
    crossover_rate: float = setting(
        0.8, "Crossover rate", "The chance that two parents swap part of their factors.", low=0, high=1, step=0.05
    )
    population_size: int = setting(
        30, "Population", "How many lists of factors (chromosomes) compete in each generation.", low=4, high=200
    )
    generations: int = setting(30, "Generations", "The search stops after this many rounds at most.", low=1, high=300)
    hidden_units: int = setting(
        4, "Hidden units", "More units can follow more complex patterns, and need more patients.", low=1, high=32
    )
    max_factors: int = setting(
        12, "Most factors", "The model never needs more factors than this.", published=100, low=1, high=100
    )
    forced: tuple[str, ...] = forced_setting()
    patience: int = setting(
        10,
        "Stop on convergence",
        "The search stops after this many generations without a better list; 0 switches this off.",
        low=0,
        high=100,
    )
    target_fitness: float | None = setting(
        None,
        "Stop at a fitness of",
        "The search stops once a list scores this or lower; all factors together score 1.",
        low=0,
        high=2,
    )
    error: str = setting(
        "folds",
        "Judge a list by",
        "Training error rewards a network for learning its patients by heart; held-out error does not.",
        published="training",
        choices=ERRORS,
    )
    guided: bool = setting(
        True,
        "Guided search",
        "Try factors that are linked to the outcome first, drop as often as add, and prune the winner.",
        published=False,
    )
    weight_decay: float = setting(
        3.0,
        "Weight decay",
        "How strongly the network is held to smooth effects; it is divided by the number of patients.",
        published=0.0,
        low=0,
        high=20,
        step=0.5,
    )
    epochs: int = setting(
        40, "Training steps", "How long each network of the search is trained.", low=10, high=500, step=10
    )
    clip: float = clip_setting()
    factors: tuple[str, ...] = setting(
        (), "Your own factors", "Use exactly these factors, with no search.", columns=True, by_hand=True
    )

    def measures(self) -> dict[str, float]:
        if self.trace_ is None:
            return {}
        best = self.trace_.best
        return {
            "fitness": self.trace_.fitness_of(best),
            "search_error": best.error,
            "generations_run": len(self.trace_.generations) - 1,
            "subsets_tried": len(self.trace_.errors),
        }

    def _learn(self, sample: Sample, seed: int) -> NetworkPredictor:
        subset, network, self.trace_ = self._choose(sample, self.generations, seed, self._report)
        chosen = sample.select(subset)
        output = network(chosen.values)
        kept = shrinkage(output, sample, self.hidden_units * (len(network.design.feature) + 2))
        # The search's own held-out errors are flattered by its having chosen on them, so inner folds search afresh.
        held_out = (
            output / kept if kept else held_out_scores(partial(self._scorer, seed=seed), sample, INNER_FOLDS, seed)
        )
        learned = Calibration.learn(output, sample.outcomes, held_out)
        to_percent = Calibration(round(learned.intercept, PLACES), round(learned.slope, PLACES))
        cut = self._cut(100 * to_percent.risk(output), sample.outcomes)
        candidates = len(sample.features) if self.trace_ else None
        return NetworkPredictor(chosen.features, AS_IT_IS, cut, network, to_percent, candidates)

    def _choose(
        self, sample: Sample, generations: int, seed: int, watch: Callable[[Trace], None] | None = None
    ) -> tuple[list[int], Network, Trace | None]:
        recipe = Recipe(self.hidden_units, self.weight_decay, self.epochs, self.clip)
        own = sample.positions(dict.fromkeys(self.factors))
        if own:
            return own, Trainer(sample.select(own), recipe, seed).network(range(len(own))), None
        kept = forced_positions(self.forced, sample, self.max_factors, "max_factors")
        forced = np.isin(np.arange(len(sample.features)), kept)
        trainer = Trainer(sample, recipe, seed)
        genome = Genome(forced, self.max_factors, trainer.promise() if self.guided else None)
        search = GeneticSearch(
            self.q1,
            self.population_size,
            generations,
            self.crossover_rate,
            self.mutation_rate,
            self.target_fitness,
            self.patience,
            prune=self.guided,
        )
        trace = search.run(trainer.judge(INNER_FOLDS if self.error == "folds" else 1), genome, seed, watch)
        return list(trace.best.subset), trainer.network(trace.best.subset), trace

    def _scorer(self, sample: Sample, seed: int) -> Callable[[Floats], Floats]:
        subset, network, _ = self._choose(sample, self.generations // 3, seed)
        return lambda values: network(values[:, subset])

    def _report(self, trace: Trace) -> None:
        report(_SEARCH_SHARE * len(trace.generations) / self.generations, trace)
