"""Turns the files that users have into the wire lines that the firmware reads.

    kinds       which reader a file needs
    lines       wire lines and FIMI; `readings` cuts their `temp=21.5` into levels
    spmf        SPMF
    baskets     a sheet whose cells are items
    logs        a sheet with a header: table -> survey -> roles -> items, then for an event log
                timeline -> steps

Each reader is a generator of wire lines, and `Source` keeps what it yields on disk.
"""

import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

from cfpmine_host.errors import InputError
from cfpmine_host.reading.baskets import read_baskets
from cfpmine_host.reading.kinds import find_kind
from cfpmine_host.reading.options import Options, parse_duration
from cfpmine_host.reading.readings import fit_every_sensor, read_wire
from cfpmine_host.reading.sheet import Sheet
from cfpmine_host.reading.source import Source
from cfpmine_host.reading.spmf import read_spmf
from cfpmine_host.reading.text import TextFile, as_words, quoted, shown

__all__ = ["Data", "Options", "Source", "as_words", "fit_levels", "open_source", "parse_duration"]

Data = str | Path | Iterable[str | Path] | Iterable[Iterable[object]]
"""A path, "-" for standard input, several paths, a DataFrame, or lists of names."""


@contextmanager
def open_source(
    data: Data, options: Options, raw: bool = False, *, live: bool = False
) -> Iterator[Source]:
    """Read a whole file, or standard input for "-", so that any fault shows before mining starts.

    With `raw`, readings stay as `column=number`, for a board that has `Source.levels` set.
    """
    if not isinstance(path := data, str | Path):
        raise InputError("give the path of one file")
    label = "standard input" if str(path) == "-" else shown(Path(path).name or str(path))
    with TemporaryDirectory(prefix="cfpmine-") as folder:
        source = Source(Path(folder, "lines"))
        source.step = options.step_length
        try:
            file = TextFile(
                _rereadable(path, Path(folder, "copy")), options.encoding or "utf-8-sig"
            )
            source.fill(_read(file, options, source, raw))
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        except InputError as error:
            raise InputError(f"{label}: {error}") from None
        if pair := source.spellings.lookalikes():
            source.notes.append(f"{quoted(pair[0])} and {quoted(pair[1])} are different items")
        yield source


def fit_levels(data: Data, options: Options) -> dict[str, tuple[str, str]]:
    """The edges for each reading in a sample log, by the name that its sensor would send."""
    with open_source(data, options, raw=True) as source:
        return (fit_every_sensor(source) if source.kind == "lines" else {}) | source.wire_levels


def _rereadable(path: str | Path, copy: Path) -> Path:
    """The file itself, or a copy if it is a pipe."""
    piped = str(path) == "-"
    if not piped and Path(path).is_file():
        return Path(path)
    with nullcontext(sys.stdin.buffer) if piped else open(path, "rb") as pipe:
        with copy.open("wb") as target:
            shutil.copyfileobj(pipe, target)
    return copy


def _read(file: TextFile, options: Options, source: Source, raw: bool) -> Iterator[bytes]:
    source.kind = find_kind(file, options, source.notes)
    options.check_for(source.kind)
    match source.kind:
        case "table":
            from cfpmine_host.reading.logs import read_log  # with SQLite, the slowest to import

            return read_log(Sheet(file, options), options, source, raw=raw)
        case "baskets":
            return read_baskets(Sheet(file, options), options, source)
        case "spmf":
            return read_spmf(file, source)
        case _:
            return read_wire(file, options, source, raw=raw)
