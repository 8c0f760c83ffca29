"""Open sides, heated walls, and sides of several types."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from validation.checks.conservation import DRIFT
from validation.figures import Figure, near
from validation.problems import GAMMA, NO_SNAPSHOTS, PRESSURE, cube, gas
from validation.schemes import EXACT, Scheme, centers, for_each_method, last, last_state
from validation.snapshot import largest_difference, read_state

STEADY = 1e-8


def pulse_leaves(dimension: int, wind: float, squall: Scheme, full: bool) -> Iterator[Figure]:
    """In 2D the pulse meets the sides at up to 45 degrees, where a sixth of it may return."""
    amplitude = 1e-3
    problem = {
        "constants.pulse": f"{amplitude}*exp(-(r/0.2)^2)",
        **cube(dimension, 256 if full else 64, -1, 1),
        **gas("1 + pulse", [wind, 0][:dimension], f"{PRESSURE} + pulse"),
        "boundary.all": "farfield",
        "time.end": 2 / (1 - wind),
    }
    left = np.abs(last_state(squall.run(problem))[..., 4] - PRESSURE).max() / amplitude
    yield Figure("share of the pulse left", left, at_most={1: 1e-3, 2: 0.03}[dimension])


def farfield_takes_over(squall: Scheme, full: bool) -> Iterator[Figure]:
    for speed in (0.5, -2):
        outside = {"density": 1, "velocity": [speed], "pressure": PRESSURE}
        problem = {
            **cube(1, 32),
            **gas(1.2, [0.8 * speed], 1.1 * PRESSURE),
            "initial.scalars.dye": 0,
            "boundary.all": {"type": "farfield", **outside, "scalars": {"dye": 0.7}},
            "output.integrals.dye_error": "abs(dye - 0.7)",
            "time.end": 15,
        }
        run = squall.run(problem)
        error = largest_difference(last_state(run), np.array([1, speed, 0, 0, PRESSURE]))
        yield Figure(f"error at speed {speed}", error, at_most=STEADY)
        yield Figure(f"scalar's error at speed {speed}", last(run, "dye_error"), at_most=STEADY)


def duct(dimension: int, squall: Scheme, full: bool) -> Iterator[Figure]:
    """Gas expands isentropically from a reservoir to the pressure at the exit."""
    direction = [2, 1][:dimension]
    reservoir = {"total_pressure": 2, "total_temperature": 1.5, "direction": direction}
    pressure = 1.5
    problem = {
        **cube(dimension, 16),
        **gas(1, [0] * dimension, 1.7),
        "boundary.all": "periodic",
        "boundary.x_lower": {"type": "total", **reservoir},
        "boundary.x_upper": {"type": "pressure", "pressure": pressure},
        "time.end": 80,
    }
    temperature = 1.5 * (pressure / 2) ** (1 - 1 / GAMMA)
    speed = math.sqrt(2 * GAMMA / (GAMMA - 1) * (1.5 - temperature))
    velocity = [speed * share / math.hypot(*direction) for share in direction]
    exact = np.array([pressure / temperature, *velocity, *[0] * (3 - dimension), pressure])
    error = largest_difference(last_state(squall.run(problem)), exact)
    yield Figure("largest error", error, at_most=STEADY)


def heated_walls(squall: Scheme, full: bool) -> Iterator[Figure]:
    cells = 32
    problem = {
        **cube(1, cells),
        **gas(1, [0], 1),
        "fluid.viscosity": 0.2,
        "boundary.x_lower": {"type": "wall", "temperature": 1},
        "boundary.x_upper": {"type": "wall", "temperature": 2},
        "time.end": 10,
    }
    run = squall.run(problem)
    state = last_state(run)[:, 0, 0]
    error = largest_difference(state[:, 4] / state[:, 0], 1 + centers(cells))
    yield Figure("largest error of the temperature", error, at_most=1e-4)
    yield Figure("mass drift", np.ptp(run.history["mass"]), at_most=DRIFT)


def switches_along_side(squall: Scheme, full: bool) -> Iterator[Figure]:
    """A stream enters beside gas that rests on a wall. Either type alone would disturb them."""
    slot = "abs(y - 0.4) < 0.2"
    problem = {
        **cube(2, 32),
        **gas(1, [f"{slot} ? 3 : 0", 0], PRESSURE),
        "boundary.all": "outflow",
        "boundary.x_lower": [
            {"where": slot, "type": "inflow", "velocity": [3, 0]},
            {"type": "slip"},
        ],
        "time.end": 0.5,
    }
    run = squall.run(problem)
    change = largest_difference(read_state(run.snapshots[0]), last_state(run))
    yield Figure("largest change", change, at_most=EXACT)


def switches_in_time(squall: Scheme, full: bool) -> Iterator[Figure]:
    """Denser gas enters for a hundred steps or more."""
    problem = {
        **cube(1, 256),
        **gas(1, [3], PRESSURE),
        **NO_SNAPSHOTS,
        "boundary.x_lower": [
            {"where": "t < 0.1", "type": "inflow", "density": 2},
            {"type": "farfield"},
        ],
        "boundary.x_upper": "outflow",
        "time.end": 0.2,
    }
    yield near("mass gained", last(squall.run(problem), "mass") - 1, 0.3, 0.01)


def partial_wall(squall: Scheme, full: bool) -> Iterator[Figure]:
    """The floor's vent lies outside the box. Gravity and heat make its halo no mirror image."""
    floor = [{"where": "x > 5", "type": "outflow"}, {"type": "wall", "temperature": 0.2}]
    problem = {
        **cube(2, 32),
        **gas(1, ["0.3*sin(2*pi*y)", "0.3*sin(2*pi*x)"], 1),
        **NO_SNAPSHOTS,
        "fluid.gravity": [0, -1],
        "fluid.viscosity": 1e-3,
        "boundary.all": "slip",
        "boundary.y_lower": floor,
        "time.end": 0.5,
    }
    yield Figure("mass drift", np.ptp(squall.run(problem).history["mass"]), at_most=DRIFT)


def cold_wall(squall: Scheme, full: bool) -> Iterator[Figure]:
    """Weak conduction barely lowers the pressure, whatever the Riemann solver."""
    problem = {
        **cube(1, 64),
        **gas(1, [0], 1),
        **NO_SNAPSHOTS,
        "fluid.viscosity": 1e-5,
        "solver.riemann": "hlle",
        "boundary.all": {"type": "wall", "temperature": 0.1},
        "time.end": 0.5,
    }
    pressure = squall.run(problem).history["min_pressure"].min()
    yield Figure("least pressure", pressure, at_least=0.97)


def ramp_into_cold_gas(squall: Scheme, full: bool) -> Iterator[Figure]:
    """The gas at the start would allow one step for the whole run."""
    problem = {
        **cube(1, 128),
        **gas(1, [0], 1e-6),
        **NO_SNAPSHOTS,
        "boundary.x_lower": {"type": "inflow", "velocity": ["10*t"]},
        "boundary.x_upper": "outflow",
        "time.end": 0.3,
    }
    yield near("mass gained", last(squall.run(problem), "mass") - 1, 5 * 0.3**2, 0.02)


CHECKS = for_each_method(
    {
        "farfield-1d": partial(pulse_leaves, 1, 0),
        "farfield-1d-wind": partial(pulse_leaves, 1, 0.5),
        "farfield-2d": partial(pulse_leaves, 2, 0),
        "farfield-state": farfield_takes_over,
        **{f"duct-{dimension}d": partial(duct, dimension) for dimension in (1, 2)},
        "heated-walls": heated_walls,
        "partial-wall": partial_wall,
        "cold-wall": cold_wall,
        "ramp": ramp_into_cold_gas,
        "switch-along-side": switches_along_side,
        "switch-in-time": switches_in_time,
    }
)
