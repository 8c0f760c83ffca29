"""Runs that end when the flow has settled, and one file under both kinds of method."""

from pathlib import Path

import pytest

SMALL = {"mesh.cells": [32, 32], "constants.reynolds": 20, "output.history_steps": 1}
FOLDER = Path("out")


def cavity(squall, settings, **options):
    return squall.run("cavity", SMALL | settings, **options)


def resume(squall, settings, **options):
    return cavity(squall, settings, output=FOLDER, options=["--resume"], **options)


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_a_run_stops_at_the_first_step_that_is_steady(squall):
    run = cavity(squall, {"time.steady": 1e-3})
    residual = run.history["residual"]
    assert run.summary["status"] == "converged"
    assert run.summary["residual"] == residual[-1] <= 1e-3 < residual[1:-1].min()
    assert residual[1:].max() == 1
    assert "converged" in run.stdout
    assert f"{residual[-1]:.2e}" in run.stdout


def test_other_limits_may_come_first(squall):
    assert cavity(squall, {"time.end": 0.1}).summary["status"] == "finished"
    stopped = cavity(squall, {"time.max_steps": 5}, status=3)
    assert "before time.steady" in stopped.stderr


def test_a_fluid_that_nothing_moves_is_steady_at_once(squall):
    run = cavity(squall, {"boundary.y_upper": "wall", "time.max_steps": 3})
    assert run.summary["status"] == "converged"


def test_a_flow_that_has_yet_to_start_is_not_steady(squall):
    lid = {"type": "wall", "velocity": ["t > 0.1", 0]}
    run = cavity(squall, {"boundary.y_upper": lid, "time.max_dt": 0.02})
    assert run.history["kinetic_energy"][-1] > 0.01


@pytest.mark.parametrize("snapshots", [True, False])
def test_resuming_a_converged_run_changes_nothing(squall, snapshots):
    settings = {"time.steady": 1e-3, "output.snapshots": snapshots}
    before = contents(resume(squall, settings).folder)
    for change in ({}, {"time.steady": 1e-2}, {"time.end": 1000}):
        assert contents(resume(squall, settings | change).folder) == before
    refused = resume(squall, settings | {"refine.levels": 1}, status=2)
    assert "time.steady" in refused.stderr
    assert contents(refused.folder) == before


def test_a_tighter_limit_goes_on_as_one_run_would(squall):
    resume(squall, {"time.max_steps": 9}, status=3)
    resume(squall, {"time.steady": 1e-2}, ranks=2)
    resumed, whole = resume(squall, {}), cavity(squall, {})
    assert resumed.summary["resumes"] == 2
    assert resumed.summary["checksum"] == whole.summary["checksum"]
    assert contents(resumed.folder)["history.csv"] == contents(whole.folder)["history.csv"]


def test_a_converged_run_can_go_on_with_more_levels(squall):
    resume(squall, {"time.steady": 1e-3})
    finer = resume(squall, {"refine.levels": 1})
    assert finer.summary["status"] == "converged"
    assert finer.summary["cells"] > 32**2


def test_the_problem_as_run_repeats_the_run_without_notes(squall):
    run = cavity(squall, {"time.steady": 1e-2})
    again = squall.run(run.folder / "problem.toml")
    assert "unused" not in run.stdout + again.stdout
    assert again.summary["checksum"] == run.summary["checksum"]


def test_a_slow_gas_flows_as_the_incompressible_fluid_does(squall):
    shared = {
        "initial.density": 2,
        "initial.pressure": 200,
        "time.end": 0.5,
        "solver.riemann": "roe",
    }
    fluid = cavity(squall, shared)
    gas = cavity(squall, shared | {"solver.method": "muscl-hancock"})
    assert "solver.riemann" in fluid.stdout
    assert "time.steady" in gas.stdout
    assert gas.history["kinetic_energy"][-1] == pytest.approx(
        fluid.history["kinetic_energy"][-1], rel=0.03
    )
