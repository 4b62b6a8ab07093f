"""The wheel holds all that the commands need, and runs away from the checkout."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.mark.slow
def test_the_wheel_works_by_itself(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    installed = {path.name for path in site.iterdir() if path.suffix != ".dist-info"}
    assert installed == {"pyport", "pytest_pyport.py"}

    environment = {name: value for name, value in os.environ.items() if name != "PYPORT_DATA"}
    printed = subprocess.check_output(
        [sys.executable, "-m", "pyport", "call", "processEmail('Save money today')"],
        cwd=tmp_path,
        env=environment | {"PYTHONPATH": str(site)},
        text=True,
    )
    assert printed.startswith("processEmail is identical   (site/pyport/octave_ref/processEmail.m")
    assert "vs  site/pyport/processEmail.py" in printed
