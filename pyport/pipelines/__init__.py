"""The four driver scripts of octave_ref, built from the mirrors.

Each is silent, and returns a dataclass with the variables that its script leaves behind. A field
marked compare=False is an extra that the script does not have.
"""

from pyport.pipelines.ex6_spam import ex6_spam
from pyport.pipelines.postings import postings
from pyport.pipelines.threshold_sweep import threshold_sweep
from pyport.pipelines.train_test import train_test

__all__ = ["ex6_spam", "postings", "threshold_sweep", "train_test"]
