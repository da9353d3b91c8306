"""Reading a checkpoint's chunks. The whole file is checked before any of it is believed."""

import binascii
import json
import struct

from micropython import const

from ..limits import within
from . import ALERTS, BASELINE, CHECKSUM, CHUNK, HEAD, MAGIC, VERSION, BadCheckpoint

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import BinaryIO

_PIECE = const(512)
_CHUNK_SIZE = const(8)
_LARGEST_COUNT = const((1 << 24) - 1)
_DAMAGED = const("the checkpoint is damaged or cut short")


class Checkpoint:
    """A file that has passed its checks. It is read twice, so it must be able to seek."""

    def __init__(self, file: "BinaryIO") -> None:
        self.file = file
        opening = file.read(len(MAGIC + VERSION))
        if not opening.startswith(MAGIC):
            raise BadCheckpoint("the file is no checkpoint of cfpmine's")
        if opening != MAGIC + VERSION:
            raise BadCheckpoint("the checkpoint is damaged, or is of a later release")
        self._start = file.seek(0, 1)
        self.longest: dict[bytes, int] = {}  # The longest chunk of each tag.
        self._check_sum(binascii.crc32(opening))
        self.end = file.seek(0, 1)
        try:
            head = self.head = json.loads(self._read(HEAD))
            for key in ("last", "names"):
                within(key, head[key], 0, head[key])
            within("held", head.get("held", 0), 0, head["last"])
            for key in ("span", "error") if "span" in head else ():
                within(key, head[key], 0, _LARGEST_COUNT)
            "".join(head.get("levels", {}).values())  # Each must be text.
        except (AttributeError, KeyError, TypeError, ValueError):
            raise BadCheckpoint(_DAMAGED) from None

    def _check_sum(self, checksum: int) -> None:
        while True:
            start = self._exactly(_CHUNK_SIZE)
            tag, size = struct.unpack(CHUNK, start)
            if tag == CHECKSUM:
                if (size, self._exactly(4)) != (4, struct.pack("<I", checksum)):
                    raise BadCheckpoint(_DAMAGED)
                return
            self.longest[tag] = max(size, self.longest.get(tag, 0))
            checksum = binascii.crc32(start, checksum)
            while size:
                piece = self._exactly(min(size, _PIECE))
                checksum = binascii.crc32(piece, checksum)
                size -= len(piece)

    def _exactly(self, size: int) -> bytes:
        data = self.file.read(size)
        if len(data) != size:
            raise BadCheckpoint(_DAMAGED)
        return data

    def chunks(self, *tags: bytes) -> "Iterator[tuple[bytes, int]]":
        """The tag and size of each chunk that has one of the tags, with the file at its bytes."""
        at = self._start
        while at < self.end:
            self.file.seek(at)
            tag, size = struct.unpack(CHUNK, self._exactly(_CHUNK_SIZE))
            at += _CHUNK_SIZE + size
            if tag in tags:
                yield tag, size

    def alerts(self) -> "tuple[object, bytes] | None":
        """What the miner's watch gave as its state, if it had one."""
        if ALERTS not in self.longest:
            return None
        try:
            return json.loads(self._read(ALERTS)), self._read(BASELINE)
        except ValueError:
            raise BadCheckpoint(_DAMAGED) from None

    def _read(self, tag: bytes) -> bytes:
        """The first chunk that has this tag."""
        for _, size in self.chunks(tag):
            return self._exactly(size)
        raise BadCheckpoint(_DAMAGED)
