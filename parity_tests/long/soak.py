"""10,000 mixed calls under four xdist workers, while Octave is killed at random: `make soak`.

Every answer depends on a number that is new for each call, and on a file that is edited between
calls, so a stale or crossed answer cannot be right by chance.
"""

import os
import random
import signal
import threading
from collections import Counter
from contextlib import suppress

import numpy as np
import psutil
import pytest

from pyport.parity import OctaveError, OctaveFault

PARTS, CALLS = 40, 250
SOURCE = """function [y, r] = f(x)
if x < 0, error('soak:negative', '%d', x); end
printf('debug> %d', x);
y = x + {offset}; r = rand();
end
"""


def kill_soon(pid, delay):
    process = psutil.Process(pid)  # Unlike a bare id, this cannot come to mean another process.

    def kill():
        with suppress(psutil.NoSuchProcess):
            process.send_signal(signal.SIGKILL)

    timer = threading.Timer(delay, kill)
    timer.start()
    return timer


def one_call(octave, kind, token, offset):
    """Make a call, and return whether it gave the right answer; False means a reported fault."""
    if kind == "value":
        assert octave.call("f", token) == token + offset
    elif kind == "text":
        text = f"{token} é '); \0 {os.getpid()}"
        assert octave.call("deal", text) == text
    elif kind == "error":
        with pytest.raises(OctaveError, match=f"^-{token}$"):
            octave.call("f", -token)
    elif kind == "batch":
        tokens = range(token, token + 20)
        assert octave.call_many("f", [(k,) for k in tokens]) == [k + offset for k in tokens]
    else:
        shift, verdict = (0, "identical") if kind == "right" else (1, "differs")
        port = lambda x: (x + offset + shift, np.random.rand())  # noqa: E731
        report = octave.compare(port, token, name="f", seed=token)
        assert report.verdict in (verdict, "not compared")
        return report.verdict == verdict
    return True


@pytest.mark.parametrize("part", range(PARTS))
def test_no_wrong_or_stale_answer(octave, tmp_path, part, record_property):
    chance, counts, timers = random.Random(part), Counter(), []
    for k in range(CALLS):
        if k % 25 == 0:
            offset = chance.randrange(1000, 9999)
            (tmp_path / "f.m").write_text(SOURCE.format(offset=offset))
        view = octave.using(tmp_path)
        if k % 100 == 50:
            timers.append(kill_soon(view.pid, chance.uniform(0, 0.05)))
        kind = chance.choice(["value", "text", "error", "batch", "right", "wrong"])
        try:
            answered = one_call(view, kind, 1 + part * CALLS + k, offset)
        except OctaveFault:
            answered = False
        counts["right answers" if answered else "reported faults"] += 1
    for timer in timers:
        timer.join()
    assert counts["reported faults"] <= len(timers)
    for name, count in (counts + Counter(kills=len(timers))).items():
        record_property(name, count)
