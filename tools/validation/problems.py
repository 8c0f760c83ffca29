"""Problems of any dimension, as dotted keys, that several checks share."""

import math
from collections.abc import Iterable, Sequence

from validation.driver import Settings

DIMENSIONS = (1, 2, 3)
GAMMA = 5 / 3
PRESSURE = 1 / GAMMA  # at a density of 1, so that the sound speed is 1

NO_SNAPSHOTS: Settings = {"output.snapshots": False}
EVERY_STEP: Settings = {"output.history_steps": 1}


def axes(dimension: int) -> str:
    return "xyz"[:dimension]


def all_of(conditions: Iterable[str]) -> str:
    return " && ".join(f"({condition})" for condition in conditions)


def cube(dimension: int, cells: int, lower: float = 0, upper: float = 1) -> Settings:
    return {
        "mesh.lower": [lower] * dimension,
        "mesh.upper": [upper] * dimension,
        "mesh.cells": [cells] * dimension,
    }


def gas(density: object, velocity: Sequence[object], pressure: object) -> Settings:
    return {
        "fluid.gamma": GAMMA,
        "initial.density": density,
        "initial.velocity": velocity,
        "initial.pressure": pressure,
    }


def refined(inside: str, levels: int = 1) -> Settings:
    """Refinement of a region, and of nothing else."""
    return {
        "refine.levels": levels,
        "refine.on": [],
        "refine.region": [{"inside": inside, "level": levels}],
    }


def sound_wave(wavenumbers: Sequence[float], amplitude: float = 1e-8, wind: float = 0) -> Settings:
    """A linear wave in a `wind` along x, with its error relative to the amplitude."""
    size = math.hypot(*wavenumbers)
    phase = " + ".join(f"{k}*{axis}" for k, axis in zip(wavenumbers, "xyz", strict=False))
    frequency = size + wind * wavenumbers[0]
    velocity = [f"{wind * (i == 0)} + {k / size}*wave" for i, k in enumerate(wavenumbers)]
    return {
        "constants.wave": f"{amplitude}*sin(2*pi*({phase} - {frequency}*t))",
        **gas("1 + wave", velocity, f"{PRESSURE} + wave"),
        "output.integrals.density_error": f"abs(density - 1 - wave)/{amplitude}",
    }


def corner_blast(dimension: int, cells: int, levels: int, radius: float, end: float) -> Settings:
    """A blast with no symmetry, near enough to a corner of the unit box to meet its sides."""
    center = [1.3 * radius, 1 - 1.5 * radius, 1.7 * radius]
    squares = [f"({axis} - {at})^2" for axis, at in zip(axes(dimension), center, strict=False)]
    # At rest on the sides, where a wall would otherwise raise a shock.
    drift = [
        f"{speed}*sin(pi*{axis})^2"
        for axis, speed in zip(axes(dimension), (0.3, -0.2, 0.1), strict=False)
    ]
    ripple = " + ".join(f"{i + 1}*{axis}" for i, axis in enumerate(axes(dimension)))
    return {
        **cube(dimension, cells),
        **gas(
            f"1 + 0.2*sin(2*pi*({ripple}))",
            drift,
            f"{' + '.join(squares)} < {radius}^2 ? 30 : {PRESSURE}",
        ),
        "refine.levels": levels,
        "refine.on": ["pressure"],
        "refine.threshold": 0.1,
        "boundary.all": "periodic",
        "time.end": end,
    }
