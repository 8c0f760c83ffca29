"""What must not change while the mesh does."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from validation.driver import Run, Settings, Squall, Table
from validation.figures import Check, Figure
from validation.problems import (
    DIMENSIONS,
    EVERY_STEP,
    NO_SNAPSHOTS,
    PRESSURE,
    axes,
    corner_blast,
    cube,
    gas,
    refined,
)
from validation.snapshot import largest_difference, read_state

DRIFT = 1e-12
ROUND_OFF = 1e-14


def drifts(history: Table, periodic: bool, bar: float = DRIFT) -> Iterator[Figure]:
    """The most that each total ever strays, in gas whose sound speed is 1."""
    scales = {"mass": history["mass"][0], "energy": history["energy"][0]}
    for name, scale in scales.items():
        yield Figure(f"{name} drift", np.ptp(history[name]) / scale, at_most=bar)
    if periodic:
        momenta = [column for name, column in history.items() if name.startswith("momentum_")]
        yield Figure("momentum drift", np.ptp(momenta, axis=1).max() / scales["mass"], at_most=bar)


def mesh_changes(run: Run) -> Figure:
    return Figure("changes of the mesh", run.summary["regrids"], at_least=2)


def blast(dimension: int, levels: int, full: bool) -> Settings:
    """The blast is a few finest cells wide at first, and crosses several patches of that level."""
    cells = 128 // 2**dimension * (2 if full else 1)
    finest_cells = cells * 2**levels
    travel = {1: 400, 2: 100, 3: 24}[dimension] * (2 if full else 1)
    return corner_blast(dimension, cells, levels, 6 / finest_cells, travel / finest_cells / 3)


def conserves(
    dimension: int, levels: int, boundary: str, subcycle: bool, squall: Squall, full: bool
) -> Iterator[Figure]:
    settings = {"boundary.all": boundary, "solver.subcycle": subcycle, **EVERY_STEP, **NO_SNAPSHOTS}
    run = squall.run({**blast(dimension, levels, full), **settings})
    if not run.summary["cells_per_level"][levels]:
        raise AssertionError("the finest level is empty")
    yield from drifts(run.history, boundary == "periodic")
    yield mesh_changes(run)


def stays_uniform(dimension: int, boundary: str, squall: Squall, full: bool) -> Iterator[Figure]:
    """A ball of the finest level enters by one corner of the box and leaves by the other."""
    velocity = [0 if boundary == "slip" else speed for speed in (0.7, -0.3, 0.1)[:dimension]]
    levels = 2 if full or dimension < 3 else 1
    end = 0.1
    ball = " + ".join(f"({axis} - t/{end})^2" for axis in axes(dimension)) + " < 0.1^2"
    problem = {
        **cube(dimension, 48),
        **gas(1.1, velocity, PRESSURE),
        **refined(ball, levels),
        **EVERY_STEP,
        "boundary.all": boundary,
        "time.end": end,
    }
    run = squall.run(problem)
    state = read_state(run.snapshots[-1])
    expected = np.array([1.1, *velocity, *[0] * (3 - dimension), PRESSURE])
    yield Figure("largest change", largest_difference(state, expected), at_most=ROUND_OFF)
    yield mesh_changes(run)


_HIERARCHIES = {"2-levels": (2, True), "5-levels": (5, True), "no-subcycling": (2, False)}

CHECKS: dict[str, Check] = {
    **{
        f"{dimension}d-{boundary}-{name}": partial(conserves, dimension, levels, boundary, subcycle)
        for dimension in DIMENSIONS
        for boundary in ("periodic", "slip")
        for name, (levels, subcycle) in _HIERARCHIES.items()
    },
    **{
        f"{dimension}d-{boundary}-uniform-flow": partial(stays_uniform, dimension, boundary)
        for dimension in DIMENSIONS
        for boundary in ("periodic", "slip", "outflow", "inflow")
    },
}
