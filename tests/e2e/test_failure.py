"""A state that turns NaN or negative stops the run, which says where and when."""

import re

import numpy as np
import pytest

from validation.problems import cube, gas, refined

ONSET = 0.05
SPOILT = f"t > {ONSET} && abs(y - 0.75) < 0.05"


def spoilt_inflow(field, value, levels):
    """The inflow goes wrong after ONSET, on a short stretch of the upper side in x."""
    return {
        **cube(2, 64),
        **gas(1, [-2, 0], 1),
        **(refined("x > 0.8", levels) if levels else {}),
        "boundary.all": "outflow",
        "boundary.x_upper": {"type": "inflow", field: f"{SPOILT} ? {value} : 1"},
        "time.end": 0.2,
        "output.every": 0.04,
        "output.history_steps": 1,
    }


def stated(name, message):
    (number,) = re.findall(rf"\b{name} = ([-+.\de]*\d)", message)
    return float(number)


def assert_not_written_as_finished(run):
    assert run.summary["status"] == "failed"
    assert np.isfinite(list(run.history.values())).all()
    assert run.history["min_density"].min() > 0
    assert run.history["min_pressure"].min() > 0


@pytest.mark.parametrize(("levels", "ranks"), [(0, 1), (2, 1), (1, 3)])
@pytest.mark.parametrize(
    ("field", "value"), [("pressure", "sqrt(-t)"), ("pressure", "-1"), ("density", "-1")]
)
def test_bad_state_stops_the_run(squall, field, value, levels, ranks):
    run = squall.run(spoilt_inflow(field, value, levels), ranks=ranks, status=1)

    assert stated("x", run.stderr) == pytest.approx(1, abs=0.05)
    assert stated("y", run.stderr) == pytest.approx(0.75, abs=0.1)
    assert stated("t", run.stderr) == pytest.approx(ONSET, abs=0.01)

    assert run.summary["time"] < ONSET + 0.01
    assert_not_written_as_finished(run)


@pytest.mark.parametrize("ranks", [1, 3])
def test_heat_drained_inside_the_box_stops_the_run(squall, ranks):
    """The gas at x = 0.8 has a heat of 0.25 to lose."""
    sink = "-1e6*exp(-((x - 0.8)/0.05)^2)"
    run = squall.run("sod", {"source.energy": sink, "time.end": 1e-6}, ranks=ranks, status=1)

    assert stated("x", run.stderr) == pytest.approx(0.8, abs=0.01)
    assert stated("t", run.stderr) == pytest.approx(0.25e-6, rel=0.01)
    assert_not_written_as_finished(run)
