"""The causes that the lessons and exercises rely on are offered only when the numbers fit."""

import numpy as np
import pytest

from pyport.parity import Handle

TRIPLETS = np.array([[1.0, 1, 2], [2, 2, 1], [1, 1, 5]])
WORDS = ["b", "c", "a"]
MARK = "@(k) double((1:9) == k(1) | (1:9) == k(2))"
A, B = np.array([[1.0, 2]]), np.array([[3.0], [5]])


def draw(count):
    return np.random.rand(count)[0]


@pytest.mark.parametrize(
    ("octave_code", "args", "port", "kind"),
    [
        ("@(a, b) a * b", (A, B), lambda a, b: a * b.T, "matrix-product"),
        ("@(a, b) a * b", (A, B), lambda a, b: a * b, "broadcast"),
        ("@(a, b) a * b", (A, B), lambda a, b: (a * b).sum(), "broadcast"),
        ("@(a, b) a * b", (A, B), lambda a, b: a @ b.T, "shapes"),
        ("@(a, b) a * b", (A, B), lambda a, b: a + b, None),
        ("@(a, b) a * b + 2", (A, B), lambda a, b: a * b, None),
        ("@(M) accumarray(M(:, 1:2), M(:, 3))", (TRIPLETS,), lambda M: [[5, 0], [0, 1]], "repeats"),
        ("@(M) accumarray(M(:, 1:2), M(:, 3))", (TRIPLETS,), lambda M: [[4, 0], [0, 1]], None),
        ("@(w) unique(w)", (WORDS,), list, "order"),
        ("@(w) double(strcmp(unique(w), 'b'))", (WORDS,), lambda w: [1, 0, 0], "order"),
        ("@(w) double(strcmp(unique(w), 'b'))", (WORDS,), lambda w: [0, 0, 1], None),
        ("@(s) s", ("a\r\nb",), lambda s: "a\nb", "line-ends"),
        ("@(s) s", ("a\r\nb",), lambda s: "ab", None),
        (MARK, ([2, 5],), lambda k: np.isin(range(9), k) * 1, "off-by-one"),
        (MARK, ([2, 5],), lambda k: np.isin(range(9), [2, 7]) * 1, None),
        ("@(x) 7 * x", ([1, 2, 4],), lambda x: [28] * 3, "late-binding"),
        ("@(x) 7 * x", ([1, 2, 4],), lambda x: [14] * 3, None),
        ("@(x) x", (2.0,), lambda x: np.zeros(0)[1], "growth"),
        ("@(x) x", (2.0,), lambda x: np.zeros(2)[2], "off-by-one"),
        ("@(x) x", (2.0,), lambda x: np.zeros(2)[7], None),
        ("@() rand()", (), lambda: np.random.randint(2), "random-stream"),
        ("@() rand()", (), lambda: draw(2), "draw-count"),
        # A wrong decision is neither an index nor a rounded half, nor a share a variance or a tie.
        ("@(x) double(any(x))", ([4, 5],), lambda x: 0, None),
        ("@(x, t) double(x >= t)", ([0.1, 7, 3], 0.5), lambda x, t: [0, 0, 1], None),
        ("@(x) round(x)", ([0.1, 0.5, 0.7],), np.round, "half-rounding"),
        ("@(x) mean(x)", ([1, 1, 0],), lambda x: 4 / 9, None),
        ("@(x) sum(x)", ([1, 0, 1, 0],), lambda x: 4, None),
    ],
)
def test_cause(octave, octave_code, args, port, kind):
    report = octave.compare(
        lambda _, *args: port(*args), Handle(octave_code), *args, name="feval", strict=False
    )
    assert report.verdict == "differs"
    assert (report.cause and report.cause.kind) == kind, report
