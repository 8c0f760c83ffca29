"""The gas's own gravity: waves, collapse, and what it conserves."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from validation.checks import potentials
from validation.checks.accuracy import block, confirm_refinement
from validation.checks.conservation import DRIFT
from validation.checks.reproducibility import distinct_checksums, same_on_any_split
from validation.driver import Array, Run, Settings, Squall
from validation.figures import Check, Figure, near
from validation.problems import (
    DIMENSIONS,
    EVERY_STEP,
    NO_SNAPSHOTS,
    PRESSURE,
    axes,
    cube,
    gas,
)
from validation.schemes import (
    Scheme,
    dot,
    for_each_method,
    last,
    last_state,
    order,
    relative_difference,
)
from validation.snapshot import read_field


def jeans_frequency(squall: Scheme, full: bool) -> Iterator[Figure]:
    parts = {
        f"output.integrals.{name}_part": f"(density - 1)*{name}(k*x)" for name in ("cos", "sin")
    }
    history = squall.run("jeans-wave", {**parts, **EVERY_STEP}).history
    phase = np.unwrap(np.arctan2(history["sin_part"], history["cos_part"]))
    yield near("frequency", phase[-1] / history["time"][-1], math.pi * math.sqrt(2), 0.01)


def jeans_growth(squall: Scheme, full: bool) -> Iterator[Figure]:
    run = squall.run("jeans-instability")
    yield near("growth rate", math.log(last(run, "growth")) / last(run, "time"), 2 * math.pi, 0.01)


def jeans_order(dimension: int, levels: bool, squall: Scheme, full: bool) -> Iterator[Figure]:
    """A wave in a wind, slowed to half its speed. The refined block hops to and fro."""
    amplitude, wind, numbers = 1e-7, 0.5, [1, -1, 1][:dimension]
    size = math.hypot(*numbers)
    velocity = [f"{wind * (i == 0)} + {0.5 * k / size}*wave" for i, k in enumerate(numbers)]

    def error_on(cells: int) -> float:
        problem = {
            "constants.wave": f"{amplitude}*sin(2*pi*({dot(numbers)} - {0.5 * size + wind}*t))",
            **cube(dimension, cells),
            **gas("1 + wave", velocity, f"{PRESSURE} + wave"),
            **(block(dimension, width=0.5, hops_per_time=5 * (dimension < 3)) if levels else {}),
            **NO_SNAPSHOTS,
            "fluid.self_gravity": 0.75 * math.pi * dimension,
            "output.integrals.error": "abs(density - 1 - wave)",
            "boundary.all": "periodic",
            "time.end": 0.2 if dimension == 3 else 0.5,
        }
        run = squall.run(problem)
        if levels:
            confirm_refinement(run, cells**dimension, moves=dimension < 3)
        return last(run, "error")

    yield order(error_on, {1: 128, 2: 64, 3: 32}[dimension], full)


def cold_collapse(squall: Scheme, full: bool) -> Iterator[Figure]:
    """The core of the shipped sphere, which ends with a speed of pi times the radius."""
    settings = {
        **NO_SNAPSHOTS,
        "refine.levels": 2 if full else 1,
        "output.integrals.core": "r < 0.3",
        "output.integrals.core_mass": "(r < 0.3)*density",
        "output.integrals.infall": "-(r < 0.3)*(x*velocity_x + y*velocity_y + z*velocity_z)/r^2",
    }
    run = squall.run("collapse", settings)
    # The smeared surface reaches the core of the coarser mesh.
    tolerance = 0.01 if full else 0.02
    yield near("density", last(run, "core_mass") / last(run, "core"), 8, tolerance)
    yield near("speed over radius", last(run, "infall") / last(run, "core"), math.pi, tolerance)


def cloud(dimension: int, cells: int) -> Settings:
    """It is too cool to stand. It is mirrored in every axis, but not round."""
    squares = " + ".join(f"{8 + 2 * i}*{axis}^2" for i, axis in enumerate(axes(dimension)))
    return {
        "constants.cloud": f"1e-5 + exp(-({squares}))",
        **cube(dimension, cells, -2, 2),
        **gas("cloud", [0] * dimension, "0.05*cloud^gamma + 1e-6"),
        "fluid.self_gravity": 1,
        "boundary.all": "outflow",
        "time.end": 0.5,
    }


def mirrored(dimension: int, squall: Squall, full: bool) -> Iterator[Figure]:
    """One corner of the cloud, with mirrors at the lower end of x and the other upper ends."""
    cells = 64 if full or dimension < 3 else 32
    whole = squall.run(cloud(dimension, cells))
    mirrors = {
        f"boundary.{axis}_{'lower' if axis == 'x' else 'upper'}": "slip" for axis in axes(dimension)
    }
    corner = {
        "mesh.cells": [cells // 2] * dimension,
        "mesh.lower": [0, -2, -2][:dimension],
        "mesh.upper": [2, 0, 0][:dimension],
    }
    part = squall.run({**cloud(dimension, cells), **corner, **mirrors})
    same = (slice(cells // 2, None), slice(cells // 2), slice(cells // 2))
    yield Figure(
        "state", relative_difference(last_state(part), last_state(whole)[same]), at_most=1e-4
    )
    own, wanted = (read_field(run.snapshots[-1], "potential") for run in (part, whole))
    yield Figure("potential", np.abs(own - wanted[same]).max() / np.ptp(wanted), at_most=1e-4)


def total_energy(run: Run) -> Array:
    return run.history["energy"] + run.history["potential_energy"]


def clumps(dimension: int, cells: int, levels: int) -> Settings:
    """Gas with no symmetry, which falls into a clump while it drifts."""
    ripples = (
        f"0.4*sin(2*pi*({dot([1, 2, -1][:dimension])})) + 0.3*cos(2*pi*{axes(dimension)[-1]} + 1)"
    )
    return {
        **cube(dimension, cells),
        **gas(f"1 + {ripples}", [0.3, -0.2, 0.1][:dimension], 0.1),
        "refine.levels": levels,
        "refine.on": ["density"],
        "refine.threshold": 0.1,
        "fluid.self_gravity": 2,
        "boundary.all": "periodic",
        "time.end": 0.25,
    }


def momentum(dimension: int, squall: Scheme, full: bool) -> Iterator[Figure]:
    for levels in (0, 1 if dimension == 3 and not full else 2):
        cells = 16 if dimension == 3 and not full else 32
        run = squall.run({**clumps(dimension, cells, levels), **NO_SNAPSHOTS, **EVERY_STEP})
        columns = ["mass", *(f"momentum_{axis}" for axis in axes(dimension))]
        drift = max(np.ptp(run.history[column]) for column in columns)
        yield Figure(f"drift of mass and momentum, {levels} levels", drift, at_most=DRIFT)


def energy_drift(run: Run) -> float:
    """Over the potential energy that is set free."""
    return float(np.ptp(total_energy(run)) / np.ptp(run.history["potential_energy"]))


def energy(squall: Scheme, full: bool) -> Iterator[Figure]:
    """The clump forms behind shocks, and is only a few cells wide."""
    for name, levels in {"uniform": {}, "refined": block(2, width=0.5, hops_per_time=0)}.items():
        problem = {**clumps(2, 64, 0), **levels, **NO_SNAPSHOTS, **EVERY_STEP, "time.end": 1}
        yield Figure(f"{name}: drift", energy_drift(squall.run(problem)), at_most=1e-3)


def bounce(squall: Scheme, full: bool) -> Iterator[Figure]:
    """Evrard's cool sphere falls in, and bounces off a core of a cell or two."""
    settings = {
        "constants.G": 1,
        "constants.cusp": "r < 1 ? 1/(2*pi*r) : 1e-5",
        "initial.density": "cusp",
        "initial.pressure": "cusp/30",
        "refine.levels": 2 if full else 0,
        "time.end": 1.2,
        **NO_SNAPSHOTS,
    }
    yield Figure("energy drift", energy_drift(squall.run("collapse", settings)), at_most=0.01)


def equilibrium(squall: Scheme, full: bool) -> Iterator[Figure]:
    """Lumps that their pressure holds up, with a level jump through them."""

    def mach_on(cells: int) -> float:
        problem = {
            "constants.lumps": "1 + 0.45*(cos(2*pi*x) + cos(2*pi*y))",
            **cube(2, cells),
            **gas("lumps", [0, 0], "0.2 + 0.5*lumps^2"),
            **block(2, width=0.5, hops_per_time=0),
            **NO_SNAPSHOTS,
            "fluid.self_gravity": math.pi,
            "boundary.all": "periodic",
            "time.end": 1,
        }
        history = confirm_refinement(squall.run(problem), cells**2, moves=False).history
        return math.sqrt((history["kinetic_energy"] / history["energy"]).max())

    central_difference_error = (2 * math.pi / 64) ** 2 / 6
    yield Figure("Mach number, N = 64", mach_on(64), at_most=central_difference_error)
    yield order(mach_on, 32, full)


def busy(dimension: int, is_isolated: bool) -> Settings:
    """Every feature that shares the cells with the potential."""
    sides = {"boundary.all": "outflow", "boundary.x_upper": "slip"} if is_isolated else {}
    return {
        **clumps(dimension, 16 if dimension == 3 else 48, 1 if dimension == 3 else 2),
        **sides,
        "initial.scalars.dye": "x < 0.4",
        "source.energy": "-0.5*pressure",
        "fluid.viscosity": 1e-4,
        "time.end": 0.1 if dimension == 3 else 0.2,
    }


def any_split(dimension: int, is_isolated: bool, squall: Squall, full: bool) -> Iterator[Figure]:
    return same_on_any_split(busy(dimension, is_isolated), squall)


def any_interruption(squall: Squall, full: bool) -> Iterator[Figure]:
    problem = busy(2, is_isolated=True)
    stopped = squall.run(problem, {"time.max_steps": 5}, ranks=2, status=3)
    resumed = squall.run(problem, options=["--resume"], output=stopped.folder, ranks=3)
    yield distinct_checksums(
        [squall.run(problem), squall.run(problem, {"output.every": 0.013}), resumed]
    )


def in_single_precision(squall: Squall, full: bool) -> Iterator[Figure]:
    """A cloud of kiloparsecs, in centimetres and grams."""
    length, density, constant = 2.0**72, 2.0**-80, 2.0**-24
    speed = length * math.sqrt(constant * density)
    plain = cloud(3, 32)
    squares = f"(8*x^2 + 10*y^2 + 12*z^2)/{length}^2"
    scaled = {
        **plain,
        "constants.cloud": f"1e-5 + exp(-{squares})",
        **cube(3, 32, -2 * length, 2 * length),
        **gas(f"{density}*cloud", [0] * 3, f"{density * speed**2}*(0.05*cloud^gamma + 1e-6)"),
        "fluid.self_gravity": constant,
        "solver.precision": "single",
        "time.end": 0.5 * length / speed,
    }
    units = np.array([density, speed, speed, speed, density * speed**2])
    difference = relative_difference(
        last_state(squall.run(scaled)) / units, last_state(squall.run(plain))
    )
    yield Figure("difference from double", difference, at_most=1e-3)


CHECKS: dict[str, Check] = {
    **for_each_method(
        {
            "jeans-frequency": jeans_frequency,
            "jeans-growth": jeans_growth,
            **{
                f"jeans-order-{dimension}d{'-levels' * levels}": partial(
                    jeans_order, dimension, levels
                )
                for dimension in DIMENSIONS
                for levels in (False, True)
                if levels or dimension < 3
            },
            "cold-collapse": cold_collapse,
            **{f"momentum-{dimension}d": partial(momentum, dimension) for dimension in DIMENSIONS},
            "energy": energy,
            "bounce": bounce,
            "equilibrium": equilibrium,
        }
    ),
    **potentials.CHECKS,
    **{f"mirrors-{dimension}d": partial(mirrored, dimension) for dimension in DIMENSIONS},
    "ranks-periodic-2d": partial(any_split, 2, False),
    "ranks-isolated-2d": partial(any_split, 2, True),
    "ranks-isolated-3d": partial(any_split, 3, True),
    "outputs-and-resume": any_interruption,
    "single-precision": in_single_precision,
}
