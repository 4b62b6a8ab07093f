"""The triplet and label files of train.m and test.m."""

from collections import Counter
from pathlib import Path

from .mails import Mail, commonest_stems
from .writing import write_lines, write_words

TRAINING_DOCUMENTS = 700
SMALLER_SETS = (50, 100, 400)
TEST_DOCUMENTS = 260
TOKENS = 2500


def write_bayes_files(folder: Path, train: list[Mail], test: list[Mail]) -> str:
    """Write the files, and say what is in them."""
    train = _balanced(train, TRAINING_DOCUMENTS)
    tokens = commonest_stems(train, TOKENS)
    known = set(tokens)
    # test.m takes its sizes from the largest ids in its file, so the last document must have a
    # token, and the last token must be in a document.
    test = _balanced([mail for mail in test if not known.isdisjoint(mail.stems)], TEST_DOCUMENTS)
    if not test:
        raise ValueError("the test mails of one kind share no word with the training mails")
    in_test = {stem for mail in test for stem in mail.stems}
    last = next(token for token in reversed(tokens) if token in in_test)
    tokens.sort(key=lambda token: token == last)

    write_words(folder / "tokens.txt", tokens)
    ids = {token: token_id for token_id, token in enumerate(tokens, start=1)}
    _write_set(folder, "train-{}.txt", train, ids)
    _write_set(folder, "test-{}.txt", test, ids)
    for size in SMALLER_SETS:
        if size <= len(train):
            _write_set(folder, f"train-{{}}-{size}.txt", _balanced(train, size), ids)
    return f"Naive Bayes: {len(train)} training and {len(test)} test mails, {len(ids):,} tokens"


def _balanced(mails: list[Mail], most: int) -> list[Mail]:
    """Return equally many of each kind, ham first."""
    ham = [mail for mail in mails if not mail.is_spam]
    spam = [mail for mail in mails if mail.is_spam]
    half = min(most // 2, len(ham), len(spam))
    return ham[:half] + spam[:half]


def _write_set(folder: Path, name: str, mails: list[Mail], ids: dict[str, int]) -> None:
    triplets = (
        f"{document} {token} {count}"
        for document, mail in enumerate(mails, start=1)
        for token, count in sorted(Counter(ids[s] for s in mail.stems if s in ids).items())
    )
    write_lines(folder / name.format("features"), triplets)
    write_lines(folder / name.format("labels"), (f"{mail.is_spam:d}" for mail in mails))
