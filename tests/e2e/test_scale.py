"""Scaling studies, the tiling that they rest on, and the doctor."""

import json
import os
import re
import subprocess
from xml.etree import ElementTree

import pytest

import scaling
from validation.driver import MPI_ENVIRONMENT

BUBBLE = """
[constants]
bump = "r < 0.2"
[mesh]
cells = [64, 64]
lower = [-0.5, -0.5]
upper = [0.5, 0.5]
[refine]
levels = 1
on = ["pressure"]
region = [{ inside = "abs(x - 0.3) < 0.01 && abs(y + 0.3) < 0.01" }]
[initial]
density = "1 + bump + x/4"
pressure = 1
deposit = [{ energy = 0.1, center = [0.125, 0], radius = 0.05 }]
[boundary]
all = "periodic"
[time]
end = 1
max_steps = 4
"""
ODD_NAME = "a <b> & 'c' $(touch trap) `touch trap`"


@pytest.fixture
def scale(squall, tmp_path):
    def call(arguments, *more, problem="bubble.toml", status=0):
        (tmp_path / problem).write_text(BUBBLE)
        words = [problem, "--device", squall.device, *arguments.split(), *more]
        return squall.call("scale", *words, status=status)

    return call


@pytest.fixture
def submit(tmp_path):
    """Runs a job script from another folder, with an srun that passes the job on to mpirun."""
    srun = tmp_path / "bin" / "srun"
    srun.parent.mkdir()
    srun.write_text('#!/bin/sh\n[ "$SITE $1" = "ready --cpus-per-task=1" ] && shift && mpirun "$@"')
    srun.chmod(0o755)
    environment = {**MPI_ENVIRONMENT, **os.environ, "PATH": f"{srun.parent}:{os.environ['PATH']}"}
    return lambda job: subprocess.run(["bash", job], cwd=srun.parent, env=environment)


def figures(folder):
    return json.loads((folder / "scaling.json").read_text())


def test_every_tile_holds_the_same_flow(squall):
    one = squall.run(BUBBLE, status=3)
    six = squall.run(BUBBLE, {"mesh.tiles": [3, 2]}, status=3)
    assert six.summary["cells_per_level"] == [6 * n for n in one.summary["cells_per_level"]]
    for column in ("mass", "energy", "kinetic_energy"):
        assert six.history[column] == pytest.approx(6 * one.history[column], rel=1e-12)


@pytest.mark.parametrize(
    ("tiles", "cause"),
    [
        ([2], "a list of 2"),
        ([0, 1], "tiles"),
        ([2**30, 1], "cells along x"),
        ([40, 40], "over 1000 deposits"),
    ],
)
def test_bad_tiles_are_refused(squall, tiles, cause):
    assert cause in squall.run(BUBBLE, {"mesh.tiles": tiles}, status=2).stderr


def test_a_strong_study_reports_its_runs(scale, tmp_path):
    done = scale("--strong --ranks 2,1")
    folder = tmp_path / "output" / "bubble-strong"
    one, two = figures(folder)["runs"]
    assert (one["ranks"], two["ranks"], one["efficiency"]) == (1, 2, 1)
    assert two["checksum"] == one["checksum"]
    assert two["speedup"] == pytest.approx(one["step_seconds"] / two["step_seconds"])
    assert two["efficiency"] == pytest.approx(two["speedup"] / 2)
    assert one["bytes_sent"] == 0 < two["bytes_sent"]
    assert one["imbalance_per_level"] == [1, 1]
    assert all(1 <= ratio <= 2 for ratio in two["imbalance_per_level"])
    assert (folder / "scaling.md").read_text() in done.stdout
    assert not [*folder.rglob("*.hdf"), *folder.rglob("*.h5")]

    before = figures(folder)
    assert "--overwrite" in scale("--strong --ranks 1", status=2).stderr
    assert figures(folder) == before
    scale("--strong --ranks 1 --overwrite")
    assert len(figures(folder)["runs"]) == 1


def test_a_weak_study_gives_each_rank_the_same_work(scale, tmp_path):
    scale("--weak --ranks 1,2 --output study")
    one, two = figures(tmp_path / "study")["runs"]
    assert two["cells"] == 2 * one["cells"]
    assert two["imbalance_per_level"] == [1, 1]


def test_the_summary_counts_uneven_ranks_and_their_halos(squall):
    """Three patches in a ring: two layers of three doubles cross two faces in both directions."""
    tube = {"mesh.cells": [48], "refine.levels": 0, "boundary": {"all": "periodic"}}
    short, long = (
        squall.run("sod", {**tube, "time": {"max_steps": steps}}, ranks=2).summary
        for steps in (2, 3)
    )
    assert long["imbalance_per_level"] == [pytest.approx(2 / 1.5)]
    assert long["bytes_sent"] - short["bytes_sent"] == 2 * 3 * 8 * 2 * 2
    assert long["messages_sent"] - short["messages_sent"] == 2
    for name, mean in long["phases"].items():
        assert long["phases_min"][name] <= mean <= long["phases_max"][name]


def test_jobs_run_later_and_names_stay_text(squall, scale, submit, tmp_path):
    header = "\ufeff#!/bin/bash -l\r\n#SBATCH --nodes=9\r\n\r\nexport SITE=ready"
    (tmp_path / "site").write_bytes(header.encode())
    options = "--weak --ranks 1,2,5 --slurm --header site --ranks-per-node 2 --output"
    scale(options, ODD_NAME, problem=f"{ODD_NAME}.toml")
    folder = tmp_path / ODD_NAME
    assert (folder / "ranks-5.sh").read_text().splitlines()[:8] == [
        "#!/bin/bash -l",
        "#SBATCH --nodes=9",
        "",
        "#SBATCH --nodes=3",
        "#SBATCH --ntasks=5",
        "#SBATCH --ntasks-per-node=2",
        "#SBATCH --cpus-per-task=1",
        "export SITE=ready",
    ]
    assert squall.call("scale", "--collect", folder, status=3).stderr.count("is missing") == 3

    submit(folder / "ranks-1.sh")
    (folder / "ranks-1" / "summary.json").unlink()  # as if the job had been preempted
    submit(folder / "ranks-1.sh")
    submit(folder / "ranks-2.sh")
    assert "ranks-5 is missing" in squall.call("scale", "--collect", folder, status=3).stdout
    assert [run["ranks"] for run in figures(folder)["runs"]] == [1, 2]
    assert [run["ranks"] for run in figures(folder)["missing"]] == [5]
    assert ODD_NAME in "".join(ElementTree.parse(folder / "scaling.svg").getroot().itertext())
    assert not list(tmp_path.rglob("trap"))

    (folder / "ranks-2" / "summary.json").write_text('{"status": "fin')
    assert "--overwrite" in squall.call("scale", "--collect", folder, status=2).stderr
    assert "damaged" in squall.call("scale", "--collect", folder, "--overwrite", status=3).stdout


def test_a_failed_run_ends_the_study(scale):
    done = scale("--strong --ranks 1,2 --launcher false", status=1)
    assert done.stdout.count("false -n") == 1
    assert "ranks-1 is missing" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--ranks 1", "--strong or --weak"),
        ("--ranks 1 --strong --weak", "--strong or --weak"),
        ("--strong", "--ranks"),
        ("--strong --ranks 0", "--ranks"),
        ("--strong --ranks 1,two", "--ranks"),
        ("--strong --ranks 2,2", "twice"),
        ("--strong --ranks 1 --set mesh.cels=1", "cels"),
        ("--weak --ranks 1 --set mesh.tiles=[2,2]", "--weak sets"),
        ("--weak --ranks 1,4096", "deposits"),
        ("--strong --ranks 1 --slurm", "--ranks-per-node"),
        ("--strong --ranks 1 --slurm --ranks-per-node 1 --header nowhere", "nowhere"),
        ("--collect study", "--collect"),
    ],
)
def test_a_bad_study_writes_nothing(scale, tmp_path, arguments, cause):
    assert cause in scale(arguments, status=2).stderr
    assert not (tmp_path / "output").exists()


def test_the_doctor_describes_each_rank_and_times_halos(squall):
    text = squall.call("doctor", "--device", squall.device, ranks=2).stdout
    assert re.findall(r"^rank (\d) .*cores \d", text, re.MULTILINE) == ["0", "1"]
    assert text.count("CUDA-aware") == 1
    assert float(re.search(r"^halos +(\S+) GB/s", text, re.MULTILINE)[1]) > 0


def test_the_doctor_notices_too_many_threads(squall):
    cores = len(os.sched_getaffinity(0))
    assert "oversubscribed" not in squall.call("doctor", threads=cores).stdout
    assert f"{cores + 1} threads share {cores}" in squall.call("doctor", threads=cores + 1).stdout


def test_a_misspelt_route_is_refused(squall, monkeypatch):
    monkeypatch.setenv("SQUALL_MPI_BUFFERS", "hots")
    assert "SQUALL_MPI_BUFFERS" in squall.run(BUBBLE, status=2).stderr


def test_the_projection_hides_only_what_the_interior_covers():
    """The messages take a second, as does the step, of which an eighth is interior."""
    tile = scaling.Tile(edge=64, seconds=1, bytes_sent=1e6)
    assert scaling.efficiency(tile, 8, 1e6, overlap=False) == pytest.approx(1 / 2, rel=1e-3)
    assert scaling.efficiency(tile, 8, 1e6, overlap=True) == pytest.approx(8 / 15, rel=1e-3)
