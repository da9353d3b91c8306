"""Reading a healthy log and another alike, so that the same state gives the same items in both.

What a column is follows from its values, and a fault changes those. A label that is always 0 in
health looks like a switch there, and like a code in a log where it is sometimes 2.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from typing import NamedTuple

from cfpmine_host.baseline.usual import usual_levels
from cfpmine_host.errors import InputError
from cfpmine_host.reading import Data, open_source
from cfpmine_host.reading.captures import MANY_VALUES
from cfpmine_host.reading.levels import READING
from cfpmine_host.reading.options import Options
from cfpmine_host.reading.source import Source
from cfpmine_host.reading.text import folded, listed


class _Survey:
    """What the items of a log come from."""

    def __init__(self, source: Source) -> None:
        values = defaultdict(list)
        for name in source.names():
            sensor, _, value = name.rpartition("=")
            values[sensor].append(value)
        self.kind = source.kind
        self.columns = set(source.columns)  # Only a table has any.
        self.sensors = values.keys() - {""}  # Each gives items such as NAME=VALUE.
        self.counts = {name for name in self.sensors if all(map(READING.fullmatch, values[name]))}
        self.readings = set(source.levels)
        if source.kind == "lines":  # Whole numbers are items there, but so many would never recur.
            self.readings |= {name for name in self.counts if _vary(values[name])}
        self.giving = self.sensors | {name for name, gives in source.columns.items() if gives}
        self.by_wire_name = {source.wire_name(n): n for n in [*source.columns, *self.giving]}


def _vary(values: list[str]) -> bool:
    return len(values) > MANY_VALUES or not all(float(value).is_integer() for value in values)


class _Differences(NamedTuple):
    """The sensors that the two logs, each read by itself, would not read alike."""

    mixed: set[str]  # a switch in one log, and a count in the other
    unfitted: set[str]  # readings in either log, which have no levels in the healthy one
    only_healthy: set[str]
    only_run: set[str]


@contextmanager
def open_healthy(
    healthy: Data, options: Options, run: Data | None
) -> Iterator[tuple[Source, Options, list[str]]]:
    """The healthy log with levels for a baseline, the options for the `run`, and any notes.

    The source's `sensors` are all that a board needs to read its own in the same way.
    """
    if isinstance(healthy, str) and isinstance(run, str) and healthy == run == "-":
        raise InputError("only one of the two logs can be standard input")
    other = None
    if run is not None and _can_be_read_again(run):
        with open_source(run, options) as source:
            other = _Survey(source)
    with ExitStack() as stack:
        healthy = _kept(healthy, stack)
        source, own_options = _open_leniently(stack, healthy, options)
        own = _Survey(source)
        other = other or own
        mixed, unfitted, only_healthy, only_run = _compare(own, other, source)
        if mixed or unfitted or only_healthy:
            level = {name: edges.edges if edges else () for name, edges in options.edges.items()}
            level |= dict.fromkeys(sorted(unfitted), ())
            source = _open(stack, healthy, _amended(own_options, mixed, only_healthy, level))
        _describe_for_board(source, (own.counts & own.columns) | mixed)
        level = {
            other.by_wire_name[wire_name]: levels.edges
            for name, levels in source.levels.items()
            if (wire_name := source.wire_name(name)) in other.by_wire_name
        }
        lone = sorted(only_run | (only_healthy & own.sensors))
        notes = [f"{listed(lone)}: left out, as only one of the logs has it"] if lone else []
        yield source, _amended(options, mixed, only_run, level), notes


def _compare(own: _Survey, other: _Survey, healthy: Source) -> _Differences:
    if own.columns and other.columns and not own.giving & other.columns:
        raise InputError(f"the log has none of the baseline's columns: {listed(healthy.columns)}")
    giving_in_both = {
        other.by_wire_name.get(wire_name)
        for wire_name, name in own.by_wire_name.items()
        if name in own.giving
    }
    return _Differences(
        mixed=_mixed_counts(own, other),
        unfitted=(own.readings | (other.readings & own.giving)) - healthy.levels.keys(),
        only_healthy=(own.giving & own.columns) - other.columns if other.columns else set(),
        only_run=(other.sensors & other.columns) - giving_in_both,
    )


def _describe_for_board(source: Source, counts: set[str]) -> None:
    """A table's readings come to a board as a sketch prints them, with every column."""
    kinds = {name: "ignore" for name, gives in source.columns.items() if not gives}
    for name, kind in (kinds | dict.fromkeys(sorted(counts), "text")).items():
        source.sensors.levels.setdefault(source.wire_name(name), kind)
    if source.columns and source.levels:
        source.sensors.input = "readings"


def _mixed_counts(own: _Survey, other: _Survey) -> set[str]:
    if own.kind != other.kind or own.kind == "lines":
        return set()
    mixed = (own.counts ^ other.counts) - own.readings - other.readings
    if own.kind == "readings":
        return mixed
    return mixed & own.giving & other.giving & own.columns


def _amended(
    options: Options, text: set[str], ignore: set[str], level: dict[str, tuple[str, ...]]
) -> Options:
    texts, ignored = (*options.text, *sorted(text)), (*options.ignore, *sorted(ignore))
    return replace(options, text=texts, ignore=ignored, level=level)


def _open(stack: ExitStack, healthy: Data, options: Options) -> Source:
    return stack.enter_context(open_source(healthy, options, fit=usual_levels))


def _open_leniently(stack: ExitStack, healthy: Data, options: Options) -> tuple[Source, Options]:
    """A healthy log often lacks the labels that --ignore hides in the other."""
    try:
        return _open(stack, healthy, options), options
    except InputError:
        if not options.ignore:
            raise
    with open_source(healthy, replace(options, ignore=())) as source:
        columns = set(map(folded, source.columns))
    names = [part for name in options.ignore for part in (name, *name.split(","))]
    options = replace(options, ignore=[name for name in names if folded(name) in columns])
    return _open(stack, healthy, options), options


def _kept(data: Data, stack: ExitStack) -> Data:
    """The same data, in a form that can be read again."""
    if isinstance(data, Iterator):
        return list(data)
    if not isinstance(data, str | PathLike) or _can_be_read_again(data):
        return data
    copy = Path(stack.enter_context(TemporaryDirectory()), "baseline")
    with open(0 if data == "-" else data, "rb") as pipe, copy.open("wb") as file:
        copyfileobj(pipe, file)
    return copy


def _can_be_read_again(data: Data) -> bool:
    """Neither standard input, nor a pipe, nor an iterator can."""
    if isinstance(data, str | PathLike):
        return data != "-" and not (Path(data).is_fifo() or Path(data).is_char_device())
    if isinstance(data, Sequence) and data and isinstance(data[0], str | PathLike):
        return all(map(_can_be_read_again, data))
    return not isinstance(data, Iterator)
