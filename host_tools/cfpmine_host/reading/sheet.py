"""A file of separated cells, before anything is known of what they mean."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from cfpmine_host.errors import InputError
from cfpmine_host.reading.cells import tidy
from cfpmine_host.reading.options import Options
from cfpmine_host.reading.text import TextFile

Row = list[str]

# The rarer a character is inside cells, the more its presence says; the first wins a tie.
_SEPARATORS = "\t;|,"
_SEPARATOR_HINT = re.compile(r'"?sep=([^"\n])"?\W*')
_ONE_NUMBER = re.compile(r"-?\d+(,\d+)?")
_HEAD_ROWS = 1000


class Sheet:
    """Rows with their line numbers. `head` holds the first of them, with their cells tidied."""

    def __init__(self, file: TextFile, options: Options) -> None:
        self._file = file
        self._skip = options.skip or 0
        with file.open() as text:
            lines = list(islice(text, self._skip, self._skip + _HEAD_ROWS))
        hint = _SEPARATOR_HINT.fullmatch(lines[0]) if lines else None
        if hint:
            self._skip += 1
        self.separator = options.separator or (hint[1] if hint else _likeliest_separator(lines))
        self.head = [(n, [*map(tidy, row)]) for n, row in islice(self.rows(), _HEAD_ROWS)]

    def rows(self) -> Iterator[tuple[int, Row]]:
        """Every row that holds something and is no `# comment`."""
        with self._file.open() as text:
            lines = (
                "" if line.startswith(("# ", "```")) else line
                for line in islice(text, self._skip, None)
            )
            reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True)
            number = first = self._skip + 1
            try:
                for row in reader:
                    if row and (row[0].strip() or "".join(row).strip()):
                        yield number, row
                    number = first + reader.line_num
            except csv.Error as error:
                raise InputError(
                    f"line {number}: a quote is out of place, or a cell is too long ({error})"
                ) from None


def extent(row: Row) -> int:
    """How many cells a row has, not counting empty ones at its end."""
    return max((number for number, cell in enumerate(row, 1) if cell.strip()), default=0)


def _likeliest_separator(lines: Iterable[str]) -> str:
    unquoted = [re.sub(r'"[^"]*"', "", line) for line in lines if not line.startswith("# ")]

    def score(separator: str) -> int:
        """The lines that it parts, and once more those that it parts equally often."""
        counts = Counter(line.count(separator) for line in unquoted if separator in line)
        return counts.total() + max(counts.values(), default=0)

    top, *below = [line.strip() for line in unquoted if line.strip()] or [""]
    if below and re.fullmatch(r"[^\W\d][^,]*", top) and all(map(_ONE_NUMBER.fullmatch, below)):
        return ";"  # a single column, whose commas are decimal marks
    best = max(_SEPARATORS, key=score)
    return best if score(best) else ","
