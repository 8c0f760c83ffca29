import pytest

from validation.checks import scalars


@pytest.mark.parametrize("name", scalars.CHECKS)
def test_scalars(assert_bars_met, name):
    assert_bars_met(scalars.CHECKS[name])
