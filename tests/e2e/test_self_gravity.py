import pytest

from validation.checks import self_gravity
from validation.problems import cube, gas

CLOUD = {
    **cube(2, 16, -1, 1),
    **gas("1 + exp(-9*r^2)", [0, 0], 1),
    "fluid.self_gravity": 1,
    "boundary.all": "outflow",
    "time.end": 0.05,
}


@pytest.mark.parametrize("name", self_gravity.CHECKS)
def test_self_gravity(assert_bars_met, name):
    assert_bars_met(self_gravity.CHECKS[name])


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (
            {"boundary.y": "periodic"},
            ["fluid.self_gravity", "x_lower is open", "y, which is periodic"],
        ),
        ({"boundary.x": "wall"}, ["fluid.self_gravity", "y_lower is open", "two solid sides"]),
        (
            {"boundary.y_upper": [{"where": "x < 0", "type": "slip"}, {"type": "outflow"}]},
            ["fluid.self_gravity", "y_upper is solid only in part"],
        ),
        ({"initial.scalars.potential": 0}, ["initial.scalars.potential", "pick another"]),
        ({"output.integrals.potential_energy": 1}, ["potential_energy", "pick another"]),
        ({"source.energy": "potential"}, ["source.energy", "potential"]),
    ],
)
def test_what_has_no_meaning_is_refused(squall, settings, words):
    message = squall.run({**CLOUD, **settings}, status=2).stderr
    assert [word for word in words if word not in message] == []


def test_integrals_may_name_the_potential(squall):
    history = squall.run({**CLOUD, "output.integrals.binding": "density*potential/2"}).history
    assert history["binding"] == pytest.approx(history["potential_energy"], rel=1e-13)
    assert history["binding"][0] != 0


def test_a_constant_named_potential_keeps_its_meaning(squall):
    settings = {"constants.potential": 3, "output.integrals.own": "potential"}
    assert squall.run({**CLOUD, **settings}).history["own"][-1] == 12


def test_the_names_are_free_without_self_gravity(squall):
    settings = {
        "fluid.self_gravity": 0,
        "initial.scalars.potential": 0.5,
        "output.integrals.potential_energy": "potential",
    }
    assert squall.run({**CLOUD, **settings}).history["potential_energy"][-1] == pytest.approx(2)
