#!/usr/bin/env python3
"""Measures how Squall scales on this machine, and projects that to many GPUs.

The bars are the targets for 16 cores and one H100, and the exit status is 1 if one is missed.
Without a GPU the checks that need one are left out. docs/clusters.md explains the projection.
"""

import json
import math
import os
import statistics
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

from validation.driver import Settings, Squall, to_toml
from validation.figures import Check, Figure, exactly
from validation.report import make_parser, parse, print_row, run_checks

BLAST_END = 0.02
BLAST_STRETCH = 0.012


def box(edge: int, steps: int) -> Settings:
    return {"mesh.cells": [edge] * 3, "time.max_steps": steps}


def on_cpu(squall: Squall) -> Squall:
    return replace(squall, device="cpu")


def rate(squall: Squall, problem: str, settings: Settings, ranks: int = 1) -> float:
    return float(squall.run(problem, settings, ranks=ranks).summary["updates_per_second"])


def weak(squall: Squall, full: bool) -> Iterator[Figure]:
    """Separate runs contend for memory as the ranks do, so what is left is the cost of MPI."""
    ranks, settings = (16, box(128, 40)) if full else (2, box(32, 4))
    with ThreadPoolExecutor(ranks) as pool:
        apart = statistics.mean(
            pool.map(partial(rate, on_cpu(squall), "uniform"), [settings] * ranks)
        )
    changes = [f"--set={key}={to_toml(value)}" for key, value in settings.items()]
    study = ["--weak", f"--ranks={ranks}", "--device=cpu", "--output=study", *changes]
    squall.call("scale", "uniform", *study)
    (run,) = json.loads((squall.folder / "study" / "scaling.json").read_text())["runs"]
    yield Figure(f"updates a second in each of {ranks} separate runs", apart)
    yield Figure(f"efficiency of {ranks} ranks", run["updates_per_second"] / ranks / apart, 0.92)


def strong(end: float, squall: Squall, full: bool) -> Iterator[Figure]:
    ranks, edge, end = (8, 64, end) if full else (2, 16, 1e-4)
    blast = partial(on_cpu(squall).run, "blast", {"mesh.cells": [edge] * 3, "time.end": end})
    one, many, threads = blast().summary, blast(ranks=ranks).summary, blast(threads=ranks).summary
    seconds = many["step_seconds"]
    yield Figure(f"time reached, of the blast's {BLAST_END}", end)
    yield Figure("cells then", one["cells"])
    yield Figure("regrids that changed the mesh", one["regrids"])
    yield Figure("seconds on 1 rank", one["step_seconds"])
    yield Figure(f"efficiency of {ranks} ranks", one["step_seconds"] / ranks / seconds, 0.8)
    for phase in ("kernels", "halos", "waiting", "regridding", "reductions"):
        yield Figure(f"their share of time in {phase}", many["phases"][phase] / seconds)
    yield Figure(f"time of {ranks} threads over theirs", threads["step_seconds"] / seconds, 0, 1.1)


def checksum(squall: Squall, full: bool) -> Iterator[Figure]:
    """A refined ball flies through a sound wave, so that patches migrate."""
    ranks, edge = (64, 128) if full else (3, 64)
    ball = {"inside": "(x - 0.2 - 16*t)^2 + (y - 0.4)^2 + (z - 0.3)^2 < 0.01"}
    settings = {**box(edge, 6), "refine.levels": 1, "refine.region": [ball]}
    one, many = (on_cpu(squall).run("uniform", settings, ranks=n).summary for n in (1, ranks))
    yield Figure("regrids", many["regrids"], at_least=1)
    yield exactly(f"checksums on 1 and {ranks} ranks", len({one["checksum"], many["checksum"]}), 1)


def shared_gpu(squall: Squall, full: bool) -> Iterator[Figure]:
    settings = box(512, 100) if full else box(32, 4)
    one = rate(squall, "uniform", settings)
    yield Figure("updates a second on 1 rank", one)
    yield Figure("rate of 2 ranks over that", rate(squall, "uniform", settings, 2) / one, 0.75)


def full_card(squall: Squall, full: bool) -> Iterator[Figure]:
    edge = 512 if full else 32
    usual = rate(squall, "uniform", box(edge, 40))
    cells = [2 * edge, 3 * edge // 2, 3 * edge // 2]
    large = squall.run("uniform", {"mesh.cells": cells, "time.max_steps": 40}).summary
    yield Figure(f"GB for {' x '.join(map(str, cells))}", 1e-9 * large["peak_memory_bytes"])
    yield Figure(f"rate over that of {edge}^3", large["updates_per_second"] / usual, 0.95)


@dataclass(frozen=True)
class Tile:
    """One step of one GPU's cube of cells."""

    edge: int
    seconds: float
    bytes_sent: float


# Bytes a second for each GPU, and seconds. The staged rates are what `squall doctor` gave for two
# ranks on one card, through memory that they share and through MPI; the rest is assumed.
GPUS_PER_NODE = 8
NVLINK = 150e9
NETWORK = 25e9
STAGED_IN_NODE = 16e9
STAGED = 3e9
PACKING = 250e9
LATENCY = 5e-6
NEIGHBORS = 26
REDUCTIONS = 2


def efficiency(tile: Tile, gpus: int, bandwidth: float, overlap: bool) -> float:
    messages = NEIGHBORS * LATENCY + tile.bytes_sent / bandwidth
    interior = tile.seconds * max(1 - 2 * 16 / tile.edge, 0) ** 3
    exposed = max(messages - interior, 0) if overlap else messages
    reductions = REDUCTIONS * LATENCY * math.log2(gpus)
    return tile.seconds / (tile.seconds + tile.bytes_sent / PACKING + exposed + reductions)


def measure_tiles(tiles: list[Tile], squall: Squall, full: bool) -> Iterator[Figure]:
    """In a periodic brick of 2 x 2 x 2 tiles, every halo comes from another rank."""
    edge = 128 if full else 32
    brick = partial(on_cpu(squall).run, "uniform", ranks=8)
    first, second = (
        brick({**box(edge, steps), "mesh.tiles": [2, 2, 2]}).summary["bytes_sent"] / 8
        for steps in (1, 2)
    )
    yield Figure(f"MB that a rank of {edge}^3 sends in a step", 1e-6 * (second - first))
    for size in (edge, 2 * edge, 4 * edge):
        seconds = size**3 / rate(squall, "uniform", box(size, 100 if full else 2))
        tiles.append(Tile(size, seconds, (second - first) * (size / edge) ** 2))
        yield Figure(f"ms for a step of {size}^3", 1e3 * seconds)


def print_projection(tiles: list[Tile]) -> None:
    print("\nA PROJECTION, not a measurement: efficiency of weak scaling on a uniform mesh, with")
    print("halos not overlapped / overlapped. Assumed for each GPU:")
    print(f"{NVLINK / 1e9:g} GB/s within a node of {GPUS_PER_NODE}, {NETWORK / 1e9:g} GB/s between")
    print(f"nodes, {STAGED_IN_NODE / 1e9:g} and {STAGED / 1e9:g} GB/s if staged through the host,")
    print(f"and {LATENCY * 1e6:g} us a message.\n")
    print_row(["cells a GPU", "MB a step", "GPUs", "CUDA-aware MPI", "staged"])
    print_row(["---"] * 5)
    for tile in tiles:
        for gpus in (8, 64, 512, 4096):
            speeds = (NVLINK, STAGED_IN_NODE) if gpus <= GPUS_PER_NODE else (NETWORK, STAGED)
            routes = [
                " / ".join(f"{efficiency(tile, gpus, speed, hide):.0%}" for hide in (False, True))
                for speed in speeds
            ]
            print_row([f"{tile.edge}^3", f"{1e-6 * tile.bytes_sent:.3g}", str(gpus), *routes])


def main() -> int:
    parser = make_parser(__doc__)
    parser.add_argument(
        "--whole-blast",
        action="store_true",
        help=f"time the blast to its end, not to t = {BLAST_STRETCH}; takes minutes",
    )
    parser.add_argument(
        "--small", action="store_true", help="try every check at a toy size, where bars mean little"
    )
    options = parse(parser)
    os.environ["SQUALL_MPI_BUFFERS"] = "host"
    tiles: list[Tile] = []
    checks: dict[str, Check] = {
        "cpu-weak": weak,
        "cpu-strong": partial(strong, BLAST_END if options.whole_blast else BLAST_STRETCH),
        "cpu-checksum": checksum,
    }
    if options.device == "gpu" or options.small:
        checks["gpu-shared"] = shared_gpu
        checks["gpu-full"] = full_card
        checks["gpu-projection"] = partial(measure_tiles, tiles)
    status = run_checks(checks, options, full=not options.small, jobs=1, threads=1)
    if tiles:
        print_projection(tiles)
    return status


if __name__ == "__main__":
    sys.exit(main())
