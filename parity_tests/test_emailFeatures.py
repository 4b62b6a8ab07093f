import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyport import emailFeatures, processEmail, readFile
from pyport.parity import OctaveError


def test_a_sample_mail(octave):
    octave.assert_same(emailFeatures, processEmail(readFile("emailSample1.txt")))


@pytest.mark.course
def test_published_count():
    x = emailFeatures(processEmail(readFile("emailSample1.txt")))
    assert (x.shape, x.sum()) == ((1899, 1), 45)


@given(st.lists(st.integers(1, 1899) | st.sampled_from([1, 2, 1898, 1899])))
@settings(max_examples=30)
def test_rows_and_columns(octave, ids):
    row = np.array(ids, float)
    octave.assert_same_many(emailFeatures, [(ids,), (row,), (row[:, None],)])


def test_other_forms(octave):
    forms = [np.zeros((0, 0)), 1, 1899, np.uint8([1, 255]), np.float32([7]), [[1, 2], [3, 4]]]
    octave.assert_same_many(emailFeatures, [(form,) for form in forms])


@pytest.mark.parametrize("wrong", [0, -1, 1.5, np.nan, np.inf])
def test_refuse_what_is_no_id(octave, wrong):
    with pytest.raises(OctaveError):
        octave.call("emailFeatures", [1, 1899, wrong])
    hint = r" \(ids count from 1\)" if wrong == 0 else ""
    with pytest.raises(ValueError, match=f"word_indices .* 1 to 1899, but has {wrong}{hint}$"):
        emailFeatures([1, 1899, wrong])


def test_refuse_an_id_past_the_vocabulary(octave):
    assert octave.call("emailFeatures", [1900]).shape == (1900, 1)
    with pytest.raises(ValueError, match="1 to 1899, but has 1900"):
        emailFeatures([1, 1900])


@pytest.mark.parametrize(("value", "as_id"), [("a", 97), (True, 1)])
def test_refuse_text_and_logical_values(octave, value, as_id):
    assert np.flatnonzero(octave.call("emailFeatures", value)).tolist() == [as_id - 1]
    with pytest.raises(TypeError, match="word_indices"):
        emailFeatures(value)
