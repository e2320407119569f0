"""What the calculator asks for, how it checks each value, and what it works out from the others."""

import ast
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from medsel_core.data.conform.ranges import doubted_beyond, plausible_range, span
from medsel_core.data.conform.suspects import USUAL_CODES
from medsel_core.data.conform.written import as_numbers
from medsel_core.data.dictionary.entries import Entry
from medsel_core.data.features import Feature
from medsel_core.data.overrides import Range
from medsel_core.data.prepare.formulas.syntax import Formula, column_named, parse
from medsel_core.data.prepare.lineage import ancestors
from medsel_core.scoring.frozen import FrozenModel
from medsel_core.views.calculator.sums import ByLevel, Sum
from medsel_core.wording import as_text

_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**", ast.USub: "negative"}
_FUNCTIONS = ("log", "log2", "log10", "exp", "sqrt", "abs", "min", "max", "mean")

Tree = float | str | list[Any]  # a number, a field's name, or a sign or function followed by its parts


@dataclass(frozen=True)
class Field:
    name: str
    about: str = ""
    choices: list[tuple[str, float]] = field(default_factory=list)  # each level, with its encoded value
    formula: Tree | None = None  # where it is worked out, not asked for
    missing: list[str] = field(default_factory=list)
    missing_numbers: list[float] = field(default_factory=list)
    usable: Range = (None, None)
    exceptions: list[tuple[float, bool]] = field(default_factory=list)  # 0 and usual codes: whether each is in doubt
    trained: tuple[float, float] | None = None


def fields_of(model: FrozenModel, total: Sum) -> list[Field]:
    """Each derived one follows its sources. One that is more than arithmetic is asked for, under its formula."""
    entries, recipe = model.dictionary.by_name(), model.recipe
    features = {feature.name: feature for feature in model.predictor.features}
    listed = {term.name: term.values for term in total.terms if isinstance(term, ByLevel)}
    sentences = {step.name: step.sentence for step, _ in recipe.derived}
    trees = {}
    for step, uses in recipe.derived:
        columns = [entries.get(name) for name in (step.name, *uses)]
        if step.name not in listed and all(each and each.kind == "number" for each in columns):
            formula = parse(step.formula)
            tree = _tree(formula, formula.tree, uses)
            if tree is not None:
                trees[step.name] = tree
    needed = ancestors(features, {name: recipe.sources[name] for name in trees})
    fields = []
    for name in [*(name for name in needed if name not in trees), *(name for name in trees if name in needed)]:
        entry, feature = entries[name], features.get(name)
        if feature and (choices := _choices(feature, listed.get(name))):
            found = Field(name, choices=choices)
        else:
            found = _number(replace(entry, missing=()) if name in trees else entry, feature)
        about = "; ".join(filter(None, [sentences.get(name) or entry.label, found.about]))
        fields.append(replace(found, about=about, formula=trees.get(name)))
    return fields


def _choices(feature: Feature, values: list[float] | None) -> list[tuple[str, float]]:
    if feature.levels is not None:
        return [(level, i) for i, level in enumerate(feature.levels) if values is None or i in values]
    codes = values or ([feature.low, feature.high] if feature.has_two_codes else [])
    return [(as_text(code), code) for code in codes]


def _number(entry: Entry, feature: Feature | None) -> Field:
    found = Field(entry.name, missing=list(entry.missing), missing_numbers=as_numbers(entry.missing))
    trained = (feature.low, feature.high) if feature else None
    if not entry.seen:
        return replace(found, trained=trained)
    special = sorted([0, *USUAL_CODES])
    doubted = [value for values, _ in doubted_beyond(entry, np.array(special, float)) for value in values]
    unit = f" {entry.unit}" if entry.unit not in entry.name else ""
    return replace(
        found,
        about=f"seen: {span(entry.seen)}{unit}",
        usable=entry.valid or plausible_range(entry.seen),
        exceptions=[(value, value in doubted) for value in special],
        trained=trained,
    )


def _tree(formula: Formula, node: ast.expr, uses: tuple[str, ...]) -> Tree | None:
    """None for what the script cannot do."""
    token = formula.token(node)
    match node:
        case ast.Name() if token.kind == "number":
            return float(token.value)
        case ast.Name() if token.kind == "name":
            return column_named(token.value, uses)
        case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
            work, parts = _SIGNS[type(sign)], [left, right]
        case ast.UnaryOp(ast.USub(), operand):
            work, parts = _SIGNS[ast.USub], [operand]
        case ast.Call(_, parts) if token.value.casefold() in _FUNCTIONS:
            work = token.value.casefold()
        case _:
            return None
    trees = [_tree(formula, part, uses) for part in parts]
    return None if None in trees else [work, *trees]
