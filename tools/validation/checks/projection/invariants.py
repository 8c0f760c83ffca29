"""What must not depend on the mesh's changes, the units, the precision or the machine."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from validation.checks.conservation import DRIFT, mesh_changes
from validation.checks.projection.flows import (
    PROJECTION,
    TIGHT,
    TOLERANCE,
    divergence,
    jet,
    last_velocity,
)
from validation.checks.reproducibility import distinct_checksums, same_on_any_split
from validation.checks.robustness import first_steps
from validation.checks.single_precision import EPSILON, SINGLE
from validation.driver import Array, Settings, Squall
from validation.figures import Check, Figure, exactly, near
from validation.problems import EVERY_STEP, NO_SNAPSHOTS, cube
from validation.schemes import labelled, last
from validation.snapshot import largest_difference, read_field

SINGLE_TOLERANCE = 1e-4


def conserves(dimension: int, single: bool, squall: Squall, full: bool) -> Iterator[Figure]:
    """A scalar leaves its bounds only by the divergence that the tolerance allows."""
    settings = {"output.integrals.dyed": "dye", "initial.scalars.one": 1, "output.every": 0.05}
    run = squall.run(jet(dimension, full), {**settings, **EVERY_STEP, **(SINGLE if single else {})})
    history = run.history
    drift, tolerance = (50 * EPSILON, SINGLE_TOLERANCE) if single else (DRIFT, TOLERANCE)
    momenta = [column for name, column in history.items() if name.startswith("momentum_")]
    momentum_drift = np.ptp(momenta, axis=1).max() / history["mass"][0]
    yield Figure("momentum drift", momentum_drift, at_most=drift)
    yield Figure("dye drift", np.ptp(history["dyed"]) / history["dyed"][0], at_most=drift)
    for name, middle, reach in (("dye", 0.5, 0.5), ("one", 1, 0)):
        farthest = np.max([np.abs(read_field(file, name) - middle).max() for file in run.snapshots])
        yield Figure(f"{name} beyond its bounds", farthest - reach, at_most=10 * tolerance)
    yield divergence(run, tolerance)
    yield mesh_changes(run)


def open_jet(dimension: int, full: bool) -> Settings:
    """With every kind of side that the dimension has room for, forces and the eddy viscosity."""
    pulsing = [0, "1 + 0.3*sin(20*t)", 0][:dimension]
    sliding = [0, "0.5*cos(9*t)", 0][:dimension]
    return {
        **jet(dimension, full),
        "fluid.smagorinsky": 0.1,
        "fluid.gravity": ["0.5*dye", -1, 0][:dimension],
        "boundary.x_lower": "slip",
        "boundary.x_upper": {"type": "wall", "velocity": sliding},
        "boundary.y_lower": {"type": "inflow", "velocity": pulsing},
        "boundary.y_upper": "outflow",
        "time.end": 0.2 if dimension == 2 else 0.05,
    }


def any_split(dimension: int, squall: Squall, full: bool) -> Iterator[Figure]:
    return same_on_any_split(open_jet(dimension, False), squall)


def idle_ranks(squall: Squall, full: bool) -> Iterator[Figure]:
    problem = {**jet(2, False), "mesh.cells": [16, 16], "refine.levels": 1}
    return same_on_any_split(problem, squall)


def restarts(dimension: int, squall: Squall, full: bool) -> Iterator[Figure]:
    problem = {**open_jet(dimension, False), **EVERY_STEP}
    whole = squall.run(problem)
    steps, output = whole.summary["steps"], Path("resumed")
    for ranks, stop in ((1, 0), (2, 1), (3, steps // 2), (1, steps - 1)):
        limit = {"time.max_steps": stop}
        squall.run(problem, limit, output=output, options=["--resume"], ranks=ranks, status=3)
    resumed = squall.run(problem, output=output, options=["--resume"], ranks=2)
    yield exactly("resumes", resumed.summary["resumes"], 4)
    yield distinct_checksums([whole, resumed])
    histories = {(run.folder / "history.csv").read_text() for run in (whole, resumed)}
    yield exactly("distinct histories", len(histories), 1)


def any_outputs(squall: Squall, full: bool) -> Iterator[Figure]:
    outputs: list[Settings] = [
        NO_SNAPSHOTS,
        {**EVERY_STEP, "output.checkpoint_steps": 7},
        {"output.every": 0.2 / 3.7},
        {"output.every": 0.2 / 53, **NO_SNAPSHOTS},
        {
            "output.every": 0.05,
            "output.integrals.work": "pressure*velocity_y",
            "output.line": [{"name": "across", "from": [0, 0.1], "to": [1, 1.9]}],
        },
    ]
    yield distinct_checksums([squall.run(open_jet(2, full), output) for output in outputs])


def any_units(single: bool, squall: Squall, full: bool) -> Iterator[Figure]:
    def state(length: float, speed: float, density: float) -> Array:
        problem = {
            **PROJECTION,
            **cube(2, 32, 0, length),
            **(SINGLE if single else TIGHT),
            "constants": {"L": length, "U": speed, "X": "x/L", "Y": "y/L"},
            "fluid": {"viscosity": f"{density}*U*L/200", "smagorinsky": 0.1},
            "source.momentum": [0, "density*U^2/L*sin(3*X)"],
            "refine": {"levels": 1, "region": [{"inside": "X > 0.5 && Y > 0.5"}]},
            "initial": {"density": density, "pressure": f"{density}*U^2"},
            "boundary.x_lower": {"type": "inflow", "velocity": ["U*sin(pi*Y)^2", 0]},
            "boundary.x_upper": "outflow",
            "boundary.y": {"type": "wall", "velocity": ["U*Y*sin(pi*X)", 0]},
            "time.end": "0.5*L/U",
        }
        run = squall.run(problem)
        pressure = read_field(run.snapshots[-1], "pressure") / (density * speed**2)
        return np.concatenate([last_velocity(run) / speed, pressure], axis=3)

    plain = state(1, 1, 1)
    for name, units in {"galactic": (1e18, 1e5, 1e-24), "microscopic": (1e-7, 1e-9, 1e3)}.items():
        difference = largest_difference(state(*units), plain)
        yield Figure(f"{name}: largest difference", difference, at_most=1e-2 if single else 1e-8)


def single_precision(squall: Squall, full: bool) -> Iterator[Figure]:
    single, double = (
        last(squall.run("taylor-green-2d", {**NO_SNAPSHOTS, **precision}), "velocity_error")
        for precision in (SINGLE, {})
    )
    yield near("vortex: error over that of double precision", single / double, 1, 0.02)
    cavity = {"mesh.cells": [128 if full else 32] * 2, "time": {"steady": 1e-4, "end": 200}}
    runs = [squall.run("cavity", {**cavity, **precision}) for precision in (SINGLE, {})]
    yield exactly("cavity: converged", runs[0].summary["status"] == "converged", 1)
    difference = largest_difference(*map(last_velocity, runs))
    # Closer than that, both would have been computed in double precision.
    yield Figure("cavity: largest difference", difference, 1e-10, 1e-3)


def shipped_problems(squall: Squall, full: bool) -> Iterator[Figure]:
    for name, run in first_steps(squall, full, incompressible=True):
        yield from labelled(name, [Figure("steps", run.summary["steps"], 3), divergence(run)])


def cpu_against_gpu(dimension: int, squall: Squall, full: bool) -> Iterator[Figure]:
    problem = {**open_jet(dimension, False), **TIGHT}
    cpu, gpu = (replace(squall, device=device).run(problem) for device in ("cpu", "gpu"))
    difference = largest_difference(last_velocity(cpu), last_velocity(gpu))
    yield Figure("largest difference", difference, at_most=1e-8)


CHECKS: dict[str, Check] = {
    **{f"conservation-{n}d": partial(conserves, n, False) for n in (2, 3)},
    "conservation-single": partial(conserves, 2, True),
    **{f"ranks-and-threads-{n}d": partial(any_split, n) for n in (2, 3)},
    "idle-ranks": idle_ranks,
    **{f"restart-{n}d": partial(restarts, n) for n in (2, 3)},
    "outputs": any_outputs,
    "units-double": partial(any_units, False),
    "units-single": partial(any_units, True),
    "single-precision": single_precision,
    "shipped-problems": shipped_problems,
}

GPU_CHECKS: dict[str, Check] = {
    f"cpu-against-gpu-{n}d": partial(cpu_against_gpu, n) for n in (2, 3)
}
