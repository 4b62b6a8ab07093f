"""NLTK's Porter stemmer, without the second or two that `import nltk` takes."""

import builtins
import os
from collections.abc import Callable
from functools import cache, partial
from importlib import util
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any


class _RestOfNltk(ModuleType):
    """What porter.py imports from NLTK: an abstract base class, and helpers of its demo."""

    def __getattr__(self, name: str) -> type:
        return object


def _import(name: str, *args: Any) -> ModuleType:
    return _RestOfNltk(name) if name.partition(".")[0] == "nltk" else __import__(name, *args)


@cache
def martin_stemmer() -> Callable[[str], str]:
    """Return `PorterStemmer(MARTIN_EXTENSIONS).stem`, for words already in lower case.

    It runs the installed nltk/stem/porter.py by itself, and leaves sys.modules alone.
    """
    package = util.find_spec("nltk")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("porterStemmer needs NLTK: pip install nltk", name="nltk")
    path = os.path.join(os.path.dirname(package.origin), "stem", "porter.py")
    namespace: dict[str, Any] = {"__builtins__": {**vars(builtins), "__import__": _import}}
    exec(SourceFileLoader("porter", path).get_code("porter") or "", namespace)
    stemmer = namespace["PorterStemmer"]
    return partial(stemmer(stemmer.MARTIN_EXTENSIONS).stem, to_lowercase=False)
