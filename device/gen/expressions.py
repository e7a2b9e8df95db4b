"""Integer expressions that can be both evaluated and printed: the language of contracts."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from .instructions import Number

# For each operator: its function, its spelling, and how tightly it binds.
_OPERATORS: dict[str, tuple[Callable[..., Number], str, int]] = {
    "?": (lambda condition, a, b: a if condition else b, "{} ? {} : {}", 0),
    "+": (operator.add, "{} + {}", 1),
    "-": (operator.sub, "{} - {}", 1),
    "*": (operator.mul, "{}*{}", 2),
    "^": (operator.pow, "{}^{}", 3),
}


@dataclass(frozen=True)
class Expression:
    """An operator with its operands; or without operands, a number or a variable's name."""

    head: str | int
    operands: tuple[Expression, ...] = ()

    def evaluate(self, variables: Mapping[str, Number]) -> Number:
        if isinstance(self.head, int):
            return self.head
        if not self.operands:
            return variables[self.head]
        function, _, _ = _OPERATORS[self.head]
        return function(*(operand.evaluate(variables) for operand in self.operands))

    @property
    def names(self) -> set[str]:
        """Of its variables."""
        if not self.operands and isinstance(self.head, str):
            return {self.head}
        return {name for operand in self.operands for name in operand.names}

    def renamed(self, names: Mapping[str, str]) -> Expression:
        head = names.get(self.head, self.head) if isinstance(self.head, str) else self.head
        return Expression(head, tuple(operand.renamed(names) for operand in self.operands))

    def __str__(self) -> str:
        return self._text(0)

    def _text(self, context: int) -> str:
        if not self.operands:
            return str(self.head)
        _, spelling, binding = _OPERATORS[str(self.head)]
        first, *others = self.operands
        text = spelling.format(first._text(binding), *(o._text(binding + 1) for o in others))
        return f"({text})" if binding < context else text

    def __add__(self, other: Expression) -> Expression:
        return Expression("+", (self, other))

    def __sub__(self, other: Expression) -> Expression:
        return Expression("-", (self, other))

    def __mul__(self, other: Expression) -> Expression:
        return Expression("*", (self, other))

    def __rmul__(self, factor: int) -> Expression:
        return Expression(factor) * self

    def __lt__(self, limit: Expression) -> Limit:
        return Limit(self, limit, strict=True)

    def __le__(self, limit: Expression) -> Limit:
        return Limit(self, limit, strict=False)

    def __ge__(self, limit: Expression) -> Limit:
        return Limit(self, limit, strict=False, lower=True)


class Limit(NamedTuple):
    """A bound, as in a*b < 2^926."""

    subject: Expression
    limit: Expression
    strict: bool
    lower: bool = False

    def __str__(self) -> str:
        relation = (">" if self.lower else "<") + "=" * (not self.strict)
        return f"{self.subject} {relation} {self.limit}"


def variables(names: str) -> list[Expression]:
    return [Expression(name) for name in names.split()]


def two_to(exponent: int) -> Expression:
    return Expression("^", (Expression(2), Expression(exponent)))


def choice(condition: Expression, if_set: Expression, if_clear: Expression) -> Expression:
    return Expression("?", (condition, if_set, if_clear))
