"""Turns the data that users have into the wire lines that the firmware reads.

files, formats    any input as text, a block of lines at a time
kinds, prints     what that text is
lines, captures   plain lines, and what a sketch printed, whose `stamps` give its steps
sheet, cells      rows of separated cells, which are `baskets` or else a `table` in DuckDB
columns, roles    what each column of a table holds, and what it is for
items, times      SQL for a row's items, with their `levels`, and for its time
transactions      a line for each row; or by `merging` rows, for each group or each of the `steps`
source            the result

Whatever is slow to import is imported only by a file that needs it.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

from cfpmine_host.errors import InputError
from cfpmine_host.reading import baskets, captures, formats
from cfpmine_host.reading.files import File, open_file
from cfpmine_host.reading.kinds import find_kind
from cfpmine_host.reading.levels import Fit, given_or_thirds
from cfpmine_host.reading.options import Options, parse_duration
from cfpmine_host.reading.prints import is_raw_capture
from cfpmine_host.reading.source import Source
from cfpmine_host.reading.text import as_words

__all__ = [
    "Data",
    "Options",
    "Source",
    "as_words",
    "open_source",
    "parse_duration",
    "sensor_settings",
]

Data = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | Iterable[Iterable[object]]
"""A path, "-" for standard input, several paths, a DataFrame, or lists of names."""


@contextmanager
def open_source(
    data: Data,
    options: Options,
    raw: bool = False,
    *,
    live: bool = False,
    fit: Fit = given_or_thirds,
) -> Iterator[Source]:
    """Read all of the data, so that any fault shows before mining starts.

    With `raw`, readings stay as `column=number`, for a board that is set as `Source.sensors` says.
    With `live`, a pipe of plain lines is passed on as it comes, and `Source.live` says so.
    """
    source = Source(options.step_length, raw, fit)
    with source.scratch:
        with source.scratch.reporting_faults():
            source.take(_read(data, options, source, live))
        yield source


def sensor_settings(data: Data, options: Options) -> dict[str, object]:
    """The settings under which a board reads its sensors as the host reads this sample."""
    with open_source(data, options, raw=True) as source:
        return source.sensors.settings


def _read(data: Any, options: Options, source: Source, live: bool) -> File:
    if hasattr(data, "columns"):
        return _wire_lines([formats.from_frame(data, source.scratch)], options, source)
    rest = iter([data] if isinstance(data, str | os.PathLike) else data)
    first = next(rest, None)
    if not isinstance(first, str | os.PathLike):
        options.check_for("lists")
        lists = () if first is None else chain([first], rest)
        return source.scratch.spool(baskets.read_lists(lists, source))
    paths = [first, *rest]

    def can_stream(opening: File) -> bool:
        needs_no_sample = live and len(paths) == 1 and all(options.edges.values())
        kinds = ("lines", "readings") if options.level and not options.step else ("lines",)
        return needs_no_sample and find_kind(opening, options, []) in kinds

    files = [open_file(path, options.encoding, source.scratch, can_stream) for path in paths]
    if not all(is_raw_capture(file, options) for file in files):
        files = [formats.as_text(file, source) for file in files]
    return _wire_lines(files, options, source)


def _wire_lines(files: list[File], options: Options, source: Source) -> File:
    source.kind, *others = [find_kind(file, options, source.notes) for file in files]
    if set(others) - {source.kind}:
        raise InputError("the files are not all of one kind; say what they are with --kind")
    options.check_for(source.kind)
    if source.kind == "lines":
        return captures.read_lines(files, options, source)
    if source.kind == "readings":
        return captures.read_raw_capture(files, options, source)
    if source.kind == "table":
        from cfpmine_host.reading.transactions import read_tables

        return source.scratch.spool(read_tables(files, options, source))
    read = baskets.read_spmf if source.kind == "spmf" else baskets.read_baskets
    blocks = chain.from_iterable(read(file, options, source) for file in files)
    return source.scratch.spool(blocks)
