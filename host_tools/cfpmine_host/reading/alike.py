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

from cfpmine_host.errors import InputError
from cfpmine_host.reading import Data, open_source
from cfpmine_host.reading.captures import MANY_VALUES
from cfpmine_host.reading.levels import READING, Levels
from cfpmine_host.reading.options import Options
from cfpmine_host.reading.source import Source
from cfpmine_host.reading.text import folded, listed


class _ForHealthy(Options):
    def levels_for(self, readings: Sequence[float], given: Levels | None) -> Levels:
        return Levels.fit_usual(readings, given) if readings else given or Levels.fit(readings)


class _Survey:
    """What a log has: `readings`, other `sensors` that give NAME=VALUE, and a table's `columns`."""

    def __init__(self, source: Source) -> None:
        values = defaultdict(list)
        for name in source.names():
            sensor, _, value = name.rpartition("=")
            values[sensor].append(value)
        self.kind, self.columns = source.kind, source.columns
        self.sensors = values.keys() - {""}
        self.counts = {name for name in self.sensors if all(map(READING.fullmatch, values[name]))}
        self.readings = set(source.levels)
        if source.kind == "lines":  # Whole numbers are items there, but so many would never recur.
            self.readings |= {name for name in self.counts if _vary(values[name])}
        self.giving = self.sensors | {name for name, gives in self.columns.items() if gives}
        self.on_wire = {source.wire_name(name): name for name in [*self.columns, *self.giving]}


def _vary(values: list[str]) -> bool:
    return len(values) > MANY_VALUES or not all(float(value).is_integer() for value in values)


@contextmanager
def open_healthy(
    healthy: Data, options: Options, run: Data | None
) -> Iterator[tuple[Source, Options, list[str]]]:
    """The healthy log with levels for a baseline, the options for the `run`, and any notes.

    The source's `level_settings` are all that a board needs to read its sensors in the same way.
    """
    if isinstance(healthy, str) and isinstance(run, str) and healthy == run == "-":
        raise InputError("only one of the two logs can be standard input")
    other = None
    if run is not None and _can_be_read_again(run):
        with open_source(run, options) as source:
            other = _Survey(source)
    with ExitStack() as stack:
        healthy = _kept(healthy, stack)
        source, first = _open_leniently(stack, healthy, _ForHealthy(**vars(options)))
        own = _Survey(source)
        other = other or own
        if own.columns and other.columns and not own.giving & other.columns.keys():
            raise InputError(f"the log has none of the baseline's columns: {listed(own.columns)}")
        text = _mixed_counts(own, other)
        unwatched = (own.giving & own.columns.keys()) - other.columns.keys()
        unwatched = unwatched if other.columns else set()
        known = {
            other.on_wire.get(wire) for wire, name in own.on_wire.items() if name in own.giving
        }
        unknown = (other.sensors & other.columns.keys()) - known
        unfitted = (own.readings | other.readings & own.giving) - source.levels.keys()
        if text or unwatched or unfitted:
            level = {name: edges.edges if edges else () for name, edges in first.edges.items()}
            second = _with(first, text, unwatched)
            second = replace(second, level=level | dict.fromkeys(sorted(unfitted), ()))
            source = stack.enter_context(open_source(healthy, second))
        _describe_for_board(source, own.counts & own.columns.keys() | text)
        level = {
            other.on_wire[wire_name]: edges
            for name, edges in source.levels.items()
            if (wire_name := source.wire_name(name)) in other.on_wire
        }
        lone = sorted(unknown | unwatched & own.sensors)
        notes = [f"{listed(lone)}: left out, as only one of the logs has it"] if lone else []
        yield source, replace(_with(options, text, unknown), level=level), notes


def _describe_for_board(source: Source, counts: set[str]) -> None:
    """A table's readings come to a board as a sketch prints them, with every column."""
    kinds = {name: "ignore" for name, gives in source.columns.items() if not gives}
    for name, kind in (kinds | dict.fromkeys(sorted(counts), "text")).items():
        source.sensor_settings[f"level.{source.wire_name(name)}"] = kind
    if source.columns and source.levels:
        source.sensor_settings["input"] = "readings"


def _mixed_counts(own: _Survey, other: _Survey) -> set[str]:
    """The sensors that are a switch in one log and a count in the other."""
    if own.kind != other.kind or own.kind == "lines":
        return set()
    mixed = (own.counts ^ other.counts) - own.readings - other.readings
    if own.kind == "readings":
        return mixed
    return mixed & own.giving & other.giving & own.columns.keys()


def _with(options: Options, text: set[str], ignore: set[str]) -> Options:
    texts, ignored = (*options.text, *sorted(text)), (*options.ignore, *sorted(ignore))
    return replace(options, text=texts, ignore=ignored)


def _open_leniently(stack: ExitStack, healthy: Data, options: Options) -> tuple[Source, Options]:
    """A healthy log often lacks the labels that --ignore hides in the other."""
    try:
        return stack.enter_context(open_source(healthy, options)), options
    except InputError:
        if not options.ignore:
            raise
    with open_source(healthy, replace(options, ignore=())) as source:
        columns = set(map(folded, source.columns))
    names = [part for name in options.ignore for part in (name, *name.split(","))]
    options = replace(options, ignore=[name for name in names if folded(name) in columns])
    return stack.enter_context(open_source(healthy, options)), options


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
