"""Shock tubes and blast waves against exact solutions and reference figures."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from validation.driver import Settings, Squall, Table
from validation.figures import Check, Figure, exactly, near
from validation.problems import DIMENSIONS, EVERY_STEP, GAMMA, NO_SNAPSHOTS, axes, cube, gas
from validation.snapshot import read_blocks

# Mean absolute density error on Sod's tube, 256 cells, t = 0.25. Measured with Athena++ (commit
# ed4d1e3e; van Leer, PLM, HLLC).
ATHENA_SOD_ERROR = 2.14e-3
# The shock lies at this multiple of (E t^2 / density)^(1 / (dimension + 2)), for gamma = 1.4.
# Sedov, Similarity and Dimensional Methods in Mechanics (1959); Kamm and Timmes, LA-UR-07-2849.
SEDOV_CONSTANTS = {2: 1.004022, 3: 1.032777}
# The shipped blast's last kinetic energy and peak density on uniform meshes, by cells a side.
# Without a cure for carbuncles the peak at 512 is 3.73, in the hot spots that they leave.
UNIFORM_BLAST = {256: (0.26680, 3.251), 512: (0.2675, 3.538)}


def sod_error(axis: str = "x") -> Settings:
    """The exact solution at t = 0.25: Toro, Riemann Solvers and Numerical Methods, test 1."""
    speed = f"({axis} - 0.5)/0.25"
    exact = (
        f"{speed} < -sqrt(1.4) ? 1"
        f" : {speed} < -0.070272812561 ? (5/6 - {speed}/(6*sqrt(1.4)))^5"
        f" : {speed} < 0.92745262005 ? 0.42631942818"
        f" : {speed} < 1.752155732 ? 0.26557371171 : 0.125"
    )
    return {"output.integrals.density_error": f"abs(density - ({exact}))", **NO_SNAPSHOTS}


def sod(squall: Squall, full: bool) -> Iterator[Figure]:
    meshes: dict[str, Settings] = {
        "256 cells": {},
        "64 cells and 2 levels": {
            "mesh.cells": [64],
            "refine.levels": 2,
            "refine.on": {"density": 0.01},
        },
    }
    for name, mesh in meshes.items():
        error = squall.run("sod", {**mesh, **sod_error()}).history["density_error"][-1]
        yield Figure(f"error on {name}", error, at_most=ATHENA_SOD_ERROR)


def sod_along(dimension: int, axis: str, squall: Squall, full: bool) -> Iterator[Figure]:
    """The cells are 16 times as wide as they are long."""
    problem = {
        **cube(dimension, 16),
        "mesh.cells": [256 if other == axis else 16 for other in axes(dimension)],
        **gas(f"{axis} < 0.5 ? 1 : 0.125", [0] * dimension, f"{axis} < 0.5 ? 1 : 0.1"),
        **sod_error(axis),
        "fluid.gamma": 1.4,
        "boundary.all": "outflow",
        "time.end": 0.25,
    }
    yield Figure(
        "error", squall.run(problem).history["density_error"][-1], at_most=ATHENA_SOD_ERROR
    )


def blast(squall: Squall, full: bool) -> Iterator[Figure]:
    """Against a uniform mesh. The small size is one octant, at half the resolution."""
    finest = 512 if full else 256
    octant = {**cube(3, 32, 0, 0.5), "boundary.all": "slip"}
    # Undisturbed gas has a pressure of 0.01, and gas behind the shock at least 17.
    in_shock = "0.011 < pressure && pressure < 8 && density > 0.999 && temperature < 4"
    # The centres of coarser cells are corners of finest ones.
    is_coarse = f"abs({finest}*x - round({finest}*x)) < 0.25"
    settings = {
        **({} if full else octant),
        **EVERY_STEP,
        "output.snapshots": True,
        "output.integrals": {"shock": in_shock, "coarse_shock": f"{in_shock} && {is_coarse}"},
    }
    run = squall.run("blast", settings)
    energy = run.history["kinetic_energy"][-1] * (1 if full else 8)
    uniform_energy, uniform_peak = UNIFORM_BLAST[finest]
    yield near("kinetic energy", energy, uniform_energy, 0.005)
    peak = np.max([block.values.max() for block in read_blocks(run.snapshots[-1], "density")])
    yield Figure("peak density", peak, at_least=0.99 * uniform_peak)
    share = run.history["coarse_shock"][1:] / run.history["shock"][1:]
    yield exactly("largest share of the shock off the finest level", share.max(), 0)


def shock_radius(line: Table) -> float:
    """Where the density has risen halfway from 1 to its peak, on a line from the origin."""
    radius = np.sqrt(sum(line[axis] ** 2 for axis in "xyz"))
    density = line["density"]
    half = (1 + density.max()) / 2
    last = np.flatnonzero(density > half)[-1]
    return float(np.interp(half, density[[last + 1, last]], radius[[last + 1, last]]))


def sedov(dimension: int, squall: Squall, full: bool) -> Iterator[Figure]:
    ends = {"axis": [0.5] + [0] * (dimension - 1), "diagonal": [0.5] * dimension}
    lines = [
        {"name": name, "from": [0] * dimension, "to": end, "points": 4000}
        for name, end in ends.items()
    ]
    # The shipped 3D deposit is wide, to keep that run short; the solution is for a point.
    narrow = {"energy": 1 / 8, "center": [0, 0, 0], "radius": 0.02}
    finer: Settings = (
        {"refine.levels": 4, "initial.deposit": [narrow]}
        if dimension == 3
        else {"refine.levels": 3}
    )
    settings = {**(finer if full else {}), "output.line": lines, **NO_SNAPSHOTS}
    run = squall.run(f"sedov-{dimension}d", settings)
    exact = SEDOV_CONSTANTS[dimension] * run.summary["time"] ** (2 / (dimension + 2))
    # Along an axis the 3D shock leads by a cell and a half. The small size's radius is 65 cells.
    tolerances = {"axis": 2 / 65 if dimension == 3 and not full else 0.01, "diagonal": 0.01}
    for name, tolerance in tolerances.items():
        ratio = shock_radius(run.line(name)) / exact
        yield near(f"radius over exact, on the {name}", ratio, 1, tolerance)


def deposit(dimension: int, squall: Squall, full: bool) -> Iterator[Figure]:
    """A ball inside the box, one that a corner cuts, and one that holds no cell centre."""
    deposits = [
        {"energy": 1, "center": [0.41, 0.5, 0.57][:dimension], "radius": 0.07},
        {"energy": 0.3, "center": [0.01, 1, 0.98][:dimension], "radius": 0.05},
        {"energy": 0.07, "center": [0.75] * dimension, "radius": 1e-6},
    ]
    pressure = 1e-5
    problem = {
        **cube(dimension, 32),
        **gas(1, [0] * dimension, pressure),
        **NO_SNAPSHOTS,
        "initial.deposit": deposits,
        "refine.levels": 2,
        "refine.on": ["pressure"],
        "boundary.all": "slip",
        "time.max_steps": 1,
    }
    energy = squall.run(problem, ranks=2).history["energy"][0] - pressure / (GAMMA - 1)
    yield Figure("error of the energy", abs(energy / 1.37 - 1), at_most=1e-14)


CHECKS: dict[str, Check] = {
    "sod": sod,
    **{
        f"sod-{dimension}d-along-{axis}": partial(sod_along, dimension, axis)
        for dimension in (2, 3)
        for axis in axes(dimension)
    },
    "blast": blast,
    **{f"sedov-{dimension}d": partial(sedov, dimension) for dimension in SEDOV_CONSTANTS},
    **{f"deposit-{dimension}d": partial(deposit, dimension) for dimension in DIMENSIONS},
}
