import pytest


@pytest.fixture(scope="session")
def bridge(octave):
    """The suite's Octave, for workbenches."""
    return octave._bridge
