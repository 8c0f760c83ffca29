import pytest

from validation.checks import reproducibility


@pytest.mark.parametrize("name", reproducibility.CHECKS)
def test_reproducibility(assert_bars_met, name):
    assert_bars_met(reproducibility.CHECKS[name])


@pytest.mark.parametrize("name", reproducibility.GPU_CHECKS)
def test_devices_agree(assert_bars_met, device, name):
    if device != "gpu":
        pytest.skip("runs with the GPU's tests")
    assert_bars_met(reproducibility.GPU_CHECKS[name])


def test_checksum_notices_a_tiny_change_in_one_cell(squall):
    def checksum(change):
        density = f"x < 0.5 ? 1 + (x < 1/256)*{change} : 0.125"
        return squall.run("sod", {"initial.density": density, "time.end": 0.01}).summary["checksum"]

    assert checksum(0) != checksum(1e-14)
