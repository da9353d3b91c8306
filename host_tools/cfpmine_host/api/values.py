"""Options' values, as text from a command line or as numbers from Python.

A value's form is checked here, and its sense by the firmware. Each function raises InputError.
"""

import re
from collections.abc import Iterable
from datetime import timedelta

from cfpmine_host.errors import InputError
from cfpmine_host.reading import parse_duration

_DECIMAL = r"([0-9]+\.?[0-9]*|\.[0-9]+)"
_UNITS = {"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30}


def whole_number(value: object) -> int:
    return int(_matched("[0-9]{1,18}", value, "a whole number")[0])


def positive(value: object) -> int:
    return int(_matched("0*[1-9][0-9]{0,17}", value, "a whole number above 0")[0])


def byte_size(value: object) -> int:
    match = _matched("([0-9]{1,18}) ?(?:([kmg])i?)?b?", value, "a size such as 49152, 48k or 1m")
    return int(match[1]) * _UNITS[(match[2] or "").lower()]


def support(value: object) -> str:
    """Kept as text, which no float can round."""
    text = _matched(f"{_DECIMAL}%?", value, "a count (20), percentage (10%) or fraction (0.1)")[0]
    if not text.isdecimal():
        share(text)
    return text


def share(value: object) -> str:
    """A percentage or a fraction of the whole, kept as text."""
    match = _matched(f"{_DECIMAL}(%?)", value, "a share such as 80% or 0.8")
    if float(match[1]) > (100 if match[2] else 1):
        raise InputError(f"{match[0]!r} is above 100%; write 80% or 0.8")
    return match[0]


def decimal(value: object) -> str:
    return _matched(_DECIMAL, value, "a number such as 0.01")[0]


def length(value: object) -> int | timedelta:
    """A number of transactions, or a length of time."""
    if isinstance(value, timedelta):
        return parse_duration(value)
    wanted = "a whole number of transactions, or a length of time such as 24h"
    text = _matched(f"[0-9]{{1,18}}|{_DECIMAL} ?[a-z]+", value, wanted)[0]
    return int(text) if text.isdecimal() else parse_duration(text)


def seconds(value: object) -> float:
    duration = parse_duration(
        value if isinstance(value, timedelta) else re.sub(r"^\.", "0.", str(value))
    )
    if not duration:
        raise InputError(f"{str(value)!r} is not a length of time above 0")
    return duration.total_seconds()


def item_names(value: object) -> tuple[str, ...]:
    """One name, or several. Bytes that are not UTF-8 reach us as surrogates, and are in no name."""
    given = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    names = (_matched("[^\ud800-\udfff]+", str(name), "an item's name")[0] for name in given)
    return tuple(dict.fromkeys(names))


def _matched(pattern: str, value: object, wanted: str) -> re.Match[str]:
    text = str(value)
    if isinstance(value, float) and "e-" in text:
        text = f"{value:.20f}"
    if match := re.fullmatch(pattern, text, re.IGNORECASE | re.ASCII):
        return match
    raise InputError(f"{text!r} is not {wanted}")
