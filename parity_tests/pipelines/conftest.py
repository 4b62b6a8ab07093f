"""Data folders on which Octave runs every pipeline in a second or two."""

import shutil
import signal
import sys

import pytest
from scipy.io import savemat

import pyport
from pyport.cli import main


def write_small_data(folder, data_dir):
    folder.mkdir(exist_ok=True)
    for file in data_dir.glob("*.txt"):
        shutil.copyfile(file, folder / file.name)
    train = pyport.load("spamTrain.mat", folder=data_dir)
    test = pyport.load("spamTest.mat", folder=data_dir)
    savemat(folder / "spamTrain.mat", {name: train[name][:80] for name in ("X", "y")})
    savemat(folder / "spamTest.mat", {name: test[name][:31] for name in ("Xtest", "ytest")})
    # The original processEmail.m takes a second for every hundred words.
    (folder / "emailSample1.txt").write_text("Thanks for the report, see you at 10.")
    (folder / "spamSample1.txt").write_text("Click here for FREE money: $500 guaranteed!")
    return folder


@pytest.fixture(scope="session")
def small_data(tmp_path_factory, data_dir):
    return write_small_data(tmp_path_factory.mktemp("small"), data_dir)


@pytest.fixture
def own_data(tmp_path, data_dir):
    """The same, for a test to change."""
    return write_small_data(tmp_path / "data", data_dir)


@pytest.fixture
def command(monkeypatch, capsys):
    """Run `pyport` in this process, and return its exit status, output and errors."""

    def run(*args):
        monkeypatch.setattr(sys, "argv", ["pyport", *map(str, args)])
        handler = signal.getsignal(signal.SIGTERM)
        with pytest.raises(SystemExit) as ended:
            main()
        signal.signal(signal.SIGTERM, handler)
        return ended.value.code, *capsys.readouterr()

    return run
