"""However a run is broken off, resuming it gives the files of an unbroken one."""

import json
import os
import random
import resource
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import h5py
import numpy as np
import pytest

from validation.driver import MPI_ENVIRONMENT, read_table, to_toml
from validation.problems import corner_blast

RESUME = ["--resume"]
FORMAT_1 = Path(__file__).with_name("format_1")
TIMED = {"summary.json", "checkpoint.h5"}
COUNTS = ("status", "checksum", "steps", "time", "cell_updates", "regrids", "redone_steps")


def blast(dimension=2):
    cells, levels, end = {1: (80, 3, 0.02), 2: (48, 2, 0.012), 3: (16, 1, 0.02)}[dimension]
    return {
        **corner_blast(dimension, cells, levels, 0.1, end),
        "initial.scalars": {"dye": "x < 0.2 ? 3 : -1"},
        "source.energy": "-density*pressure",
        "output.every": end / 4,
        "output.line": [{"name": "cut", "from": [0.1] * dimension, "to": [0.9] * dimension}],
    }


def contents(folder, but=()):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name not in but}


def assert_same_results(run, unbroken):
    mine, theirs = contents(run.folder, TIMED), contents(unbroken.folder, TIMED)
    assert mine.keys() == theirs.keys()
    assert [name for name in mine if mine[name] != theirs[name]] == []
    assert [run.summary[key] for key in COUNTS] == [unbroken.summary[key] for key in COUNTS]


def wait_for(condition, process):
    """Returns early if the process ends."""
    deadline = time.monotonic() + 120
    while not condition() and process.poll() is None:
        assert time.monotonic() < deadline
        time.sleep(0.0002)


@contextmanager
def started(squall, problem, folder, ranks=1):
    """A resumed run of these dotted keys, which is killed at the end of the block."""
    file = squall.folder / "started.toml"
    file.write_text("".join(f"{key} = {to_toml(value)}\n" for key, value in problem.items()))
    arguments = ["run", file, "--device", squall.device, "--output", folder, "--resume"]
    with squall.start(*arguments, ranks=ranks) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def stopped(module_squall):
    return module_squall.run(blast(), {"time.max_steps": 5}, status=3)


@pytest.fixture
def folder(stopped, tmp_path):
    """A copy of the stopped run's."""
    return Path(shutil.copytree(stopped.folder, tmp_path / "copy"))


@pytest.mark.parametrize(
    ("dimension", "settings"),
    [
        (1, {}),
        (1, {"solver.precision": "single", "solver.method": "van-leer", "solver.subcycle": False}),
        (2, {"solver.method": "ctu", "fluid.viscosity": 1e-4, "output.history_steps": 2}),
        (3, {}),
    ],
)
def test_a_run_moves_between_rank_counts(squall, dimension, settings):
    problem = {**blast(dimension), **settings}
    out = Path("broken")
    for steps, ranks in ((1, 1), (3, 3), (4, 2)):
        limit = {"time.max_steps": steps}
        squall.run(problem, limit, output=out, options=RESUME, ranks=ranks, status=3)
    run = squall.run(problem, output=out, options=RESUME)
    assert_same_results(run, squall.run(problem))
    assert run.summary["resumes"] == 3


def test_a_run_moves_between_devices(squall, has_gpu, stopped, folder):
    if not has_gpu:
        pytest.skip("no GPU")
    other = type(squall)(squall.binary, "cpu" if squall.device == "gpu" else "gpu", squall.folder)
    moved = other.run(blast(), {"time.max_steps": 5}, output=folder, options=RESUME, status=3)
    assert moved.summary["checksum"] == stopped.summary["checksum"]
    run, unbroken = other.run(blast(), output=folder, options=RESUME), squall.run(blast())
    for name in ("time", "mass", "kinetic_energy"):
        assert run.history[name] == pytest.approx(unbroken.history[name], rel=1e-6)


def test_the_most_scalars_are_restored(squall):
    problem = {**blast(1), "initial.scalars": {f"s{n}": f"x/{n + 1}" for n in range(64)}}
    out = squall.run(problem, {"time.max_steps": 2}, status=3).folder
    assert_same_results(squall.run(problem, output=out, options=RESUME), squall.run(problem))


@pytest.mark.parametrize(
    "first", [{"time.end": 0.01}, {"time.end": 0.0123}, {"time.end": 1e-7}, {"time.max_steps": 0}]
)
def test_an_extended_run_equals_a_longer_one(squall, first):
    short = squall.run(blast(1), first, status=0 if "time.end" in first else 3)
    run = squall.run(blast(1), output=short.folder, options=RESUME)
    assert_same_results(run, squall.run(blast(1)))
    assert run.summary["resumes"] == 1


def test_a_run_is_extended_by_editing_its_own_problem_file(squall):
    out = squall.run("sod", {"time.end": 0.1}).folder
    file = out / "problem.toml"
    file.write_text(file.read_text().replace("end = 0.1", "end = 0.25"))
    assert_same_results(squall.run(file, output=out, options=RESUME), squall.run("sod"))


@pytest.mark.parametrize("snapshots", [True, False])
def test_a_finished_run_is_left_alone(squall, snapshots):
    settings = {"output.snapshots": snapshots}
    out = squall.run("sod", settings, options=RESUME).folder
    before = contents(out)
    assert ("checkpoint.h5" in before) == snapshots
    squall.run("sod", settings, output=out, options=RESUME, ranks=2)
    for change in ({"fluid.gamma": 1.5}, {"time.end": 0.2}):
        squall.run("sod", {**settings, **change}, output=out, options=RESUME, status=2)
    assert contents(out) == before


def test_checkpoints_can_be_switched_off(squall):
    settings = {"output.checkpoints": False, "output.checkpoint_steps": 1, "time.max_steps": 2}
    assert "checkpoint.h5" not in contents(squall.run("sod", settings, status=3).folder)


def test_the_checkpoint_alone_is_enough(squall, folder):
    for path in folder.iterdir():
        if path.name != "checkpoint.h5":
            path.unlink()
    run, unbroken = squall.run(blast(), output=folder, options=RESUME), squall.run(blast())
    assert run.summary["checksum"] == unbroken.summary["checksum"]
    assert contents(folder)["history.csv"] == contents(unbroken.folder)["history.csv"]
    listed = json.loads((folder / "snapshot.hdf.series").read_text())["files"]
    assert [entry["name"] for entry in listed] == [path.name for path in run.snapshots]


def test_outputs_may_change(squall):
    first = squall.run("sod", {"time.end": 0.12, "output.every": 0.05, "output.integrals.a": "1"})
    run = squall.run(
        "sod",
        {"output.every": 0.04, "output.integrals.b": "2"},
        output=first.folder,
        options=RESUME,
    )
    assert run.summary["checksum"] == squall.run("sod").summary["checksum"]
    listed = json.loads((run.folder / "snapshot.hdf.series").read_text())["files"]
    assert [entry["time"] for entry in listed] == [0, 0.05, 0.1, 0.12, 0.16, 0.2, 0.24, 0.25]
    early = run.history["time"] < 0.12
    np.testing.assert_array_equal(run.history["a"], np.where(early, 1, np.nan))
    np.testing.assert_array_equal(run.history["b"], np.where(early, np.nan, 2))
    assert "output.every is 0.04, and was 0.05" in run.stdout


def test_levels_may_be_added(squall):
    out = squall.run("sod", {"time.end": 0.05}).folder
    run = squall.run("sod", {"refine.levels": 2, "time.end": 0.1}, output=out, options=RESUME)
    assert len(run.summary["cells_per_level"]) == 3
    assert run.history["cells"][0] == 256
    assert run.history["mass"] == pytest.approx(run.history["mass"][0], rel=1e-13)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("mesh.cells", [64, 64]),
        ("mesh.upper", [1, 2]),
        ("fluid.gamma", 1.4),
        ("solver.precision", "single"),
        ("initial.scalars", {"ink": 0}),
        ("initial.density", 1),
        ("boundary.all", "slip"),
        ("refine.levels", 1),
        ("time.end", 1e-4),
        ("time.max_steps", 4),
    ],
)
def test_a_senseless_change_is_refused_by_name(squall, folder, key, value):
    before = contents(folder)
    run = squall.run(blast(), {key: value}, output=folder, options=RESUME, status=2)
    assert f"--set: {key}" in run.stderr
    assert contents(folder) == before


def test_a_constant_may_change_unless_a_fixed_key_uses_it(squall):
    problem = {
        **blast(1),
        "constants": {"heat": 1.5, "ratio": "heat", "finish": 0.001},
        "fluid.gamma": "ratio",
        "time.end": "finish",
    }
    out = squall.run(problem).folder
    run = squall.run(problem, {"constants.heat": 1.6}, output=out, options=RESUME, status=2)
    assert "constants.heat" in run.stderr
    assert "fluid.gamma" in run.stderr
    same = {"constants.finish": 0.002, "mesh.lower": [0.0]}
    assert squall.run(problem, same, output=out, options=RESUME).summary["time"] == 0.002


def test_resume_does_not_replace_files_that_no_run_wrote(squall):
    (squall.folder / "history.csv").write_text("mine")
    squall.call("run", "sod", "--output", ".", "--resume", status=2)
    assert contents(squall.folder) == {"history.csv": b"mine"}


def test_without_a_checkpoint_another_flow_does_not_replace_the_snapshots(squall, folder):
    (folder / "checkpoint.h5").unlink()
    before = contents(folder)
    run = squall.run(blast(), {"fluid.gamma": 1.4}, output=folder, options=RESUME, status=2)
    assert "fluid.gamma" in run.stderr
    assert contents(folder) == before
    assert_same_results(squall.run(blast(), output=folder, options=RESUME), squall.run(blast()))


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-1000])


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[-1000] ^= 1
    path.write_bytes(data)


def make_newer(path):
    with h5py.File(path, "r+") as file:
        file.attrs["format_version"] = 2


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize(
    ("spoil", "cause"), [(cut_short, "truncated"), (flip_a_bit, "checksum"), (make_newer, "newer")]
)
def test_a_bad_checkpoint_is_refused_and_nothing_is_touched(squall, folder, spoil, cause, ranks):
    spoil(folder / "checkpoint.h5")
    before = contents(folder)
    run = squall.run(blast(), output=folder, options=RESUME, ranks=ranks, status=2)
    assert run.stderr.count("checkpoint.h5") == 1
    assert cause in run.stderr
    assert contents(folder) == before


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_full_disk_keeps_the_last_checkpoint(squall, ranks):
    settings = {"mesh.cells": [1024, 768], "refine.levels": 0, "output.snapshots": False}
    problem = {**corner_blast(2, 16, 0, 0.1, 1), **settings}
    out = squall.run(problem, {"time.max_steps": 1}, status=3).folder
    before = contents(out)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000_000, limits[1]))
    try:
        run = squall.run(
            problem, {"time.max_steps": 2}, output=out, options=RESUME, ranks=ranks, status=1
        )
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert run.stderr.count("checkpoint.h5: File too large") == 1
    assert contents(out).keys() == before.keys()
    assert contents(out)["checkpoint.h5"] == before["checkpoint.h5"]


def run_with_an_odd_rank(squall, odd_start, *arguments):
    """Two ranks, the second of which is started by the words `odd_start`."""
    rank = [str(squall.binary), "run", *arguments, "--device", squall.device, "--output", "out"]
    return subprocess.run(
        ["mpirun", "--timeout", "100", "-n", "1", *rank, ":", "-n", "1", *odd_start, *rank],
        cwd=squall.folder,
        env={**MPI_ENVIRONMENT, **os.environ},
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize(
    ("snapshots", "name"), [("false", "checkpoint.h5"), ("true", "snapshot_00000.hdf")]
)
def test_a_write_that_fails_on_one_rank_ends_all(squall, snapshots, name):
    """The root finds room for the file, as on a disk that fills up during the write."""
    settings = [
        "mesh.cells=[64,64,64]",
        "time={end=1,max_steps=0}",
        f"output.snapshots={snapshots}",
    ]
    limit = ["prlimit", "--fsize=6000000"]
    done = run_with_an_odd_rank(squall, limit, "uniform", *(f"--set={s}" for s in settings))
    assert done.returncode == 1
    assert done.stderr.count(f"cannot write out/{name}: Write failed; the disk") == 1
    assert contents(squall.folder / "out").keys() == {"history.csv", "problem.toml", "summary.json"}


def test_a_folder_that_one_rank_cannot_see_ends_all(squall):
    (squall.folder / "elsewhere").mkdir()
    done = run_with_an_odd_rank(squall, ["env", "--chdir=elsewhere"], "sod")
    assert done.returncode == 1
    assert "rank 1 does not see the folder" in done.stderr


def test_a_full_disk_leaves_no_half_row(squall):
    settings = {"output.history_steps": 1, "output.snapshots": False}
    out = squall.folder / "out"
    with started(squall, {**endless(), **settings}, out) as process:
        wait_for((out / "history.csv").exists, process)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (100_001, 100_001))
        _, stderr = process.communicate(timeout=120)
    assert process.returncode == 1
    assert "history.csv: File too large" in stderr
    steps = read_table(out / "history.csv")["step"]
    assert list(steps) == list(range(len(steps)))
    assert (out / "history.csv").read_text().endswith("\n")


def test_a_failed_run_keeps_its_last_good_checkpoint(squall):
    inflow = {"type": "inflow", "pressure": "t > 0.05 ? -1 : 1"}
    settings = {"boundary.x_lower": inflow, "output.checkpoint_steps": 10}
    failed = squall.run("sod", settings, status=1)
    steps = failed.summary["steps"] // 10 * 10
    assert steps > 0
    settings["time.max_steps"] = steps
    run = squall.run("sod", settings, output=failed.folder, options=RESUME, status=3)
    assert f"after {steps} steps" in run.stdout.split("\nresume")[1].splitlines()[0]
    assert_same_results(run, squall.run("sod", settings, status=3))


def test_fifty_kills_change_nothing(squall):
    problem = {**blast(1), "time.end": 0.2, "output.every": 0.005, "output.checkpoint_steps": 2}
    unbroken = squall.run(problem)
    whole = contents(unbroken.folder)
    chance = random.Random(4)
    out = squall.folder / "killed"
    lock, summary = out / ".squall.lock", out / "summary.json"
    partials = ["checkpoint.h5.partial", "snapshot_*.partial"]
    kills, kills_while_writing = 0, dict.fromkeys(partials, 0)
    while kills < 50 or min(kills_while_writing.values()) < 3:
        assert kills < 500
        lock.unlink(missing_ok=True)  # so that it tells when the next run has started
        with started(squall, problem, out) as process:
            wait_for(lock.exists, process)
            time.sleep(chance.uniform(0, 0.1))
            if chance.random() < 0.5:
                pattern = chance.choice(partials)
                wait_for(lambda pattern=pattern: any(out.glob(pattern)), process)
        assert process.returncode in (0, -signal.SIGKILL)
        kills += process.returncode != 0
        for pattern in partials:
            kills_while_writing[pattern] += any(out.glob(pattern))
        for path in out.glob("snapshot_*.hdf"):
            assert path.read_bytes() == whole[path.name]
        if summary.exists():
            assert_same_results(squall.run(problem, output=out, options=RESUME), unbroken)
            shutil.rmtree(out)
    assert_same_results(squall.run(problem, output=out, options=RESUME), unbroken)


def endless():
    return {**corner_blast(1, 64, 1, 0.1, 1e9), "output.history_steps": 20}


def mpirun_passes_on(number):
    command = ["mpirun", "-n", "1", "sh", "-c", "echo started; exec sleep 10"]
    environment = {**MPI_ENVIRONMENT, **os.environ}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(number)
        return process.wait() != 0


def assert_goes_on_unbroken(squall, problem, out, steps):
    limit = {"time.max_steps": steps}
    run = squall.run(problem, limit, output=out, options=RESUME, status=3)
    assert run.summary["resumes"] == 1
    assert_same_results(run, squall.run(problem, limit, status=3))


@pytest.mark.parametrize(
    ("number", "ranks", "to_one_rank"),
    [
        (signal.SIGINT, 1, False),
        (signal.SIGTERM, 1, False),
        (signal.SIGUSR1, 2, False),
        (signal.SIGTERM, 2, True),
    ],
)
def test_a_signal_leaves_a_checkpoint(squall, number, ranks, to_one_rank):
    if ranks > 1 and not to_one_rank and not mpirun_passes_on(number):
        pytest.skip("this mpirun keeps the signal to itself")
    out = squall.folder / "out"
    with started(squall, endless(), out, ranks) as process:
        wait_for((out / "snapshot.hdf.series").exists, process)
        target = process.pid
        if to_one_rank:
            target = int(Path(f"/proc/{target}/task/{target}/children").read_text().split()[-1])
        os.kill(target, number)
        _, stderr = process.communicate(timeout=120)
    assert process.returncode == 3
    assert number.name in stderr
    steps = json.loads((out / "summary.json").read_text())["steps"]
    assert_goes_on_unbroken(squall, endless(), out, steps + 5)


def test_the_queues_warning_during_the_set_up_stops_the_run_cleanly(squall):
    out = squall.folder / "out"
    out.mkdir()  # so that the lock is taken before the set-up
    with started(squall, corner_blast(2, 256, 3, 0.1, 1e9), out) as process:
        wait_for((out / ".squall.lock").exists, process)
        process.send_signal(signal.SIGUSR1)
        process.communicate(timeout=120)
    assert process.returncode == 3
    assert (out / "checkpoint.h5").exists()


def test_the_walltime_leaves_a_checkpoint(squall):
    run = squall.run(endless(), options=["--walltime", "00:00:01"], ranks=2, status=3)
    assert "--walltime" in run.stderr
    assert_goes_on_unbroken(squall, endless(), run.folder, run.summary["steps"] + 5)


@pytest.mark.parametrize("options", [["--walltime", "1:30"], ["--resume", "--overwrite"]])
def test_ambiguous_options_are_refused(squall, options):
    assert options[0] in squall.run("sod", options=options, status=2).stderr


def test_a_running_folder_is_locked_until_its_run_is_killed(squall):
    out = squall.folder / "out"
    problem = {**endless(), "output.checkpoint_minutes": 0.001}
    with started(squall, problem, out) as process:
        wait_for((out / "checkpoint.h5").exists, process)
        for options in ([], RESUME, ["--overwrite"]):
            assert "in use" in squall.run("sod", output=out, options=options, status=2).stderr
        assert process.poll() is None
    with h5py.File(out / "checkpoint.h5") as file:
        steps = json.loads(file["notes"][:].tobytes())["solver"]["steps"]
    limit = {"time.max_steps": steps + 1}
    assert squall.run(problem, limit, output=out, options=RESUME, status=3).summary["resumes"] == 1


@pytest.mark.parametrize("ranks", [1, 2])
def test_files_of_format_1_open_whole(squall, ranks):
    """The two files hold one state. They are never to be made again."""
    out = squall.folder / "out"
    out.mkdir()
    shutil.copy(FORMAT_1 / "checkpoint.h5", out)
    run = squall.run(FORMAT_1 / "problem.toml", output=out, options=RESUME, ranks=ranks)
    assert (run.summary["steps"], run.summary["cells_per_level"]) == (6, [256, 1024])
    assert run.summary["checksum"] == "c759eeaf8bf93c16"
    assert list(run.history["step"]) == [0, 2, 4, 6]
    assert run.history["time"][-1] == run.summary["time"] == 0.02451259396166766
    assert run.summary["wall_seconds"] > run.summary["step_seconds"] > 0.04  # the first part's
    assert run.history["mass"] == pytest.approx(4, rel=1e-14)
    squall.call("diff", FORMAT_1 / "snapshot.hdf", *run.snapshots, "--tolerance", 1e-12)
    longer = squall.run(
        FORMAT_1 / "problem.toml", {"time.max_steps": 8}, output=out, options=RESUME
    )
    assert longer.history["mass"] == pytest.approx([4] * 5, rel=1e-14)
