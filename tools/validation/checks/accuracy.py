"""Smooth flow against exact solutions."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from validation.driver import Run, Settings, Squall
from validation.figures import Check, Figure
from validation.problems import (
    DIMENSIONS,
    NO_SNAPSHOTS,
    all_of,
    axes,
    cube,
    refined,
    sound_wave,
)

# Mean absolute density error on the shipped sound wave, by cells along x. Measured with Athena++
# (commit ed4d1e3e; van Leer, PLM, HLLC).
ATHENA_ERRORS = {64: 2.41e-8, 128: 5.77e-9}
# Limiting at extrema takes a little off 2. A first-order fault gives 1.
SECOND_ORDER = 1.8


def against_athena(squall: Squall, full: bool) -> Iterator[Figure]:
    for cells, error in ATHENA_ERRORS.items():
        run = squall.run(
            "sound-wave", {"mesh.cells": [cells, cells // 2, cells // 2], **NO_SNAPSHOTS}
        )
        yield Figure(f"error at N = {cells}", run.history["density_error"][-1], at_most=error / 2)


def convergence(run_on: Callable[[int], Run], cells: int, full: bool) -> Iterator[Figure]:
    """The order from `cells` to twice as many, or at full size from twice to four times."""
    cells *= 2 if full else 1
    coarse, fine = (run_on(n).history["density_error"][-1] for n in (cells, 2 * cells))
    yield Figure(f"order, N = {cells} to {2 * cells}", math.log2(coarse / fine), SECOND_ORDER)


def block(dimension: int, width: float, hops_per_time: float) -> Settings:
    """Refines a cube that hops to and fro by its own width.

    It holds whole patches at every resolution, so that the same share of the box is refined.
    """
    place = f"mod(floor({hops_per_time}*t), 2)" if hops_per_time else "0"
    return refined(all_of(f"floor({axis}*{1 / width}) == {place}" for axis in axes(dimension)))


def confirm_refinement(run: Run, base_cells: int, moves: bool) -> Run:
    """Keeps a test of level jumps from passing without any."""
    if run.history["cells"].min() <= base_cells or (run.summary["regrids"] > 1) != moves:
        raise AssertionError(f"the mesh in {run.folder} was not refined as asked")
    return run


def wave_across_levels(dimension: int, moves: bool, squall: Squall, full: bool) -> Iterator[Figure]:
    def run_on(cells: int) -> Run:
        problem = {
            **cube(dimension, cells),
            **sound_wave([1, -1, 1][:dimension]),
            **block(dimension, width=0.5, hops_per_time=9 * moves),
            **NO_SNAPSHOTS,
            "boundary.all": "periodic",
            "time.end": 0.3 if dimension == 3 else 1,
        }
        return confirm_refinement(squall.run(problem), cells**dimension, moves)

    # A moving region is searched cell by cell at each step, which in 3D would take minutes.
    full = full and not (moves and dimension == 3)
    return convergence(run_on, {1: 256, 2: 64, 3: 32}[dimension], full)


def vortex_across_levels(moves: bool, squall: Squall, full: bool) -> Iterator[Figure]:
    def run_on(cells: int) -> Run:
        settings = {
            "mesh.cells": [cells, cells],
            **block(2, width=5, hops_per_time=0.9 * moves),
            **NO_SNAPSHOTS,
            "time.end": 5,  # from one corner of the block to the opposite one
        }
        return confirm_refinement(squall.run("vortex", settings), cells**2, moves)

    return convergence(run_on, 128, full)


def wave_through_inflow(
    dimension: int, wind: float, squall: Squall, full: bool
) -> Iterator[Figure]:
    """The wave enters on both levels, and by the end has replaced the one that was there."""

    def run_on(cells: int) -> Run:
        wave = sound_wave([1, 1][:dimension], wind=wind)
        state = {name: wave[f"initial.{name}"] for name in ("density", "velocity", "pressure")}
        problem = {
            **cube(dimension, cells),
            **wave,
            **block(dimension, width=0.5, hops_per_time=0),
            **NO_SNAPSHOTS,
            "boundary.all": {"type": "inflow", **state},
            "time.end": 1.5 / (1 + wind),
        }
        return confirm_refinement(squall.run(problem), cells**dimension, moves=False)

    return convergence(run_on, 64, full)


_BLOCKS = {"fixed": False, "moving": True}
_WINDS = {"subsonic": 0, "supersonic": 2}

CHECKS: dict[str, Check] = {
    "sound-wave": against_athena,
    **{
        f"wave-{dimension}d-{name}-block": partial(wave_across_levels, dimension, moves)
        for dimension in DIMENSIONS
        for name, moves in _BLOCKS.items()
    },
    **{
        f"vortex-{name}-block": partial(vortex_across_levels, moves)
        for name, moves in _BLOCKS.items()
    },
    **{
        f"inflow-{dimension}d-{name}": partial(wave_through_inflow, dimension, wind)
        for dimension in (1, 2)
        for name, wind in _WINDS.items()
    },
}
