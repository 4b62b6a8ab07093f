"""Input past a limit is refused before it is given memory: here there is only 400 MB to spare."""

import os
import struct
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

UNDER_A_CAP = """
import resource, sys, psutil, scipy.sparse, pyport
cap = psutil.Process().memory_info().vms + 400 * 2**20
resource.setrlimit(resource.RLIMIT_AS, (cap, resource.getrlimit(resource.RLIMIT_AS)[1]))
for call in sys.argv[1:]:
    try:
        eval(call)
    except Exception as error:
        print(type(error).__name__, repr(str(error)))
"""
REFUSALS = {
    "pyport.readFile('huge')": "limit of 64 MB",
    "pyport.readFile('/dev/zero')": "limit of 64 MB",
    "pyport.processEmail('x' * (2**26 + 1))": "limit of 64 MB",
    "pyport.load('huge')": "limit of 1,024 MB",
    "pyport.train('.')": "1000000000000, above the limit",
    "pyport.load('v4.mat')": "cannot load",
    "pyport.load('text.mat')": "cannot load",
    "pyport.load('deep.mat')": "deeper than the limit of 100",
    "pyport.trainNB0(scipy.sparse.csr_array((2, 10**12)), [0, 1])": "10,000,000",
    "pyport.svmTrain(scipy.sparse.csr_array((2, 10**12)), [0, 1], 1, max)": "2,147,483,648 values",
}


def test_refusals_under_a_memory_cap(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(2 * 2**30)
    (tmp_path / "train-features.txt").write_text(f"1 {10**12} 1\n")
    (tmp_path / "train-labels.txt").write_text("1\n")
    (tmp_path / "v4.mat").write_bytes(struct.pack("<5i", 0, 10**6, 10**6, 0, 2) + b"x\0")
    sized = "# name: x\n# type: {0}\n# rows: {1}\n# columns: {1}\n"
    (tmp_path / "text.mat").write_text(sized.format("cell", 10**6))
    (tmp_path / "deep.mat").write_text(sized.format("cell", 1) * 10_000)
    printed = subprocess.check_output(
        [sys.executable, "-c", UNDER_A_CAP, *REFUSALS],
        cwd=tmp_path,
        env=os.environ | {"PYPORT_DATA": ""},
        text=True,
    )
    for line, (call, cause) in zip(printed.splitlines(), REFUSALS.items(), strict=True):
        assert line.startswith("ValueError"), (call, line)
        assert cause in line, (call, line)
