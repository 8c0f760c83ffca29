import pytest

from validation.checks import single_precision


@pytest.mark.parametrize("name", single_precision.CHECKS)
def test_single_precision(assert_bars_met, name):
    assert_bars_met(single_precision.CHECKS[name])
