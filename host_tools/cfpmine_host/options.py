"""Options that commands share. A value's form is checked here, and its sense by the firmware."""

import re
from argparse import ArgumentParser, ArgumentTypeError

from cfpmine_host.device import PATIENCE

_DECIMAL = r"([0-9]+\.?[0-9]*|\.[0-9]+)"
_UNITS = {"": 1, "k": 1 << 10, "m": 1 << 20}

LONGEST_WINDOW = 16_000  # that the firmware accepts


def add_port_arguments(parser: ArgumentParser, purpose: str) -> None:
    group = parser.add_argument_group("board")
    group.add_argument("--port", help=f"{purpose}: a serial port or a pyserial URL")
    group.add_argument(
        "--timeout",
        type=whole_number,
        default=PATIENCE,
        metavar="SECONDS",
        help="give up on a board that is silent for this long (default %(default)g)",
    )


def whole_number(text: str) -> int:
    return int(_matched("[0-9]{1,18}", text, "a whole number")[0])


def byte_size(text: str) -> int:
    match = _matched("([0-9]{1,18}) ?(?:([km])i?)?b?", text, "a size such as 49152, 48k or 1m")
    return int(match[1]) * _UNITS[(match[2] or "").lower()]


def support(text: str) -> str:
    """Kept as text, which no float can round."""
    return _matched(f"{_DECIMAL}%?", text, "a count (20), percentage (10%) or fraction (0.1)")[0]


def fraction(text: str) -> str:
    return _matched(_DECIMAL, text, "a fraction such as 0.01")[0]


def item_name(text: str) -> str:
    """Bytes that are not UTF-8 reach us as surrogates, and are in no name."""
    return _matched("[^\ud800-\udfff]+", text, "an item's name")[0]


def _matched(pattern: str, text: str, wanted: str) -> re.Match[str]:
    if match := re.fullmatch(pattern, text, re.IGNORECASE | re.ASCII):
        return match
    raise ArgumentTypeError(f"{text!r} is not {wanted}")
