"""Files of lines, and the sensors' values in them, which the firmware's own translator reads.

All that is decided here is the description of the sensors, which is a board's settings.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, pairwise

from cfpmine_host.errors import InputError
from cfpmine_host.reading import stamps
from cfpmine_host.reading.files import File
from cfpmine_host.reading.levels import READING, are_counts
from cfpmine_host.reading.lines import tidy_blocks
from cfpmine_host.reading.options import Options
from cfpmine_host.reading.source import Source
from cfpmine_host.reading.text import as_words, listed, quoted, shown
from cfpmine_host.translator import Translator

Numbers = dict[str, list[float]]  # by sensor

_SAMPLE_BLOCKS = 16
MANY_VALUES = 20
_FIELD = re.compile(rf"(?<!\S)(\S+)=({READING.pattern})(?!\S)", re.ASCII)
_REFUSED = re.compile("(?m)^(!.*|.*[\x00-\x09\x0b-\x1f\x7f-\x9f\udc80-\udcff].*)")


def read_lines(files: list[File], options: Options, source: Source) -> File:
    """Lines of items. A sensor has levels if --level names it, or if its decimals are many."""
    file = files[0]
    if len(files) > 1:
        file = source.scratch.spool(chain.from_iterable(map(tidy_blocks, files)))
    first = _numbers([file.opening()[:8192].rpartition(b"\n")[0]])
    decimals = [name for name, some in first.items() if not all(map(float.is_integer, some))]
    varied = [name for name, some in first.items() if len(set(some)) > MANY_VALUES]
    wanted = [name for name in decimals if name in varied and not options.kind]
    if (source.raw or wanted or options.level) and not file.live:
        numbers = _numbers(_sample(tidy_blocks(file)))
        every = [name for name, some in numbers.items() if not are_counts(set(some))]
        _fit(every if source.raw else wanted, numbers, options, source)
    else:
        _fit([], None, options, source)
    if unfitted := [name for name in decimals + varied if name not in source.levels]:
        advice = f"--level {shown(unfitted[0])} cuts them into low, mid and high"
        source.notes.append(f"each reading is an item of its own; {advice}")
    if source.raw or not source.levels:
        return file
    translator = Translator(source.sensors)
    return _kept(file, translator.lines(_blocks([file])), translator, source)


def read_raw_capture(files: list[File], options: Options, source: Source) -> File:
    """What a sketch printed, as a board reads it under input=readings."""
    sensors = source.sensors
    sensors.input = "readings"
    sensors.columns = ",".join(map(source.item, _parted(options.names)))
    translator = Translator(sensors, others="text")  # This one leaves the numbers as they are.
    numbers = None
    if not files[0].live:
        numbers = _numbers(translator.lines(map(stamps.without, _sample(_blocks(files)))))
    clock = _describe(numbers, options, source)
    source.notes.append(f"read as a board does with {as_words(sensors.settings)}")
    stepped = source.step and not source.raw
    if not source.raw:
        kept_clock = {clock: "text"} if stepped and clock else {}
        translator = Translator(replace(sensors, levels=sensors.levels | kept_clock))
    lines: Iterator[bytes] = translator.lines(map(stamps.without, _blocks(files)))
    lines = map(_without_refused, lines)
    if stepped:
        marked = stamps.in_steps(zip(_blocks(files), lines, strict=True), clock, options, source)
        lines = Translator(sensors).steps(marked)
    return _kept(files[0], lines, translator, source)


def _describe(numbers: Numbers | None, options: Options, source: Source) -> str:
    """Give a setting to each sensor that is no switch. Returns the one that tells the time."""
    seen = (numbers or {}).items()
    clocks = [options.time] if options.time else [n for n, _ in seen if stamps.is_clock(n)]
    switches = {name for name, some in seen if set(some) <= {0, 1}}
    kinds = {name: "text" for name, some in seen if are_counts(set(some)) and name not in switches}
    kinds |= dict.fromkeys(clocks + [name for name, some in seen if _counts_up(some)], "ignore")
    kinds |= dict.fromkeys(_parted(options.text), "text")
    kinds |= dict.fromkeys(_parted(options.ignore), "ignore")
    source.sensors.levels |= kinds  # The edges of any that --level names will replace these.
    _fit([name for name, _ in seen if name not in {*kinds, *switches}], numbers, options, source)
    return next(iter(clocks), "")


def _fit(names: list[str], numbers: Numbers | None, options: Options, source: Source) -> None:
    """Levels for `names` and for those of --level. A pipe, which has no `numbers`, has edges."""
    for name, given in (dict.fromkeys(names) | options.edges).items():
        if numbers is not None and name not in numbers:
            others = f"; there are readings of {listed(numbers)}" if numbers else ""
            raise InputError(f"--level: no line has a reading {quoted(name + '=NUMBER')}{others}")
        source.add_levels(name, source.fit((numbers or {}).get(name, ()), given))


def _blocks(files: list[File]) -> Iterator[bytes]:
    return (block for file in files for _, block in file.blocks())


def _kept(file: File, lines: Iterator[bytes], translator: Translator, source: Source) -> File:
    if file.live:
        return file._replace(chunks=lambda: lines)
    spooled = source.scratch.spool(lines)._replace(label=file.label)
    if source.kind == "readings" and not any(tidy_blocks(spooled)):
        advice = "if its lines are bare values, give one name for each with --names A,B"
        raise InputError(f"{file.label} holds no readings; {advice}")
    if translator.unreadable:
        source.notes.append(f"values that cannot be read are left out: {translator.unreadable:,}")
    return spooled


def _sample(blocks: Iterable[bytes]) -> list[bytes]:
    """All of a short file, or blocks at even steps through a long one."""
    kept, stride = [], 1
    for number, block in enumerate(blocks):
        if not number % stride:
            kept.append(block)
        if len(kept) == 2 * _SAMPLE_BLOCKS:
            kept, stride = kept[::2], 2 * stride
    return kept


def _numbers(blocks: Iterable[bytes]) -> Numbers:
    found = defaultdict(list)
    for block in blocks:
        for name, value in _FIELD.findall(block.decode(errors="surrogateescape")):
            found[name].append(float(value))
    return {name: values for name, values in found.items() if name.isprintable()}


def _counts_up(values: list[float]) -> bool:
    steps = [later - earlier for earlier, later in pairwise(values)]
    return len(values) > MANY_VALUES and steps.count(1) * 10 >= len(steps) * 9


def _without_refused(block: bytes) -> bytes:
    """A board refuses the lines that noise has spoilt, and goes on."""
    if block.isascii() and b"!" not in block and block.replace(b"\n", b"").decode().isprintable():
        return block
    return _REFUSED.sub("", block.decode(errors="surrogateescape")).encode()


def _parted(lists: Iterable[str]) -> list[str]:
    return [name.strip() for names in lists for name in names.split(",")]
