"""Made-up words that reach every rule of Porter's stemmer."""

# ruff: noqa: SIM905 (lists of words read better as text)
from itertools import product

# Measures 0 to 3, and each way to end that some rule asks about.
BASES = "tr a by hop fil fail bow box toy yy syzyg control adopt revis advise general".split()
INFLECTIONS = (
    "s ss sses ies ed eed ing y e l ll ated abled izing lled ssing zzed tted eeing".split()
)
SUFFIXES = """
    ational tional enci anci izer bli abli alli entli eli ousli ization ation ator alism iveness
    fulness ousness aliti iviti biliti ability ibility logi icate ative alize iciti ical ful ness
    al ance ence er ic able ible ant ement ment ent ion ou ism ate iti ous ive ize
""".split()


def chains(*parts):
    return sorted({"".join(pieces) for pieces in product(*parts)})
