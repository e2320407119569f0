"""The walk over a formula's tree."""

import ast
import inspect
import operator
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from simpleeval import SimpleEval

from medsel_core.arrays import Floats
from medsel_core.data.prepare.formulas import operators, values
from medsel_core.data.prepare.formulas.functions import FUNCTIONS, merge
from medsel_core.data.prepare.formulas.syntax import Formula, column_named, mistake, nearest, quoted
from medsel_core.data.prepare.formulas.values import Truth, Unfit, Value
from medsel_core.errors import InputError

MOST_COST = 50_000_000  # parts times rows

_YES, _NO = Truth(np.array(1.0)), Truth(np.array(0.0))
_CONSTANTS = {"yes": _YES, "true": _YES, "no": _NO, "false": _NO, "gap": np.float64("nan")}
_COMPARISONS = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def _on_numbers(work: Callable[..., Floats]) -> Callable[..., Floats]:
    return lambda *parts: work(*map(values.number, parts))


_OPERATORS: dict[type, Callable[..., Value]] = {
    ast.Add: operators.add,
    ast.Sub: operators.subtract,
    ast.Mult: _on_numbers(np.multiply),
    ast.Div: _on_numbers(np.divide),
    ast.Mod: _on_numbers(np.mod),
    ast.Pow: operators.power,
    ast.USub: _on_numbers(np.negative),
    ast.UAdd: _on_numbers(np.positive),
    ast.Not: operators.negated,
}


class Evaluator(SimpleEval):
    """Knows only the nodes listed here: no attributes, subscripts or comprehensions."""

    def __init__(self, formula: Formula, frame: pd.DataFrame, checks_levels: bool) -> None:
        if len(formula.tokens) * len(frame) > MOST_COST:
            raise InputError(f"The formula is too long for {len(frame):,} rows; split it, or apply the criteria first.")
        super().__init__({sign: partial(self._finite, work) for sign, work in _OPERATORS.items()}, {}, {})
        self.formula, self.frame, self.checks_levels = formula, frame, checks_levels
        self.impossible = np.zeros(len(frame), bool)
        self.nodes = {
            ast.BinOp: self._eval_binop,
            ast.UnaryOp: self._eval_unaryop,
            ast.Name: self._name,
            ast.Call: self._call,
            ast.Compare: self._compare,
            ast.BoolOp: self._and_or,
            ast.IfExp: lambda node: operators.chosen(*map(self._eval, (node.test, node.body, node.orelse))),
            ast.List: self._list,
            ast.Tuple: self._list,
        }

    def result(self, taken_as: Callable[[Value], Any]) -> Any:
        with np.errstate(all="ignore"):
            value = self.eval(self.formula.text, self.formula.tree)
            try:
                return taken_as(value)
            except Unfit as unfit:
                raise self._mistake(self.formula.tree, str(unfit)) from None

    def _eval(self, node: ast.expr) -> Value:
        if type(node) not in self.nodes:
            raise self._mistake(node, "a formula cannot do this; check the brackets and signs.")
        try:
            value = super()._eval(node)
        except Unfit as unfit:
            raise self._mistake(node, str(unfit)) from None
        if isinstance(value, pd.Categorical) and len(value) != len(self.frame):
            return values.to_column(value, len(self.frame))
        return value

    def _mistake(self, node: ast.expr, problem: str) -> InputError:
        return mistake(self.formula.text, self.formula.token(node).place, problem)

    def _finite(self, work: Callable[..., Value], *parts: Value) -> Value:
        """What has no value, such as 1 / 0 or log(-1), becomes a gap, and is counted."""
        found = work(*parts)
        if not (isinstance(found, np.ndarray | np.floating) and found.dtype.kind == "f"):
            return found
        failed = ~np.isfinite(found)
        if not failed.any():
            return found
        for part in parts:
            failed = failed & ~np.asarray(values.gaps(part))
        if not np.ndim(found) and failed:
            raise Unfit("this sum has no value, or is too large; check its numbers.")
        self.impossible |= failed
        return np.where(np.isinf(found), np.nan, found)

    def _name(self, node: ast.Name) -> Value:
        token = self.formula.token(node)
        if token.kind == "text":
            return token.value
        if token.kind == "number":
            return self._finite(np.float64, token.value)
        column = column_named(token.value, self.frame.columns)
        if column:
            return values.from_column(self.frame[column])
        if token.value.casefold() in _CONSTANTS:
            return _CONSTANTS[token.value.casefold()]
        raise Unfit(f"there is no column {token.value}; {self._advice(token.value)}")

    def _advice(self, typed: str) -> str:
        categories = self.frame.select_dtypes("category")
        if any(typed in column.cat.categories for _, column in categories.items()):
            return f'put a level in quotes, as in "{typed}".'
        close = nearest(typed, self.frame.columns)
        return f"did you mean {quoted(close)}?" if close else "check its spelling, or put a level in quotes."

    def _call(self, node: ast.Call) -> Value:
        token = self.formula.token(node)
        if token.kind != "function" or not isinstance(node.func, ast.Name) or node.keywords:
            raise Unfit("a sign is missing before the bracket.")
        function = FUNCTIONS.get(token.value.casefold())
        if function is None:
            column = column_named(token.value, self.frame.columns)
            if column:
                raise Unfit(f"{token.value} is not a function; write {quoted(column)} with a sign after it.")
            close = nearest(token.value, FUNCTIONS)
            advice = f"did you mean {close}?" if close else f"choose from {', '.join(FUNCTIONS)}."
            raise Unfit(f"there is no function {token.value}; {advice}")
        try:
            inspect.signature(function.work).bind(*node.args)
        except TypeError:
            raise Unfit(f"{token.value} is used as in {function.example}.") from None
        work = partial(merge, checks_levels=self.checks_levels) if function.work is merge else function.work
        return self._finite(work, *map(self._eval, node.args))

    def _compare(self, node: ast.Compare) -> Truth:
        sides = pairwise(map(self._eval, (node.left, *node.comparators)))
        return operators.all_of(*(self._test(sign, *pair) for sign, pair in zip(node.ops, sides, strict=True)))

    def _test(self, sign: ast.cmpop, left: Value, right: Value) -> Truth:
        if type(sign) in _COMPARISONS:
            return operators.compare(_COMPARISONS[type(sign)], left, right, self.checks_levels)
        found = operators.among(left, right, self.checks_levels)
        return found if isinstance(sign, ast.In) else operators.negated(found)

    def _and_or(self, node: ast.BoolOp) -> Truth:
        join = operators.all_of if isinstance(node.op, ast.And) else operators.any_of
        return join(*map(self._eval, node.values))

    def _list(self, node: ast.List | ast.Tuple) -> list[Value]:
        return [values.single(self._eval(item)) for item in node.elts]
