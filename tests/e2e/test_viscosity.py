import pytest

from validation.checks import viscosity


@pytest.mark.parametrize("name", viscosity.CHECKS)
def test_viscosity(assert_bars_met, name):
    assert_bars_met(viscosity.CHECKS[name])
