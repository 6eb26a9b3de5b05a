"""Measurements that keep their rounds through arithmetic, so that any row knows its noise."""
from __future__ import annotations

import math
import operator
import statistics
from collections.abc import Callable
from dataclasses import dataclass

FAILED = math.nan


@dataclass(frozen=True)
class Series:
    """One side's figure, and what it was in each round."""
    value: float
    rounds: list[float]

    @staticmethod
    def of(rounds: list[float]) -> Series:
        has_failed = any(map(math.isnan, rounds))
        return Series(FAILED if has_failed else statistics.median(rounds), rounds)

    @property
    def has_failed(self) -> bool:
        return math.isnan(self.value)

    def spelled(self) -> str:
        return "failed" if self.has_failed else f"{self.value:.2f}"

    def combined(self, other: Series | float, how: Callable[[float, float], float]) -> Series:
        if not isinstance(other, Series):
            other = Series(other, [other] * len(self.rounds))
        rounds = [how(*pair) for pair in zip(self.rounds, other.rounds, strict=True)]
        return Series(how(self.value, other.value), rounds)


@dataclass(frozen=True)
class Figure:
    """A series for each side."""
    sides: list[Series]

    def combined(self, other: Figure | float, how: Callable[[float, float], float]) -> Figure:
        if not isinstance(other, Figure):
            return Figure([own.combined(other, how) for own in self.sides])
        pairs = zip(self.sides, other.sides, strict=True)
        return Figure([own.combined(theirs, how) for own, theirs in pairs])

    def __sub__(self, other: Figure | float) -> Figure:
        return self.combined(other, operator.sub)

    def __mul__(self, other: float) -> Figure:
        return self.combined(other, operator.mul)

    def __truediv__(self, other: Figure | float) -> Figure:
        return self.combined(other, operator.truediv)

    def __rtruediv__(self, other: float) -> Figure:
        return self.combined(other, lambda own, given: given / own)
