"""What a check reports: measured figures, each beside its bar."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from validation.driver import Squall


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    at_least: float = -math.inf
    at_most: float = math.inf

    @property
    def met(self) -> bool:
        """Never true of a NaN."""
        return bool(self.at_least <= self.value <= self.at_most)

    @property
    def bar(self) -> str:
        if self.at_least == self.at_most:
            return f"{self.at_least:.4g}"
        bounds = {"at least": self.at_least, "at most": self.at_most}
        return ", ".join(
            f"{word} {bound:.4g}" for word, bound in bounds.items() if math.isfinite(bound)
        )

    def cells(self) -> list[str]:
        verdict = "MISSED" if not self.met else "met" if self.bar else ""
        return [self.name, f"{self.value:.4g}", self.bar, verdict]


# The flag asks for the full size, which takes a GPU or a node; otherwise a check takes seconds.
Check = Callable[[Squall, bool], Iterable[Figure]]


def near(name: str, value: float, target: float, tolerance: float) -> Figure:
    """A value within a relative `tolerance` of a positive `target`."""
    return Figure(name, value, target * (1 - tolerance), target * (1 + tolerance))


def exactly(name: str, value: float, target: float) -> Figure:
    return Figure(name, value, target, target)
