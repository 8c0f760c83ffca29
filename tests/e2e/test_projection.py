import pytest

from validation.checks.projection import bodies, cavity, invariants, starts, vortices, walls

CHECKS = cavity.CHECKS | vortices.CHECKS | walls.CHECKS | invariants.CHECKS | bodies.CHECKS
CHECKS |= starts.CHECKS


@pytest.mark.parametrize("name", CHECKS)
def test_projection(assert_bars_met, name):
    assert_bars_met(CHECKS[name])


@pytest.mark.parametrize("name", invariants.GPU_CHECKS)
def test_devices_agree(assert_bars_met, device, name):
    if device != "gpu":
        pytest.skip("runs with the GPU's tests")
    assert_bars_met(invariants.GPU_CHECKS[name])
