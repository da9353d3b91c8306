"""Wire lines may hold raw readings, such as `temp=21.5`: cutting them as a board would."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from functools import lru_cache
from itertools import islice

from cfpmine_host.errors import InputError
from cfpmine_host.reading.cells import are_counts, are_whole
from cfpmine_host.reading.levels import READING, Levels
from cfpmine_host.reading.lines import read_lines
from cfpmine_host.reading.options import Options
from cfpmine_host.reading.sample import Sample
from cfpmine_host.reading.source import Source
from cfpmine_host.reading.text import TextFile, listed, quoted, shown

_MOST_SENSORS = 1000
_REMEMBERED_NAMES = 1 << 14


def read_wire(file: TextFile, options: Options, source: Source, *, raw: bool) -> Iterator[bytes]:
    """Readings stay as they are, as on a board, but for the sensors that --level names."""
    if not options.level:
        if not raw:
            _suggest_levels(islice(read_lines(file, source), 1), source)
        return read_lines(file, source)
    readings = _sample(read_lines(file, source))
    levels = {}
    for sensor, given in options.edges.items():
        if sensor not in readings:
            others = f"; there are readings of {listed(readings)}" if readings else ""
            raise InputError(f"--level: no line has a reading {quoted(sensor + '=NUMBER')}{others}")
        levels[sensor] = given or Levels.fit(readings[sensor])
        source.add_levels(sensor, levels[sensor])
        source.notes.append(f"{shown(sensor)}: {levels[sensor]}")
    blocks = read_lines(file, source)
    return blocks if raw else _cut(blocks, levels)


def fit_every_sensor(source: Source) -> dict[str, tuple[str, str]]:
    return {
        sensor: Levels.fit(values).edges
        for sensor, values in _sample(source.blocks()).items()
        if not are_counts(values)
    }


def _suggest_levels(opening: Iterable[bytes], source: Source) -> None:
    if sensors := [sensor for sensor, values in _sample(opening).items() if not are_whole(values)]:
        source.notes.append(
            f"each reading of {listed(sensors, 4)} is an item of its own; "
            f"--level {shown(sensors[0])} cuts them into low, mid and high"
        )


def _sample(blocks: Iterable[bytes]) -> dict[str, list[Decimal]]:
    """A sample of each sensor's readings."""
    samples: defaultdict[str, Sample[Decimal]] = defaultdict(Sample)
    for block in blocks:
        found = defaultdict(list)
        for sensor, value in filter(None, map(_reading, block.split() if b"=" in block else ())):
            found[sensor].append(value)
        for sensor, values in found.items():
            if sensor in samples or len(samples) < _MOST_SENSORS:
                samples[sensor].extend(values)
    return {sensor: sample.values for sensor, sample in samples.items()}


def _cut(blocks: Iterable[bytes], levels: Mapping[str, Levels]) -> Iterator[bytes]:
    @lru_cache(maxsize=_REMEMBERED_NAMES)
    def cut(name: bytes) -> bytes:
        reading = _reading(name)
        if not reading or reading[0] not in levels:
            return name
        sensor, value = reading
        return f"{sensor}={levels[sensor].of(value)}".encode()

    for block in blocks:
        yield b"".join(b" ".join(map(cut, line.split(b" "))) + b"\n" for line in block.splitlines())


@lru_cache(maxsize=_REMEMBERED_NAMES)
def _reading(name: bytes) -> tuple[str, Decimal] | None:
    sensor, _, value = name.decode().rpartition("=")
    return (sensor, Decimal(value)) if sensor and READING.fullmatch(value) else None
