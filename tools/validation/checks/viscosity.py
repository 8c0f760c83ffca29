"""Viscosity and heat conduction against exact solutions of the Navier-Stokes equations."""

import cmath
import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from validation.checks.accuracy import block, confirm_refinement
from validation.checks.conservation import blast, drifts, mesh_changes
from validation.driver import Array, Settings
from validation.figures import Figure, near
from validation.problems import (
    DIMENSIONS,
    EVERY_STEP,
    GAMMA,
    NO_SNAPSHOTS,
    PRESSURE,
    cube,
    gas,
)
from validation.schemes import (
    Scheme,
    centers,
    dot,
    for_each_method,
    labelled,
    last,
    last_state,
    order,
    tube,
)

PRANDTL = 0.72
HEAT_CAPACITY = GAMMA / (GAMMA - 1)
SUTHERLAND = {"temperature": 0.8, "constant": 0.4}
WAVE_VISCOSITY = 0.002
AMPLITUDE = 1e-6
WIND = (0.5, 0.2, -0.3)


def sutherland_factor(temperature: Array) -> Array:
    reference, constant = SUTHERLAND["temperature"], SUTHERLAND["constant"]
    return (temperature / reference) ** 1.5 * (reference + constant) / (temperature + constant)


def couette_profile(y: Array, speed: float, adiabatic: bool, sutherland: bool) -> Array:
    """Velocity and temperature between a wall at T = 1 and a moving one, at 1.5 or adiabatic.

    Stress and energy flux are uniform, so that T is quadratic in u, and y is an integral over u.
    """
    u = np.linspace(0, speed, 20001)
    heating = PRANDTL / (2 * HEAT_CAPACITY)
    rise = heating * speed**2 if adiabatic else 0.5
    temperature = 1 + rise * u / speed + heating * u * (speed - u)
    viscosity = sutherland_factor(temperature) if sutherland else np.ones_like(u)
    height = np.concatenate([[0], np.cumsum(viscosity[1:] + viscosity[:-1])])
    return np.array([np.interp(y, height / height[-1], field) for field in (u, temperature)])


def couette(adiabatic: bool, sutherland: bool, squall: Scheme, full: bool) -> Iterator[Figure]:
    speed = 2
    lid = {"type": "wall", "velocity": [speed, 0], **({} if adiabatic else {"temperature": 1.5})}

    def error_on(cells: int) -> float:
        problem = {
            **tube(2, "y", cells),
            **gas(1, [f"{speed}*y", 0], 1.3),
            **({"fluid.sutherland": SUTHERLAND} if sutherland else {}),
            "fluid.viscosity": 0.2,
            "fluid.prandtl": PRANDTL,
            "boundary.x": "periodic",
            "boundary.y_lower": {"type": "wall", "temperature": 1},
            "boundary.y_upper": lid,
            "time.end": 20 if adiabatic else 6,  # twelve decay times of the slowest mode
        }
        state = last_state(squall.run(problem))[0, :, 0]
        exact = couette_profile(centers(cells), speed, adiabatic, sutherland)
        return float(np.abs([state[:, 1], state[:, 4] / state[:, 0]] - exact).mean())

    yield order(error_on, 16, full)


def advected_phase(wavenumbers: Sequence[float]) -> str:
    frequency = sum(k * wind for k, wind in zip(wavenumbers, WIND, strict=False))
    return f"2*pi*({dot(wavenumbers)} - {frequency}*t)"


def shear_wave(dimension: int) -> Settings:
    wavenumbers, direction = {2: ([1, 1], [1, -1]), 3: ([1, 1, -1], [1, 2, 3])}[dimension]
    rate = WAVE_VISCOSITY * (2 * math.pi) ** 2 * dimension
    velocity = [f"{wind} + {share}*wave" for wind, share in zip(WIND, direction, strict=False)]
    return {
        "constants.wave": f"{AMPLITUDE}*exp(-{rate}*t)*sin({advected_phase(wavenumbers)})",
        **gas(1, velocity, PRESSURE),
        "output.integrals.error": f"abs(velocity_x - ({velocity[0]}))",
    }


def damped_sound_wave(dimension: int) -> Settings:
    """A mode of the linearised equations for density, speed and temperature."""
    k = 2 * math.pi * math.sqrt(dimension)
    damping = WAVE_VISCOSITY * k**2
    matrix = [
        [0, -1j * k, 0],
        [-1j * k * PRESSURE, -4 / 3 * damping, -1j * k],
        [0, -1j * k * (GAMMA - 1) * PRESSURE, -GAMMA / PRANDTL * damping],
    ]
    rates, modes = np.linalg.eig(np.array(matrix))
    forward = rates.imag.argmin()
    rate = complex(rates[forward])
    density, speed, temperature = modes[:, forward] / modes[0, forward]

    def wave(factor: complex) -> str:
        size, shift = cmath.polar(factor)
        phase = f"{advected_phase([1] * dimension)} + {rate.imag}*t + {shift}"
        return f"{AMPLITUDE * size}*exp({rate.real}*t)*cos({phase})"

    velocity = [f"{wind} + {wave(speed / math.sqrt(dimension))}" for wind in WIND[:dimension]]
    pressure = f"{PRESSURE} + {wave(PRESSURE * density + temperature)}"
    return {
        **gas(f"1 + {wave(density)}", velocity, pressure),
        "output.integrals.error": f"abs(density - 1 - {wave(density)})",
    }


def damped(
    wave: Callable[[int], Settings], lowest_dimension: int, levels: int, squall: Scheme, full: bool
) -> Iterator[Figure]:
    def error_on(dimension: int, cells: int) -> float:
        problem = {
            **cube(dimension, cells),
            **wave(dimension),
            **(block(dimension, width=0.5, hops_per_time=0) if levels else {}),
            **NO_SNAPSHOTS,
            "fluid.viscosity": WAVE_VISCOSITY,
            "fluid.prandtl": PRANDTL,
            "boundary.all": "periodic",
            "time.end": 0.3,
            # Else diffusion lowers the CFL number on finer meshes, which changes the dispersion.
            "time.max_dt": (0.14 if levels else 0.2) * (1 if full else 1.5) / (dimension * cells),
        }
        run = squall.run(problem)
        return last(confirm_refinement(run, cells**dimension, False) if levels else run, "error")

    for dimension in range(lowest_dimension, 4 if full else 3):
        figure = order(partial(error_on, dimension), 32 if dimension == 3 else 64, full)
        yield from labelled(f"{dimension}D", [figure])


def sutherland_law(squall: Scheme, full: bool) -> Iterator[Figure]:
    """The viscosity is read off the decay of a weak shear wave."""
    viscosity, density, end = 0.01, 2, 0.5
    for temperature in (0.2, 5):
        problem = {
            **tube(2, "y", 64),
            **gas(density, ["1e-4*sin(2*pi*y)", 0], density * temperature),
            **NO_SNAPSHOTS,
            "fluid.viscosity": viscosity,
            "fluid.sutherland": SUTHERLAND,
            "boundary.all": "periodic",
            "time.end": end,
        }
        energy = squall.run(problem).history["kinetic_energy"]
        measured = density * math.log(energy[0] / energy[-1]) / (8 * math.pi**2 * end)
        exact = viscosity * float(sutherland_factor(np.array(temperature)))
        yield near(f"viscosity at T = {temperature}", measured, exact, 0.005)


def conserves(dimension: int, squall: Scheme, full: bool) -> Iterator[Figure]:
    """Adiabatic walls at rest do no work."""
    problem = blast(dimension, 2, full)
    for side in ("periodic", "wall") if full or dimension < 3 else ("periodic",):
        settings = {"fluid.viscosity": 5e-4, "fluid.sutherland": SUTHERLAND, "boundary.all": side}
        run = squall.run({**problem, **settings, **EVERY_STEP, **NO_SNAPSHOTS})
        yield from labelled(side, [*drifts(run.history, side == "periodic"), mesh_changes(run)])


CHECKS = for_each_method(
    {
        "couette": partial(couette, False, False),
        "couette-adiabatic": partial(couette, True, False),
        "couette-sutherland": partial(couette, False, True),
        "shear-wave": partial(damped, shear_wave, 2, 0),
        "shear-wave-levels": partial(damped, shear_wave, 2, 1),
        "sound-wave": partial(damped, damped_sound_wave, 1, 0),
        "sound-wave-levels": partial(damped, damped_sound_wave, 1, 1),
        "sutherland": sutherland_law,
        **{f"blast-{dimension}d": partial(conserves, dimension) for dimension in DIMENSIONS},
    }
)
