"""Networks on any subset of one sample's factors."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np

from medsel_core.arrays import Bools, Floats, Ints, for_kernel
from medsel_core.data.design import Design
from medsel_core.data.sample import Sample
from medsel_core.methods.geneticnet.network import Network
from medsel_core.methods.geneticnet.training import LANES, Rows, squared_errors, train
from medsel_core.search.genetic import Errors
from medsel_core.validation.folds import inner_folds

_LONG_TABLE = 2000  # rows; a longer one is searched in small batches, and in two folds
_BATCH = 384
MOST_SEARCH_ROWS = 8000  # more rows rank subsets little better; the final network learns from them all
_FINAL_EPOCHS = 4  # times those of the search


@dataclass(frozen=True)
class Recipe:
    hidden_units: int
    weight_decay: float  # divided by the number of patients
    epochs: int
    clip: float


class Trainer:
    def __init__(self, sample: Sample, recipe: Recipe, seed: int) -> None:
        self.recipe, self.outcomes, self.seed = recipe, sample.outcomes, seed
        self.design = Design.learn(sample, recipe.clip)
        self.prepared = self.design.apply(sample.values)
        # A column starts from the same weights in every network, so that subsets differ by their factors, not by luck.
        start = np.random.default_rng(seed).normal(0, 0.5, (self.prepared.shape[1] + 2, recipe.hidden_units))
        start[-2] = np.linspace(-0.6, 0.6, recipe.hidden_units)  # without biases, tanh units cannot make a U or an XOR
        self.start = start.astype(np.float32)

    def network(self, subset: Sequence[int]) -> Network:
        """Trained on every row."""
        columns, weights = self.design.columns_of(subset), self.outcomes.weights
        inputs, ill, shares = self._rows(np.arange(len(weights)), weights)
        decay, epochs = self.recipe.weight_decay / weights.sum(), self.recipe.epochs * _FINAL_EPOCHS
        parameters = train(
            inputs.take([*columns, -1], axis=1), ill, shares, self.start[[*columns, -2, -1]], decay, epochs
        )
        return Network.of(self.design.select(subset), parameters, self.recipe.hidden_units)

    def judge(self, folds: int) -> Errors:
        """Mean squared error over inner folds; with one fold, or too few patients to split, the training error."""
        weights, feature = self._search_weights(), np.array(self.design.feature)
        everyone = np.arange(len(weights))
        is_long = len(weights) > _LONG_TABLE
        parts = inner_folds(self.outcomes, min(folds, 2) if is_long else folds, self.seed) or [(everyone, everyone)]
        splits = [
            (self._rows(learning, weights, is_long), self._rows(judged, weights, is_long), weights[learning].sum())
            for learning, judged in parts
        ]
        # Errors smaller than a handful of patients' worth differ by the luck of training. Without a floor, useless
        # factors would ride along with a perfect one.
        share, recipe = self.outcomes.prevalence, self.recipe
        least = min(5 / self.outcomes.patients, share * (1 - share) / 10) if folds > 1 else 0

        def errors(chromosomes: Bools) -> Floats:
            kept = np.ones((len(chromosomes), len(self.start)), bool)
            kept[:, :-2] = chromosomes[:, feature]
            by_fold = [
                squared_errors(kept, learning, judged, self.start, recipe.weight_decay / patients, recipe.epochs)
                for learning, judged, patients in splits
            ]
            return np.maximum(np.mean(by_fold, axis=0), least)

        return errors

    def promise(self) -> Floats:
        """For each factor, rising with its own straight or U-shaped link to the outcome, and never zero."""
        weights, excess = self.outcomes.weights, self.outcomes.ill - self.outcomes.prevalence
        squares = self.prepared**2
        squares -= weights @ squares / weights.sum()
        squares /= np.sqrt(weights @ squares**2 / weights.sum()) + 1e-6
        z = np.maximum(*(abs((weights * excess) @ columns) for columns in (self.prepared, squares)))
        strongest = np.maximum.reduceat(z, np.unique(self.design.feature, return_index=True)[1])
        return (
            4 + strongest**2 / (weights @ excess**2)
        ) ** 2  # below z = 2, which chance gives, factors are near equal

    def _search_weights(self) -> Floats:
        """On a long table most rows weigh nothing, and a random few, of both groups alike, stand in for them."""
        weights, ill = self.outcomes.weights, self.outcomes.ill
        if len(weights) <= MOST_SEARCH_ROWS:
            return weights
        chance = np.minimum(MOST_SEARCH_ROWS / 2 * weights / np.where(ill, weights @ ill, weights @ ~ill), 1)
        return weights * (np.random.default_rng(self.seed).random(len(weights)) < chance) / chance

    def _rows(self, rows: Ints, weights: Floats, in_batches: bool = False) -> Rows:
        rows = rows[weights[rows] > 0]
        batches = ceil(len(rows) / _BATCH) if in_batches else 1
        if batches > 1:  # dealt out by outcome, so that the batches are alike
            rows = np.random.default_rng(self.seed).permutation(rows)
            rows = rows[np.argsort(self.outcomes.ill[rows], kind="stable")]
        shares = np.append(batches * weights[rows] / weights[rows].sum(), np.zeros(-len(rows) % (batches * LANES)))
        rows = np.resize(rows, len(shares))  # the rows that fill up the last vector have no share
        rows, shares = rows.reshape(-1, batches).T, shares.reshape(-1, batches).T
        inputs = np.ones((batches, self.prepared.shape[1] + 1, rows.shape[1]), np.float32)
        inputs[:, :-1] = self.prepared[rows].mT
        return inputs, for_kernel(self.outcomes.ill[rows], np.float32), for_kernel(shares, np.float32)
