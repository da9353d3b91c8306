"""What a single cell can say: nothing, on or off, a number, a time, or a list."""

import re
import unicodedata

from cfpmine_host.reading.levels import READING

SWITCH_WORDS = {"on": True, "true": True, "yes": True, "off": False, "false": False, "no": False}
UNIT = r"(?<=\d)(\s?[%°].?|\s[^\W\d][^\s\d]{0,5}[23]?)$|[.,]\d+([^\W\d]{1,4})$"

# "Na" is sodium, and "none" may be a state; so the second list holds only among numbers and times.
NO_VALUE = "(?i)|(?-i:NA|na)|#?n/a|<na>|-?nan|null|[-?\u2013\u2014]|--+|#[a-z/0]{3,5}!|#name[?]"
_NO_MEASUREMENT = r"(?i)na|nat|none|nil|missing|unknown|unavailable|[+-]?inf(inity)?|ovf|\."
_GROUPED = r"[+-]?[1-9]\d{0,2}([, '\u2019])\d{3}(\1\d{3})*(\.\d+)?"
_ACCOUNTANTS_MINUS = r"\(([\d.][^()]*)\)|([\d.][^-]*)-"
_INVISIBLE = str.maketrans("\u00a0\u202f", "  ", "\u200b\ufeff")
_SWAP_MARKS = str.maketrans(",.", ".,")

# Applied in order, these turn a time into a strptime format. %C stands for any clock time, and
# %1, %2 and %3 for the parts of a date whose order only the other dates can show.
_TIME_PARTS = (
    (r"(?i)(?<![\d:])\d\d?:(\d\d?:\d\d?([.,]\d+)?|\d\d)( ?[ap]m)?", "%C"),
    (r"^\d{8}([_T -])\d{6}$", r"%Y%m%d\1%H%M%S"),
    (r"%C( ?)[+-]\d\d:?(\d\d)?\b", r"%C\1%z"),
    (r"\b\d{4}([-/.])\d\d?\1\d\d?(?!\d)", r"%Y\1%m\1%d"),
    (r"\b\d\d?([-/.])\d\d?\1\d{4}\b", r"%1\1%2\1%Y"),
    (r"\b\d\d?([-/.])\d\d?\1\d\d\b", r"%1\1%2\1%3"),
    (r"(?i)\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\b", "%b"),
    (r"(?i)\b((jan|febr)uary|march|april|june|july|august|(septem|octo|novem|decem)ber)\b", "%B"),
    (r"(?i)\b(mon|tue|wed|thu|fri|sat|sun)\b", "%a"),
    (r"(?i)\b(mon|tues|wednes|thurs|fri|satur|sun)day\b", "%A"),
    (r"^(?=.*%[bB])(\D*)\d\d?\b", r"\1%d"),
    (r"^(?=.*%[bB])(\D*)\d{4}\b", r"\1%Y"),
    (r"^(?=.*%[bB])(\D*)\d\d\b", r"\1%y"),
)
_HINT_OF_TIME = r"\d:\d|\d[-/. ]+\w+[-/., ]+\d|^[A-Za-z]+ +\d|\d{8}.\d{6}"
_ONLY_TIME = r"(?=.*%[Cd1])(%\w|[-/.,_ TZ\[\]]|(?<=%C )[A-Z]{2,5})+"


def tidy(cell: str) -> str:
    """Without padding, and without differences that nobody can see."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell).translate(_INVISIBLE)
    return cell.strip()


def is_blank(cell: str) -> bool:
    return bool(re.fullmatch(NO_VALUE, cell))


def is_unmeasured(cell: str) -> bool:
    return not cell[-1:].isdigit() and (is_blank(cell) or bool(re.fullmatch(_NO_MEASUREMENT, cell)))


def plain_number(cell: str, decimal_comma: bool = False) -> str | None:
    """The number as a board would read it, if the cell is one."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-")
    cell = cell.translate(_SWAP_MARKS) if decimal_comma else cell
    if READING.fullmatch(cell):
        return cell
    if negative := re.fullmatch(_ACCOUNTANTS_MINUS, cell):
        return plain_number("-" + (negative[1] or negative[2]))
    grouped = re.fullmatch(_GROUPED, cell)
    return cell.replace(grouped[1], "") if grouped else None


def shortest(number: str) -> str:
    """One spelling for 2, +2 and 2.0. Adding zero turns -0.0 into 0.0."""
    return repr(float(number) + 0).removesuffix(".0")


def is_value(cell: str) -> bool:
    """Whether a cell is a switch's state or a number, with any decimal mark or unit."""
    if cell.lower() in SWITCH_WORDS or plain_number(cell) or plain_number(cell, True):
        return True
    return bool(re.match(r"[+-]?\d+([.,]\d+)? ?[%°]|[+-]?\d+[.,]\d+ ?\w+$", cell))


def time_pattern(cell: str) -> str | None:
    """The format of a cell that is plainly a date or a time; a bare number never plainly is."""
    if len(cell) > 50 or "%" in cell or not re.search(_HINT_OF_TIME, cell):
        return None
    for part, code in _TIME_PARTS:
        cell = re.sub(part, code, cell, count=1)
    return cell if re.fullmatch(_ONLY_TIME, cell) else None


def list_items(cell: str) -> list[str]:
    """The items of `milk;tea`, `milk, tea` or `["milk", "tea"]`."""
    inside = re.sub(r"^(?:frozenset\()?[\[{(](.*?)[\]})]+$", r"\1", cell)
    parts = re.findall(r"""\s*(?:"([^"]*)"|'([^']*)'|([^,;|]+))""", inside)
    return [name for part in parts if (name := "".join(part).strip())]
