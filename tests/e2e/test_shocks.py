import pytest

from validation.checks import shocks


@pytest.mark.parametrize("name", shocks.CHECKS)
def test_shocks(assert_bars_met, name):
    assert_bars_met(shocks.CHECKS[name])
