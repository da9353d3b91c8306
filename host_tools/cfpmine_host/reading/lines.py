"""Wire lines by the firmware's rules, handled a block at a time with bulk operations."""

import re
from collections.abc import Iterator, Mapping
from typing import cast

from cfpmine_host.bundle import defaults
from cfpmine_host.reading.files import NOT_UTF_8, File
from cfpmine_host.reading.text import quoted

EMPTY_STEP = b"-"
USUAL_LIMITS = {name: cast(int, defaults.SETTINGS[name]) for name in ("max_name", "max_items")}

_HIGHEST_LIMIT = defaults.MOST_PER_LINE
_SEPARATORS = b"\t,;"
_TO_SPACES = bytes.maketrans(_SEPARATORS, b"   ")
_ODD_START = re.compile(rb"\n[\n #!]")
_NAME_BYTES = bytes(byte for byte in range(256) if byte not in b" \n")
_CONTROLS = bytes([*range(9), *range(11, 32), 127])
_TO_OUTLINE = bytes(32 if b in b" \n" else 0 if b in _CONTROLS else 120 for b in range(256))


def tidy_blocks(file: File) -> Iterator[bytes]:
    """A line a transaction, with names parted by spaces; usually the file's own bytes."""
    for number, block in file.blocks():
        if any(separator in block for separator in _SEPARATORS):
            block = block.translate(_TO_SPACES).replace(b"  ", b" ")
        if not block.isascii() or b"\0" in block or b"\x03" in block:
            _refuse_bad_text(file, number, block)
        if block.startswith((b"\n", b" ", b"#", b"!")) or _ODD_START.search(block):
            if command := re.search(rb"(?m)^!", block):
                line = number + block.count(b"\n", 0, command.start())
                raise file.refusal(line, "starts with '!', which marks a command and never data")
            block = re.sub(rb"\n(#.*| *)(?=\n)", b"", b"\n" + block)[1:]
        if block:
            yield block


def measure(file: File, usual: Mapping[str, int] = USUAL_LIMITS) -> dict[str, int]:
    """The limits that the lines need raised. Raises InputError if no setting would admit one."""
    longest, widest = usual["max_name"], usual["max_items"]
    for first, block in file.blocks():
        block = block.translate(_TO_SPACES)
        outline = block.translate(_TO_OUTLINE)  # an x for each byte of a name
        if b"\0" in outline:
            _refuse_bad_text(file, first, block)
        gaps = block.translate(None, _NAME_BYTES)
        if b"x" * (longest + 1) not in outline and b" " * widest not in gaps:
            continue
        for number, line in enumerate(block.split(b"\n"), first):
            names = set() if line.startswith(b"#") else set(line.split())
            name = max(names, key=len, default=b"")
            longest, widest = max(longest, len(name)), max(widest, len(names))
            if longest > _HIGHEST_LIMIT:
                problem = f"{quoted(name.decode())} is longer than {_HIGHEST_LIMIT:,} bytes"
                raise file.refusal(number, problem)
            if widest > _HIGHEST_LIMIT:
                raise file.refusal(number, f"{widest:,} items; the most is {_HIGHEST_LIMIT:,}")
    needed = {"max_name": longest, "max_items": widest}
    return {key: value for key, value in needed.items() if value > usual[key]}


def _refuse_bad_text(file: File, first: int, block: bytes) -> None:
    text = block.decode(errors="surrogateescape")
    for bad in re.finditer("[\x00-\x08\x0b-\x1f\x7f-\x9f\udc80-\udcff]", text):
        if text[text.rfind("\n", 0, bad.start()) + 1] != "#":
            control = f"holds the control character {ord(bad[0]):#04x}"
            line = first + text.count("\n", 0, bad.start())
            raise file.refusal(line, control if bad[0] < "\udc80" else NOT_UTF_8)
