"""Four MATLAB spam filters, ported so that they give Octave's bits."""

from pyport._compat.load import load
from pyport._compat.random import rand
from pyport.emailFeatures import emailFeatures
from pyport.gaussianKernel import gaussianKernel
from pyport.getVocabList import getVocabList
from pyport.linearKernel import linearKernel
from pyport.porterStemmer import porterStemmer
from pyport.processEmail import processEmail
from pyport.readFile import readFile
from pyport.svmPredict import svmPredict
from pyport.svmTrain import SvmModel, TrainingProgress, svmTrain

__all__ = [
    "SvmModel",
    "TrainingProgress",
    "emailFeatures",
    "gaussianKernel",
    "getVocabList",
    "linearKernel",
    "load",
    "porterStemmer",
    "processEmail",
    "rand",
    "readFile",
    "svmPredict",
    "svmTrain",
]
