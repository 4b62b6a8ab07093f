"""nbayesclassifier's running product, for many mails side by side."""

import numpy as np

from pyport._compat.examples import refuse_values
from pyport._compat.shapes import Doubles, Matrix, Reals
from pyport._fast.jit import jit

# Mails whose divisions overlap in the processor, and whose rows fit in its cache together.
_MAILS = 256
# A probability is at least 2^-32 (with under 2^32 training mails), so this many words move a
# product by at most 2^512, and one that starts within 2^±256 keeps all its bits.
_WORDS = 16
_SHIFT = 512
_HIGH = 2.0 ** (_SHIFT // 2)


def running_odds(name: str, mails: Matrix, prior: float, p: Doubles) -> Doubles:
    """Return each row's prior * p[j, 0, value] / p[j, 1, value], over its words j from the left.

    A product that nears 0 or Inf is carried as a binary logarithm and a remainder. Scaling by a
    power of two is exact, so every other product has the bits of the plain loop.
    """
    odds = np.full(mails.shape[0], prior)
    exponents = np.zeros(mails.shape[0], np.int64)
    if isinstance(mails, np.ndarray):
        valid = _multiply(mails, p, odds, exponents)
    else:
        blocks = (slice(i, i + _MAILS) for i in range(0, len(odds), _MAILS))
        valid = all(_multiply(mails[b].toarray("F"), p, odds[b], exponents[b]) for b in blocks)
    if not valid:
        refuse_values(name, mails, binary=True)
    with np.errstate(over="ignore", under="ignore"):
        return np.ldexp(odds, exponents)


@jit
def _multiply(mails: Reals, p: Doubles, odds: Doubles, exponents: Reals) -> bool:
    valid = True
    for first in range(0, len(odds), _MAILS):
        q = odds[first : first + _MAILS]
        for j in range(mails.shape[1]):
            word = mails[first : first + _MAILS, j]
            ham0, ham1, spam0, spam1 = p[j, 0, 0], p[j, 0, 1], p[j, 1, 0], p[j, 1, 1]
            for i in range(len(q)):
                present = word[i] == 1
                valid &= present | (word[i] == 0)
                q[i] = q[i] * (ham1 if present else ham0) / (spam1 if present else spam0)
            if (j + 1) % _WORDS == 0:
                _rescale(q, exponents[first : first + _MAILS])
    return valid


@jit
def _rescale(q: Doubles, exponents: Reals) -> None:
    for i in range(len(q)):
        if q[i] > _HIGH:
            q[i] /= _HIGH * _HIGH
            exponents[i] += _SHIFT
        elif q[i] < 1 / _HIGH:
            q[i] *= _HIGH * _HIGH
            exponents[i] -= _SHIFT
