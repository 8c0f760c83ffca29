"""What a run leaves in its folder, and what it leaves alone."""

import json
import os
import re
import resource
import signal
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest

from validation.driver import read_table
from validation.problems import axes, corner_blast, gas, refined
from validation.snapshot import read_blocks

LOWER, UPPER, CELLS = [-1, 0.5, 0.25], [2, 1.5, 0.75], [64, 32, 16]
AXIS = {"name": "axis", "from": [0], "to": [1]}
TIMED = {"summary.json", "checkpoint.h5"}  # these hold seconds


def expanding_gas(dimension, inside="x < -0.5", levels=2):
    """No two axes are alike, and the velocity starts equal to the position."""
    slope = " + ".join(f"0.{n + 1}*{axis}" for n, axis in enumerate(axes(dimension)))
    return {
        "mesh.lower": LOWER[:dimension],
        "mesh.upper": UPPER[:dimension],
        "mesh.cells": CELLS[:dimension],
        **gas(f"1 + {slope}", list(axes(dimension)), 1),
        **refined(inside, levels),
        "boundary.all": "outflow",
        "time.end": 0.002,
        "output.every": 0.001,
    }


def small_blast():
    line = {"name": "cut", "from": [0, 0.75], "to": [1, 0.75]}
    slant = {"name": "slant", "from": [0.9, 0], "to": [0.05, 1]}
    return {**corner_blast(2, 64, 2, 0.1, 0.01), "output.line": [line, slant]}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def series(folder):
    files = json.loads((folder / "snapshot.hdf.series").read_text())["files"]
    return {entry["name"]: entry["time"] for entry in files}


@pytest.mark.parametrize(
    ("dimension", "inside", "levels", "ranks"),
    [
        (3, "x < -0.9 && y < 0.6 && z < 0.3", 1, 1),
        (3, "x > 1.9", 1, 3),  # outside the bounds of the coarser leaves, as are those below
        (2, "x < -0.5", 2, 1),
        (2, "x < 1.5", 2, 5),  # no leaf on the coarsest level
        (1, "x < -0.5", 3, 2),
    ],
)
def test_paraview_reads_the_series(squall, pvpython, dimension, inside, levels, ranks):
    run = squall.run(expanding_gas(dimension, inside, levels), ranks=ranks)
    assert (run.summary["cells_per_level"][0] == 0) == (inside == "x < 1.5")
    script = Path(__file__).with_name("read_with_paraview.py")
    done = subprocess.run(
        [pvpython, script, run.folder / "snapshot.hdf.series"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert not re.search("ERR|WARN|HDF5", done.stderr)
    first, middle, last = json.loads(done.stdout)

    assert [first["time"], middle["time"], last["time"]] == [0, 0.001, 0.002]
    thickness = (3 / 64) ** (3 - dimension)
    size = np.prod(np.subtract(UPPER, LOWER)[:dimension])
    for state, row in ((first, 0), (last, -1)):
        assert state["cells"] == run.history["cells"][row]
        assert state["Volume"] == pytest.approx(size * thickness, rel=1e-10)
        assert state["density"] == pytest.approx(run.history["mass"][row] * thickness, rel=1e-10)
        assert state["bounds"][: 2 * dimension : 2] == LOWER[:dimension]
        assert state["bounds"][1 : 2 * dimension : 2] == UPPER[:dimension]
    assert first["velocity_minus_position"] < 1e-12
    assert first["density_range"][0] == run.history["min_density"][0]


@pytest.mark.parametrize(("precision", "dtype"), [("double", "f8"), ("single", "f4")])
def test_snapshots_are_in_the_precision_of_the_run(squall, precision, dtype):
    run = squall.run(expanding_gas(2, "x < -0.9 && y < 0.6"), {"solver.precision": precision})
    with h5py.File(run.snapshots[-1]) as file:
        data = file["VTKHDF/Level0/CellData"]
        assert {name: (field.dtype, field.shape[1:]) for name, field in data.items()} == {
            "density": (dtype, ()),
            "pressure": (dtype, ()),
            "velocity": (dtype, (3,)),
        }
        ours = file["Squall"].attrs
        assert (ours["format_version"], ours["dimension"], ours["time"]) == (1, 2, 0.002)
        assert ours["step"] == run.summary["steps"]
        assert list(ours["levels"]) == [0, 1, 2]


@pytest.mark.parametrize("problem", [small_blast(), corner_blast(1, 96, 3, 0.1, 0.02)])
def test_files_are_the_same_on_any_number_of_ranks(squall, problem):
    one, *others = (contents(squall.run(problem, ranks=ranks).folder) for ranks in (1, 2, 5))
    for other in others:
        assert other.keys() == one.keys()
        assert {name for name in one if one[name] != other[name]} == TIMED


def test_outputs_change_neither_the_result_nor_the_history(squall):
    plain = squall.run(small_blast())
    busy = squall.run(small_blast(), {"output.every": 0.0007})
    assert list(series(busy.folder).values()) == [k * 0.0007 for k in range(15)] + [0.01]
    assert list(series(busy.folder)) == [path.name for path in busy.snapshots]
    for key in ("checksum", "steps", "cell_updates"):
        assert busy.summary[key] == plain.summary[key]
    for name in ("history.csv", "line_cut.csv"):
        assert contents(busy.folder)[name] == contents(plain.folder)[name]
    assert contents(busy.folder)["line_cut_00015.csv"] == contents(busy.folder)["line_cut.csv"]


def test_history_has_its_rows_and_columns(squall):
    settings = {"output.history_steps": 7, "output.integrals.twice": "2*density"}
    run = squall.run("sod", settings)
    names = list(run.history)
    assert names[:5] + names[-1:] == ["step", "time", "dt", "cells", "mass", "twice"]
    steps = run.summary["steps"]
    assert list(run.history["step"]) == [*range(0, steps, 7), steps]
    assert list(run.history["time"][[0, -1]]) == [0, 0.25]
    assert run.history["twice"] == pytest.approx(2 * run.history["mass"], rel=1e-14)


def test_a_line_without_points_holds_the_cells_of_the_snapshot(squall):
    run = squall.run(corner_blast(1, 64, 2, 0.1, 0.02), {"output.line": [AXIS]})
    cells = sorted(
        (block.lower[0] + (n + 0.5) * block.spacing[0], value)
        for block in read_blocks(run.snapshots[-1], "density")
        for n, value in enumerate(block.values.flat)
    )
    line = run.line("axis")
    assert list(line) == [
        "x",
        "y",
        "z",
        "density",
        "velocity_x",
        "velocity_y",
        "velocity_z",
        "pressure",
    ]
    assert np.column_stack([line["x"], line["density"]]) == pytest.approx(np.array(cells), 1e-14)


def test_a_line_with_points_is_evenly_spaced_and_second_order(squall):
    line = {"name": "a", "from": [1.5, 0.7], "to": [-0.8, 1.3], "points": 41}
    run = squall.run(expanding_gas(2), {"output.line": [line]})
    table = read_table(run.folder / "line_a_00000.csv")
    assert table["x"] == pytest.approx(np.linspace(1.5, -0.8, 41), abs=1e-15)
    assert table["density"] == pytest.approx(1 + 0.1 * table["x"] + 0.2 * table["y"], abs=1e-12)


def test_summary_adds_up(squall):
    summary = squall.run("sod", ranks=2).summary
    assert (summary["status"], summary["time"], summary["cells"]) == ("finished", 0.25, 256)
    assert (summary["device"], summary["ranks"], summary["threads"]) == (squall.device, 2, 1)
    assert summary["cell_updates"] == 256 * summary["steps"]
    assert summary["updates_per_second"] == summary["cell_updates"] / summary["step_seconds"]
    assert re.fullmatch("[0-9a-f]{16}", summary["checksum"])
    assert summary["peak_memory_bytes"] >= 256 * 3 * 8
    assert 0 < summary["step_seconds"] < summary["wall_seconds"] - summary["phases"]["output"] / 2
    assert summary["phases"].keys() >= {"setup", "kernels", "halos", "output"}
    assert squall.call("--version").stdout == f"squall {summary['version']}\n"


def test_the_saved_problem_repeats_the_run_in_its_own_folder(squall):
    first = squall.run(small_blast(), {"solver.cfl": 0.5})
    before = contents(first.folder)
    squall.run(first.folder / "problem.toml", output=first.folder, options=["--overwrite"])
    after = contents(first.folder)
    assert {name for name in before if before[name] != after[name]} == TIMED


@pytest.mark.parametrize("ranks", [1, 2])
def test_results_are_not_replaced_unasked(squall, ranks):
    folder = squall.run("sod").folder
    before = contents(folder)
    refused = squall.run("sod", {"time.end": 0.1}, output=folder, ranks=ranks, status=2)
    assert refused.stderr.count("--overwrite") == 1
    assert contents(folder) == before


def test_bad_input_with_overwrite_loses_nothing(squall):
    folder = squall.run("sod").folder
    before = contents(folder)
    squall.run(
        "sod", {"initial.density": "x - 0.5"}, output=folder, options=["--overwrite"], status=2
    )
    assert contents(folder) == before


def test_overwrite_removes_the_stale_files_and_none_of_the_users(squall):
    folder = squall.run("sod", {"output.every": 0.05}).folder
    (folder / "snapshot_00006.hdf.partial").touch()
    own = {
        "line_notes.csv",
        "line_axis_copy.csv",
        "line_axis_2.csv",
        "snapshot_best.hdf",
        "snapshot_00001.hdf.bak",
        "plot.py",
    }
    for name in own:
        (folder / name).write_text(name)
    settings = {"output.snapshots": False, "output.line": [{**AXIS, "name": "new"}]}
    squall.run("sod", settings, output=folder, options=["--overwrite"])
    assert contents(folder).keys() == own | {
        "problem.toml",
        "summary.json",
        "history.csv",
        "line_new.csv",
    }
    assert all((folder / name).read_text() == name for name in own)


def test_a_users_own_problem_toml_is_never_replaced(squall):
    text = squall.call("problems", "sod").stdout
    (squall.folder / "problem.toml").write_text(text)
    done = squall.call("run", "problem.toml", "--output", ".", "--overwrite", status=2)
    assert "rename" in done.stderr
    assert contents(squall.folder) == {"problem.toml": text.encode()}


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_folder_that_cannot_be_made_is_bad_input(squall, ranks):
    (squall.folder / "file").touch()
    for output in ("file", "file/folder"):
        refused = squall.run("sod", output=Path(output), ranks=ranks, status=2)
        assert refused.stderr.count("Not a directory") == 1


def test_a_long_path_with_spaces_and_accents_works_under_mpi(squall):
    run = squall.run("sod", output=Path("é: it's " * 15, "b" * 200), ranks=2)
    assert len(run.snapshots) == 2


def test_a_snapshot_that_does_not_fit_fails_the_run(squall):
    arguments = ["run", "sod", "--device", squall.device, "--set", "mesh.cells=[1048576]"]
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000_000, limits[1]))
    try:
        done = squall.call(*arguments, "--set", "output.line=[]", ranks=2, status=1)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "snapshot_00000.hdf: File too large" in done.stderr
    files = contents(squall.folder / "output/sod")
    assert files.keys() == {"problem.toml", "history.csv", "summary.json"}
    assert json.loads(files["summary.json"])["status"] == "failed"


def test_max_steps_stops_short_only_before_an_end(squall):
    short = squall.run("sod", {"time.max_steps": 5}, status=3)
    assert (short.summary["status"], short.summary["steps"]) == ("stopped", 5)
    assert "max_steps" in short.stderr
    assert list(series(short.folder).values()) == [0, short.summary["time"]]
    whole = squall.run("uniform", {"mesh.cells": [16, 16, 16], "time.max_steps": 5})
    assert (whole.summary["status"], whole.summary["steps"]) == ("finished", 5)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_the_run_with_its_last_state(squall, number):
    folder = squall.folder / "output/sod"
    history = folder / "history.csv"
    with squall.start("run", "sod", "--device", squall.device, "--set", "time.end=1e9") as process:
        try:
            deadline = time.monotonic() + 120
            while not (history.exists() and history.read_text().count("\n") > 3):
                assert process.poll() is None
                assert time.monotonic() < deadline
                time.sleep(0.01)
            os.kill(process.pid, number)
            _, stderr = process.communicate(timeout=120)
        finally:
            process.kill()
    assert process.returncode == 3
    assert number.name in stderr
    summary = json.loads((folder / "summary.json").read_text())
    assert summary["status"] == "stopped"
    assert (
        read_table(history)["time"][-1] == summary["time"] == series(folder)["snapshot_00001.hdf"]
    )
