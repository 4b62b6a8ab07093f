"""A sample mail after each stage of processEmail, with what the stage changed."""

import difflib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import pyport

# Every stage finds something to do in it.
SAMPLE = (
    "<b>WINNER!</b> You have been selected for $2500 in FREE savings.\n"
    "Claim it at http://prizes.example.com/now or write to claims@example.com."
)


@dataclass(frozen=True)
class Stage:
    """`pieces` make up the text, and each says whether this stage changed it."""

    name: str
    pieces: list[tuple[str, bool]]


@dataclass(frozen=True)
class Journey:
    """`ids` has each stem with its id in the vocabulary, if it has one."""

    stages: list[Stage]
    ids: list[tuple[str, int | None]]
    python_indices: str
    octave_indices: str


def journey(folder: Path, in_octave: Sequence[Any]) -> Journey:
    """`in_octave` holds Octave's output for the sample, unless it raised an error."""
    texts = {"raw text": SAMPLE}
    found = pyport.processEmail(SAMPLE, folder=folder, on_stage=texts.__setitem__)
    word_indices = np.ravel(found).astype(int).tolist()
    vocabList = pyport.getVocabList(folder=folder)
    ids = {vocabList[i - 1]: i for i in word_indices}
    steps = zip(texts, [SAMPLE, *texts.values()], texts.values(), strict=False)
    return Journey(
        [Stage(name, list(_changes(before, after))) for name, before, after in steps],
        [(stem, ids.get(stem)) for stem in texts["stems"].split()],
        " ".join(map(str, word_indices)),
        " ".join(str(i).removesuffix(".0") for each in in_octave for i in np.ravel(each)),
    )


def _changes(before: str, after: str) -> Iterator[tuple[str, bool]]:
    old, new = (re.findall(r"[A-Za-z]+|.", text, re.DOTALL) for text in (before, after))
    for tag, _, _, start, end in difflib.SequenceMatcher(None, old, new, False).get_opcodes():
        if piece := "".join(new[start:end]):
            yield piece, tag != "equal"
