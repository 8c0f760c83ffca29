"""The command line and the Markdown table that validate.py and benchmark.py share."""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from validation.driver import Squall, default_binary
from validation.figures import Check

CORES = len(os.sched_getaffinity(0))


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--device", choices=["cpu", "gpu"], help="default: the GPU if there is one")
    parser.add_argument(
        "--only",
        action="append",
        metavar="TEXT",
        help="run the checks whose names contain this (repeatable)",
    )
    parser.add_argument("--list", action="store_true", help="print the checks' names and stop")
    parser.add_argument(
        "--binary",
        type=Path,
        default=default_binary(),
        help="default: SQUALL_BINARY, or else build/squall",
    )
    return parser


def parse(parser: argparse.ArgumentParser) -> argparse.Namespace:
    """The options, with the binary found and the device settled."""
    options = parser.parse_args()
    options.binary = options.binary.resolve()
    if not options.binary.is_file():
        parser.error(f"there is no {options.binary}; tools/run builds it")
    if options.device != "cpu":
        has_gpu = Squall(options.binary, "gpu", Path.cwd()).has_gpu()
        if options.device == "gpu" and not has_gpu:
            parser.error("Squall finds no GPU here; use --device cpu")
        options.device = "gpu" if has_gpu else "cpu"
    return options


def print_row(cells: Iterable[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def run_checks(
    checks: Mapping[str, Check], options: argparse.Namespace, *, full: bool, jobs: int, threads: int
) -> int:
    """Prints a row for each figure of the chosen checks, and returns the exit status."""
    for text in options.only or []:
        if not any(text in name for name in checks):
            print(f"No check's name contains {text!r}; --list prints them.", file=sys.stderr)
            return 2
    names = [name for name in checks if any(text in name for text in options.only or [""])]
    if options.list:
        print(*names, sep="\n")
        return 0

    def measure(name: str) -> tuple[list[list[str]], bool]:
        with tempfile.TemporaryDirectory(prefix="squall-") as folder:
            squall = Squall(options.binary, options.device, Path(folder), threads, None)
            try:
                figures = list(checks[name](squall, full))
            except Exception as error:  # one broken check should not cost the others' figures
                print(f"{name}: {type(error).__name__}: {error}", file=sys.stderr)
                return [["did not finish", "", "", "MISSED"]], False
        return [figure.cells() for figure in figures], all(figure.met for figure in figures)

    start = time.monotonic()
    print_row(["check", "figure", "measured", "bar", ""])
    print_row(["---"] * 5)
    failed = 0
    with ThreadPoolExecutor(jobs) as pool:
        for name, (rows, met) in zip(names, pool.map(measure, names), strict=True):
            failed += not met
            for row in rows:
                print_row([name, *row])
    print(f"\nOn the {options.device.upper()}, in {time.monotonic() - start:.0f} s:")
    print(f"{len(names) - failed} passed, {failed} failed")
    return int(failed > 0)
