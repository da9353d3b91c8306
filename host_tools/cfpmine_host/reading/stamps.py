"""The times of a capture's lines: a serial monitor's stamps, or a reading such as `millis`."""

import re
from array import array
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from cfpmine_host.errors import InputError
from cfpmine_host.reading.options import Options
from cfpmine_host.reading.source import MICROSECOND, Source
from cfpmine_host.translator import END_OF_STEP

_STAMP = re.compile(
    rb"(?m)^\[?(\d{4}-\d\d-\d\d[ T])?(\d\d:\d\d:\d\d(?:\.\d+)?)(?:\] ?| -?> | (?=[A-Za-z{]))"
)
_EPOCH = datetime(1970, 1, 1)
_DAY = timedelta(days=1) // MICROSECOND
_UNITS = {"us": 1, "micros": 1, "ms": 1000, "millis": 1000, "ns": 0.001}
_MOST_STEPS = 20_000_000


def is_clock(name: str) -> bool:
    return bool(re.fullmatch(r"(?i)(up)?time(stamp)?(_[mun]?s)?|millis|micros|ms|ts", name))


def without(block: bytes) -> bytes:
    """The lines as the sketch sent them."""
    return _STAMP.sub(b"", block) if b":" in block else block


def in_steps(
    blocks: Iterable[tuple[bytes, bytes]], clock: str, options: Options, source: Source
) -> Iterator[bytes]:
    """Each block with END_OF_STEP where it is due. It comes with its translation, for the clock."""
    step = (source.step or MICROSECOND) // MICROSECOND
    reading = re.compile(rb"(?<!\S)%s=([\d.]*\d)(?!\S)" % re.escape(clock.encode()))
    unit = _UNITS.get(options.time_format or clock.lower().rpartition("_")[2], 1_000_000)
    first, latest, steps = None, 0, 1
    for block, translation in blocks:
        lines = []
        for line, names in zip(block.splitlines(True), translation.split(b"\n"), strict=False):
            stamp, value = not options.time and _STAMP.match(line), reading.search(names)
            if names and (stamp or value):
                now = (
                    _moment(stamp, source) if stamp else int(float(value[1]) * unit) if value else 0
                )
                if first is None:
                    first = latest = now
                # A clock with no date goes back at midnight, and any other when a sender restarts.
                wraps = stamp and not stamp[1] and latest - now > _DAY // 2
                passed = (now + _DAY * bool(wraps)) // step - latest // step
                passed = passed if wraps or now >= latest else 1
                latest, steps = now, steps + passed
                if steps > _MOST_STEPS:
                    raise InputError(f"more than {_MOST_STEPS:,} steps; give a longer --step")
                lines.append(END_OF_STEP * passed)
            lines.append(without(line) if names else b"")
        yield b"".join(lines)
    if first is None:
        advice = "turn on the serial monitor's timestamps, or name a reading with --time"
        raise InputError(f"--step needs to know when each line came: {advice}")
    start = first // step * step
    source.times = array("q", range(start, start + steps * step, step))
    yield END_OF_STEP


def _moment(stamp: re.Match[bytes], source: Source) -> int:
    if stamp[1]:
        source.epoch = _EPOCH
    text = ((stamp[1] or b"1970-01-01 ") + stamp[2]).decode()
    try:
        return (datetime.fromisoformat(text) - _EPOCH) // MICROSECOND
    except ValueError:
        raise InputError(f"{stamp[0].decode().strip()!r} is not a time") from None
