"""Telling a capture of what a sketch prints from other files. Reading one is the firmware's job."""

import re

from cfpmine_host.reading import stamps
from cfpmine_host.reading.files import File
from cfpmine_host.reading.options import OPTIONS_OF, Options

_PRINTED = rb"(?i).*?(?<![\w.:-])[a-z][\w()]*(:[ \t]?| = ?|= )([-+]?\.?\d|(on|off|true|false)\b).*"
_SURELY_PRINTED = rb"(?i).*?[a-z)](:[ \t]| = |:-?\d+\.)-?\d.*"
_PAIRS = rb"([^\s=,;]+=(?!low|mid|high)[^\s=,;]*( [^\s=a-z]{1,3})?([\s,;]+|$))+"
_FLAT_JSON = rb'\{ ?"(?!type":"(item|report|event))[^{\[]*\}\s*'
_NUMBERS = rb"((-?\d+(\.\d+)?|nan|ovf)(, ?|\t| |$))+"
_OTHER_SUFFIXES = (".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson")


def is_raw_capture(file: File, options: Options) -> bool:
    """Whether most lines are as a sketch prints them, and no name or option says otherwise."""
    usable = ("encoding", *OPTIONS_OF["readings"])
    if options.kind or any(value for name, value in vars(options).items() if name not in usable):
        return options.kind == "readings"
    if file.has_header or file.suffix in _OTHER_SUFFIXES:
        return False
    opening = stamps.without(file.opening()[:4096])
    lines = [line for line in opening.splitlines() if line.strip(b"- ") and line[:1] != b"#"]

    def count(pattern: bytes) -> int:
        return sum(bool(re.fullmatch(pattern, line)) for line in lines)

    if options.names:
        return not options.step and count(_NUMBERS) * 2 > len(lines)
    if b":" not in opening and b"=" not in opening:
        return False
    found = max(count(_PRINTED), count(_FLAT_JSON) if file.suffix and not options.step else 0)
    # Pairs alone are good lines of items too, unless they have decimals or are to have levels.
    if options.level or options.step or re.search(rb"=-?\d+\.\d", opening):
        pairs = count(_PAIRS)
        found = max(found, pairs if pairs * 5 >= count(rb".*=.*") * 4 else 0)
    return found * 2 > len(lines) or count(_SURELY_PRINTED) * 5 > len(lines)
