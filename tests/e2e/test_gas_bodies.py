import pytest

from validation.checks import gas_bodies, gas_body_flows

CHECKS = gas_bodies.CHECKS | gas_body_flows.CHECKS


@pytest.mark.parametrize("name", CHECKS)
def test_gas_bodies(assert_bars_met, name):
    assert_bars_met(CHECKS[name])


def test_self_gravity_is_refused(squall):
    run = squall.run("wedge", {"fluid.self_gravity": 1}, status=2)
    assert "fluid.self_gravity" in run.stderr
    assert "bodies" in run.stderr
