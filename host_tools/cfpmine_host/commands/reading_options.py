"""The command-line options that say how to read a file. `reading.Options` checks their values."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields

from cfpmine_host.reading.options import DECIMAL_MARKS, KINDS, TIME_FORMATS, Options


def add_arguments(parser: ArgumentParser) -> None:
    """Add the options that say how to read FILE; the command adds FILE itself."""
    add = parser.add_argument_group("reading the file").add_argument
    add(
        "--kind",
        choices=KINDS,
        help="what the file is, where that cannot be told; FIMI files are lines",
    )
    add("--encoding", help="such as cp1252 or utf-16 (default: UTF-8)")
    add("--separator", metavar="CHAR", help="between cells: a character, or tab")
    add("--decimal", choices=DECIMAL_MARKS, help="the decimal mark")
    add("--skip", type=int, metavar="N", help="lines above the header or the first basket")
    add("--missing", action="append", metavar="WORD", help="one more way to say 'no value'")

    add = parser.add_argument_group("tables").add_argument
    add("--columns", action="append", metavar="A,B", help="take items from these columns only")
    add("--ignore", action="append", metavar="A,B", help="take no items from these columns")
    add(
        "--where",
        action="append",
        metavar="COLUMN=VALUE",
        help="keep only these rows, or with != drop them; may be repeated",
    )
    add("--text", action="append", metavar="A,B", help="read these columns as column=value")
    add(
        "--level",
        action="append",
        metavar="COLUMN[=EDGE,EDGE]",
        help="read a column as low, mid or high, at these edges or at its thirds; may be repeated",
    )

    add = parser.add_argument_group("event logs").add_argument
    add("--step", metavar="5m", help="merge rows into time steps: ms, s, m, h or d")
    add("--time", metavar="COLUMN", help="when a row starts; DATE,CLOCK for two columns")
    add("--end", metavar="COLUMN", help="when a row ends")
    add("--trim", action="store_true", help="stop at the step in which the last row starts")
    add(
        "--time-format",
        choices=TIME_FORMATS,
        help="the order in dates such as 01/02/24, or the unit of times that are numbers",
    )


def options_of(arguments: Namespace) -> Options:
    given = {field.name: getattr(arguments, field.name, None) for field in fields(Options)}
    return Options(**{name: value for name, value in given.items() if value is not None})
