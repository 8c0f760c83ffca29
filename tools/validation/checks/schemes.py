"""The accuracy of each scheme on shocks, contacts and sound, and with each of its options."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from validation.checks.accuracy import ATHENA_ERRORS, wave_across_levels
from validation.driver import Array, Settings
from validation.figures import Figure, exactly
from validation.problems import DIMENSIONS, NO_SNAPSHOTS, PRESSURE, axes, cube, gas, sound_wave
from validation.schemes import (
    EXACT,
    Scheme,
    for_each_method,
    labelled,
    last,
    last_state,
    order,
)
from validation.snapshot import largest_difference, read_state
from validation.toro import CELLS, TUBES

TORO_BARS = {
    "toro1": 2.6e-3,
    "toro2": 7e-3,
    "toro3": 4.2e-2,
    "toro4": 3.8e-2,
    "toro5": 1.3e-2,
    "toro-sonic": 3.8e-3,
}
PROFILES: dict[str, Settings] = {
    **{f"plm-{name}": {"solver.limiter": name} for name in ("mc", "van-leer", "minmod")},
    "ppm": {"solver.reconstruction": "ppm"},
}
RIEMANN_SOLVERS = ("hllc", "hlle", "roe", "exact")


def toro(dimension: int, axis: str, squall: Scheme, full: bool) -> Iterator[Figure]:
    """In 1D these are the shipped problems."""
    allowance = 1.2 if squall.method == "van-leer" else 1
    for name in TUBES if full or dimension < 3 else ["toro-sonic"]:
        if dimension == 1:
            run = squall.run(name, {"mesh.cells": [CELLS], "refine.levels": 0})
        else:
            run = squall.run(TUBES[name].problem(dimension, axis))
        error = TUBES[name].error(run, axis)
        yield Figure(f"{name} error", error, at_most=TORO_BARS[name] * allowance)


def unchanged(problem: Settings, squall: Scheme, mach: float = 0) -> Figure:
    """The pressure carries the round-off of the kinetic energy."""
    run = squall.run({**problem, "boundary.all": "periodic", "time.max_steps": 200})
    change = largest_difference(read_state(run.snapshots[0]), last_state(run))
    return Figure("largest change", change, at_most=EXACT * (1 + mach**2))


def contact_at_rest(dimension: int, squall: Scheme, full: bool) -> Iterator[Figure]:
    ball = gas("r < 0.6 ? 1 : 0.03", [0] * dimension, PRESSURE)
    yield unchanged({**cube(dimension, 64 if full else 16, -1, 1), **ball}, squall)


def shear_layer(squall: Scheme, full: bool) -> Iterator[Figure]:
    """Along the grid, with a jump in density. Far faster layers heat up from round-off."""
    for mach in (0.3, 2 if squall.method == "van-leer" else 5):
        layer = gas("y < 0.5 ? 1 : 3", [f"y < 0.5 ? {mach} : -{mach}", 0], PRESSURE)
        yield from labelled(f"Mach {mach}", [unchanged({**cube(2, 32), **layer}, squall, mach)])


def against_athena(squall: Scheme, full: bool) -> Iterator[Figure]:
    share = 1 if squall.method == "van-leer" else 0.5
    for cells in ATHENA_ERRORS if full else [min(ATHENA_ERRORS)]:
        error = last(
            squall.run("sound-wave", {"constants.n": cells, **NO_SNAPSHOTS}), "density_error"
        )
        yield Figure(f"error at N = {cells}", error, at_most=share * ATHENA_ERRORS[cells])


def shu_osher(squall: Scheme, full: bool) -> Iterator[Figure]:
    """There is no exact solution, so the reference is `plm` on a much finer mesh."""
    cells = 256

    def density(refinement: int, reconstruction: str) -> Array:
        settings = {
            "mesh.cells": [cells * refinement],
            "refine.levels": 0,
            "solver.reconstruction": reconstruction,
        }
        fine = last_state(squall.run("shu-osher", settings))[..., 0]
        return np.asarray(fine.reshape(cells, refinement).mean(axis=1))

    reference = density(32 if full else 16, "plm")
    ppm, plm = (np.abs(density(1, name) - reference).mean() for name in ("ppm", "plm"))
    yield Figure("error of ppm over that of plm", ppm / plm, at_most=0.99)


def every_option(squall: Scheme, full: bool) -> Iterator[Figure]:
    """The bars lie between minmod's results and those of a first-order scheme."""

    def wave_error(options: Settings, cells: int) -> float:
        wave = {**cube(2, cells), **sound_wave([1, -1]), "boundary.all": "periodic"}
        run = squall.run({**wave, **options, **NO_SNAPSHOTS, "time.end": 0.4})
        return last(run, "density_error")

    checksums = []
    for name, profile in PROFILES.items():
        for riemann in RIEMANN_SOLVERS:
            options = {**profile, "solver.riemann": riemann}
            sod = squall.run({**TUBES["toro1"].problem(1, "x"), **options})
            checksums.append(sod.summary["checksum"])
            figures = [
                Figure("Sod's error", TUBES["toro1"].error(sod), at_most=6e-3),
                order(partial(wave_error, options), 32, full, bar=1.5),
            ]
            yield from labelled(f"{name}, {riemann}", figures)
    yield exactly("distinct results", len(set(checksums)), len(checksums))


CHECKS = for_each_method(
    {
        **{
            f"toro-{dimension}d-along-{axis}": partial(toro, dimension, axis)
            for dimension in DIMENSIONS
            for axis in axes(dimension)
        },
        **{
            f"contact-{dimension}d": partial(contact_at_rest, dimension) for dimension in DIMENSIONS
        },
        "shear-layer": shear_layer,
        "sound-wave": against_athena,
        "wave-moving-block": partial(wave_across_levels, 2, True),
        "shu-osher": shu_osher,
        "every-option": every_option,
    }
)
