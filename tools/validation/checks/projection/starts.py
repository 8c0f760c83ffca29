"""Flows that start gently, late or stiffly, where the first steps have little to go by."""

from collections.abc import Iterator
from functools import partial

from validation.checks.projection.flows import PROJECTION, converged
from validation.driver import Settings, Squall
from validation.figures import Check, Figure, exactly
from validation.problems import NO_SNAPSHOTS
from validation.schemes import last


def channel(inflow: str, viscosity: float, end: float) -> Settings:
    return {
        **PROJECTION,
        **NO_SNAPSHOTS,
        "mesh.lower": [0, 0],
        "mesh.upper": [2, 1],
        "mesh.cells": [32, 16],
        "fluid.viscosity": viscosity,
        "initial.scalars.dye": 0,
        "boundary.y": "wall",
        "boundary.x_lower": {"type": "inflow", "velocity": [inflow, 0], "scalars": {"dye": 1}},
        "boundary.x_upper": "pressure",
        "output.integrals.entered": "dye",
        "time.end": end,
    }


def drives(inflow: str, volume: float, squall: Squall, full: bool) -> Iterator[Figure]:
    """The dye tells how much came in by t = 3."""
    for viscosity in (0, 1e-6, 1e-2):
        entered = last(squall.run(channel(inflow, viscosity, 3)), "entered")
        yield Figure(f"viscosity {viscosity}: error", abs(entered / volume - 1), at_most=0.01)


def long_cells(squall: Squall, full: bool) -> Iterator[Figure]:
    """A plug becomes Poiseuille's flow, which has 6/5 of its energy."""
    mesh = {"mesh.upper": [20, 1], "mesh.cells": [32, 32], "initial.velocity": [1, 0]}
    run = squall.run(channel("1", 0.5, 2), mesh)
    yield Figure("error", abs(last(run, "kinetic_energy") / 12 - 1), at_most=0.01)


def waits_for_a_change(squall: Squall, full: bool) -> Iterator[Figure]:
    run = converged(squall.run(channel("t > 10 ? 2 : 1", 1, 30), {"time.steady": 1e-4}))
    yield Figure("error of the last flow", abs(last(run, "momentum_x") / 4 - 1), at_most=1e-3)


def shut_off(squall: Squall, full: bool) -> Iterator[Figure]:
    for name, (front, back) in {"outlet covered": (1.8, 3), "wall across": (0.9, 1.2)}.items():
        body = {"shape": "box", "lower": [front, -1], "upper": [back, 2]}
        run = squall.run(channel("1", 0.01, 0.1), {"body": [body]}, status=2)
        yield exactly(f"{name}: refused", "no way out" in run.stderr, 1)


CHECKS: dict[str, Check] = {
    "start-gaussian": partial(drives, "exp(-((t - 2)/0.25)^2)", 0.25 * 1.7724539),
    "start-pulse": partial(drives, "t > 1 && t < 1.5", 0.5),
    "start-tanh": partial(drives, "0.25 * (1 + tanh((t - 2)/0.2))", 0.5),
    "start-square": partial(drives, "0.05 * t^2", 0.45),
    "start-long-cells": long_cells,
    "start-scheduled": waits_for_a_change,
    "start-shut-off": shut_off,
}
