import pytest

from validation.checks import boundaries


@pytest.mark.parametrize("name", boundaries.CHECKS)
def test_boundaries(assert_bars_met, name):
    assert_bars_met(boundaries.CHECKS[name])
