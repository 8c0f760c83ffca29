"""Vortices away from walls, against exact and spectral solutions."""

import math
from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from validation import published
from validation.checks.accuracy import SECOND_ORDER, confirm_refinement
from validation.checks.projection.flows import PROJECTION, divergence, last_velocity
from validation.driver import Run, Settings, Squall
from validation.figures import Check, Figure, near
from validation.problems import EVERY_STEP, NO_SNAPSHOTS, all_of, axes, cube, refined
from validation.schemes import labelled, last, order
from validation.snapshot import largest_difference

QUADRANT = "x < pi && y < pi"
HOPPING_QUADRANT = "floor(x/pi) == mod(floor(2*t), 2) && y < pi"


def decaying(region: str | None, aspect: int, squall: Squall, full: bool) -> Iterator[Figure]:
    """In a wind, which carries the vortices through the region's sides."""

    @cache
    def run_on(cells: int) -> Run:
        settings = {"mesh.cells": [cells, aspect * cells], "time.end": 1.8, **NO_SNAPSHOTS}
        if region is None:
            return squall.run("taylor-green-2d", settings)
        run = squall.run("taylor-green-2d", {**settings, **refined(region)})
        return confirm_refinement(run, aspect * cells**2, region == HOPPING_QUADRANT)

    def error_on(field: str, cells: int) -> float:
        return last(run_on(cells), f"{field}_error")

    for field in ("velocity", "pressure"):
        yield from labelled(field, [order(partial(error_on, field), 64, full)])
    yield divergence(run_on(128))


def beltrami(levels: int, squall: Squall, full: bool) -> Iterator[Figure]:
    """Its vorticity is its velocity, so this 3D flow too decays and keeps its shape."""
    nu = 0.05
    exact = [f"exp(-{nu}*t)*(sin({a}) + cos({b}))" for a, b in ("zy", "xz", "yx")]
    error = " + ".join(f"abs(velocity_{axis} - {u})" for axis, u in zip("xyz", exact, strict=True))

    def error_on(cells: int) -> float:
        problem = {
            **PROJECTION,
            **cube(3, cells, 0, 2 * math.pi),
            **(refined(f"{QUADRANT} && z < pi") if levels else {}),
            **NO_SNAPSHOTS,
            "fluid.viscosity": nu,
            "initial.velocity": exact,
            "boundary.all": "periodic",
            "time.end": 0.25,
            "output.integrals.error": error,
        }
        run = squall.run(problem)
        return last(confirm_refinement(run, cells**3, False) if levels else run, "error")

    yield order(error_on, 32, full)


def order_in_time(squall: Squall, full: bool) -> Iterator[Figure]:
    """On one mesh, with a lid and a force that vary in time."""
    problem = {
        **PROJECTION,
        **cube(2, 32),
        "fluid.viscosity": 0.02,
        "source.momentum": ["sin(5*t)*y*x - velocity_x", "sin(3*t)*cos(pi*x)"],
        "boundary.all": "wall",
        "boundary.y_upper": {"type": "wall", "velocity": ["sin(4*t)^2*sin(pi*x)^2", 0]},
        "time.end": 1,
        "solver.tolerance": 1e-11,
    }
    states = [last_velocity(squall.run(problem, {"time.max_dt": 1 / n})) for n in (64, 128, 256)]
    coarse, fine = (np.abs(states[i] - states[i + 1]).mean() for i in (0, 1))
    yield Figure("order, 64 to 256 steps", math.log2(coarse / fine), SECOND_ORDER)


def turbulence(squall: Squall, full: bool) -> Iterator[Figure]:
    """The small mesh resolves only the start, so it is held to the energy lost by then."""
    cells, end = (256, 12) if full else (64, 2)
    settings = {"mesh.cells": [cells] * 3, "time.end": end, **NO_SNAPSHOTS}
    run = squall.run("taylor-green-3d", {**settings, **({} if full else EVERY_STEP)})
    curve = {time: value for time, value in published.TAYLOR_GREEN_ENERGY.items() if time <= end}
    energy = np.interp(list(curve), run.history["time"], run.history["mean_kinetic_energy"])
    error = largest_difference(energy, np.array(list(curve.values())))
    bar = 0.003 if full else (curve[0] - curve[end]) / 2
    yield Figure(f"largest error of the energy to t = {end}", error, at_most=bar)
    yield divergence(run)


def leaves(squall: Squall, full: bool) -> Iterator[Figure]:
    """A vortex that swirls faster than its stream also draws fluid in through the outlet."""
    cells = 128 if full else 32
    for swirl in (0.3, 2):
        problem = {
            **PROJECTION,
            **NO_SNAPSHOTS,
            **EVERY_STEP,
            "constants.spin": f"{swirl}/0.1*exp((1 - r^2/0.1^2)/2)",
            "mesh": {"lower": [-1, -0.5], "upper": [1, 0.5], "cells": [2 * cells, cells]},
            "fluid.viscosity": 1e-4,
            "initial.velocity": ["1 - y*spin", "x*spin"],
            "boundary.y": "slip",
            "boundary.x_lower": {"type": "inflow", "velocity": [1, 0]},
            "boundary.x_upper": "outflow",
            "time.end": 3,
            "output.integrals.eddy": "(velocity_x - 1)^2 + velocity_y^2",
        }
        run = squall.run(problem)
        share = run.history["eddy"] / run.history["eddy"][0]
        figures = [
            Figure("its energy halfway", np.interp(0.5, run.history["time"], share), 0.85, 1),
            Figure("its most energy", share.max(), at_most=1.1),
            Figure("its energy at the end", share[-1], at_most=1e-3),
            divergence(run),
        ]
        yield from labelled(f"swirl {swirl}", figures)


def backflow(squall: Squall, full: bool) -> Iterator[Figure]:
    """A jet's eddies draw fluid in through the outlets, which must not feed them without end."""
    nozzle = {"where": "abs(y - 0.5) < 0.05", "type": "inflow", "velocity": [1, "0.1*sin(9*t)"]}
    problem = {
        **PROJECTION,
        **cube(2, 128 if full else 64),
        **NO_SNAPSHOTS,
        "fluid.viscosity": 1e-5,
        "boundary.all": "outflow",
        "boundary.x_lower": [nozzle, "wall"],
        "time": {"end": 15, "max_steps": 20000 if full else 6000},
    }
    for side in ("outflow", "wall"):
        energy = squall.run(problem, {"boundary.y": side}).history["kinetic_energy"]
        # That of a box full of fluid as fast as the jet.
        yield Figure(f"{side} beside it: most energy", energy.max(), at_most=0.5)


def noise_across_levels(dimension: int, squall: Squall, full: bool) -> Iterator[Figure]:
    """Without viscosity, and in a wind that meets the level jumps at any angle."""
    winds = [(0.3, 1, -0.2), (0, 0, 0), (1, -0.05, 0), (-1, -1, 1)]
    for wind in winds if full or dimension == 2 else winds[:2]:
        noises = [f"0.1*noise({n})" for n in range(dimension)]
        gusts = (f"(velocity_{a} - {u})^2" for a, u in zip(axes(dimension), wind, strict=False))
        problem = {
            **PROJECTION,
            **cube(dimension, 32),
            **refined(all_of(f"{axis} < 0.5" for axis in axes(dimension))),
            **NO_SNAPSHOTS,
            "initial.velocity": [f"{u} + {noise}" for u, noise in zip(wind, noises, strict=False)],
            "boundary.all": "periodic",
            "time.max_steps": 1000 if dimension == 2 else 400 if full else 60,
            "output.integrals.gusts": " + ".join(gusts),
        }
        energy = squall.run(problem).history["gusts"]
        yield Figure(f"wind {wind[:dimension]}: growth", energy[1:].max() / energy[0], at_most=1)


def smagorinsky(dimension: int, squall: Squall, full: bool) -> Iterator[Figure]:
    """The model takes density (C dx)^2 |S|^3 from the kinetic energy of each volume."""
    cells, constant, density, end = 128 if full else 32, 0.2, 3, 0.02
    depth = "cos(z)" if dimension == 3 else "1"
    problem: Settings = {
        **PROJECTION,
        **cube(dimension, cells, 0, 2 * math.pi),
        **NO_SNAPSHOTS,
        "initial.density": density,
        "initial.velocity": [f"sin(x)*cos(y)*{depth}", f"-cos(x)*sin(y)*{depth}", 0][:dimension],
        "boundary.all": "periodic",
        "time.end": end,
        "time.max_dt": end / 4,
    }
    plain, modelled = (
        last(squall.run(problem, {"fluid.smagorinsky": c}), "kinetic_energy") for c in (0, constant)
    )
    turn = np.linspace(0, 2 * math.pi, 64, endpoint=False)
    x, y, z = np.meshgrid(turn, turn, turn if dimension == 3 else np.zeros(1))
    shear = (np.sin(x) * np.cos(y)) ** 2 + (np.cos(x) * np.sin(y)) ** 2
    strain = np.sqrt(4 * (np.cos(x) * np.cos(y) * np.cos(z)) ** 2 + shear * np.sin(z) ** 2)
    length = constant * 2 * math.pi / cells
    exact = density * length**2 * np.mean(strain**3) * (2 * math.pi) ** dimension
    ratio = (plain - modelled) / end / exact
    yield near("dissipation over its formula", ratio, 1, 0.005 if full else 0.04)


CHECKS: dict[str, Check] = {
    "taylor-green-uniform": partial(decaying, None, 1),
    "taylor-green-oblong": partial(decaying, None, 2),
    "taylor-green-levels": partial(decaying, QUADRANT, 1),
    "taylor-green-hopping": partial(decaying, HOPPING_QUADRANT, 1),
    "taylor-green-re-1600": turbulence,
    "beltrami-uniform": partial(beltrami, 0),
    "beltrami-levels": partial(beltrami, 1),
    "order-in-time": order_in_time,
    "outlet": leaves,
    "backflow": backflow,
    **{f"noise-{dimension}d": partial(noise_across_levels, dimension) for dimension in (2, 3)},
    **{f"smagorinsky-{dimension}d": partial(smagorinsky, dimension) for dimension in (2, 3)},
}
