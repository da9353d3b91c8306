"""The command-line options that say how to read a file. `reading.Options` checks their values."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields

from cfpmine_host.reading.options import CHOICES, Options


def add_arguments(parser: ArgumentParser) -> None:
    """Add the options that say how to read FILE; the command adds FILE itself."""
    add = parser.add_argument_group("reading the file").add_argument
    add(
        "--kind",
        choices=CHOICES["kind"],
        help="what the file is, where that cannot be told; FIMI files are lines",
    )
    add("--encoding", help="such as cp1252 or utf-16 (default: UTF-8)")
    add("--separator", metavar="CHAR", help="between cells: a character, tab or space")
    add("--decimal", choices=CHOICES["decimal"], help="the decimal mark")
    add("--skip", type=int, metavar="N", help="lines above the header or the first basket")
    add("--missing", action="append", metavar="WORD", help="one more way to say 'no value'")

    add = parser.add_argument_group("tables").add_argument
    add("--names", action="append", metavar="A,B", help="name the columns, in order")
    add("--group", action="append", metavar="A,B", help="rows that agree here are one transaction")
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

    add = parser.add_argument_group("event and state logs").add_argument
    add("--step", metavar="5m", help="merge rows into time steps: ms, s, m, h or d")
    add("--time", metavar="COLUMN", help="when a row starts; DATE,CLOCK for two columns")
    add("--end", metavar="COLUMN", help="when a row ends")
    add("--duration", metavar="COLUMN", help="how long a row lasts; seconds unless it has a unit")
    add("--trim", action="store_true", help="stop at the step in which the last row starts")
    add(
        "--time-format",
        choices=CHOICES["time_format"],
        help="the order in dates such as 01/02/24, or the unit of times that are numbers",
    )


def options_of(arguments: Namespace) -> Options:
    given = {field.name: getattr(arguments, field.name, None) for field in fields(Options)}
    return Options(**{name: value for name, value in given.items() if value is not None})
