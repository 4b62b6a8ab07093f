"""Python twins of the functions in m/. A fresh process imports this, so it loads no peer."""

from pathlib import Path

import pyport


def train_then_test(folder: Path) -> float:
    return pyport.test(pyport.train(folder)).fraction_wrong
