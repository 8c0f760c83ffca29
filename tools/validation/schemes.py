"""Runs a check under each shock-capturing scheme, and holds what such checks share."""

import math
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from validation.checks.accuracy import SECOND_ORDER
from validation.driver import Array, Run, Settings, Squall
from validation.figures import Check, Figure
from validation.problems import axes
from validation.snapshot import read_state

METHODS = ("muscl-hancock", "van-leer", "ctu")
EXACT = 1e-12  # the round-off of thousands of steps


@dataclass(frozen=True)
class Scheme(Squall):
    """The binary, with one method for every run."""

    method: str = METHODS[0]

    def start(self, *arguments: object, **options: Any) -> "subprocess.Popen[str]":
        choice = ["--set", f"solver.method={self.method}"] if arguments[0] == "run" else []
        return super().start(*arguments, *choice, **options)


SchemeCheck = Callable[[Scheme, bool], Iterable[Figure]]


def for_each_method(checks: Mapping[str, SchemeCheck]) -> dict[str, Check]:
    def run(check: SchemeCheck, method: str, squall: Squall, full: bool) -> Iterable[Figure]:
        return check(Scheme(**asdict(squall), method=method), full)

    return {
        f"{name}/{method}": partial(run, check, method)
        for name, check in checks.items()
        for method in METHODS
    }


def labelled(label: str, figures: Iterable[Figure]) -> Iterator[Figure]:
    return (replace(figure, name=f"{label}: {figure.name}") for figure in figures)


def positive(run: Run) -> Iterator[Figure]:
    for field in ("density", "pressure"):
        yield Figure(f"least {field}", run.history[f"min_{field}"].min(), sys.float_info.min)


def order(
    error_on: Callable[[int], float], cells: int, full: bool, bar: float = SECOND_ORDER
) -> Figure:
    """From `cells` to twice as many, or at full size from twice to four times."""
    cells *= 2 if full else 1
    coarse, fine = error_on(cells), error_on(2 * cells)
    return Figure(f"order, N = {cells} to {2 * cells}", math.log2(coarse / fine), bar)


def last(run: Run, column: str) -> float:
    return float(run.history[column][-1])


def finest_level(run: Run) -> int:
    return int(np.flatnonzero(run.summary["cells_per_level"])[-1])


def last_state(run: Run) -> Array:
    return read_state(run.snapshots[-1])


def relative_difference(a: Array, b: Array) -> float:
    """Of two states, with each field measured against its own largest size in the second."""
    fields = (slice(0, 1), slice(1, 4), slice(4, 5))
    return float(np.max([np.abs(a - b)[..., f].max() / np.abs(b[..., f]).max() for f in fields]))


def centers(cells: int) -> Array:
    """Of the cells on the unit interval."""
    return (np.arange(cells, dtype=np.float64) + 0.5) / cells


def along(dimension: int, axis: str, value: object, others: object) -> list[object]:
    return [value if other == axis else others for other in axes(dimension)]


def dot(weights: Sequence[float]) -> str:
    """With the position."""
    return " + ".join(f"{weight}*{axis}" for weight, axis in zip(weights, "xyz", strict=False))


def tube(dimension: int, axis: str, cells: int) -> Settings:
    """Of unit length, and one patch of cells across that are too wide to shorten the step."""
    return {
        "mesh.lower": [0] * dimension,
        "mesh.upper": along(dimension, axis, 1, 1000),
        "mesh.cells": along(dimension, axis, cells, 16),
    }


def snapshots(count: int, end: float) -> Settings:
    return {"time.end": end, "output.every": end / count}
