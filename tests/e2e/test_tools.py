"""The scripts that judge Squall must be able to say no."""

import math
import subprocess
import sys

import pytest

from validation.driver import ROOT
from validation.figures import Figure, near


def run_script(name, *options):
    command = [sys.executable, ROOT / "tools" / name, *options]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("figure", "met"),
    [
        (Figure("", 1, at_most=1), True),
        (Figure("", 1.1, at_most=1), False),
        (Figure("", 1.7, at_least=1.8), False),
        (Figure("", math.nan), False),
        (near("", 2.01, 2, 0.01), True),
        (near("", 1.97, 2, 0.01), False),
    ],
)
def test_a_figure_is_held_to_its_bar(figure, met):
    assert figure.met == met


def test_validate_prints_a_table(device):
    done = run_script("validate.py", "--device", device, "--only", "sod-2d")
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("| met |") == 2


def test_validate_fails_on_a_missed_bar(squall, tmp_path):
    """The stand-in runs Squall on too few cells."""
    coarse = tmp_path / "coarse"
    coarse.write_text(f'#!/bin/sh\nexec "{squall.binary}" "$@" --set "mesh.cells=[32,32]"\n')
    coarse.chmod(0o755)
    done = run_script("validate.py", "--device", "cpu", "--only", "sod-2d", "--binary", coarse)
    assert done.returncode == 1
    assert done.stdout.count("| at most 0.00214 | MISSED |") == 2


def test_a_misspelt_choice_of_checks_is_refused():
    done = run_script("benchmark.py", "--device", "cpu", "--only", "blst")
    assert done.returncode == 2
    assert "blst" in done.stderr
