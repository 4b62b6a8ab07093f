"""Replacing mail addresses in linear time."""

import re

_FROM_THE_AT_SIGN = re.compile(rb"@(?<=\S@)\S+")
_NOT_SPACE = bytes(code for code in range(256) if not bytes([code]).isspace())


def replace_addresses(text: bytes, replacement: bytes) -> bytes:
    r"""Give what `regexprep(text, '[^\s]+@[^\s]+', replacement)` gives.

    That pattern is tried at every letter, and is quadratic in a word's length. This jumps from
    one @ to the next, and works outwards.
    """
    *before, rest = _FROM_THE_AT_SIGN.split(text)
    return replacement.join([*[part.rstrip(_NOT_SPACE) for part in before], rest])
