import pytest

from validation.checks import robustness


@pytest.mark.parametrize("name", robustness.CHECKS)
def test_robustness(assert_bars_met, name):
    assert_bars_met(robustness.CHECKS[name])
