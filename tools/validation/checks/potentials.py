"""The gravitational potential of gas in empty space, against exact ones."""

import math
from collections.abc import Iterator
from functools import partial

from validation.driver import Settings, Squall
from validation.figures import Check, Figure, near
from validation.problems import DIMENSIONS, NO_SNAPSHOTS, axes, cube, gas, refined
from validation.schemes import labelled, last


def ball(dimension: int, center: list[float], radius: float) -> Settings:
    """A density of (1 - s^2)^2 at s radii from the centre, and its potential for G = 1."""
    squares = " + ".join(
        f"({axis} - {at})^2" for axis, at in zip(axes(dimension), center, strict=False)
    )
    terms = [(1, 2), (-2, 4), (1, 6)]  # the density's factors, and each power of s plus 2
    inside = " + ".join(f"{c / (n * (n + dimension - 2))}*(s^{n} - 1)" for c, n in terms)
    slope = sum(c / (n + dimension - 2) for c, n in terms)
    outside = {1: "s", 2: f"log(s*{radius})", 3: "-1/s"}[dimension]
    on_surface = {1: 1, 2: math.log(radius), 3: -1}[dimension]
    shape = f"s < 1 ? {inside} + {slope * on_surface} : {slope}*({outside})"
    return {
        "constants.s": f"sqrt({squares})/{radius}",
        "constants.exact": f"4*pi*{radius}^2*({shape})",
        **gas("s < 1 ? 1e-12 + (1 - s^2)^2 : 1e-12", [0] * dimension, 1),
        "fluid.self_gravity": 1,
    }


def potential_error(squall: Squall, problem: Settings) -> float:
    """Root mean square, over that of the exact potential."""
    settings = {
        **NO_SNAPSHOTS,
        "output.integrals.error": "(potential - exact)^2",
        "output.integrals.size": "exact^2",
        "time.max_steps": 0,
    }
    run = squall.run({"boundary.all": "outflow", **problem, **settings})
    return math.sqrt(last(run, "error") / last(run, "size"))


PLACES = {"centred": [0.5] * 3, "off-centre": [0.3, 0.6, 0.45], "in-a-corner": [0.2, 0.8, 0.2]}


def isolated_ball(dimension: int, squall: Squall, full: bool) -> Iterator[Figure]:
    """In the corner it touches the sides."""
    for name, center in PLACES.items():
        errors = {
            cells: potential_error(
                squall, {**cube(dimension, cells), **ball(dimension, center, 0.2)}
            )
            for cells in (32, 128, 256)[: 3 if full else 2]
        }
        figures = [
            Figure("error at N = 128", errors[128], at_most=3e-4),
            Figure("order from N = 32", math.log(errors[32] / errors[128], 4), 1.8),
        ]
        if full:
            figures.append(Figure("error at N = 256", errors[256], at_most=1e-4))
        yield from labelled(name, figures)


def small_ball_at_a_side(dimension: int, squall: Squall, full: bool) -> Iterator[Figure]:
    """It is as wide as a coarse cell, and the cells are not square."""
    problem = {
        **cube(dimension, 32),
        "mesh.upper": [1, 1.5, 0.8][:dimension],
        **ball(dimension, [0.41, 0.02, 0.29], 0.02),
        **refined("s < 1.5", levels=4),
    }
    yield Figure("error", potential_error(squall, problem), at_most=2e-3)


def full_box(squall: Squall, full: bool) -> Iterator[Figure]:
    """A uniform cube, whose multipole series about any point diverges on its own sides."""
    problem = {
        **cube(3, 32),
        **gas(1, [0] * 3, 1),
        "fluid.self_gravity": 1,
        "boundary.all": "outflow",
        "time.max_steps": 0,
    }
    root2, root3 = math.sqrt(2), math.sqrt(3)
    exact = math.pi / 3 - (1 + root2 - 2 * root3) / 5 - math.log((1 + root2) * (2 + root3))
    yield near(
        "potential energy over the exact one",
        last(squall.run(problem), "potential_energy") / exact,
        1,
        2e-3,
    )


CHECKS: dict[str, Check] = {
    **{f"ball-{dimension}d": partial(isolated_ball, dimension) for dimension in DIMENSIONS},
    **{
        f"small-ball-{dimension}d": partial(small_ball_at_a_side, dimension) for dimension in (2, 3)
    },
    "full-box": full_box,
}
