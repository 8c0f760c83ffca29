"""Flows of a gas past bodies and through ducts, against exact and published results."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from validation.checks.gas_bodies import SCHEMES, ball, unaided
from validation.driver import Array, Run, Settings, Squall, Table, read_table
from validation.figures import Check, Figure, near
from validation.problems import NO_SNAPSHOTS, PRESSURE, cube, gas

# Van Dyke and Gordon (1959), NASA TR R-1, table III; and Rayleigh's pitot formula.
STAND_OFF = 0.213
PITOT_PRESSURE = 12.06096
# From the relations across an oblique shock, for 15 degrees at Mach 3.
SHOCK_ANGLE = 32.2404
WEDGE_PRESSURE = 2.82156


def surface(run: Run, name: str = "body") -> Table:
    return read_table(run.folder / f"surface_{name}.csv")


def crossing(positions: Array, pressure: Array, level: float) -> float:
    """Where the pressure first rises through `level`."""
    after = int(np.argmax(pressure > level))
    return float(
        np.interp(level, pressure[after - 1 : after + 1], positions[after - 1 : after + 1])
    )


def order(name: str, errors: Sequence[float], at_least: float, ratio: float = 2) -> Figure:
    return Figure(f"order of {name}", math.log(errors[0] / errors[1], ratio), at_least=at_least)


def sphere(squall: Squall, full: bool) -> Iterator[Figure]:
    """The small size is the front half alone, at 16 cells a radius."""
    front: Settings = {"mesh.cells": [32, 32, 32], "mesh.upper": [0.5, 2, 2], "refine.levels": 0}
    rays = [
        {
            "name": f"ray{i}",
            "from": [-1.5 * math.cos(angle), 1.5 * math.sin(angle), 0],
            "to": [-math.cos(angle), math.sin(angle), 0],
            "points": 501,
        }
        for i, angle in enumerate(np.radians([0, 5, 10, 15, 20]).tolist())
    ]
    run = squall.run(
        "sphere-mach-3", {**({} if full else front), **NO_SNAPSHOTS, "output.line": rays}
    )
    lines = [run.line(f"ray{i}") for i in range(len(rays))]
    halfway = (1 + 31 / 3) / 2
    gaps = [crossing(np.hypot(ray["x"], ray["y"]), ray["pressure"], halfway) - 1 for ray in lines]
    yield near("stand-off", gaps[0], STAND_OFF, 0.03)
    wall = surface(run, "sphere")
    yield near(
        "nose pressure",
        wall["pressure"][np.argmin(wall["x"])],
        PITOT_PRESSURE,
        0.02 if full else 0.05,
    )
    # A carbuncle pushes the shock out on the axis, where the true one is nearest to the sphere.
    yield Figure(
        "bulge on the axis, in radii", gaps[0] - min(gaps[1:]), at_most=0.002 if full else 0.008
    )
    yield unaided(run)


def wedge(scheme: Settings, squall: Squall, full: bool) -> Iterator[Figure]:
    heights = (0.2, 0.7)
    lines = [{"name": f"at{i}", "from": [0, y], "to": [1.25, y]} for i, y in enumerate(heights)]
    settings = {**scheme, **NO_SNAPSHOTS, "refine.levels": 3 if full else 1, "output.line": lines}
    run = squall.run("wedge", settings)
    low, high = (
        crossing(line["x"], line["pressure"], (1 + WEDGE_PRESSURE) / 2)
        for line in (run.line("at0"), run.line("at1"))
    )
    angle = math.degrees(math.atan2(heights[1] - heights[0], high - low))
    yield Figure("shock angle", angle, SHOCK_ANGLE - 0.5, SHOCK_ANGLE + 0.5)
    wall = surface(run, "wedge")
    errors = np.abs(wall["pressure"][wall["x"] > 0.3] / WEDGE_PRESSURE - 1)
    yield Figure("largest error of the wall's pressure", errors.max(), at_most=0.02)


def forward_step(squall: Squall, full: bool) -> Iterator[Figure]:
    """The shock is normal at the floor, so the pressure in the step's corner is the pitot value."""
    small: Settings = {"refine.levels": 0, "time.end": 3}
    run = squall.run("forward-step", {**({} if full else small), **NO_SNAPSHOTS})
    wall = surface(run, "step")
    yield near(
        "pressure in the corner", wall["pressure"][np.argmin(wall["y"])], PITOT_PRESSURE, 0.03
    )
    yield unaided(run)


def vortex_in_a_duct(
    dimension: int, scheme: Settings, squall: Squall, full: bool
) -> Iterator[Figure]:
    """A steady supersonic vortex between two cylinders. In 3D their axis is tilted."""
    tilt = 0.2 * (dimension - 2)
    cosine, sine = math.cos(tilt), math.sin(tilt)
    turning = [f"-{cosine}*y*swirl", "u*swirl", f"-{sine}*y*swirl"]
    errors = []
    coarse = 256 // 2**dimension * (4 if full else 1)
    for cells in (coarse, 2 * coarse):
        depth = 16 * 1.5 / cells
        problem = {
            "mesh.lower": [0, 0, 0][:dimension],
            "mesh.upper": [1.5, 1.5, depth][:dimension],
            "mesh.cells": [cells, cells, 16][:dimension],
            "constants.u": f"{cosine}*x + {sine}*z" if dimension == 3 else "x",
            "constants.radius": "sqrt(u^2 + y^2)",
            "constants.swirl": "2.25/radius^2",
            "constants.exact": "max(1 + 0.2*2.25^2*(1 - 1/radius^2), 0.1)^2.5",
            **gas("exact", turning[:dimension], "exact^1.4/1.4"),
            "fluid.gamma": 1.4,
            **scheme,
            **NO_SNAPSHOTS,
            "body": [{"distance": "abs(radius - 1.192) - 0.192", "inside": "fluid"}],
            "boundary.all": "inflow",
            "boundary.x_lower": "outflow" if dimension == 2 else "inflow",
            "time.end": 1.5,
        }
        wall = surface(squall.run(problem))
        squares = (cosine * wall["x"] + sine * wall.get("z", 0)) ** 2 + wall["y"] ** 2
        exact = (1 + 0.2 * 2.25**2 * (1 - 1 / squares)) ** 3.5 / 1.4
        errors.append(np.average(np.abs(wall["pressure"] - exact), weights=wall["area"]))
    yield Figure("mean error of the wall's pressure", errors[1])
    yield order("the wall's pressure", errors, 1.4)


def ringing_sphere(scheme: Settings, squall: Squall, full: bool) -> Iterator[Figure]:
    """The lowest radial sound wave in a hollow sphere, of which an octant is computed."""
    radius, root = 0.93, 4.493409458  # tan(root) = root
    errors = []
    for cells in (128, 192) if full else (32, 48):
        problem = {
            **cube(3, cells),
            "constants.shape": f"sin({root / radius}*r)/({root / radius}*r)",
            **gas("1 + 1e-6*shape", [0, 0, 0], f"{PRESSURE} + 1e-6*shape"),
            **scheme,
            **NO_SNAPSHOTS,
            "body": [{**ball([0, 0, 0], radius), "inside": "fluid"}],
            "boundary.all": "slip",
            "constants.exact": f"shape*cos({root / radius}*t)",
            "output.integrals.error": f"abs((pressure - {PRESSURE})/1e-6 - exact)",
            "time.end": 1.125 * 2 * math.pi * radius / root,
        }
        errors.append(squall.run(problem).history["error"][-1])
    yield Figure("error of the pressure", errors[1])
    yield order("the pressure", errors, 1.8, ratio=1.5)


def pipe(dimension: int, squall: Squall, full: bool) -> Iterator[Figure]:
    """Gravity drives the gas through a round pipe, or in 2D through slanted channels."""
    radius, viscosity, pull = 0.3 if dimension == 3 else 0.15, 0.02, 1e-4
    along = [1, 0, 0] if dimension == 3 else [2 / math.sqrt(5), 1 / math.sqrt(5)]
    across = (
        "sqrt((y - 0.5)^2 + (z - 0.51)^2)"
        if dimension == 3
        else "abs(asin(sin(pi*(2*y - x - 0.01))))/pi/sqrt(5)"
    )
    top = pull * radius**2 / (2 * (dimension - 1) * viscosity)
    flux = top * (math.pi * radius**2 / 2 if dimension == 3 else 4 / 3 * radius * math.sqrt(5))
    errors = []
    for cells in [size * (2 if full else 1) for size in ((16, 32) if dimension == 3 else (32, 64))]:
        length = 16 / cells if dimension == 3 else 1
        problem = {
            **cube(dimension, cells),
            "mesh.cells": [round(length * cells)] + [cells] * (dimension - 1),
            "mesh.upper": [length] + [1] * (dimension - 1),
            "constants.across": across,
            **gas(1, [f"{top * part}*(1 - (across/{radius})^2)" for part in along], 0.01),
            **NO_SNAPSHOTS,
            "fluid.viscosity": viscosity,
            "fluid.gravity": [pull * part for part in along],
            "body": [{"distance": f"across - {radius}", "inside": "fluid"}],
            "boundary.all": "periodic",
            "time.end": 2.5,
        }
        history = squall.run(problem).history
        errors.append(abs(history["momentum_x"][-1] / (along[0] * flux * length) - 1))
    yield Figure("error of the flow rate", errors[1], at_most=0.01)
    yield order("the flow rate", errors, 1.7)
    weight = history["mass"][-1] * pull * along[0]
    yield near("friction over weight", history["body_viscous_force_x"][-1] / weight, 1, 0.01)


CHECKS: dict[str, Check] = {
    "sphere-mach-3": sphere,
    **{f"wedge-{name}": partial(wedge, scheme) for name, scheme in SCHEMES.items()},
    "forward-step": forward_step,
    **{
        f"vortex-2d-{name}": partial(vortex_in_a_duct, 2, scheme)
        for name, scheme in SCHEMES.items()
    },
    **{
        f"ringing-{name}": partial(ringing_sphere, SCHEMES[name])
        for name in SCHEMES
        if name.endswith("plm")
    },
    "vortex-3d": partial(vortex_in_a_duct, 3, {}),
    **{f"pipe-{dimension}d": partial(pipe, dimension) for dimension in (2, 3)},
}
