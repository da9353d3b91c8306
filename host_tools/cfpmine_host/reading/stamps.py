"""The times of a capture's lines: a serial monitor's stamps, or a reading such as `millis`."""

import re
from array import array
from collections.abc import Iterable, Iterator
from datetime import datetime

from cfpmine_host.errors import InputError
from cfpmine_host.reading import clock
from cfpmine_host.reading.clock import DAY, MICROSECOND, MOST_STEPS
from cfpmine_host.reading.options import Options
from cfpmine_host.reading.source import Source
from cfpmine_host.translator import END_OF_STEP

_STAMP = re.compile(
    rb"(?m)^\[?(\d{4}-\d\d-\d\d[ T])?(\d\d:\d\d:\d\d(?:\.\d+)?)(?:\] ?| -?> | (?=[A-Za-z{]))"
)
_UNIT_OF_WORD = {"ms": "ms", "millis": "ms", "us": "us", "micros": "us", "ns": "ns"}


def is_clock(name: str) -> bool:
    return bool(re.fullmatch(r"(?i)(up)?time(stamp)?(_[mun]?s)?|millis|micros|ms|ts", name))


def without(block: bytes) -> bytes:
    """The lines as the sketch sent them."""
    return _STAMP.sub(b"", block) if b":" in block else block


def in_steps(
    blocks: Iterable[tuple[bytes, bytes]], sensor: str, options: Options, source: Source
) -> Iterator[bytes]:
    """Each block with END_OF_STEP where it is due. It comes with its translation, for the clock."""
    assert source.step
    step, time = source.step // MICROSECOND, _Clock(sensor, options)
    first, latest, steps = None, 0, 1
    for block, translation in blocks:
        lines = []
        for line, names in zip(block.splitlines(True), translation.split(b"\n"), strict=False):
            if not names:
                continue
            if (now := time.of(line, names)) is not None:
                if first is None:
                    first = latest = now
                if now >= latest:
                    passed = now // step - latest // step
                elif time.is_of_day and latest - now > DAY // 2:  # Midnight has passed.
                    passed = (now + DAY) // step - latest // step
                else:  # The sender has restarted.
                    passed = 1
                latest, steps = now, steps + passed
                if steps > MOST_STEPS:
                    raise InputError(f"more than {MOST_STEPS:,} steps; give a longer --step")
                lines.append(END_OF_STEP * passed)
            lines.append(without(line))
        yield b"".join(lines)
    if first is None:
        advice = "turn on the serial monitor's timestamps, or name a reading with --time"
        raise InputError(f"--step needs to know when each line came: {advice}")
    start = first // step * step
    source.times, source.epoch = array("q", range(start, start + steps * step, step)), time.epoch
    yield END_OF_STEP


class _Clock:
    """Reads a line's stamp, or else its reading of `sensor`, as microseconds since `epoch`."""

    def __init__(self, sensor: str, options: Options) -> None:
        if options.time_format not in (None, *clock.UNIX_UNITS):
            raise InputError(f"--time-format of a capture is one of {', '.join(clock.UNIX_UNITS)}")
        self._reading = re.compile(rb"(?<!\S)%s=([\d.]*\d)(?!\S)" % re.escape(sensor.encode()))
        self._unit = options.time_format or _UNIT_OF_WORD.get(sensor.lower().rpartition("_")[2])
        self._microseconds = 0.0  # in one unit, once the first reading has settled that
        self._reads_stamps = not options.time
        self.epoch: datetime | None = None
        self.is_of_day = False  # whether the latest time was a stamp with no date

    def of(self, line: bytes, names: bytes) -> int | None:
        if self._reads_stamps and (stamp := _STAMP.match(line)):
            return self._of_stamp(stamp)
        reading = self._reading.search(names)
        return self._of_number(float(reading[1])) if reading else None

    def _of_stamp(self, stamp: re.Match[bytes]) -> int:
        self.is_of_day = not stamp[1]
        if stamp[1]:
            self.epoch = clock.EPOCH
        text = ((stamp[1] or b"1970-01-01 ") + stamp[2]).decode()
        try:
            return (datetime.fromisoformat(text) - clock.EPOCH) // MICROSECOND
        except ValueError:
            raise InputError(f"{stamp[0].decode().strip()!r} is not a time") from None

    def _of_number(self, number: float) -> int:
        self.is_of_day = False
        if not self._microseconds:
            unix_unit = clock.unix_unit([number])
            unit = self._unit or unix_unit or "s"
            self._microseconds = clock.MICROSECONDS_IN[unit]
            if unit == unix_unit:
                self.epoch = clock.UTC_EPOCH
        return int(number * self._microseconds)
