"""SPMF's transaction files: numbers, which `@ITEM=1=apple` lines may name."""

import re
from collections.abc import Iterator

from cfpmine_host.errors import InputError
from cfpmine_host.reading.lines import each_line, numbered_blocks, split_line
from cfpmine_host.reading.source import Source
from cfpmine_host.reading.text import TextFile, quoted

SIGNATURE = re.compile(r"^@(CONVERTED_FROM_\w+\s*$|ITEM=\d+=)", re.MULTILINE)

_ITEM = re.compile(r"^@ITEM=([0-9]+)=[ \t]*(\S.*)$", re.MULTILINE)
_NOT_DATA = ("@", "#", "%")


def read_spmf(file: TextFile, source: Source) -> Iterator[bytes]:
    with file.open() as text:
        items = {
            match[1].encode(): source.item(match[2].strip())
            for match in map(_ITEM.match, text)
            if match
        }
    source.notes.append(f"read as SPMF, with {len(items):,} named items")

    def item(number: bytes) -> bytes:
        if not number.isdigit():
            raise InputError(
                f"{quoted(number.decode())} is not an item's number; "
                "SPMF's sequence and utility files cannot be read"
            )
        return items.setdefault(number, source.item(number.decode()))

    def convert(line: str) -> bytes:
        numbers = [] if line.lstrip().startswith(_NOT_DATA) else split_line(line, file)
        return source.line(items.get(n) or item(n) for n in numbers) if numbers else b""

    for first, block in numbered_blocks(file):
        yield each_line(first, block, convert)
