"""What a single cell can say: nothing, on or off, or a number."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from decimal import Decimal

from cfpmine_host.reading.levels import READING

SWITCH_WORDS = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}

# "Na" is sodium, and "none" may be a state; so the second list holds only among numbers and times.
_NO_VALUE = re.compile(
    r"|(?-i:NA|na)|#?n/a|<na>|-?nan|null|[-?\u2013\u2014]|--+|#(div/0|value|ref|num|null)!|#name\?",
    re.IGNORECASE,
)
_NO_MEASUREMENT = re.compile(
    r"na|nat|none|nil|missing|unknown|unavailable|[+-]?inf(inity)?|ovf|\.", re.IGNORECASE
)

_INVISIBLE = str.maketrans("\u00a0\u202f", "  ", "\u200b\ufeff")

_MOST_COUNTS = 8
_LARGEST_COUNT = 15


def tidy(cell: str) -> str:
    """Without padding, and without differences that nobody can see."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell).translate(_INVISIBLE)
    return cell.rstrip("\0").strip()


def is_blank(cell: str) -> bool:
    return bool(_NO_VALUE.fullmatch(cell))


def is_unmeasured(cell: str) -> bool:
    return is_blank(cell) or bool(_NO_MEASUREMENT.fullmatch(cell))


def are_whole(numbers: Iterable[Decimal]) -> bool:
    return all(n.adjusted() < 30 and n == n.to_integral_value() for n in numbers)


def are_counts(numbers: Collection[Decimal]) -> bool:
    """A few small whole numbers, such as a head count, say more as they are than as levels."""
    distinct = set(numbers)
    return (
        len(distinct) <= _MOST_COUNTS
        and are_whole(distinct)
        and all(abs(number) <= _LARGEST_COUNT for number in distinct)
    )


class Notation:
    """One way to write numbers: a decimal mark, and the other mark or a space between thousands."""

    def __init__(self, mark: str, grouping: str) -> None:
        self._mark = mark
        self._grouped = re.compile(
            rf"[+-]?[1-9]\d{{0,2}}([{grouping} '\u2019])\d{{3}}(\1\d{{3}})*(\{mark}\d+)?", re.ASCII
        )
        self._grouping = grouping

    def read(self, cell: str) -> Decimal | None:
        if not cell.isascii():
            cell = unicodedata.normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-")
        plain = cell.replace(self._mark, ".")
        if self._grouping not in cell and READING.fullmatch(plain):
            return Decimal(plain)
        if grouped := self._grouped.fullmatch(cell):
            return Decimal(cell.replace(grouped[1], "").replace(self._mark, "."))
        return None


NOTATIONS = {"point": Notation(".", grouping=","), "comma": Notation(",", grouping=".")}


def is_number(cell: str) -> bool:
    return any(notation.read(cell) is not None for notation in NOTATIONS.values())
