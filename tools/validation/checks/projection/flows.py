"""Incompressible problems, as dotted keys, and figures that several checks share."""

import numpy as np

from validation.driver import Array, Run, Settings
from validation.figures import Figure
from validation.snapshot import read_field

PROJECTION: Settings = {"solver.method": "projection"}
TOLERANCE = 1e-8  # the default of solver.tolerance
# For runs that should agree to round-off, although their pressures are found by different cycles.
TIGHT: Settings = {"solver.tolerance": 1e-12}


def jet(dimension: int, full: bool) -> Settings:
    """A dyed jet without symmetry. It drifts across the mesh, which has to follow its edges."""
    is_2d = dimension == 2
    return {
        **PROJECTION,
        "mesh.lower": [0] * dimension,
        "mesh.upper": [1, 2] if is_2d else [0.5, 2, 0.5],
        "mesh.cells": [n * (2 if full else 1) for n in ([32, 64] if is_2d else [16, 64, 16])],
        "constants.edge": "0.15 - abs(y - 0.7 - 0.03*sin(4*pi*x))",
        "initial.velocity": [
            "0.3 + tanh(edge/0.02)/2",
            "1 + 0.05*sin(4*pi*x + 1)" if is_2d else "1 + 0.05*sin(4*pi*(x + z) + 1)",
            "-0.2 + 0.05*cos(4*pi*x)",
        ][:dimension],
        "initial.scalars.dye": "edge > 0",
        "fluid.viscosity": 2e-4,
        "refine.levels": 2 if is_2d else 1,
        "refine.on": ["vorticity", "dye"],
        "boundary.all": "periodic",
        "time.end": 0.4 if is_2d else 0.6,
    }


def last_velocity(run: Run) -> Array:
    """Indexed [x, y, z, component]."""
    return read_field(run.snapshots[-1], "velocity")


def divergence(run: Run, tolerance: float = TOLERANCE) -> Figure:
    return Figure("largest divergence", np.max(run.history["divergence"]), at_most=tolerance)


def converged(run: Run) -> Run:
    if run.summary["status"] != "converged":
        raise AssertionError(f"the run in {run.folder} did not become steady")
    return run
