"""Gravity, and the terms of `[source]`."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from validation.checks.accuracy import block, confirm_refinement
from validation.checks.conservation import DRIFT
from validation.driver import Array, Settings
from validation.figures import Figure, near
from validation.problems import (
    DIMENSIONS,
    GAMMA,
    NO_SNAPSHOTS,
    PRESSURE,
    all_of,
    axes,
    cube,
    gas,
    refined,
)
from validation.schemes import (
    EXACT,
    Scheme,
    along,
    centers,
    for_each_method,
    labelled,
    last,
    last_state,
    order,
    snapshots,
)
from validation.snapshot import largest_difference, read_state

# Density and pressure at height h under unit gravity, and where the pressure has fallen by e^3.
ATMOSPHERES = {
    "isothermal": ("exp(-h)", "exp(-h)", 3.0),
    "polytropic": ("(1 - h/3)^2", "(1 - h/3)^3", 3 * (1 - math.exp(-1))),
}


def largest_mach(state: Array) -> float:
    squared = state[..., 0] * (state[..., 1:4] ** 2).sum(axis=-1) / (GAMMA * state[..., 4])
    return math.sqrt(squared.max())


def atmosphere(dimension: int, profile: str, side: str, levels: int) -> Settings:
    """The last axis is up. Refined blocks stand on the floor and hang halfway up."""
    density, pressure, height = ATMOSPHERES[profile]
    across, up = axes(dimension - 1), axes(dimension)[-1]
    blocks = [f"h < {0.1 * height} || abs(h/{height} - 0.56) < 0.03"]
    blocks += [f"{axis} < {0.1 * height}" for axis in across]
    # Heat would flow through a viscous polytrope.
    viscous = side == "wall" and profile == "isothermal"
    return {
        "constants.h": up,
        "mesh.lower": [0] * dimension,
        "mesh.upper": along(dimension, up, height, height / 4),
        "mesh.cells": along(dimension, up, 128, 32),
        **gas(density, [0] * dimension, pressure),
        **(refined(all_of(blocks), levels) if levels else {}),
        **snapshots(16, end=3 * height),  # sound crosses it three to four times
        "fluid.gravity": along(dimension, up, -1, 0),
        "fluid.viscosity": 1e-5 * viscous,
        "boundary.all": side,
    }


def stays_at_rest(
    profile: str, side: str, levels: int, squall: Scheme, full: bool
) -> Iterator[Figure]:
    for dimension in DIMENSIONS if full else (1, 2) if levels else (1,):
        run = squall.run(atmosphere(dimension, profile, side, levels))
        if levels:
            confirm_refinement(run, 128 * 32 ** (dimension - 1), moves=False)
        mach = np.max([largest_mach(read_state(path)) for path in run.snapshots])
        mass = run.history["mass"]
        figures = [
            Figure("largest Mach number", mach, at_most=1e-4),
            Figure("mass drift", np.ptp(mass) / mass[0], at_most=DRIFT),
        ]
        yield from labelled(f"{dimension}D", figures)


def free_fall(dimension: int, squall: Scheme, full: bool) -> Iterator[Figure]:
    gravity, end = [3, -2, 1][:dimension], 0.5
    problem = {
        **cube(dimension, 16),
        **gas(1.3, [0] * dimension, PRESSURE),
        "fluid.gravity": gravity,
        "boundary.all": "periodic",
        "time.end": end,
    }
    exact = np.array([1.3, *(g * end for g in gravity), *[0] * (3 - dimension), PRESSURE])
    error = largest_difference(last_state(squall.run(problem)), exact)
    yield Figure("largest error", error, at_most=EXACT)


def cooling_error(squall: Scheme, strength: float, cells: int) -> float:
    """Relative, at t = 1. The gas is uniform, so the cells only set the step."""
    problem = {
        **cube(1, cells),
        **gas(2, [0.3], 2),
        "source.energy": f"-{strength}*density*temperature^2",
        "boundary.all": "periodic",
        "time.end": 1,
    }
    exact = 2 / (1 + (GAMMA - 1) * strength)
    return float(np.abs(last_state(squall.run(problem))[..., 4] / exact - 1).max())


def cooling(squall: Scheme, full: bool) -> Iterator[Figure]:
    yield order(partial(cooling_error, squall, 1), 64, full)
    # The gas cools in a hundredth of the step that sound allows.
    yield Figure("error when stiff", cooling_error(squall, 1e4, 32), at_most=0.1)


def forcing(levels: int, squall: Scheme, full: bool) -> Iterator[Figure]:
    """Sources that make a wave of density travel at speed 1 through gas that moves at 1/2."""

    def error_on(cells: int) -> float:
        problem = {
            "constants.exact": "1 + 0.2*sin(2*pi*(x - t))",
            "constants.gain": "-0.2*pi*cos(2*pi*(x - t))",
            **cube(1, cells),
            **gas("exact", [0.5], PRESSURE),
            **(block(1, width=0.5, hops_per_time=0) if levels else {}),
            **NO_SNAPSHOTS,
            "source": {"mass": "gain", "momentum": ["gain/2"], "energy": "gain/8"},
            "output.integrals.error": "abs(density - exact) + abs(velocity_x - 0.5)",
            "boundary.all": "periodic",
            "time.end": 0.7,
        }
        return last(squall.run(problem), "error")

    yield order(error_on, 128, full)


def stiff_sponge(squall: Scheme, full: bool) -> Iterator[Figure]:
    """A pulse runs into gas that relaxes 35 times in the step that sound allows."""
    amplitude, cells = 0.01, 128
    excess = f"(pressure - {PRESSURE})/(gamma - 1) + density*velocity_x^2/2"
    problem = {
        "constants.pulse": f"{amplitude}*exp(-((x - 0.3)/0.06)^2)",
        "constants.rate": "x > 0.6 ? 5000 : 0",
        **cube(1, cells),
        **gas("1 + pulse", ["pulse"], f"{PRESSURE} + pulse"),
        **snapshots(12, end=0.6),
        "source.mass": "-rate*(density - 1)",
        "source.momentum": ["-rate*density*velocity_x"],
        "source.energy": f"-rate*({excess})",
        "boundary.all": "slip",
    }
    states = np.array([read_state(path) for path in squall.run(problem).snapshots])
    speeds = np.abs(states[:, :, 0, 0, 1]) / amplitude
    yield near("largest speed over the pulse's", speeds.max(), 1, 0.05)
    yield Figure("the same in the sponge", speeds[:, centers(cells) > 0.7].max(), at_most=1e-4)


_SETTINGS = {"slip": ("slip", 0), "slip-levels": ("slip", 1), "wall-levels": ("wall", 1)}

CHECKS = for_each_method(
    {
        **{
            f"{profile}-{name}": partial(stays_at_rest, profile, side, levels)
            for profile in ATMOSPHERES
            for name, (side, levels) in _SETTINGS.items()
        },
        **{f"free-fall-{dimension}d": partial(free_fall, dimension) for dimension in DIMENSIONS},
        "cooling": cooling,
        "forcing": partial(forcing, 0),
        "forcing-levels": partial(forcing, 1),
        "stiff-sponge": stiff_sponge,
    }
)
