#!/usr/bin/env python3
"""Times whole runs of Squall, one at a time, and prints a Markdown table.

The bars are the targets for one H100 with 16 cores, and on a GPU the exit status is 1 if one is
missed. On a CPU there are no bars.
"""

import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from validation.driver import Run, Squall
from validation.figures import Check, Figure
from validation.problems import cube
from validation.report import CORES, make_parser, parse, run_checks

RATE_BARS = {"double": 1.1e10, "single": 2.0e10}


def rate(run: Run) -> Figure:
    return Figure("cell updates a second", run.summary["updates_per_second"])


def memory(run: Run) -> Figure:
    return Figure(
        "bytes a leaf cell", run.summary["peak_memory_bytes"] / run.history["cells"].max()
    )


def uniform(cells: int, precision: str, squall: Squall, full: bool) -> Iterator[Figure]:
    run = squall.run("uniform", {**cube(3, cells), "solver.precision": precision})
    yield replace(rate(run), at_least=RATE_BARS[precision])
    if cells == 512 and precision == "double":
        yield replace(memory(run), at_most=100)
        yield Figure("seconds of set-up", run.summary["phases"]["setup"], at_most=5)


def uniform_2d(squall: Squall, full: bool) -> Iterator[Figure]:
    settings = {
        **cube(2, 4096),
        "constants.wave": "1e-3*cos(2*pi*(x + y))",
        "initial.velocity": ["wave/sqrt(2)"] * 2,
    }
    yield replace(rate(squall.run("uniform", settings)), at_least=1.5e10)


def blast(squall: Squall, full: bool) -> Iterator[Figure]:
    start = time.monotonic()
    run = squall.run("blast")
    seconds = time.monotonic() - start  # as a user waits: the process's start and end are in it
    yield Figure("seconds of stepping", run.summary["step_seconds"], at_most=2.5)
    yield Figure("seconds in all", seconds, at_most=5)
    yield replace(memory(run), at_most=200)
    yield rate(run)
    for phase, phase_seconds in run.summary["phases"].items():
        yield Figure(f"seconds in {phase}", phase_seconds)


def one_core(squall: Squall, full: bool) -> Iterator[Figure]:
    settings = {**cube(3, 128), "time.max_steps": 40}
    yield rate(replace(squall, device="cpu").run("uniform", settings, threads=1))


def without_bars(check: Check, squall: Squall, full: bool) -> Iterator[Figure]:
    return (Figure(figure.name, figure.value) for figure in check(squall, full))


BENCHMARKS: dict[str, Check] = {
    **{
        f"uniform-{cells}-{precision}": partial(uniform, cells, precision)
        for cells in (256, 512)
        for precision in RATE_BARS
    },
    "2d-4096": uniform_2d,
    "blast": blast,
    "one-core-128": one_core,
}


def main() -> int:
    options = parse(make_parser(__doc__))
    checks = BENCHMARKS
    if options.device == "cpu":
        checks = {name: partial(without_bars, check) for name, check in checks.items()}
    return run_checks(checks, options, full=True, jobs=1, threads=CORES)


if __name__ == "__main__":
    sys.exit(main())
