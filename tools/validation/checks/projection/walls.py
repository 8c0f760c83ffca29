"""Flows between walls, inlets and outlets, against exact solutions."""

import math
from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from validation.checks.accuracy import confirm_refinement
from validation.checks.projection.flows import (
    PROJECTION,
    TIGHT,
    converged,
    divergence,
    last_velocity,
)
from validation.driver import Run, Settings, Squall
from validation.figures import Check, Figure, exactly
from validation.problems import EVERY_STEP, NO_SNAPSHOTS, axes, cube, refined
from validation.schemes import along, labelled, last, order
from validation.snapshot import largest_difference

PARABOLA = "4*y*(1 - y)"
# With a viscosity of 0.2 and a density of 2, each keeps up that flow at the pressure p.
DRIVES: dict[str, Settings] = {
    "force": {"boundary.x": "periodic", "source.momentum": [1.6, 0], "constants.p": 0},
    "gravity": {"boundary.x": "periodic", "fluid.gravity": [0.8, 0], "constants.p": 0},
    "pressure": {"boundary.x": "pressure", "constants.p": "-5 - 1.6*x"},
    "inflow": {
        "boundary.x_lower": {"type": "inflow", "velocity": [PARABOLA, 0]},
        "boundary.x_upper": "outflow",
        "constants.p": "7 - 1.6*x",
    },
}


def poiseuille(drive: str, squall: Squall, full: bool) -> Iterator[Figure]:
    """From rest. The bars are those of a wall whose stress is taken from one cell."""
    cells = 64 if full else 32
    problem = {
        **PROJECTION,
        **cube(2, cells),
        **DRIVES[drive],
        **NO_SNAPSHOTS,
        "fluid.viscosity": 0.2,
        "initial.density": 2,
        "initial.pressure": "p",
        "boundary.y": "wall",
        "time.steady": 1e-7,
        "time.end": 100,
        "output.integrals.velocity_error": f"abs(velocity_x - {PARABOLA}) + abs(velocity_y)",
        "output.integrals.pressure_error": "abs(pressure - p)/1.6",
    }
    for name, mesh in {"uniform": {}, "levels": refined("x > 0.5 && y < 0.5")}.items():
        run = converged(squall.run(problem, mesh))
        errors = [
            Figure(f"error of the {field}", last(run, f"{field}_error"), at_most=2 / cells**2)
            for field in ("velocity", "pressure")
        ]
        yield from labelled(name, [*errors, divergence(run)])


def duct(axis: str, squall: Squall, full: bool) -> Iterator[Figure]:
    """A square duct along any axis carries 0.0351443 of pressure gradient over viscosity."""
    series = sum(math.tanh(n * math.pi / 2) / n**5 for n in range(1, 200, 2))
    exact = (1 - 192 / math.pi**5 * series) / 12

    def error_on(cells: int) -> float:
        problem = {
            **PROJECTION,
            **cube(3, cells),
            **NO_SNAPSHOTS,
            "mesh.cells": along(3, axis, 16, cells),
            "mesh.upper": along(3, axis, 16 / cells, 1),
            "fluid.viscosity": 1,
            "initial.pressure": f"-{axis}",
            "boundary.all": "wall",
            f"boundary.{axis}": "pressure",
            "time": {"steady": 1e-6, "max_steps": 2000},
        }
        return abs(last(converged(squall.run(problem)), f"momentum_{axis}") * cells / 16 - exact)

    yield order(error_on, 16, full)


def oscillating_wall(levels: int, squall: Squall, full: bool) -> Iterator[Figure]:
    """Stokes' second problem, cut off by a second wall that moves with the fluid."""
    exact = "exp(-4*y)*cos(2*pi*t - 4*y)"

    def error_on(cells: int) -> float:
        problem = {
            **PROJECTION,
            **cube(2, cells),
            **(refined("x < 0.5 && y < 0.5") if levels else {}),
            **NO_SNAPSHOTS,
            "fluid.viscosity": "pi/16",
            "initial.velocity": [exact, 0],
            "boundary.x": "periodic",
            "boundary.y": {"type": "wall", "velocity": [exact, 0]},
            "time.end": 1,
            "output.integrals.error": f"abs(velocity_x - {exact}) + abs(velocity_y)",
        }
        run = squall.run(problem, EVERY_STEP)
        history = (confirm_refinement(run, cells**2, False) if levels else run).history
        # Over the period, since the last state's error depends on where in a step it falls.
        return float(history["error"][1:] @ np.diff(history["time"]))

    yield order(error_on, 64, full)


def stirred(viscosity: float, squall: Squall, full: bool) -> Iterator[Figure]:
    """From rest in a closed box, under the force that keeps up a chosen steady flow."""
    constants = {
        "u": "sin(pi*x)^2*sin(2*pi*y)",
        "v": "-sin(2*pi*x)*sin(pi*y)^2",
        "u_x": "pi*sin(2*pi*x)*sin(2*pi*y)",
        "u_y": "2*pi*sin(pi*x)^2*cos(2*pi*y)",
        "v_x": "-2*pi*cos(2*pi*x)*sin(pi*y)^2",
        "laplace_u": "2*pi^2*(cos(2*pi*x)*sin(2*pi*y) - 2*u)",
        "laplace_v": "-2*pi^2*(sin(2*pi*x)*cos(2*pi*y) + 2*v)",
    }

    @cache
    def run_on(cells: int) -> Run:
        problem = {
            **PROJECTION,
            **cube(2, cells),
            **NO_SNAPSHOTS,
            "constants": constants,
            "fluid.viscosity": viscosity,
            "source.momentum": [
                f"u*u_x + v*u_y - {viscosity}*(laplace_u - 20*y)",
                f"u*v_x - v*u_x - {viscosity}*(laplace_v - 20*x)",
            ],
            "boundary.all": "wall",
            "time": {"steady": 1e-7, "max_steps": 5000},
            "output.integrals.error": "abs(velocity_x - u) + abs(velocity_y - v)",
        }
        return converged(squall.run(problem))

    yield order(lambda cells: last(run_on(cells), "error"), 32, full)
    yield Figure("error at N = 64", last(run_on(64), "error"), at_most=2e-3)


def rest(dimension: int, squall: Squall, full: bool) -> Iterator[Figure]:
    """The pressure alone bears the weight. Speeds are in those of a fall through the box."""
    corner = refined(" && ".join(f"{axis} < 0.5" for axis in axes(dimension)))
    down = along(dimension, "y", -1, 0)
    cases: dict[str, Settings] = {
        "tilted": {"fluid.gravity": [0.3, -1, 0.2][:dimension], **corner},
        "open": {"fluid.gravity": down, "boundary.y_upper": "outflow", **corner},
        "layered": {"fluid.gravity": along(dimension, "y", "-salt", 0)},
    }
    for name, settings in cases.items():
        problem = {
            **PROJECTION,
            **cube(dimension, 32),
            **settings,
            "fluid.viscosity": 1e-3,
            "initial.density": 3,
            "initial.scalars.salt": "1 - y^2",
            "boundary.all": "wall",
            "boundary.x": "slip",
            "time": {"end": 2 if full else 0.5, "max_dt": 0.05},
            "output.integrals.lift": "pressure*(0.5 - y)",
        }
        run = squall.run(problem)
        speed = np.abs(last_velocity(run)).max()
        yield Figure(f"{name}: top speed", speed, at_most=1e-6 if name == "layered" else 1e-12)
        # By parts, the integral of density * gravity * y (1 - y) / 2.
        exact = 3 * (7 / 120 if name == "layered" else 1 / 12)
        error = abs(last(run, "lift") / exact - 1)
        yield Figure(f"{name}: error of the pressure", error, at_most=2e-3)


def mirrors(dimension: int, squall: Squall, full: bool) -> Iterator[Figure]:
    """A box of slip walls is one part of a periodic flow with those symmetries."""
    cells = 32 if full or dimension == 2 else 16
    depth = "cos(z)" if dimension == 3 else "1"
    problem = {
        **PROJECTION,
        **TIGHT,
        "fluid.viscosity": 0.01,
        "fluid.smagorinsky": 0.1,
        "initial.velocity": [
            f"sin(x)*cos(y)*{depth} + 0.5*sin(2*x)*cos(3*y)",
            f"-cos(x)*sin(y)*{depth}",
            "0.3*cos(x)*sin(2*z)",
        ][:dimension],
        "time": {"end": 0.5, "max_dt": 0.02},
    }
    part = squall.run({**problem, **cube(dimension, cells, 0, math.pi), "boundary.all": "slip"})
    whole = squall.run(
        {**problem, **cube(dimension, 2 * cells, 0, 2 * math.pi), "boundary.all": "periodic"}
    )
    same_part = last_velocity(whole)[:cells, :cells, :cells]
    difference = largest_difference(last_velocity(part), same_part)
    yield Figure("largest difference", difference, at_most=1e-9)


def way_out(squall: Squall, full: bool) -> Iterator[Figure]:
    """Without an outlet, as much has to leave through `inflow` sides as enters."""
    box = {**PROJECTION, **cube(2, 32), "boundary.all": "slip", "time.end": 0.2}
    stream = {"type": "inflow", "velocity": [1, 0]}
    closed: dict[str, Settings] = {
        "walls": {"boundary.x_lower": stream},
        "periodic": {"boundary.x_lower": stream, "boundary.y": "periodic"},
        "suction": {"boundary.x_upper": stream},
        "unequal": {"boundary.x": {"type": "inflow", "velocity": ["1 - 0.01*x", 0]}},
    }
    for name, sides in closed.items():
        run = squall.run(box, sides, status=None)
        refused = run.status == 2 and "boundary." in run.stderr and not run.folder.exists()
        yield exactly(f"{name}: refused", refused, 1)
    later = {"boundary.x_lower": {"type": "inflow", "velocity": ["t > 0.1", 0]}}
    run = squall.run(box, {**later, "time.max_dt": 0.01}, status=None)
    yield exactly("later: stops", run.status in (1, 2), 1)
    through = last_velocity(squall.run(box, {"boundary.x": stream}))
    error = largest_difference(through, np.array([1.0, 0, 0]))
    yield Figure("balanced: error", error, at_most=1e-6)


CHECKS: dict[str, Check] = {
    **{f"poiseuille-{drive}": partial(poiseuille, drive) for drive in DRIVES},
    **{f"duct-{axis}": partial(duct, axis) for axis in "xyz"},
    "oscillating-wall-uniform": partial(oscillating_wall, 0),
    "oscillating-wall-levels": partial(oscillating_wall, 1),
    "stirred-re-10": partial(stirred, 0.1),
    "stirred-re-0.001": partial(stirred, 1000),
    **{f"rest-{dimension}d": partial(rest, dimension) for dimension in (2, 3)},
    **{f"mirrors-{dimension}d": partial(mirrors, dimension) for dimension in (2, 3)},
    "way-out": way_out,
}
