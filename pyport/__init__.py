"""Four MATLAB spam filters, ported so that they give Octave's bits."""

from pyport._compat.load import load
from pyport.emailFeatures import emailFeatures
from pyport.getVocabList import getVocabList
from pyport.porterStemmer import porterStemmer
from pyport.processEmail import processEmail
from pyport.readFile import readFile

__all__ = [
    "emailFeatures",
    "getVocabList",
    "load",
    "porterStemmer",
    "processEmail",
    "readFile",
]
