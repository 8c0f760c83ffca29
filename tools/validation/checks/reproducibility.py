"""Results that must not depend on how, or where, they were computed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from validation.checks.accuracy import block
from validation.checks.conservation import blast
from validation.driver import Run, Settings, Squall
from validation.figures import Check, Figure, exactly
from validation.problems import DIMENSIONS, EVERY_STEP, NO_SNAPSHOTS, corner_blast, cube, sound_wave
from validation.snapshot import largest_difference, read_state


def distinct_checksums(runs: Sequence[Run]) -> Figure:
    return exactly("distinct checksums", len({run.summary["checksum"] for run in runs}), 1)


def same_on_any_split(problem: Settings, squall: Squall) -> Iterator[Figure]:
    problem = {**problem, **EVERY_STEP, **NO_SNAPSHOTS}
    splits = [(1, 1), (1, 1), (1, 3), (2, 2), (3, 1), (5, 1)]
    runs = [squall.run(problem, ranks=ranks, threads=threads) for ranks, threads in splits]
    if [(run.summary["ranks"], run.summary["threads"]) for run in runs] != splits:
        raise AssertionError("the runs did not use the ranks and threads that they were given")
    yield distinct_checksums(runs)
    histories = {(run.folder / "history.csv").read_text() for run in runs}
    yield exactly("distinct histories", len(histories), 1)


def any_split(dimension: int, squall: Squall, full: bool) -> Iterator[Figure]:
    """With every kind of side, as far as the dimension has room."""
    pulsing = {"type": "inflow", "density": "1 + 0.3*sin(40*t)"}
    sides = {"boundary.x_lower": "slip", "boundary.x_upper": pulsing}
    if dimension == 3:
        sides["boundary.z"] = "outflow"
    return same_on_any_split({**blast(dimension, 2, full), **sides}, squall)


def idle_ranks(squall: Squall, full: bool) -> Iterator[Figure]:
    """At most four patches, so that at least one of five ranks owns none."""
    return same_on_any_split(corner_blast(2, 16, levels=1, radius=0.2, end=0.3), squall)


def any_outputs(squall: Squall, full: bool) -> Iterator[Figure]:
    end = 0.1
    problem = corner_blast(2, 128 if full else 32, levels=2, radius=0.05, end=end)
    outputs: list[Settings] = [
        NO_SNAPSHOTS,
        {},
        EVERY_STEP,
        {"output.every": end / 3.7},
        {"output.every": end / 53},
        {
            "output.every": end / 4,
            "output.integrals.heat": "density*temperature",
            "output.line": [{"name": "across", "from": [0, 0.1], "to": [1, 0.9]}],
        },
    ]
    yield distinct_checksums([squall.run({**problem, **output}) for output in outputs])


def cpu_against_gpu(dimension: int, squall: Squall, full: bool) -> Iterator[Figure]:
    problem = {
        **cube(dimension, 64 if full else 32),
        **sound_wave([1, -1, 1][:dimension], amplitude=0.05, wind=0.3),
        **block(dimension, width=0.5, hops_per_time=9),
        "boundary.all": "periodic",
        "time.end": 0.3,
    }
    cpu, gpu = (
        read_state(replace(squall, device=device).run(problem).snapshots[-1])
        for device in ("cpu", "gpu")
    )
    yield Figure("largest difference", largest_difference(cpu, gpu), at_most=1e-11)


CHECKS: dict[str, Check] = {
    **{
        f"ranks-and-threads-{dimension}d": partial(any_split, dimension) for dimension in DIMENSIONS
    },
    "idle-ranks": idle_ranks,
    "outputs": any_outputs,
}

GPU_CHECKS: dict[str, Check] = {
    f"cpu-against-gpu-{dimension}d": partial(cpu_against_gpu, dimension) for dimension in DIMENSIONS
}
