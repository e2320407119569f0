"""The rough sets behind a result: blocks, regions and reducts, and what beta and the mode do to them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from medsel_core.arrays import Floats, Ints
from medsel_core.data.cohort.building import Cohort
from medsel_core.methods.roughset.reducts import ALWAYS_EXACT, MODES, Reducts, ReductSearch
from medsel_core.methods.roughset.table import BOUNDARY, Blocks, DecisionTable
from medsel_core.outcomes.outcome import UNKNOWN
from medsel_core.progress import each
from medsel_core.views.model.statements import validated_label
from medsel_core.views.rules.evidence import model_of
from medsel_core.wording import as_text, listing, percent, plural, two_places
from medsel_core.workflows.catalogue import METHODS
from medsel_core.workflows.result import Result, fit, run
from medsel_core.workflows.sweep import Sweep, sweep

BETAS = tuple(step / 20 for step in range(10))
_FEW_COLUMNS = 4  # more would push the relabelled outcome out of sight


def table_of(result: Result) -> DecisionTable:
    model = model_of(result)
    return model.decision_table(model.attributes_, result.cohort.sample)


def attribute_names(result: Result) -> list[str]:
    return [attribute.feature.name for attribute in model_of(result).attributes_]


@dataclass(frozen=True, eq=False)
class Regions:
    """The blocks of the named attributes, or of all. Shares are weighted as the model weighs."""

    result: Result
    table: DecisionTable
    attributes: list[int]
    blocks: Blocks

    @classmethod
    def of(cls, result: Result, names: Collection[str] | None = None) -> Regions:
        table = table_of(result)
        chosen = [a for a, name in enumerate(attribute_names(result)) if names is None or name in names]
        return cls(result, table, chosen, table.blocks(chosen))

    @property
    def beta(self) -> float:
        return model_of(self.result).beta_

    @property
    def labels(self) -> Ints:
        return self.blocks.labels(self.beta)

    @property
    def sizes(self) -> Floats:
        return self.blocks.weights.sum(axis=1) / self.blocks.weights.sum()

    @property
    def ill_shares(self) -> Floats:
        return self.blocks.weights[:, 1] / self.blocks.weights.sum(axis=1)

    @property
    def label_names(self) -> dict[int, str]:
        return {0: self.result.cohort.labels.well, BOUNDARY: "boundary (BND)", 1: self.result.cohort.labels.ill}

    def sentence(self) -> str:
        rows, blocks = len(self.blocks.of_row), len(self.labels)
        positive = int((self.blocks.relabelled(self.beta) != BOUNDARY).sum())
        is_weighted = np.ptp(self.table.weights) > 0
        sentence = (
            f"At beta {self.beta:g}, {positive:,} of {rows:,} rows lie in the positive region of "
            f"{plural(len(self.attributes), 'attribute')} ({plural(blocks, 'block')}): "
            f"{'weighted ' if is_weighted else ''}gamma is {two_places(float(self.blocks.gamma(self.beta)))}."
        )
        alone = (np.bincount(self.blocks.of_row) == 1).sum() / rows
        if alone > 1 / 3:
            sentence += f" That flatters: {percent(alone)} of the rows are alone in their block, and so always count."
        return sentence

    def rows(self, most: int) -> pd.DataFrame:
        """The first rows with their bins, block, the block's error and the relabelled outcome."""
        cohort, block = self.result.cohort, self.blocks.of_row[:most]
        places = [("Row", cohort.X.index[:most] + 1), ("Block", block + 1)]
        bins = [self._bins(a, most) for a in self.attributes]
        seen = [self.label_names[c] for c in self.table.classes[:most]]
        outcomes = [
            ("Outcome", np.where(cohort.outcomes.truth[:most] == UNKNOWN, "censored", seen).tolist()),
            ("Block's error", [f"{min(share, 1 - share):.3f}" for share in self.ill_shares[block]]),
            ("Relabelled", [self.label_names[label] for label in self.labels[block]]),
        ]
        pairs = [*places, *bins, *outcomes] if len(bins) <= _FEW_COLUMNS else [*places, *outcomes, *bins]
        frame = pd.DataFrame()
        for name, column in pairs:  # a measurement may be named like one of ours
            frame[f"{name}\u2060" if name in frame else name] = list(column)
        return frame

    def _bins(self, a: int, most: int) -> tuple[str, list[str]]:
        """A bin that holds a single value is shown as that value."""
        attribute, codes = model_of(self.result).attributes_[a], self.table.codes[a]
        names, x = attribute.bin_names(), self.result.cohort.sample.values_for([attribute.feature])[:, 0]
        for code in range(attribute.bins if attribute.cuts else 0):
            inside = x[codes == code]
            if len(inside) and np.ptp(inside) == 0:
                names[code] = as_text(inside[0])
        return attribute.feature.name, [names[code] for code in codes[:most]]


@dataclass(frozen=True, eq=False)
class NamedReducts:
    names: list[str]
    reducts: Reducts

    @classmethod
    def of(cls, result: Result) -> NamedReducts:
        """Reports progress; after Stop, holds those found so far."""
        search = ReductSearch(table_of(result), model_of(result).beta_, result.settings["mode"])
        return cls(attribute_names(result), search.all(result.seed))

    def sentence(self) -> str:
        found, core = self.reducts.found, listing(self.names[a] for a in self.reducts.core)
        count = f"{plural(len(found), 'reduct')} among {plural(len(self.names), 'attribute')}"
        smallest = f"the smallest has {len(found[0])}"
        if self.reducts.is_exact:
            core = f"The core, which is in every reduct: {core}." if core else "No attribute is in every reduct."
            return f"Exact search: {count}; {smallest}. {core}"
        core = f"The core is at most {core}." if core else "No attribute is in every reduct."
        return f"Heuristic search: {count} found, and there may be more, or smaller ones; {smallest}. {core}"

    def table(self, most: int) -> pd.DataFrame:
        found = self.reducts.found[:most]
        return pd.DataFrame({"Size": len(each), "Attributes": ", ".join(self.names[a] for a in each)} for each in found)


def beta_sweep(cohort: Cohort, settings: Mapping[str, Any], seed: int) -> Sweep:
    """Over folds; a table too small for that gets the figures of one fit at each beta."""
    if not cohort.too_few:
        return sweep(METHODS["rules"], cohort, {"beta": BETAS}, settings, seeds=1, seed=seed)
    results = each(lambda beta: fit(METHODS["rules"], cohort, {**settings, "beta": beta}, seed), BETAS)
    runs = pd.DataFrame(
        {"beta": beta, "seed": seed, "apparent_coverage": result.apparent.answers.coverage.value}
        | result.model.measures()
        for beta, result in zip(BETAS, results, strict=True)
    )
    return Sweep(METHODS["rules"], cohort, {"beta": BETAS}, settings, seed, 1, runs, is_complete=True)


def modes_table(cohort: Cohort, settings: Mapping[str, Any], seed: int) -> pd.DataFrame:
    """A column for each mode, validated on the same folds where the table allows it."""
    columns = each(partial(_mode_column, cohort, settings, seed), list(MODES))
    return pd.DataFrame(dict(zip(MODES.values(), columns, strict=True))).rename_axis("Figure").reset_index()


def _mode_column(cohort: Cohort, settings: Mapping[str, Any], seed: int, mode: str) -> dict[str, str]:
    result = (fit if cohort.too_few else run)(METHODS["rules"], cohort, {**settings, "mode": mode}, seed)
    model, column = model_of(result), {}
    held_out = result.validated
    if held_out:
        kind = validated_label(result)
        column = {
            f"{kind}: AUC": held_out.auc.text(two_places),
            f"{kind}: patients decided": held_out.answers.coverage.text(percent),
            f"{kind}: right when decided": held_out.answers.decided.accuracy.text(percent),
        }
    column |= {
        "Rules": str(len(model.rules_)),
        "Conditions": f"{model.measures()['conditions']:g}",
        "Beta": f"{model.beta_:g}",
        "Gamma of the reduct": two_places(model.gamma_),
        "Reduct that the rules use": f"{len(model.reduct_)}: {', '.join(model.reduct_)}",
    }
    if cohort.too_few and 0 < len(model.attributes_) <= ALWAYS_EXACT:
        column["Every reduct"] = listing("{" + names + "}" for names in NamedReducts.of(result).table(99).Attributes)
    return column
