import pytest

from validation.checks import sources


@pytest.mark.parametrize("name", sources.CHECKS)
def test_sources(assert_bars_met, name):
    assert_bars_met(sources.CHECKS[name])
