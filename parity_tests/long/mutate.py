"""Measure how many small changes to the mirrors and the .m files the tests notice: `make mutate`.

Each mutant is written into a copy of the project, and that function's tests run on it. One that
survives counts against the score unless equivalent.toml says why it changes nothing.
"""

import argparse
import multiprocessing
import os
import queue
import random
import shutil
import signal
import sys
import tempfile
import time
import tomllib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from parity_tests.long.mutants import mutants

ROOT = Path(__file__).parent.parent.parent
GOAL = 0.95
EQUIVALENT = tomllib.loads(Path(__file__).with_name("equivalent.toml").read_text())
MORE_TESTS = {
    "svmTrain": ["svm", "compat/test_data.py"],
    "gaussianKernel": ["svm/test_kernel_calls.py"],
    **{name: ["compat/test_data.py"] for name in ("processEmail", "emailFeatures", "svmPredict")},
    "ex6_spam": ["pipelines/test_ex6_spam.py"],
    "postings": ["pipelines/test_bayes_pipelines.py"],
    "threshold_sweep": ["pipelines/test_bayes_pipelines.py"],
}
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["pytest", "hypothesis", "numba", "scipy.io", "scipy.sparse"])


def run_pytest(copy, name):
    os.setpgid(0, 0)
    os.chdir(copy)
    os.environ["PYTHONPATH"] = str(copy)
    for stream in (1, 2):
        os.dup2(os.open(copy / "log", os.O_WRONLY | os.O_CREAT | os.O_APPEND), stream)
    # This module has imported the real project, and the tests must get the copy.
    for module in [m for m in sys.modules if m.partition(".")[0] in ("pyport", "parity_tests")]:
        del sys.modules[module]
    sys.path.insert(0, str(copy))
    tests = (Path("parity_tests", t) for t in [f"test_{name}.py", *MORE_TESTS.get(name, [])])
    options = ["-xq", "--failed-first", "--tb=no", "--hypothesis-profile=unshrunk"]
    sys.exit(pytest.main([*options, *(str(test) for test in tests if test.exists())]))


def passes(copy, file, seconds=None):
    process = PROCESSES.Process(target=run_pytest, args=(copy, Path(file).stem))
    process.start()
    process.join(seconds)
    if process.is_alive():
        os.killpg(process.pid, signal.SIGKILL)  # With what its tests started. Its Octave follows.
    process.join()
    return process.exitcode == 0


def survivors(copies, file, chosen):
    copy = copies.get()
    started = time.monotonic()
    if not passes(copy, file):
        sys.exit(f"The tests of {file} fail with no mutant:\n{(copy / 'log').read_text()[-2000:]}")
    endless = 2 * (time.monotonic() - started) + 10
    alive = []
    for mutant in chosen:
        rewrite(copy / file, mutant.text)
        if passes(copy, file, endless):
            alive.append(mutant)
            if mutant.change not in EQUIVALENT.get(file, {}):
                print(f"  survived: {file}:{mutant.line}  {mutant.change}", flush=True)
    rewrite(copy / file, (ROOT / file).read_text())
    copies.put(copy)
    print(f"{file}: {len(chosen) - len(alive)} of {len(chosen)} killed", flush=True)
    return alive


def rewrite(path, text):
    path.write_text(text)
    # Python would take the old bytecode for a file of the same size and second.
    for stale in path.parent.glob(f"__pycache__/{path.stem}.*.pyc"):
        stale.unlink()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", help="only these functions or scripts")
    parser.add_argument("--sample", type=int, default=400, help="mutants to draw")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--match", default="", help="only mutants whose line has this text")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()

    names = options.names or sorted(path.stem for path in ROOT.glob("octave_ref/*.m"))
    files = [file for name in names for file in (f"octave_ref/{name}.m", f"pyport/{name}.py")]
    every = [m for file in files if (ROOT / file).exists() for m in mutants(ROOT, file)]
    every = [mutant for mutant in every if options.match in mutant.change]
    if not every:
        parser.error("there is no such mutant")
    drawn = random.Random(options.seed).sample(every, min(options.sample, len(every)))
    sizes = Counter(mutant.file for mutant in drawn)

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        copies = queue.Queue()
        for job in range(options.jobs):
            ignored = shutil.ignore_patterns(".*", "build")
            copies.put(shutil.copytree(ROOT, Path(scratch, str(job)), ignore=ignored))
        jobs = [
            pool.submit(survivors, copies, file, [m for m in drawn if m.file == file])
            for file, _ in sizes.most_common()
        ]
        alive = [mutant for job in jobs for mutant in job.result()]

    equivalent = sum(mutant.change in EQUIVALENT.get(mutant.file, {}) for mutant in alive)
    killed = len(drawn) - len(alive)
    score = killed / max(len(drawn) - equivalent, 1)
    print(
        f"{len(drawn)} of {len(every)} mutants run: {killed} killed, {equivalent} equivalent,"
        f" {len(alive) - equivalent} survived. Score {score:.1%}."
    )
    return score < GOAL


if __name__ == "__main__":
    sys.exit(main())
