import pytest

from validation.checks import schemes


@pytest.mark.parametrize("name", schemes.CHECKS)
def test_schemes(assert_bars_met, name):
    assert_bars_met(schemes.CHECKS[name])
