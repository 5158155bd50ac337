"""A mean with its interval, for the benchmarks that measure play."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    """A mean, and half the width of its 95% interval."""

    mean: float
    margin: float

    @classmethod
    def of(cls, sample: Sequence[float]) -> "Estimate":
        return cls(statistics.fmean(sample), 1.96 * statistics.stdev(sample) / len(sample) ** 0.5)

    def __format__(self, spec: str) -> str:
        return f"{self.mean:{spec}} ± {self.margin:{spec}}"
