"""The command line, and the commands other than `run`."""

import itertools
import json
import re
import shlex
import shutil

import h5py
import numpy as np
import pytest

from validation.problems import corner_blast

BLAST = corner_blast(2, 64, 2, 0.1, 0.005)
COMMANDS = ("run", "check", "problems", "keys", "info", "diff", "bench", "scale", "doctor")


@pytest.fixture(scope="module")
def blast(module_squall):
    return module_squall.run(BLAST)


@pytest.fixture
def copy(blast, tmp_path):
    return shutil.copy(blast.snapshots[-1], tmp_path / "copy.hdf")


def numbers_after(label, text):
    (row,) = re.findall(rf"^{label} +(.*)", text, re.MULTILINE)
    return [float(word) for word in row.split()]


def test_help_lists_every_command(squall):
    overview = squall.call("--help").stdout
    for command in COMMANDS:
        assert re.search(rf"^  {command} ", overview, re.MULTILINE)
        assert f"Usage: squall {command}" in squall.call(command, "--help").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "Usage"),
        ("walk sod", "walk"),
        ("run", "PROBLEM"),
        ("run sod --fast", "--fast"),
        ("run sod vortex", "vortex"),
        ("run sod --device tpu", "tpu"),
        ("run sod --output ''", "--output"),
        ("problems sedov", "sedov-2d"),
        ("diff a.hdf b.hdf --tolerance -1", "--tolerance"),
        ("diff a.hdf b.hdf --tolerance 0,5", "--tolerance"),
        ("bench --seconds 0", "--seconds"),
        ("bench --only hlcc", "--only"),
    ],
)
def test_wrong_usage_is_bad_input(squall, arguments, cause):
    assert cause in squall.call(*shlex.split(arguments), status=2).stderr
    assert list(squall.folder.iterdir()) == []


def test_wrong_usage_is_reported_once_under_mpi(squall):
    assert squall.call("run", "sod", "--fast", ranks=3, status=2).stderr.count("--fast") == 1


def test_run_says_once_where_its_output_is(squall):
    done = squall.call("run", "--set", "time.end=0.1", "sod", "--device", squall.device, ranks=2)
    for words in ("2 ranks", "256 cells", "t = 0.1 ", "paraview output/sod/snapshot.hdf.series"):
        assert done.stdout.count(words) == 1
    assert "\r" not in done.stdout
    assert (squall.folder / "output/sod/snapshot.hdf.series").exists()


def test_quiet_prints_nothing(squall):
    run = squall.run("sod", options=["--quiet"])
    assert (run.stdout, run.stderr) == ("", "")


def test_check_prints_a_problem_file_and_the_real_mesh(squall, blast):
    done = squall.call("check", blast.folder / "problem.toml", "--device", squall.device, ranks=2)
    assert list(squall.folder.iterdir()) == []
    assert done.stdout.count(f"2D, {blast.history['cells'][0]:.0f} cells (level 0: ") == 1
    assert re.search(r"# memory +[\d.]+ [kM]B needed", done.stdout)
    assert squall.run(done.stdout).summary["checksum"] == blast.summary["checksum"]


def test_check_finds_a_state_that_is_not_physical(squall):
    done = squall.call("check", "sod", "--set", "initial.pressure=x - 0.5", status=2)
    assert "initial.pressure" in done.stderr


def test_each_listed_problem_can_be_printed(squall):
    rows = squall.call("problems").stdout.splitlines()
    listed = dict(row.split(maxsplit=1) for row in rows)
    assert listed.keys() >= {"sod", "sedov-3d"}
    for name, summary in listed.items():
        assert summary in squall.call("problems", name).stdout


def test_keys_prints_the_reference(squall):
    assert "history_steps" in squall.call("keys").stdout


def test_info_agrees_with_the_history(squall, blast):
    text = squall.call("info", blast.snapshots[-1]).stdout
    for label in ("time", "step", "cells"):
        assert numbers_after(label, text) == [blast.history[label][-1]]
    assert numbers_after("mass", text) == pytest.approx([blast.history["mass"][-1]], rel=1e-14)
    lowest = numbers_after("pressure", text)[0]
    assert lowest == pytest.approx(blast.history["min_pressure"][-1], rel=1e-8)
    levels = re.findall(r"^\d+ +(\d+)", text, re.MULTILINE)
    assert list(map(int, levels)) == [cells for cells in blast.summary["cells_per_level"] if cells]


def test_diff_finds_one_changed_value(squall, blast, copy):
    original = blast.snapshots[-1]
    assert numbers_after("velocity_y", squall.call("diff", original, copy).stdout) == [0, 0]
    with h5py.File(copy, "r+") as file:
        level = file["VTKHDF/Level1"]
        level["CellData/velocity"][-1, 1] += 0.5
        area = np.prod(level.attrs["Spacing"][:2])
    text = squall.call("diff", original, copy, status=1).stdout
    assert numbers_after("velocity_y", text) == pytest.approx([0.5, 0.5 * area], rel=1e-5)
    assert numbers_after("velocity_x", text) == [0, 0]
    squall.call("diff", original, copy, "--tolerance", 0.49, status=1)
    squall.call("diff", original, copy, "--tolerance", 0.51)


def test_nan_differs_even_from_itself(squall, copy):
    with h5py.File(copy, "r+") as file:
        file["VTKHDF/Level0/CellData/density"][3] = np.nan
    assert "1 not finite" in squall.call("diff", copy, copy, "--tolerance", 1e9, status=1).stdout
    assert "1 not finite" in squall.call("info", copy).stdout


def test_diff_reports_a_missing_field(squall, blast, copy):
    with h5py.File(copy, "r+") as file:
        for level in file["VTKHDF"].values():
            del level["CellData/pressure"]
    for pair in itertools.permutations([copy, blast.snapshots[-1]]):
        assert re.search("pressure +is only in", squall.call("diff", *pair, status=1).stdout)


def test_diff_reports_meshes_that_differ(squall):
    plain, stretched, finer = (
        squall.run("sod", settings).snapshots[0]
        for settings in ({}, {"mesh.upper": [2]}, {"refine.levels": 1})
    )
    for other in (stretched, finer):
        done = squall.call("diff", plain, other, "--tolerance", 1e9, status=1)
        assert "meshes differ" in done.stdout


def test_diff_compares_single_with_double(squall):
    pair = [squall.run("sod", {"solver.precision": p}).snapshots[0] for p in ("single", "double")]
    squall.call("diff", *pair, status=1)
    squall.call("diff", *pair, "--tolerance", 1e-6)


def truncate(path):
    path.write_bytes(path.read_bytes()[:-100])


def make_foreign(path):
    h5py.File(path, "w").close()


def make_newer(path):
    with h5py.File(path, "r+") as file:
        file["Squall"].attrs["format_version"] = 2


def stretch_a_box(path):
    with h5py.File(path, "r+") as file:
        file["VTKHDF/Level0/AMRBox"][0, 1] += 1


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (truncate, "truncated"),
        (make_foreign, "Squall did not write"),
        (make_newer, "format 2"),
        (stretch_a_box, "does not match"),
        (lambda path: path.write_text("x,y\n"), "Not an HDF5 file"),
        (lambda path: path.unlink(), "No such file"),
    ],
)
def test_a_bad_snapshot_gets_one_line(squall, blast, copy, spoil, cause):
    spoil(copy)
    for arguments in (["info", copy], ["diff", blast.snapshots[-1], copy]):
        (line,) = squall.call(*arguments, status=2).stderr.splitlines()
        assert "copy.hdf" in line
        assert cause in line


def test_bench_times_the_chosen_cases_and_writes_nothing(squall):
    options = ["--json", "--seconds", 0.01, "--only", "muscl plm/mc hllc euler"]
    done = squall.call("bench", *options, "--device", squall.device, threads=2)
    report = json.loads(done.stdout)
    assert report["device"] == squall.device
    results = report["results"]
    assert sorted((r["dimension"], r["mesh"], r["precision"]) for r in results) == list(
        itertools.product((2, 3), ("adaptive", "uniform"), ("double", "single"))
    )
    for result in results:
        assert result["updates_per_second"] == result["cell_updates"] / result["step_seconds"] > 0
        if result["mesh"] == "uniform":
            assert result["cell_updates"] == result["cells"] * result["steps"]
    assert list(squall.folder.iterdir()) == []
