"""Level jumps at every face, edge and corner, inside the box and on its sides.

One flow with period 2 and mirror planes at whole numbers is computed three times: with the jumps
inside a periodic box, with the box shifted to put them on its sides, and in the part between two
mirror planes with walls. A mistake in any one direction makes the three, or the mirror images
within the first, disagree.
"""

import itertools
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from validation.checks.conservation import drifts
from validation.driver import Array, Run, Settings, Squall
from validation.figures import Check, Figure, exactly
from validation.problems import DIMENSIONS, EVERY_STEP, PRESSURE, axes, cube, gas, refined
from validation.snapshot import largest_difference, read_state

AGREEMENT = 1e-12

# Whether a patch is refined, from the count of axes along which it lies within 1/2 of the origin.
PATTERNS: dict[str, Callable[[int], set[int]]] = {
    "island": lambda dimension: {dimension},
    "hole": lambda dimension: set(range(dimension)),
    "checkerboard": lambda dimension: set(range(0, dimension + 1, 2)),
}


def mirrored_flow(dimension: int) -> Settings:
    """Strong, and different along each axis."""

    def product(weights: tuple[float, ...], odd_axis: str = "") -> str:
        return "*".join(
            f"sin(pi*{axis})" if axis == odd_axis else f"({weight} + cos(pi*{axis}))"
            for axis, weight in zip(axes(dimension), weights, strict=False)
        )

    velocity = [
        f"{speed}*{product((0.6, -0.7, 0.8), axis)}"
        for axis, speed in zip(axes(dimension), (0.3, -0.2, 0.25), strict=False)
    ]
    return gas(
        f"1 + 0.1*{product((0.5, 0.7, -0.9))}",
        velocity,
        f"{PRESSURE} + 0.05*{product((-0.8, 0.6, 0.4))}",
    )


def mirror_images(state: Array, dimension: int) -> Iterator[Array]:
    """Each half, quadrant or octant of a state, reflected onto the upper one."""
    for flips in itertools.product((False, True), repeat=dimension):
        image = state
        for axis, flip in enumerate(flips):
            image = np.split(np.flip(image, axis) if flip else image, 2, axis)[1].copy()
            image[..., 1 + axis] *= -1 if flip else 1
        yield image


def agree(dimension: int, pattern: str, squall: Squall, full: bool) -> Iterator[Figure]:
    counts = PATTERNS[pattern](dimension)
    count = " + ".join(f"(abs({axis}) < 0.5)" for axis in axes(dimension))
    common = {
        **mirrored_flow(dimension),
        **refined(" || ".join(f"{count} == {n}" for n in sorted(counts))),
        **EVERY_STEP,
        "time.end": 0.3 if full or dimension < 3 else 0.02,
    }

    def run_in(lower: float, upper: float, boundary: str) -> Run:
        box = cube(dimension, round(32 * (upper - lower)), lower, upper)
        return squall.run({**box, **common, "boundary.all": boundary})

    runs = run_in(-1, 1, "periodic"), run_in(-0.5, 1.5, "periodic"), run_in(0, 1, "slip")
    inside, shifted, walled = (read_state(run.snapshots[-1]) for run in runs)

    patches = itertools.product((0, 1), repeat=dimension)
    cells = sum(32**dimension if sum(patch) in counts else 16**dimension for patch in patches)
    yield exactly("cells between walls", runs[2].summary["cells"], cells)

    unshifted = np.roll(shifted, len(shifted) // 4, axis=tuple(range(dimension)))
    on_sides = largest_difference(inside, unshifted)
    yield Figure("periodic side against interior", on_sides, at_most=AGREEMENT)
    at_walls = np.max(
        [largest_difference(image, walled) for image in mirror_images(inside, dimension)]
    )
    yield Figure("walls against mirror images", at_walls, at_most=AGREEMENT)
    yield from drifts(runs[1].history, periodic=True)


CHECKS: dict[str, Check] = {
    f"{dimension}d-{pattern}": partial(agree, dimension, pattern)
    for dimension in DIMENSIONS
    for pattern in PATTERNS
    if (dimension, pattern) != (1, "checkerboard")  # the same as the hole
}
