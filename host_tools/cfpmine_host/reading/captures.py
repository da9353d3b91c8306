"""Files of plain lines, and cutting any raw readings in them (`temp=21.5`) as a board would."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from functools import lru_cache
from itertools import chain

from cfpmine_host.errors import InputError
from cfpmine_host.reading.files import File
from cfpmine_host.reading.levels import READING, Levels, are_counts
from cfpmine_host.reading.lines import tidy_blocks
from cfpmine_host.reading.options import Options
from cfpmine_host.reading.source import Source
from cfpmine_host.reading.text import listed, quoted, shown


def read_lines(files: list[File], options: Options, source: Source, raw: bool) -> File:
    """Readings stay as they are, as on a board, but for the sensors that --level names."""
    file = files[0]
    if len(files) > 1:
        file = source.scratch.spool(chain.from_iterable(map(tidy_blocks, files)))
    readings = _readings(tidy_blocks(file) if options.level and not file.live else [])
    levels = {}
    for sensor, given in options.edges.items():
        if sensor not in readings and not file.live:
            others = f"; there are readings of {listed(readings)}" if readings else ""
            raise InputError(f"--level: no line has a reading {quoted(sensor + '=NUMBER')}{others}")
        levels[sensor] = given or Levels.fit(readings[sensor])
        source.add_levels(sensor, levels[sensor])
    if not levels and not raw:
        for sensor, values in _readings([file.opening()[:2048].rpartition(b"\n")[0]]).items():
            if not all(value.is_integer() for value in values):
                advice = f"--level {shown(sensor)} cuts them into low, mid and high"
                source.notes.append(f"each reading is an item of its own; {advice}")
                break
    if raw or not levels:
        return file
    cut = file._replace(chunks=lambda: _cut(tidy_blocks(file), levels))
    return cut if file.live else source.scratch.spool(cut.chunks())


def fit_every_sensor(source: Source) -> dict[str, tuple[str, str]]:
    readings = _readings(source.blocks()).items()
    return {name: Levels.fit(some).edges for name, some in readings if not are_counts(set(some))}


def _readings(blocks: Iterable[bytes]) -> dict[str, list[float]]:
    found = defaultdict(list)
    for sensor, value in filter(None, map(_reading, chain.from_iterable(map(bytes.split, blocks)))):
        found[sensor].append(float(value))
    return found


def _cut(blocks: Iterable[bytes], levels: Mapping[str, Levels]) -> Iterator[bytes]:
    @lru_cache(maxsize=1 << 14)
    def cut(name: bytes) -> bytes:
        sensor, value = _reading(name) or ("", "")
        return (
            f"{sensor}={levels[sensor].of(Decimal(value))}".encode() if sensor in levels else name
        )

    for block in blocks:
        yield b"".join(b" ".join(map(cut, line.split(b" "))) + b"\n" for line in block.splitlines())


def _reading(name: bytes) -> tuple[str, str] | None:
    sensor, _, value = name.decode(errors="replace").rpartition("=")
    return (sensor, value) if sensor and READING.fullmatch(value) else None
