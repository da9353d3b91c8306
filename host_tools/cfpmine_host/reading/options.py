"""The command-line options that say how to read a file."""

import argparse
import codecs
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import timedelta
from typing import NamedTuple, Self

from cfpmine_host.errors import InputError
from cfpmine_host.reading.levels import Levels

_STEP_UNITS = {"ms": 0.001, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400}
_OPTIONS_OF = {"lines": ("level",), "spmf": (), "baskets": ("separator", "skip", "missing")}


class Condition(NamedTuple):
    column: str
    value: str
    wanted: bool


class LevelChoice(NamedTuple):
    """A column to be cut into levels, at edges fitted to the file if `levels` is None."""

    column: str
    levels: Levels | None


@dataclass(frozen=True)
class Options:
    kind: str | None = None
    encoding: str = "utf-8-sig"
    separator: str | None = None
    decimal: str | None = None
    skip: int | None = None
    missing: Sequence[str] = ()
    columns: Sequence[str] = ()
    ignore: Sequence[str] = ()
    where: Sequence[Condition] = ()
    text: Sequence[str] = ()
    level: Sequence[LevelChoice] = ()
    step: timedelta | None = None
    time: str | None = None
    end: str | None = None
    time_format: str | None = None
    trim: bool = False

    @classmethod
    def of(cls, arguments: argparse.Namespace) -> Self:
        given = {field.name: getattr(arguments, field.name, None) for field in fields(cls)}
        return cls(**{name: value for name, value in given.items() if value is not None})

    @property
    def imply_table(self) -> bool:
        return any((self.columns, self.ignore, self.where, self.text, self.step, self.time))

    def check_for(self, kind: str) -> None:
        """Refuse an option that would do nothing, since its user expects otherwise."""
        for field in fields(self):
            if getattr(self, field.name) == field.default:
                continue
            option = "--" + field.name.replace("_", "-")
            if kind != "table" and field.name not in ("kind", "encoding", *_OPTIONS_OF[kind]):
                raise InputError(f"{option} has no meaning in a file read as {kind}; see --kind")
            if field.name in ("end", "time_format", "trim") and not self.step:
                raise InputError(f"{option} needs --step")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the options that say how to read FILE; the command adds FILE itself."""
    add = parser.add_argument_group("reading the file").add_argument
    add(
        "--kind",
        choices=("lines", "spmf", "baskets", "table"),
        help="what the file is, where that cannot be told; FIMI files are lines",
    )
    add("--encoding", type=_encoding, help="such as cp1252 or utf-16 (default: UTF-8)")
    add("--separator", type=_separator, metavar="CHAR", help="between cells: a character, or tab")
    add("--decimal", choices=("point", "comma"), help="the decimal mark")
    add("--skip", type=_count, metavar="N", help="lines above the header or the first basket")
    add("--missing", action="append", metavar="WORD", help="one more way to say 'no value'")

    add = parser.add_argument_group("tables").add_argument
    add("--columns", action="append", metavar="A,B", help="take items from these columns only")
    add("--ignore", action="append", metavar="A,B", help="take no items from these columns")
    add(
        "--where",
        action="append",
        type=_condition,
        metavar="COLUMN=VALUE",
        help="keep only these rows, or with != drop them; may be repeated",
    )
    add("--text", action="append", metavar="A,B", help="read these columns as column=value")
    add(
        "--level",
        action="append",
        type=_level_choice,
        metavar="COLUMN[=EDGE,EDGE]",
        help="read a column as low, mid or high, at these edges or at its thirds; may be repeated",
    )

    add = parser.add_argument_group("event logs").add_argument
    add("--step", type=_step, metavar="5m", help="merge rows into time steps: ms, s, m, h or d")
    add("--time", metavar="COLUMN", help="when a row starts; DATE,CLOCK for two columns")
    add("--end", metavar="COLUMN", help="when a row ends")
    add("--trim", action="store_true", help="stop at the step in which the last row starts")
    add(
        "--time-format",
        choices=("dmy", "mdy", "ymd", "s", "ms", "us", "ns", "days"),
        help="the order in dates such as 01/02/24, or the unit of times that are numbers",
    )


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError:
        raise argparse.ArgumentTypeError(f"{name!r} is unknown; try cp1252 or utf-16") from None
    return Options.encoding if codecs.lookup(name).name == "utf-8" else name


def _separator(text: str) -> str:
    separator = "\t" if text in ("tab", r"\t") else text
    if len(separator) != 1 or separator in '"\r\n':
        raise argparse.ArgumentTypeError("give one character, such as ';', or the word tab")
    return separator


def _count(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise argparse.ArgumentTypeError("give a number of lines, such as 2")
    return int(text)


def _condition(text: str) -> Condition:
    match = re.fullmatch(r"(.*?[^<>])(!=|==?)(.*)", text)
    if not match:
        raise argparse.ArgumentTypeError("write COLUMN=VALUE or COLUMN!=VALUE")
    return Condition(match[1], match[3], wanted=match[2] != "!=")


def _level_choice(text: str) -> LevelChoice:
    column, equals, edges = text.rpartition("=")
    if not equals:
        return LevelChoice(text, None)
    try:
        return LevelChoice(column, Levels.parse(edges))
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _step(text: str) -> timedelta:
    match = re.fullmatch(r"(\d{1,8}(?:\.\d+)?) ?(ms|s|m|min|h|d)", text.lower())
    step = match and timedelta(seconds=float(match[1]) * _STEP_UNITS[match[2]])
    if not step:
        raise argparse.ArgumentTypeError("give a length with its unit, such as 30s, 5m or 1h")
    return step
