import pytest

from validation.checks import accuracy


@pytest.mark.parametrize("name", accuracy.CHECKS)
def test_accuracy(assert_bars_met, name):
    assert_bars_met(accuracy.CHECKS[name])
