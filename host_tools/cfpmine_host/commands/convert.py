"""Write a log, a basket file or an SPMF file as the lines that a board reads."""

import sys
from argparse import ArgumentParser, Namespace

from cfpmine_host import reading
from cfpmine_host.commands import reading_options
from cfpmine_host.errors import InputError
from cfpmine_host.output.notes import tell
from cfpmine_host.output.words import counted


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="what to convert; - is standard input"
    )
    parser.add_argument(
        "--raw",
        action="store_true",
        help="leave readings as column=21.5, for a board that has the levels set",
    )
    reading_options.add_arguments(parser)


def run(arguments: Namespace) -> int:
    if arguments.raw and arguments.step:
        raise InputError("--raw writes a line a row, so leave --step to the board's step setting")
    options = reading_options.options_of(arguments)
    with reading.open_source(arguments.files, options, raw=arguments.raw) as source:
        # Finding the limits checks every line, so nothing is written of a file with a bad one.
        needed = source.limits | (source.sensors.settings if arguments.raw else {})
        for note in source.notes:
            tell(note)
        sys.stdout.buffer.writelines(source.blocks())
        sys.stdout.flush()
        tell(f"wrote {counted(source.length, 'transaction')}")
        if needed:
            tell(f"a board needs these settings for them: {reading.as_words(needed)}")
    return 0
