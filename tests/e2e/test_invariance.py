import pytest

from validation.checks import invariance


@pytest.mark.parametrize("name", invariance.CHECKS)
def test_invariance(assert_bars_met, name):
    assert_bars_met(invariance.CHECKS[name])


@pytest.mark.parametrize("name", invariance.GPU_CHECKS)
def test_devices_agree(assert_bars_met, device, name):
    if device != "gpu":
        pytest.skip("runs with the GPU's tests")
    assert_bars_met(invariance.GPU_CHECKS[name])
