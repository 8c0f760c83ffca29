#!/usr/bin/env python3
"""Draws the 2D cavity's streamlines, and its centrelines over the published points.

    squall run cavity
    tools/plot_cavity.py output/cavity docs/cavity.png

It needs Matplotlib. The points are those for Re 1000.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from validation import published
from validation.checks.projection.cavity import COLUMNS
from validation.checks.projection.flows import last_velocity
from validation.driver import Run

BLUE, ORANGE = "#0072b2", "#d55e00"
MAIN_VORTEX = [-0.1175, -0.11, -0.1, -0.09, -0.07, -0.05, -0.03, -0.01, -1e-3]
CORNER_EDDIES = [2e-5, 1e-4, 2e-4, 5e-4, 1e-3, 1.5e-3]


def draw_streamlines(panel: Any, run: Run) -> None:
    u = last_velocity(run)[:, :, 0, 0]
    x = (np.arange(u.shape[0]) + 0.5) / u.shape[0]
    y = (np.arange(u.shape[1]) + 1) / u.shape[1]
    stream_function = np.cumsum(u, axis=1).T / u.shape[1]
    below_lid = y < 0.995
    for levels, color in ((MAIN_VORTEX, BLUE), (CORNER_EDDIES, ORANGE)):
        style = {"colors": color, "linewidths": 0.9, "linestyles": "solid"}
        panel.contour(x, y[below_lid], stream_function[below_lid], levels, **style)
    panel.set(xlim=(0, 1), ylim=(0, 1), xlabel="x", ylabel="y", aspect="equal")
    panel.set_title("Streamlines")


def draw_centreline(panel: Any, run: Run, name: str) -> None:
    place, component = COLUMNS[name]
    line, points = run.line(name), published.SQUARE[name]
    panel.plot(line[place], line[component], color=BLUE, label="Squall")
    panel.plot(
        list(points), list(points.values()), "ko", fillstyle="none", label="Botella and Peyret"
    )
    panel.set(xlabel=place, ylabel=component, title=f"The {name} centreline", box_aspect=1)
    panel.grid(color="0.9")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="the output of cavity")
    parser.add_argument("picture", type=Path)
    options = parser.parse_args()
    run = Run(options.folder, 0, "", "")
    if not run.snapshots or not all((run.folder / f"line_{n}.csv").is_file() for n in COLUMNS):
        parser.error(f"{options.folder} lacks the snapshots or the lines of a cavity")

    figure = Figure(figsize=(11, 3.7), layout="constrained")
    draw_streamlines(figure.add_subplot(1, 3, 1), run)
    for number, name in enumerate(COLUMNS, 2):
        draw_centreline(figure.add_subplot(1, 3, number), run, name)
    figure.axes[1].legend(frameon=False)
    figure.savefig(options.picture, dpi=100)


if __name__ == "__main__":
    main()
