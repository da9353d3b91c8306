"""A file of separated cells: its separator, its first rows, and which of them is the header."""

import csv
import io
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain, dropwhile, islice, starmap, takewhile
from typing import NamedTuple

from cfpmine_host.reading.cells import is_unmeasured, is_value, tidy, time_pattern
from cfpmine_host.reading.files import NOT_UTF_8, File
from cfpmine_host.reading.options import Options

Row = list[str]

_HEAD_ROWS = 100
_MARKS = (time_pattern, is_value)  # of data; times come first, since a sensor may be named 12
_SEPARATOR_WORDS = {"tab": "\t", r"\t": "\t", "space": " "}


class Header(NamedTuple):
    """`certain` says that it stands above numbers, switches or times, and so is no data itself."""

    cells: Row
    line: int
    last_line: int
    certain: bool


class Sheet:
    """Rows with their line numbers. `head` holds the first of them, with their cells tidied."""

    def __init__(self, file: File, options: Options) -> None:
        self.file = file
        self._options = options
        self._skip = options.skip or 0
        lines = list(islice(text_lines(file), self._skip, self._skip + _HEAD_ROWS))
        hint = re.fullmatch(r'"?sep=([^"\n])"?\W*', lines[0]) if lines else None
        self._skip += bool(hint)
        given = options.separator or (hint[1] if hint else _likeliest_separator(lines))
        self.separator = _SEPARATOR_WORDS.get(given, given)
        self.head = [(n, [*map(tidy, row)]) for n, row in islice(self.rows(), _HEAD_ROWS)]

    def text(self) -> Iterator[bytes]:
        """The file with its remarks and empty rows blanked, so that lines keep their numbers.

        A remark has its row to itself; `# 1` is a cell if others follow it.
        """
        parting = re.escape(self.separator)
        remark = "#(?: .*)?" if self.separator == " " else f'"?(?:# |```)(?:(?!{parting}).)*'
        remark = "" if self.file.has_header else remark
        no_row = re.compile(f'\n(?:{remark})?(?:""|{parting}|[ \t])*+(?=\n)'.encode())
        for _, block in self.file.blocks():
            block = block.replace(b"\0", b"")
            if self.separator == " ":
                block = b"".join(b" ".join(line.split()) + b"\n" for line in block.splitlines())
            yield no_row.sub(b"\n", b"\n" + block)[1:]

    def rows(self) -> Iterator[tuple[int, Row]]:
        """Every row that holds something. At the top, a comment may hold separators."""
        rows = (entry for entry in self._all_rows() if extent(entry[1]))
        return dropwhile(lambda entry: entry[1][0][:2] == "# " and not self.file.has_header, rows)

    def _all_rows(self) -> Iterator[tuple[int, Row]]:
        lines = islice(text_lines(self.file._replace(chunks=self.text)), self._skip, None)
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)
        number = first = self.file.first_line + self._skip
        try:
            for row in reader:
                # A cell that holds whole rows lies between two stray quotes.
                breaks = 0 if self.file.has_header else first + reader.line_num - number - 1
                if breaks and "".join(row).count(self.separator) >= breaks * max(len(row) - 1, 1):
                    raise csv.Error(f"it runs on for {breaks + 1} rows")
                yield number, row
                number = first + reader.line_num
        except csv.Error as error:
            problem = f"a quote is out of place, or a cell is too long ({error})"
            raise self.file.refusal(number, problem) from None

    @cached_property
    def header(self) -> Header | None:
        """The fullest row of names above the data. None if the data starts without one."""
        rows = [row for _, row in self.head]
        later = rows[len(rows) // 2 :]
        is_datum = next((mark for mark in _MARKS if most_have(mark, later)), None)
        is_placed = self.file.has_header or self._options.skip is not None
        if self._options.names and not self.file.has_header and (is_placed or not is_datum):
            return None
        certain = is_datum is not None
        candidates = _above_data(rows, is_datum) if is_datum else rows[:40]
        at = 0 if is_placed and rows else _fullest(candidates, certain)
        if at is None:
            return None
        has_units = certain and not self.file.has_header and _is_units(rows[at + 1 : at + 3])
        return Header(rows[at], self.head[at][0], self.head[at + has_units][0], certain)

    @cached_property
    def body(self) -> list[Row]:
        """The first rows below the header."""
        return [row for line, row in self.head if line >= self.start]

    @cached_property
    def start(self) -> int:
        """The line of the first row of data."""
        below = (n for n, _ in self.head if not self.header or n > self.header.last_line)
        return next(below, sys.maxsize)


def text_lines(file: File) -> Iterator[str]:
    def decoded(number: int, block: bytes) -> Iterator[str]:
        try:
            return io.StringIO(block.replace(b"\0", b"").decode())
        except UnicodeDecodeError as error:
            raise file.refusal(number + block.count(b"\n", 0, error.start), NOT_UTF_8) from None

    return chain.from_iterable(starmap(decoded, file.blocks()))


def extent(row: Row) -> int:
    """How many cells a row has, not counting empty ones at its end."""
    return next((at for at in range(len(row), 0, -1) if row[at - 1].strip()), 0)


def most_have(mark: Callable[[str], object], rows: list[Row]) -> bool:
    return sum(any(map(mark, row[:20])) for row in rows) * 2 > len(rows)


def _above_data(rows: list[Row], is_datum: Callable[[str], object]) -> list[Row]:
    """The rows above the first full row of data. One such as `Exported,2024-03-15` is emptied."""
    widths = sorted(map(extent, rows[len(rows) // 2 :]))
    usual = widths[(len(widths) - 1) // 2]
    above = takewhile(lambda row: extent(row) < usual or not any(map(is_datum, row)), rows)
    return [[] if any(map(is_datum, row)) else row for row in above]


def _fullest(rows: list[Row], certain: bool) -> int | None:
    filled = [0 if row and row[0].startswith("# ") else sum(map(bool, row)) for row in rows]
    most = max(filled, default=0)
    # Among rows of words, a header may leave its first column unnamed, as pandas and R do.
    enough = most if certain or most <= 2 else most - 1
    return next((at for at, count in enumerate(filled) if count >= enough > 0), None)


def _is_units(rows: list[Row]) -> bool:
    """Whether a row has only dashes, or words where the next row has numbers."""
    row, below, *_ = rows + [[], []]
    if not below or any(time_pattern(cell) or is_value(cell) for cell in row):
        return False
    above_numbers = [cell for cell, under in zip(row, below, strict=False) if is_value(under)]
    words = [cell for cell in above_numbers if not is_unmeasured(cell)]
    said = len(words) + above_numbers.count("-")
    return not "".join(row).strip("-") or (bool(words) and said * 2 > len(above_numbers))


def _likeliest_separator(lines: list[str]) -> str:
    unquoted = [re.sub(r'"[^"]*"', "x", line).strip(" \n") for line in lines if line[:2] != "# "]
    top, *below = [*filter(None, unquoted)] or [""]
    if re.fullmatch(r"[^\W\d][^,]*(\n-?\d+(,\d+)?)+", "\n".join([top, *below])):
        return ";"  # a single column, whose commas are decimal marks

    def score(separator: str) -> int:
        """The lines that it parts, and once more those that it parts equally often."""
        counts = Counter(line.count(separator) for line in unquoted if separator in line)
        return counts.total() + max(counts.values(), default=0)

    best = max("\t;|,", key=score)  # the rarer inside cells wins a tie
    spaced = [line.split() for line in below if len(line.split()) > 1]
    by_spaces = len(spaced) * 2 > len(below) and any(most_have(mark, spaced) for mark in _MARKS)
    if by_spaces and score(best) <= len(below):
        return " "
    return best if score(best) else ","
