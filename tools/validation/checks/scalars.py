"""Passive scalars stay within their bounds, keep their mass, and are passive."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from validation.checks.accuracy import block
from validation.checks.conservation import DRIFT
from validation.checks.robustness import shear
from validation.driver import Settings
from validation.figures import Figure
from validation.problems import EVERY_STEP, NO_SNAPSHOTS, PRESSURE, corner_blast, cube, gas
from validation.schemes import (
    EXACT,
    Scheme,
    dot,
    finest_level,
    for_each_method,
    labelled,
    last,
    last_state,
    order,
    relative_difference,
    snapshots,
)
from validation.snapshot import largest_difference, read_field

DYES = {
    "ball": "r < 0.6",
    "speckle": "noise(1) > 0",
    "crest": "sin(2*pi*x)^2*sin(2*pi*y)^2",
    "whole": 1,
}


def bounded_and_conserved(problem: Settings, squall: Scheme) -> Iterator[Figure]:
    masses = {f"{name}_mass": f"density*{name}" for name in DYES}
    run = squall.run({**problem, **EVERY_STEP, "initial.scalars": DYES, "output.integrals": masses})
    for name in DYES:
        ranges = [
            (field.min(), field.max())
            for field in (read_field(path, name) for path in run.snapshots)
        ]
        lowest = 1 if name == "whole" else 0
        mass = run.history[f"{name}_mass"]
        figures = [
            Figure("undershoot", lowest - np.min(ranges), at_most=EXACT),
            Figure("overshoot", np.max(ranges) - 1, at_most=EXACT),
            Figure("mass drift", np.ptp(mass) / mass[0], at_most=DRIFT),
        ]
        yield from labelled(name, figures)
    yield Figure("finest level", finest_level(run), at_least=1)


def diagonal_flow(mach: float, squall: Scheme, full: bool) -> Iterator[Figure]:
    """Through uneven gas and a refined slab that grows and shrinks."""
    end = (2 if full else 0.4) / (1 + mach)
    problem = {
        **cube(3, 64 if full else 32),
        **gas(f"sin(2*pi*({dot([1, 2, -1])})) > 0.3 ? 5 : 1", [mach, -mach, mach], PRESSURE),
        **snapshots(6, end),
        "refine.levels": 1,
        "refine.on": [],
        "refine.region": [{"inside": f"x < 0.4 && y < 0.4 && z < 0.7 - 0.3*cos({9 / end}*t)"}],
        "boundary.all": "periodic",
    }
    return bounded_and_conserved(problem, squall)


def in_a_blast(squall: Scheme, full: bool) -> Iterator[Figure]:
    blast = corner_blast(2, 128 if full else 64, levels=2, radius=0.03, end=0.08)
    return bounded_and_conserved({**blast, **snapshots(8, 0.08)}, squall)


def under_repairs(squall: Scheme, full: bool) -> Iterator[Figure]:
    return bounded_and_conserved({**shear(2, 64, mach=100), **snapshots(8, 0.01)}, squall)


def smooth(levels: int, squall: Scheme, full: bool) -> Iterator[Figure]:
    def error_on(cells: int) -> float:
        problem = {
            "constants.exact": "0.5 + 0.4*sin(2*pi*(x - y - 1.5*t))",
            **cube(2, cells),
            **gas("1 + 0.2*cos(2*pi*(x - t))", [1, -0.5], PRESSURE),
            **(block(2, width=0.5, hops_per_time=0) if levels else {}),
            **NO_SNAPSHOTS,
            "initial.scalars.dye": "exact",
            "output.integrals.error": "abs(dye - exact)",
            "boundary.all": "periodic",
            "time.end": 0.3,
        }
        return last(squall.run(problem), "error")

    yield order(error_on, 64, full)


def passive(squall: Scheme, full: bool) -> Iterator[Figure]:
    blast = corner_blast(2, 32, levels=1, radius=0.1, end=0.03)
    bare = squall.run(blast)
    alone = squall.run({**blast, "initial.scalars.crest": DYES["crest"]})
    many = {**{f"dye{i}": f"noise({i})^2" for i in range(9)}, **DYES}
    among_many = squall.run({**blast, "initial.scalars": many})
    for name, run in {"one scalar": alone, f"{len(many)} scalars": among_many}.items():
        change = relative_difference(last_state(run), last_state(bare))
        yield Figure(f"change of the flow by {name}", change, at_most=EXACT)
    dyes = (read_field(run.snapshots[-1], "crest") for run in (alone, among_many))
    yield Figure("change of a scalar by the others", largest_difference(*dyes), at_most=EXACT)


CHECKS = for_each_method(
    {
        "diagonal-slow": partial(diagonal_flow, 0.3),
        "diagonal-supersonic": partial(diagonal_flow, 10),
        "blast": in_a_blast,
        "repairs": under_repairs,
        "smooth": partial(smooth, 0),
        "smooth-levels": partial(smooth, 1),
        "passive": passive,
    }
)
