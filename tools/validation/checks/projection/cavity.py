"""The lid-driven cavity against published solutions.

A coarser mesh is held to the full size's bar, times the square of the ratio of their spacings.
"""

import math
from collections.abc import Iterator

import numpy as np

from validation import published
from validation.checks.projection.flows import converged, divergence, last_velocity
from validation.driver import Run, Settings, Squall
from validation.figures import Check, Figure
from validation.problems import NO_SNAPSHOTS
from validation.snapshot import largest_difference, read_field

# The place along each line, and the component across it.
COLUMNS = {"vertical": ("y", "velocity_x"), "horizontal": ("x", "velocity_y")}
# The published stations have four decimals.
FINE_LINES: Settings = {f"output.line.{name}.points": 10001 for name in COLUMNS}
SQUARE_BAR = 0.004  # at 256^2
CUBE_BAR = 0.008  # at 128^3


def centrelines(run: Run, reference: published.Centrelines, bar: float) -> Iterator[Figure]:
    for name, (place, component) in COLUMNS.items():
        line = run.line(name)
        values = np.interp(list(reference[name]), line[place], line[component])
        error = largest_difference(values, np.array(list(reference[name].values())))
        yield Figure(f"largest error, {name} line", error, at_most=bar)
    yield divergence(run)


def square(squall: Squall, full: bool) -> Iterator[Figure]:
    cells = 256 if full else 64
    run = squall.run("cavity", {"mesh.cells": [cells] * 2, **FINE_LINES, **NO_SNAPSHOTS})
    return centrelines(converged(run), published.SQUARE, SQUARE_BAR * (256 / cells) ** 2)


def adaptive(squall: Squall, full: bool) -> Iterator[Figure]:
    """The small size has too few patches to save cells, but has to settle across level jumps."""
    small = {"mesh.cells": [48, 48], "refine.levels": 1, "refine.on.vorticity": 0.15}
    settings = {"time.end": 400, **FINE_LINES, **NO_SNAPSHOTS, **({} if full else small)}
    run = converged(squall.run("cavity-adaptive", settings))
    finest = 256 if full else 96
    yield from centrelines(run, published.SQUARE, SQUARE_BAR * (256 / finest) ** 2)
    share = run.summary["cells"] / finest**2
    yield Figure("share of the uniform mesh's cells", share, 0.26, 0.7 if full else 0.95)


def cube(squall: Squall, full: bool) -> Iterator[Figure]:
    cells = 128 if full else 32
    settings = {"mesh.cells": [cells] * 3, "time.steady": 1e-5 if full else 1e-3}
    run = squall.run("cavity-3d", {**settings, **FINE_LINES, **NO_SNAPSHOTS})
    return centrelines(converged(run), published.CUBE, CUBE_BAR * (128 / cells) ** 2)


def extrema(squall: Squall, full: bool) -> Iterator[Figure]:
    cells = 128 if full else 64
    settings = {"constants.reynolds": 100, "mesh.cells": [cells] * 2, **NO_SNAPSHOTS}
    run = converged(squall.run("cavity", settings))
    u, v = (run.line(name)[component] for name, (_, component) in COLUMNS.items())
    found = {"least u": u.min(), "least v": v.min(), "greatest v": v.max()}
    for (name, value), exact in zip(found.items(), published.SQUARE_EXTREMA_AT_100, strict=True):
        bar = 0.003 * (128 / cells) ** 2
        yield Figure(f"relative error, {name}", abs(value / exact - 1), at_most=bar)


def no_checkerboard(squall: Squall, full: bool) -> Iterator[Figure]:
    """The lid's singular corners are left out. Steps far below the limit damp one less."""
    starts: dict[str, Settings] = {
        "steady": {"time.steady": 1e-5},
        "short steps": {"time.max_dt": 1e-3, "time.end": 2},
        "from noise": {"initial.velocity": ["0.1*noise(1)", "0.1*noise(2)"], "time.end": 2},
    }
    for name, settings in starts.items():
        run = squall.run("cavity", {"constants.reynolds": 100, "mesh.cells": [64, 64], **settings})
        pressure = read_field(run.snapshots[-1], "pressure")[:, :48, 0, 0]
        # The fourth difference of a wave two cells long is 16 times its amplitude.
        wiggle = max(np.abs(np.diff(pressure, 4, axis)).max() for axis in (0, 1)) / 16
        bar = math.inf if name == "short steps" else 1e-3
        yield Figure(f"{name}: wiggle over range", wiggle / np.ptp(pressure), at_most=bar)


def creeping(squall: Squall, full: bool) -> Iterator[Figure]:
    """Without inertia the flow is mirror-symmetric, and does not depend on the viscosity."""
    mesh = {"mesh.cells": [128 if full else 32] * 2}

    def steps_to_cross(reynolds: float) -> int:
        settings = {"constants.reynolds": reynolds, "time": {"end": 1}, **NO_SNAPSHOTS}
        return int(squall.run("cavity", {**mesh, **settings}).summary["steps"])

    def steady_flow(reynolds: float) -> Run:
        settings = {"constants.reynolds": reynolds, "time.max_steps": 2000}
        return converged(squall.run("cavity", {**mesh, **settings}))

    ratio = steps_to_cross(1e-4) / steps_to_cross(100)
    yield Figure("steps at Re 1e-4 over those at Re 100", ratio, at_most=1.1)
    slow, slower = (last_velocity(steady_flow(reynolds)) for reynolds in (1e-2, 1e-6))
    mirrored = slower[::-1] * np.array([1, -1, 1])
    yield Figure("asymmetry at Re 1e-6", largest_difference(slower, mirrored), at_most=1e-5)
    yield Figure("difference from Re 1e-2", largest_difference(slow, slower), at_most=1e-3)


CHECKS: dict[str, Check] = {
    "cavity-square": square,
    "cavity-adaptive": adaptive,
    "cavity-cube": cube,
    "cavity-re-100": extrema,
    "cavity-creeping": creeping,
    "no-checkerboard": no_checkerboard,
}
