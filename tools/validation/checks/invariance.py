"""With all the physics on, results depend neither on the units nor on the hardware."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from validation.checks.reproducibility import distinct_checksums
from validation.checks.robustness import shear
from validation.checks.scalars import DYES
from validation.checks.viscosity import SUTHERLAND
from validation.driver import Run, Settings
from validation.figures import Figure, exactly
from validation.problems import NO_SNAPSHOTS, cube, gas, refined
from validation.schemes import Scheme, for_each_method, last_state, relative_difference
from validation.snapshot import largest_difference, read_field


@dataclass(frozen=True)
class Units:
    length: float = 1
    density: float = 1
    speed: float = 1

    @property
    def time(self) -> float:
        return self.length / self.speed

    @property
    def pressure(self) -> float:
        return self.density * self.speed**2


def stirred_layer(units: Units) -> Settings:
    """Smooth, with viscosity, gravity, cooling, a scalar, a heated wall and two levels."""
    temperature = units.speed**2
    lid = {"type": "wall", "velocity": [0.3 * units.speed, 0], "temperature": 1.2 * temperature}
    return {
        "constants.swirl": f"sin(2*pi*x/{units.length})*sin(pi*y/{units.length})",
        **cube(2, 32, 0, units.length),
        **gas(
            f"{units.density}*(1 + 0.3*swirl)",
            [f"{0.4 * units.speed}*swirl^2", f"{0.5 * units.speed}*swirl"],
            units.pressure,
        ),
        **refined(f"r < {0.4 * units.length}"),
        "initial.scalars.dye": "swirl^2",
        "fluid.viscosity": 1e-3 * units.density * units.speed * units.length,
        "fluid.sutherland": {key: value * temperature for key, value in SUTHERLAND.items()},
        "fluid.gravity": [0, -units.speed / units.time],
        "source.energy": f"-{0.3 / units.time / units.density}*density*pressure",
        "boundary": {"x": "periodic", "y_lower": "slip", "y_upper": lid},
        "time.end": 0.2 * units.time,
    }


def explosion(units: Units) -> Settings:
    """In astronomers' units its energy is too large for single precision."""
    energy = units.pressure * units.length**3
    return {
        **cube(3, 16, 0, units.length),
        **gas(units.density, [0] * 3, 0.01 * units.pressure),
        "initial.deposit": [{"energy": energy, "center": [0] * 3, "radius": 0.2 * units.length}],
        "refine.levels": 1,
        "refine.on": ["pressure"],
        "boundary.all": "slip",
        "time.end": 0.02 * units.time,
    }


def any_units(problem: Callable[[Units], Settings], squall: Scheme, full: bool) -> Iterator[Figure]:
    reference = last_state(squall.run(problem(Units())))
    for speed in (1, 1e5):
        units = Units(length=1e18, density=1e-24, speed=speed)
        scales = np.array([units.density, *[speed] * 3, units.pressure])
        for precision, bar in {"double": 1e-11, "single": 1e-3}.items():
            state = last_state(squall.run({**problem(units), "solver.precision": precision}))
            difference = relative_difference(state / scales, reference)
            yield Figure(f"difference, {precision}, speeds of {speed:g}", difference, at_most=bar)


def everything_on(dimension: int) -> Settings:
    problem = shear(dimension, {2: 64, 3: 32}[dimension], mach=100)
    return {
        **problem,
        **refined(f"x < 0.2 && y < 0.2 + {dimension * 60}*t"),
        "initial.scalars": DYES,
        "fluid.viscosity": 1e-5,
        "fluid.sutherland": SUTHERLAND,
        "fluid.gravity": ["sin(2*pi*x)", -2, 1][:dimension],
        "source.energy": "-0.1*density*pressure",
        "time.end": 0.004,
    }


def repaired(run: Run) -> Figure:
    return Figure("repairs", run.summary["repairs"], at_least=1)


def any_ranks(dimension: int, squall: Scheme, full: bool) -> Iterator[Figure]:
    problem = {**everything_on(dimension), **NO_SNAPSHOTS}
    runs = [squall.run(problem), squall.run(problem, ranks=3, threads=1)]
    yield distinct_checksums(runs)
    yield exactly("distinct counts of repairs", len({run.summary["repairs"] for run in runs}), 1)
    yield repaired(runs[0])


def cpu_against_gpu(dimension: int, squall: Scheme, full: bool) -> Iterator[Figure]:
    """At Mach 100 the pressure has 1e4 times the round-off of the energy."""
    cpu, gpu = (
        replace(squall, device=device).run(everything_on(dimension)) for device in ("cpu", "gpu")
    )
    yield Figure("difference", relative_difference(last_state(gpu), last_state(cpu)), at_most=1e-8)
    dyes = (read_field(run.snapshots[-1], "ball") for run in (cpu, gpu))
    yield Figure("difference of a scalar", largest_difference(*dyes), at_most=1e-8)
    yield repaired(gpu)


CHECKS = for_each_method(
    {
        "units-layer": partial(any_units, stirred_layer),
        "units-explosion": partial(any_units, explosion),
        **{f"ranks-{dimension}d": partial(any_ranks, dimension) for dimension in (2, 3)},
    }
)

GPU_CHECKS = for_each_method(
    {f"cpu-against-gpu-{dimension}d": partial(cpu_against_gpu, dimension) for dimension in (2, 3)}
)
