"""Single precision gives the same answers, to its own round-off."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from validation.checks.conservation import blast, drifts, mesh_changes
from validation.checks.reproducibility import distinct_checksums
from validation.checks.shocks import sod_error
from validation.driver import Settings, Squall
from validation.figures import Check, Figure, near
from validation.problems import DIMENSIONS, EVERY_STEP, NO_SNAPSHOTS

SINGLE: Settings = {"solver.precision": "single"}
EPSILON = float(np.finfo(np.float32).eps)


def as_accurate(problem: str, settings: Settings, squall: Squall, full: bool) -> Iterator[Figure]:
    single, double = (
        squall.run(problem, {**settings, **NO_SNAPSHOTS, **precision}).history["density_error"][-1]
        for precision in (SINGLE, {})
    )
    yield near("error over that of double precision", single / double, 1, 0.01)
    # Closer than this, both would have been computed in double precision.
    yield Figure("relative difference of the errors", abs(single / double - 1), at_least=1e-10)


def conserves_and_repeats(dimension: int, squall: Squall, full: bool) -> Iterator[Figure]:
    problem = {**blast(dimension, 2, full), **SINGLE, **EVERY_STEP, **NO_SNAPSHOTS}
    runs = [squall.run(problem, ranks=ranks) for ranks in (1, 3)]
    yield from drifts(runs[0].history, periodic=True, bar=50 * EPSILON)
    yield mesh_changes(runs[0])
    yield distinct_checksums(runs)


CHECKS: dict[str, Check] = {
    "sod": partial(as_accurate, "sod", sod_error()),
    "vortex": partial(as_accurate, "vortex", {"refine.levels": 0, "time.end": 2}),
    "sound-wave": partial(as_accurate, "sound-wave", {"constants.amplitude": 1e-2}),
    **{
        f"blast-{dimension}d": partial(conserves_and_repeats, dimension) for dimension in DIMENSIONS
    },
}
