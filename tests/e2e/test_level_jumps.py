import pytest

from validation.checks import level_jumps


@pytest.mark.parametrize("name", level_jumps.CHECKS)
def test_level_jumps(assert_bars_met, name):
    assert_bars_met(level_jumps.CHECKS[name])
