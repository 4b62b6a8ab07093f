import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyport
from pyport import setOfWords2Vec
from pyport.parity import assert_same_value

WORDS = st.lists(st.text("aB é\uff5e\U0001f600\udce9", max_size=2), min_size=1, max_size=8)


@settings(max_examples=60)
@given(vocabList=WORDS, others=WORDS, data=st.data())
def test_any_words(octave, vocabList, others, data):
    inputSet = others + data.draw(st.lists(st.sampled_from(vocabList), max_size=3))
    octave.assert_same(setOfWords2Vec, vocabList, inputSet)


def test_the_real_vocabulary(octave):
    vocabList = pyport.getVocabList()
    (wordsVec,) = octave.assert_same(setOfWords2Vec, vocabList, [*vocabList[::300], "?"]).expected
    assert wordsVec.sum() == 7


def test_keeps_byte_order_and_drops_repeats(octave):
    vocabList = ["my", "é", "dog", "\udc80", "I", "dog"]
    results = [octave.assert_same(setOfWords2Vec, vocabList, [word]) for word in vocabList]
    assert [result.expected[0].argmax() for result in results] == [2, 4, 1, 3, 0, 1]


@pytest.mark.parametrize(("vocabList", "inputSet"), [(["a", "b"], []), ([], ["a"]), ([], [])])
def test_empties(octave, vocabList, inputSet):
    octave.assert_same(setOfWords2Vec, vocabList, inputSet)


@pytest.mark.parametrize(
    "form", [tuple, set, iter, dict.fromkeys, np.array, lambda w: np.array(w, object)[:, None]]
)
def test_any_collection_of_words(octave, form):
    vocabList, inputSet = ["c", "a", "b"], ["c", "z", "a"]
    expected = octave.call("setOfWords2Vec", vocabList, inputSet)
    setOfWords2Vec(["another"], [])
    for _ in range(2):  # the second call may use the kept table
        assert_same_value(expected, setOfWords2Vec(form(vocabList), form(inputSet)), strict=True)


def test_a_vocabulary_changed_in_place_is_noticed(octave):
    vocabList = ["d", "b"]
    setOfWords2Vec(vocabList, ["b"])
    assert vocabList == ["d", "b"]
    vocabList[0] = "a"
    expected = octave.call("setOfWords2Vec", vocabList, ["b"])
    assert_same_value(expected, setOfWords2Vec(vocabList, ["b"]), strict=True)


@pytest.mark.parametrize(
    ("vocabList", "inputSet", "message"),
    [
        (["a"], "a b", "inputSet must be a list of words, not one string"),
        ("a b", ["a"], "vocabList must be a list of words, not one string"),
        (["a"], 3, "inputSet must be a list of words, not int"),
        (["a", 1], ["a"], "vocabList must hold only strings, not int"),
        (["a"], ["a", ["b"]], "inputSet must hold only strings, not list"),
    ],
)
def test_refuses_what_is_not_words(octave, vocabList, inputSet, message):
    octave.assert_same(setOfWords2Vec, vocabList, inputSet, raises=True)
    with pytest.raises(TypeError, match=message):
        setOfWords2Vec(vocabList, inputSet)
