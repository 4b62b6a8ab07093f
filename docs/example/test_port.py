from port import standardize


def test_standardize(octave):
    octave.using("stats").assert_same(standardize, [[1, 2], [2, 4], [3, 7]])
