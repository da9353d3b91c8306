"""Checkpoints: a miner's state in a file. docs/checkpoints.md defines the format.

A file is an opening and then chunks, each of a tag, a length and that many bytes. The chunks that
share a tag make a section. Releases must read one another's files, so what is here never changes,
and a reader skips the tags that it does not know.
"""

from micropython import const

MAGIC = const(b"cfpmine\0")
VERSION = const(b"\1\0\0\0")
CHUNK = const("<4sI")

HEAD = const(b"head")
ORDER = const(b"rank")
WINDOW = const(b"wind")
TABLE = const(b"tabl")
CEILING = const(b"ceil")
BASELINE = const(b"base")
ALERTS = const(b"alrt")
CHECKSUM = const(b"csum")


class BadCheckpoint(ValueError):
    """The file is damaged, is no checkpoint, or is of other levels. The miner is as it was."""
