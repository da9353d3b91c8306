"""A text file that can be read more than once, and how its words are shown in messages."""

import shlex
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from cfpmine_host.errors import InputError

_SHOWN_CHARACTERS = 60
_SHOWN_WORDS = 30


@dataclass(frozen=True)
class TextFile:
    path: Path
    encoding: str

    @contextmanager
    def open(self, errors: str = "strict") -> Iterator[TextIO]:
        """Lines end in LF here, whether the file has LF, CRLF or CR."""
        try:
            with self.path.open(encoding=self.encoding, errors=errors) as text:
                yield text
        except UnicodeError:
            raise InputError(self.undecodable) from None

    @property
    def undecodable(self) -> str:
        name = self.encoding.removesuffix("-sig").upper()
        return f"not {name} text; give its --encoding, such as cp1252 or utf-16"


def quoted(text: str) -> str:
    """Short, and with no control character that a terminal would obey."""
    return repr(text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "...")


def shown(text: str) -> str:
    """As `quoted`, but bare where that is clear."""
    return text if text.isprintable() and 0 < len(text) <= _SHOWN_CHARACTERS else quoted(text)


def as_words(settings: Mapping[str, object]) -> str:
    """Settings as `cfpmine flash --set` takes them, safe to paste into a shell."""
    return shlex.join(f"{key}={value}" for key, value in settings.items())


def listed(words: Iterable[str], most: int = _SHOWN_WORDS) -> str:
    every = list(words)
    rest = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(map(shown, every[:most])) + rest
