"""Files that are wire lines already, FIMI files among them, read by the firmware's rules."""

import re
from collections.abc import Callable, Iterator

from cfpmine_host.errors import InputError
from cfpmine_host.reading.source import EMPTY_STEP, Source
from cfpmine_host.reading.text import TextFile

_BLOCK_CHARACTERS = 1 << 16
_LONGEST_LINE = 1 << 21

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_OTHER_SEPARATORS = b"\t,;"
_TO_SPACES = bytes.maketrans(_OTHER_SEPARATORS, b"   ")
_NAME_BYTES = bytes(byte for byte in range(256) if byte not in b" \n")
_TO_OUTLINE = b"".join(
    b" " if byte in b" \n" else b"\0" if byte < 0x20 or byte == 0x7F else b"x"
    for byte in range(256)
)


def read_lines(file: TextFile, source: Source) -> Iterator[bytes]:
    """Most blocks pass a few scans at C speed; only the others are taken apart line by line."""
    for number, text in numbered_blocks(file):
        yield _tidy_block(text, source) or each_line(
            number, text, lambda line: _tidy_line(line, file, source)
        )


def numbered_blocks(file: TextFile) -> Iterator[tuple[int, str]]:
    """Whole LF-ended lines, with the number of the first. Undecodable bytes become surrogates."""
    number = 1
    with file.open(errors="surrogateescape") as text:
        while block := text.read(_BLOCK_CHARACTERS):
            rest = text.readline(_LONGEST_LINE)
            if len(rest) == _LONGEST_LINE:
                number += block.count("\n")
                raise InputError(f"line {number}: longer than {_LONGEST_LINE:,} characters")
            block += rest
            yield number, block if block.endswith("\n") else block + "\n"
            number += block.count("\n")


def each_line(first: int, block: str, convert: Callable[[str], bytes]) -> bytes:
    """Convert a block's lines, and put the line's number on any refusal."""
    lines = []
    for number, line in enumerate(block.split("\n")[:-1], first):
        try:
            lines.append(convert(line))
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None
    return b"".join(lines)


def split_line(line: str, file: TextFile) -> list[bytes]:
    try:
        data = line.encode()
    except UnicodeError:
        raise InputError(file.undecodable) from None
    if control := _CONTROL.search(line):
        hint = "; UTF-16 text needs --encoding utf-16" if control[0] == "\0" else ""
        raise InputError(f"holds the control character {ord(control[0]):#04x}{hint}")
    return data.translate(_TO_SPACES).split()


def _tidy_line(line: str, file: TextFile, source: Source) -> bytes:
    if line.startswith("!"):
        raise InputError("starts with '!', which marks a command and never data")
    names = [] if line.startswith("#") else split_line(line, file)
    if not names:
        return b""
    return source.line(() if names == [EMPTY_STEP] else map(source.allow_name, names))


def _tidy_block(text: str, source: Source) -> bytes | None:
    """The block with its separators evened out, if none of its lines needs a closer look."""
    try:
        block = text.encode()
    except UnicodeError:
        return None
    if any(separator in block for separator in _OTHER_SEPARATORS):  # far quicker than translating
        block = block.translate(_TO_SPACES)
    if not text.isascii() and _CONTROL.search(text):
        return None
    if _is_tidy(block, source):
        return block
    block = block.replace(b"  ", b" ").replace(b" \n", b"\n")
    return block if _is_tidy(block, source) else None


def _is_tidy(block: bytes, source: Source) -> bool:
    lines = b"\n" + block
    outline = lines.translate(_TO_OUTLINE)  # an x for each byte of a name, a space for each gap
    return not (
        b"\0" in outline
        or b"  " in outline
        or b"x" * (source.max_name + 1) in outline
        or any(mark in lines and b"\n" + mark in lines for mark in (b"#", b"!"))
        or b" " * source.max_items in lines.translate(None, _NAME_BYTES)
    )
