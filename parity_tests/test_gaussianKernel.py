import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyport import gaussianKernel

values = st.floats(-10, 10)


def test_published_example(octave):
    (sim,) = octave.assert_same(gaussianKernel, [1, 2, 1], [0, 4, -1], 2).expected
    assert round(sim, 6) == 0.324652


@given(st.lists(st.tuples(values, values), max_size=40), st.floats(0.01, 100))
def test_rows_columns_and_empties(octave, pairs, sigma):
    x1, x2 = np.array(pairs).reshape(-1, 2).T
    cases = [(x1, x2, sigma), (x1[:, None], x2, -sigma), (x1, x2[:, None], sigma)]
    octave.assert_same_many(gaussianKernel, cases)


def test_long_vectors_are_added_left_to_right(octave):
    rng = np.random.default_rng(0)
    octave.assert_same_many(gaussianKernel, [(*rng.normal(size=(2, 500)), 3) for _ in range(20)])


def test_a_lone_number_is_squared_by_pow(octave):
    # pow(x, 2) and x * x differ for about one x in a thousand.
    xs = np.random.default_rng(0).uniform(1, 2, 100_000).tolist()
    odd = [x for x in xs if x**2 != x * x][:20] + xs[:5]
    cases = [case for x in odd for case in [(x, 0, 0.1), ([x, 0], [0, 0], 0.1), (30, 0, x)]]
    octave.assert_same_many(gaussianKernel, cases)


@pytest.mark.filterwarnings("error")
def test_extremes(octave):
    cases = [(1, 0, 0.026), (1, 0, 0.02), ([1e200, 0], [0, 0], 1), (1, 1, 1e-150), (1, 0, 1e150)]
    octave.assert_same_many(gaussianKernel, cases)


def test_integers_do_not_saturate(octave):
    x1, x2 = np.uint8([0, 200]), np.uint8([30, 0])
    expected = octave.call("gaussianKernel", [0, 200], [30, 0], 100)
    assert octave.call("gaussianKernel", x1, x2, 100) != expected
    assert gaussianKernel(x1, x2, np.uint8(100)) == expected


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (([1, 2], [1, 2], 0), "sigma must be between"),
        (([1, 2], [1, 2], 1e-170), "sigma must be between"),
        (([1e200, 2], [1, 2], 1e170), "sigma must be between"),
        (([1, 2], [1, 2], np.nan), "sigma .* NaN"),
        (([np.nan, 2], [1, 2], 1), "x1 .* NaN"),
        (([1, 2], [np.nan, 2], 1), "x2 .* NaN"),
        (([np.inf, 2], [np.inf, 2], 1), "x1 .* Inf"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_refuses_where_octave_gives_nan(octave, args, cause):
    assert np.isnan(octave.call("gaussianKernel", *args))
    with pytest.raises(ValueError, match=cause):
        gaussianKernel(*args)


def test_unequal_lengths_are_refused(octave):
    octave.assert_same(gaussianKernel, [1, 2], [1, 2, 3], 1, raises=True)
