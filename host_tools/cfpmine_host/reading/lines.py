"""Files that are wire lines already, FIMI files among them, read by the firmware's rules."""

import re
from typing import TextIO

from ..errors import InputError
from .source import Source

_BLOCK_CHARACTERS = 1 << 16
_TO_SPACES = bytes.maketrans(b"\t,;", b"   ")
_CONTROL = re.compile(rb"[\x00-\x1f\x7f]")


def read_lines(text: TextIO, source: Source) -> None:
    number = 0
    while block := text.read(_BLOCK_CHARACTERS):
        kept = []
        for line in (block + text.readline()).removesuffix("\n").split("\n"):
            number += 1
            if line.startswith("#"):
                continue
            try:
                names = line.encode().translate(_TO_SPACES).split(b" ")
            except UnicodeError:
                raise InputError(f"line {number} is not UTF-8") from None
            names = [name for name in dict.fromkeys(names) if name]
            if line.startswith("!") or any(map(_CONTROL.search, names)):
                raise InputError(f"line {number} is a command or holds a control character")
            if names:
                source.max_items = max(source.max_items, len(names))
                source.max_name = max(source.max_name, *map(len, names))
                kept.append(b" ".join(names) + b"\n")
        source.append(b"".join(kept))
