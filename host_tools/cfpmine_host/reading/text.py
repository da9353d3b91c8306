"""How a file's words are compared, and shown in messages."""

import shlex
import unicodedata
from collections.abc import Iterable, Mapping

_SHOWN_CHARACTERS = 60
_SHOWN_WORDS = 30


def folded(text: str) -> str:
    """The same for two texts that differ only in letter case, spacing or the form of a letter."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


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
