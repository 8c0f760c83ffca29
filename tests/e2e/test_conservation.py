import pytest

from validation.checks import conservation


@pytest.mark.parametrize("name", conservation.CHECKS)
def test_conservation(assert_bars_met, name):
    assert_bars_met(conservation.CHECKS[name])
